"""The facts that wait for review, each with what a reviewer needs to see."""

from dataclasses import dataclass

from kgupdate.graph.browsing.filters import doubt_of
from kgupdate.graph.browsing.reader import Reader
from kgupdate.graph.browsing.sketching import DoubtfulName, doubtful_names
from kgupdate.graph.linking.finding import find_entities
from kgupdate.graph.looking.views import Citation, FactView, citations, fact_view, memory_of
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill


@dataclass(frozen=True, slots=True)
class Proposal:
    fact: FactView
    evidence: Citation
    """Its most confident mention."""
    resembles: FactView | None
    """The fact that it may repeat."""
    names: list[DoubtfulName]

    @property
    def candidates(self) -> list[str]:
        """The IRIs of the other entities that a doubtful name in it may mean."""
        return [one.iri for name in self.names for one in name.candidates if one.iri != name.entity]


def waiting_proposals(store: Store, entity: str | None = None, limit: int | None = None) -> list[Proposal]:
    """Conflicts first, and then the likeliest."""
    reader = Reader(memory_of(store), public=False)
    iris = [row["fact"].value for row in store.select(fill("proposals"))]
    if entity is not None:
        about = lookup.facts_about(store, (known.iri for known in find_entities(reader.memory, entity, required=True)))
        iris = [iri for iri in iris if iri in about]
    facts = reader.facts(iris[:limit])
    evidence = _best_evidence(store, facts)
    resembled = reader.facts(lookup.all_values(facts.values(), KG.resembles))
    views: dict[str | None, FactView] = {iri: fact_view(iri, record) for iri, record in resembled.items()}
    names = doubtful_names(reader, (iri for iri in facts if doubt_of(facts[iri].get(KG.reason)) != "confidence"))
    return [
        Proposal(fact_view(iri, record), evidence[iri], views.get(record.get(KG.resembles)), names.get(iri, []))
        for iri, record in facts.items()
    ]


def _best_evidence(store: Store, facts: dict[str, Record]) -> dict[str, Citation]:
    """The most confident mention of each. A fact with many mentions lists its leading ones."""
    iris = lookup.all_values(facts.values(), KG.leadingMention)
    iris += lookup.pointing_at(store, KG.supports, (iri for iri in facts if not facts[iri].term(KG.leadingMention)))
    mentions = lookup.fetch_records(store, iris)
    best: dict[str, str] = {}
    for iri in sorted(mentions, key=lambda iri: -float(mentions[iri][KG.confidence])):
        best.setdefault(mentions[iri][KG.supports], iri)
    cited = citations(store, {iri: mentions[iri] for iri in best.values()})
    return {fact: cited[iri] for fact, iri in best.items()}
