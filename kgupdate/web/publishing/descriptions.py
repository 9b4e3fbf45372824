"""The triples that describe a minted IRI, as far as one visitor may see them."""

from collections.abc import Iterable
from urllib.parse import urlencode

from pyoxigraph import Literal, NamedNode, Triple

from kgupdate.graph.stored.lookup import fetch_quads
from kgupdate.graph.stored.vocabulary import INTERNAL, KG, PUBLISHED, RDF, RDFS, UNPUBLISHED
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import Fragment, fill

MAX_ASSERTED = 1_000
MAX_REFERRERS = 100
"""From each graph. A country may have a million."""

_ENDS_OF_A_FACT = (RDF.subject, RDF.object, KG.qualifier)


class Describer:
    def __init__(self, store: Store, base: str, *, public: bool) -> None:
        self._store, self._facts = store, f"{base}fact/"
        self._graphs = [PUBLISHED] if public else [PUBLISHED, UNPUBLISHED, INTERNAL]

    def records(self, subjects: Iterable[NamedNode]) -> list[Triple]:
        quads = fetch_quads(self._store, (subject.value for subject in subjects))
        return sorted((Triple(*quad[:3]) for quad in quads if quad.graph_name in self._graphs), key=str)

    def is_in_a_fact(self, node: NamedNode) -> bool:
        """An entity of the user's own has no record of ours."""
        return any(triple.predicate in _ENDS_OF_A_FACT for triple in self._referring(node))

    def merged_into(self, record: list[Triple]) -> NamedNode | None:
        """Where its redirects end."""
        for _, predicate, target in record:
            if predicate == KG.mergedInto and isinstance(target, NamedNode):
                return self.merged_into(self.records([target])) or target
        return None

    def description(self, node: NamedNode, record: list[Triple], endpoint: str) -> list[Triple]:
        """Its plain triples with the labels in them, its record with those of its parts, and what refers to it."""
        asserted, referring = self._asserted(node), self._referring(node)
        values = self.records(end for end in _ends(asserted) if end != node)
        labels = [triple for triple in values if triple.predicate == RDFS.label]
        parts = self._parts(node, [*record, *referring])
        if len(referring) >= MAX_REFERRERS:
            query = urlencode({"query": fill("all-referrers", node=node).strip()})
            record = [*record, Triple(node, RDFS.seeAlso, NamedNode(f"{endpoint}?{query}"))]
        return list(dict.fromkeys([*asserted, *record, *parts, *labels, *referring]))

    def _parts(self, node: NamedNode, leading_to_them: list[Triple]) -> list[Triple]:
        """The records of its periods, selectors and the like, whose IRIs are its own with a fragment."""
        start, found, seen, latest = f"{node.value}#", list[Triple](), set[NamedNode](), leading_to_them
        while parts := {end for end in _ends(latest) if end.value.startswith(start)} - seen:
            seen |= parts
            latest = self.records(parts)
            found += latest
        return found

    def _asserted(self, node: NamedNode) -> list[Triple]:
        """The plain triples of an entity, or in a fact's graph."""
        query = "asserted-in" if node.value.startswith(self._facts) else "asserted-of"
        filled = fill(query, node=node, facts=Literal(self._facts), limit=Fragment(MAX_ASSERTED))
        return sorted(self._construct(filled), key=str)

    def _referring(self, node: NamedNode) -> list[Triple]:
        queries = (fill("referrers", node=node, graph=graph, limit=Fragment(MAX_REFERRERS)) for graph in self._graphs)
        return [triple for query in queries for triple in self._construct(query)]

    def _construct(self, query: str) -> list[Triple]:
        return list(self._store.query(query))  # type: ignore[arg-type]


def _ends(triples: Iterable[Triple]) -> list[NamedNode]:
    return [end for triple in triples for end in (triple.subject, triple.object) if isinstance(end, NamedNode)]
