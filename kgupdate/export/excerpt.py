"""The records of some facts: their mentions, documents, entities and runs, and nothing internal."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from pyoxigraph import NamedNode

from kgupdate.export.facts import Fact
from kgupdate.export.job import Job
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.vocabulary import KG, OA, PROV, RDF
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import PlainQuad

_FOLLOWED = {RDF.subject, RDF.predicate, RDF.object, KG.qualifier, KG.period, OA.hasTarget, OA.hasSelector}
_FOLLOWED |= {PROV.wasDerivedFrom, PROV.wasGeneratedBy, PROV.wasAssociatedWith}


class Excerpt:
    def __init__(self, job: Job, facts: Collection[Fact]) -> None:
        store, self._graphs = job.store, job.selection.graphs
        self._quads: dict[str, list[PlainQuad]] = defaultdict(list)
        self._parts: dict[str, list[str]] = defaultdict(list)
        """The records that belong to each."""
        iris = [fact.iri for fact in facts]
        for quad in asserted_quads(store, lookup.nodes(iris)):
            self._quads[quad.graph_name.value].append(quad)
        newest = {*iris, *lookup.pointing_at(store, KG.supports, iris)}
        self.records = set(newest)
        while newest:
            for quad in lookup.fetch_quads(store, newest):
                self._note(quad)
            newest = {part for iri in newest for part in self._parts[iri]} - self.records
            self.records |= newest

    def _note(self, quad: PlainQuad) -> None:
        if quad.graph_name not in self._graphs:
            return
        self._quads[quad.subject.value].append(quad)
        if quad.predicate == KG.supports:
            self._parts[quad.object.value].append(quad.subject.value)
        elif quad.predicate in _FOLLOWED and isinstance(quad.object, NamedNode):
            self._parts[quad.subject.value].append(quad.object.value)

    def quads(self, records: Iterable[str]) -> Iterator[PlainQuad]:
        """Of these records, and of all that belong to them."""
        newest, seen = set(records), set[str]()
        while newest:
            yield from (quad for iri in newest for quad in self._quads[iri])
            seen |= newest
            newest = {part for iri in newest for part in self._parts[iri]} - seen


def asserted_quads(store: Store, facts: Iterable[NamedNode]) -> list[PlainQuad]:
    """What the facts' own graphs hold."""
    rows = lookup.select_for(store, "facts-graphs", "facts", facts)
    return [PlainQuad(row["s"], row["p"], row["o"], row["g"]) for row in rows]
