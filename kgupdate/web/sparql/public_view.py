"""Rewrite a query so that it sees only the public graphs.

A million facts are a million graphs, too many to list as a dataset. And engines disagree on what `GRAPH ?g` means for
anything but plain triples. So each run of triple patterns gets a GRAPH of its own, with a test of the graph beside it.
"""

import re
from collections.abc import Iterator

from pyoxigraph import Literal

from kgupdate.graph.stored.vocabulary import PUBLISHED
from kgupdate.stores.sparql import Fragment, fill
from kgupdate.web.sparql.source import Source
from kgupdate.web.sparql.tokens import Brackets, Item, Token, braces, flattened, is_kind, is_word, opens_with, word

NO_GRAPH = Token("iri", "urn:kgupdate:no-graph")
DEFAULT_GRAPH = Token("iri", PUBLISHED.value)

_ANY_TRIPLE = [Token("variable", f"?kgupdate_{part}") for part in "spo"]


class PublicView:
    def __init__(self, source: Source, base: str) -> None:
        self._source, self._facts = source, f"{base}fact/"

    def graph(self, named: Token) -> Token:
        """A private graph looks like one that doesn't exist. A fact's IRI must match whole, or "../" would lead out."""
        is_public = named.text == PUBLISHED.value or re.fullmatch(f"{re.escape(self._facts)}[0-9a-f]+", named.text)
        return named if named.kind == "variable" or is_public else NO_GRAPH

    def clauses(self, items: list[Item], graph: Token | None) -> Iterator[Item]:
        """Of a query, a subquery or an expression. `graph` is the active one; None leaves it to the query's FROM."""
        for at, item in enumerate(items):
            is_template = at == 1 and is_word(items[0], "CONSTRUCT")
            is_data = at >= 2 and is_word(items[at - 2], "VALUES")
            if isinstance(item, Token) or is_template or is_data:
                yield item
            elif opens_with(item, "{"):
                yield item._replace(items=list(self._group(item.items, graph)))
            else:
                yield item._replace(items=list(self.clauses(item.items, graph)))

    def _group(self, items: list[Item], graph: Token | None) -> Iterator[Item]:
        if items and is_word(items[0], "SELECT"):
            if is_kind(graph, "variable"):
                raise self._source.error("here a subquery can't be inside GRAPH ?name; put GRAPH inside it", items[0])
            yield from self.clauses(items, graph)
            return
        triples: list[Item] = []
        rest = iter(items)
        for item in rest:
            if not (is_kind(item, "word") or opens_with(item, "{")):
                triples.append(item)
                continue
            yield from self._triples(triples, graph)
            triples = []
            if is_word(item, "GRAPH"):
                yield self._named_graph(item, next(rest, None), next(rest, None))
            elif is_word(item, "VALUES"):
                yield from (item, *_through(rest, "{"))
            elif is_word(item, "FILTER", "BIND"):
                yield from self.clauses([item, *_through(rest, "{(")], graph)
            elif is_word(item, "OPTIONAL", "MINUS", "UNION") or opens_with(item, "{"):
                yield from self.clauses([item], graph)
            else:
                raise self._source.invalid(item)
        yield from self._triples(triples, graph)

    def _named_graph(self, keyword: Item, name: Item | None, group: Item | None) -> Brackets:
        if not (isinstance(name, Token) and is_kind(name, "iri", "variable") and opens_with(group, "{")):
            raise self._source.invalid(keyword)
        assert isinstance(group, Brackets)
        graph = self.graph(name)
        items = list(self._group(group.items, graph))
        if not _reads(graph, items):  # then it asks which graphs there are
            exists: list[Item] = [word("FILTER"), word("EXISTS"), braces(self._triples([*_ANY_TRIPLE], graph))]
            items = [word("GRAPH"), graph, braces([]), *exists, *items]
        return group._replace(items=items)

    def _triples(self, triples: list[Item], graph: Token | None) -> Iterator[Item]:
        if triples and is_kind(triples[0], "other") and next(flattened(triples)).text == ".":
            triples = triples[1:]
        if stray := [t for t in flattened(triples) if t.kind == "word" or (t.kind, t.text) == ("other", "{")]:
            raise self._source.invalid(stray[0])
        if graph is None or not triples:
            yield from triples
            return
        yield from (word("GRAPH"), graph, braces(triples))
        if graph.kind == "variable":
            test = fill("public-graph", graph=Fragment(graph.text), facts=Literal(self._facts))
            yield Token("other", test.strip())


def _through(items: Iterator[Item], brackets: str) -> Iterator[Item]:
    """Up to and with the first pair of such brackets."""
    for item in items:
        yield item
        if isinstance(item, Brackets) and item.opening.text in brackets:
            return


def _reads(graph: Token, items: list[Item]) -> bool:
    """Whether a pattern in these groups, and not just one in a filter, is matched in this graph."""
    inner = (item for at, item in enumerate(items) if not (at and is_word(items[at - 1], "EXISTS", "MINUS")))
    return any(item is graph or (isinstance(item, Brackets) and _reads(graph, item.items)) for item in inner)
