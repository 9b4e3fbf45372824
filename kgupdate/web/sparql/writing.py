"""Write a query out again in a form that every parser reads alike.

Parsers differ on escapes, on where an IRI or a comment begins, and on keywords without a space after them. What is
written here has none of those, so a store sees exactly the tokens that were checked.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from pyoxigraph import Literal

from kgupdate.errors import QueryError
from kgupdate.stores.sparql import term_text
from kgupdate.web.sparql.source import Source
from kgupdate.web.sparql.tokens import Item, Kind, Token, flattened, is_word, pattern_index

_LINE_IN_ERROR = re.compile(r"error at (\d+):|line (\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Written:
    """A query for the store."""

    source: Source
    items: list[Item]
    dataset: list[Token]
    """Its FROM clauses."""

    @property
    def gives_triples(self) -> bool:
        return is_word(self.items[0], "CONSTRUCT")

    @cached_property
    def text(self) -> str:
        """The prologue is on one line, and then each token is on its own. Every IRI becomes a prefix."""
        numbers: dict[tuple[Kind, str], int] = {}

        def spelt(token: Token) -> str:
            if token.kind in ("iri", "blank"):
                number = numbers.setdefault((token.kind, token.text), len(numbers))
                return f"n{number}:" if token.kind == "iri" else f"_:n{number}"
            return term_text(Literal(token.text)) if token.kind == "string" else token.text

        body = list(map(spelt, self._tokens))
        prefixes = "".join(f" PREFIX n{number}: <{iri}>" for (kind, iri), number in numbers.items() if kind == "iri")
        # Oxigraph takes no space between CONCAT and its bracket.
        return "\n".join([f"BASE <{self.source.base}>{prefixes}", *body]).replace("\n(", "(\n")

    def explain(self, complaint: str) -> QueryError:
        """A store's complaint, in terms of what the user wrote."""
        if "unbound" in complaint or "Non-group key" in complaint:
            return QueryError("the query is not valid SPARQL: it selects a variable that it doesn't group by")
        if (line := _LINE_IN_ERROR.search(complaint)) is None:
            return QueryError(f"the store can't run the query: {complaint}")
        before = self._tokens[: int(line[1] or line[2]) - 1]
        return self.source.invalid(next((token for token in reversed(before) if token.offset is not None), None))

    @property
    def _tokens(self) -> list[Token]:
        at = pattern_index(self.items)
        if is_word(self.items[at - 1], "WHERE"):
            at -= 1
        return list(flattened([*self.items[:at], *self.dataset, *self.items[at:]]))
