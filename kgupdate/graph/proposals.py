"""The facts that wait for review, each with what a reviewer needs to see."""

from collections import defaultdict
from dataclasses import dataclass

from kgupdate.graph import lookup
from kgupdate.graph.browsing.filters import doubt_of
from kgupdate.graph.browsing.reader import Reader
from kgupdate.graph.browsing.sketching import DoubtfulName, doubtful_names
from kgupdate.graph.finding import find_entities
from kgupdate.graph.views import Citation, FactView, citations, fact_view, memory_of
from kgupdate.graph.vocabulary import KG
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
    memory = memory_of(store)
    iris = [row["fact"].value for row in store.select(fill("proposals"))]
    if entity is not None:
        about = lookup.facts_about(store, (known.iri for known in find_entities(memory, entity, required=True)))
        iris = [iri for iri in iris if iri in about]
    facts = lookup.fetch_records(store, iris := iris[:limit])
    resembled = lookup.fetch_records(store, lookup.all_values(facts.values(), KG.resembles))

    leading = lookup.all_values(facts.values(), KG.leadingMention)
    others = lookup.pointing_at(store, KG.supports, (iri for iri in iris if not facts[iri].term(KG.leadingMention)))
    mentions, by_fact = lookup.fetch_records(store, [*leading, *others]), defaultdict(list)
    for iri, mention in mentions.items():
        by_fact[mention[KG.supports]].append(iri)
    best = {fact: max(found, key=lambda iri: float(mentions[iri][KG.confidence])) for fact, found in by_fact.items()}
    cited = citations(store, {iri: mentions[iri] for iri in best.values()})
    in_doubt = (iri for iri in iris if doubt_of(facts[iri].get(KG.reason)) != "confidence")
    names = doubtful_names(Reader(memory, public=False), in_doubt)

    def proposal(iri: str) -> Proposal:
        other = facts[iri].get(KG.resembles) or ""
        resembles = (
            fact_view(other, resembled[other]) if other in resembled and resembled[other].term(KG.status) else None
        )
        return Proposal(fact_view(iri, facts[iri]), cited[best[iri]], resembles, names.get(iri, []))

    return list(map(proposal, iris))
