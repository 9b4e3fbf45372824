"""Decide what a query from the web may do, and turn it into one that does no more."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgupdate.errors import QueryError
from kgupdate.graph.vocabulary import XSD, as_iri
from kgupdate.web.publishing.costs import refuse_costly_calls
from kgupdate.web.publishing.public_view import DEFAULT_GRAPH, NO_GRAPH, PublicView
from kgupdate.web.publishing.tokens import (
    Brackets,
    Item,
    Source,
    Token,
    Written,
    flattened,
    is_kind,
    is_word,
    opens_with,
    word,
)

_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_SERVER_EXTENSION = re.compile(r"java:|https?://jena\.(apache\.org|hpl\.hp\.com)/", re.IGNORECASE)
"""Fuseki takes such a predicate for a function, and loads its class."""


class Dataset(NamedTuple):
    """The graphs that FROM and FROM NAMED, or the protocol's parameters, choose."""

    default: Sequence[str] = ()
    named: Sequence[str] = ()


class Vetted:
    """`base` is the store's. With `public`, the query sees the facts' graphs and the published records alone."""

    def __init__(self, text: str, base: str, *, public: bool, dataset: Dataset | None = None) -> None:
        self._source = source = Source(text, base)
        self._view = PublicView(source, base) if public else None
        if not source.items or not is_word(source.items[0], *_FORMS):
            raise source.error(f"a query must begin with one of {', '.join(_FORMS)}", next(iter(source.items), None))
        self._refuse_extensions()
        self._items, in_query = self._without_dataset()
        self.dataset = dataset if dataset and any(dataset) else in_query
        if wrong := [iri for graphs in dataset or () for iri in graphs if as_iri(iri) is None]:
            raise QueryError(f"the graph {wrong[0]!r} is not an absolute IRI")
        self.describes = is_word(self._items[0], "DESCRIBE")
        self.gives_triples = is_word(self._items[0], "CONSTRUCT", "DESCRIBE")

    def refuse_costly_calls(self) -> None:
        refuse_costly_calls(self._source)

    def written(self) -> Written:
        items = self._items
        if is_word(items[0], "CONSTRUCT") and len(items) > 2 and is_word(items[1], "WHERE"):
            items = [items[0], items[2], *items[1:]]  # the short form takes nothing but triples
        return self._written(items)

    def described(self) -> tuple[list[str], Written | None]:
        """Of a DESCRIBE: the IRIs that it names, and a SELECT for those that its variables stand for."""
        targets: list[Token] = []
        for item in self._items[1:]:
            if not (isinstance(item, Token) and (item.kind in ("iri", "variable") or item.text == "*")):
                break
            targets.append(item)
        if not targets:
            raise self._source.invalid(self._items[0])
        wanted, rest = [target for target in targets if target.kind != "iri"], self._items[1 + len(targets) :]
        select = self._written([word("SELECT"), *wanted, *rest]) if wanted and rest else None
        return [target.text for target in targets if target.kind == "iri"], select

    def _written(self, items: list[Item]) -> Written:
        if self._view:
            items = list(self._view.clauses(items, None if any(self.dataset) else DEFAULT_GRAPH))
        start = 2 if is_word(items[0], "CONSTRUCT") else 1
        patterns = (at for at in range(start, len(items)) if is_word(items[at], "WHERE") or opens_with(items[at], "{"))
        at = next(patterns, len(items))
        return Written(self._source, [*items[:at], *self._dataset_clauses(), *items[at:]])

    def _dataset_clauses(self) -> Iterator[Token]:
        """Both kinds are always given, or a server could fill the other with all that it has."""
        if any(self.dataset):
            for keywords, iris in zip((["FROM"], ["FROM", "NAMED"]), self.dataset, strict=True):
                graphs = [Token("iri", iri) for iri in iris]
                for graph in dict.fromkeys(map(self._view.graph, graphs) if self._view else graphs) or [NO_GRAPH]:
                    yield from (*map(word, keywords), graph)

    def _without_dataset(self) -> tuple[list[Item], Dataset]:
        items: list[Item] = []
        default: list[str] = []
        named: list[str] = []
        rest = iter(self._source.items)
        for item in rest:
            if not is_word(item, "FROM"):
                items.append(item)
                continue
            graph, graphs = next(rest, None), default
            if is_word(graph, "NAMED"):
                graph, graphs = next(rest, None), named
            if not (isinstance(graph, Token) and graph.kind == "iri"):
                raise self._source.invalid(item)
            graphs.append(graph.text)
        if nested := [token for token in flattened(items) if is_word(token, "FROM")]:
            raise self._source.invalid(nested[0])
        return items, Dataset(default, named)

    def _refuse_extensions(self) -> None:
        """A server's own functions may read files or fetch."""
        items = self._source.items
        tokens = [Token("iri", self._source.base), *flattened(items)]
        own = (t for t in tokens if t.kind == "iri" and _SERVER_EXTENSION.match(t.text))
        called = (name for name in _functions(items, in_pattern=False) if not name.text.startswith(XSD.iri))
        for name in (*own, *called):
            raise self._source.error("only the functions of SPARQL 1.1, and casts to XSD types, are allowed", name)


def _functions(items: list[Item], *, in_pattern: bool) -> Iterator[Token]:
    """The IRIs that are called. Among triples, brackets after an IRI hold a list or a path instead."""
    in_pattern = in_pattern and not (items and is_word(items[0], "SELECT"))
    for at, item in enumerate(items):
        if isinstance(item, Brackets):
            second_last, last = [None, None, *items[max(at - 2, 0) : at]][-2:]
            after_name = isinstance(last, Token) and last.kind == "iri" and opens_with(item, "(")
            is_expression = not in_pattern or is_kind(last, "word") or (after_name and is_word(second_last, "FILTER"))
            if isinstance(last, Token) and after_name and is_expression:
                yield last
            yield from _functions(item.items, in_pattern=opens_with(item, "{") or not is_expression)
