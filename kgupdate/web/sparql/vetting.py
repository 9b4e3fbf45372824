"""Decide what a query from the web may do, and turn it into one that does no more."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgupdate.errors import QueryError
from kgupdate.graph.stored.vocabulary import XSD, as_iri
from kgupdate.web.sparql.public_view import DEFAULT_GRAPH, NO_GRAPH, PublicView
from kgupdate.web.sparql.source import Source
from kgupdate.web.sparql.tokens import Brackets, Item, Token, flattened, is_kind, is_word, opens_with, word
from kgupdate.web.sparql.writing import Written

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
        return Written(self._source, items, list(self._dataset_clauses()))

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
        iris = [Token("iri", self._source.base), *(one for one in flattened(self._source.items) if one.kind == "iri")]
        refused = [iri for iri in iris if _SERVER_EXTENSION.match(iri.text)]
        refused += (iri for iri in _called(self._source.items, among_triples=False) if not iri.text.startswith(XSD.iri))
        if refused:
            raise self._source.error("only the functions of SPARQL 1.1 and casts to XSD types are allowed", refused[0])


def _called(items: list[Item], *, among_triples: bool) -> Iterator[Token]:
    """The IRIs that are called as functions. Among triples, brackets after an IRI hold a list or a path instead."""
    among_triples = among_triples and not (items and is_word(items[0], "SELECT"))
    for second_last, last, item in zip([None, None, *items], [None, *items], items, strict=False):
        if not isinstance(item, Brackets):
            continue
        after_iri = is_kind(last, "iri") and opens_with(item, "(")
        is_expression = not among_triples or is_kind(last, "word") or (after_iri and is_word(second_last, "FILTER"))
        if isinstance(last, Token) and after_iri and is_expression:
            yield last
        yield from _called(item.items, among_triples=opens_with(item, "{") or not is_expression)
