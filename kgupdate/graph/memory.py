"""The part of the store that is being worked on. All of it can be fetched again, so it may be dropped at any time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import cast

from pyoxigraph import Literal

from kgupdate.graph import lookup
from kgupdate.graph.derive import Fact
from kgupdate.graph.lookup import Record
from kgupdate.graph.minting import Minter
from kgupdate.graph.model import (
    Certainty,
    Decision,
    Evidence,
    Head,
    KnownDocument,
    KnownEntity,
    Link,
    Status,
    doubt_about,
)
from kgupdate.graph.tally import Tally
from kgupdate.graph.users_data import UsersData
from kgupdate.graph.vocabulary import DCT, KG, PROV
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.phrases import as_value
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation, local_name, relation_named
from kgupdate.stores.base import Store


class Memory:
    """Each `recall_` method fetches what it lacks, in a fixed number of requests."""

    def __init__(self, store: Store, head: Head) -> None:
        self.store, self.head, self.minter = store, head, Minter(head.base)
        self._users = UsersData(store, self.minter)
        self.documents: dict[str, list[KnownDocument]] = {}
        self.documents_by_iri: dict[str, KnownDocument] = {}
        self.entities: dict[str, KnownEntity] = {}
        self.by_key: dict[str, list[str]] = {}
        self.by_label: dict[str, list[str]] = {}
        self.facts: dict[str, Fact] = {}
        self.links: dict[str, Link] = {}
        self.fact_of_mention: dict[str, str] = {}
        self.stored_periods: dict[str, list[str]] = {}
        self._facts_by_entity: dict[str, dict[Relation, dict[str, Fact]]] = defaultdict(lambda: defaultdict(dict))
        self._users_claims: dict[str, list[Claim]] = defaultdict(list)
        self._complete: set[str] = set()

    def __len__(self) -> int:
        return len(self.documents) + len(self.entities) + len(self.facts) + len(self.fact_of_mention)

    def recall_documents(self, ids: Iterable[str]) -> None:
        """Also fetches what they gave, so that reading one again repeats nothing."""
        missing = [id_ for id_ in ids if id_ not in self.documents]
        self.documents |= {id_: [] for id_ in missing}
        found = lookup.fetch_documents(self.store, missing)
        for document in found:
            self.remember(document)
        derived = lookup.fetch_referrers(self.store, PROV.wasDerivedFrom, (d.iri for d in found if d.recorded))
        facts = self.recall_facts(record[KG.supports] for record in derived.values() if record.term(KG.supports))
        self.recall_evidence(facts)

    def recall_candidates(self, keys: Iterable[str], labels: Iterable[str], iris: Iterable[str] = ()) -> None:
        new_keys = {key: list[str]() for key in keys if key not in self.by_key}
        for row in lookup.select_for(self.store, "entities-by-key", "keys", map(Literal, new_keys)):
            new_keys[row["key"].value].append(row["entity"].value)
        new_labels = {label: list[str]() for label in labels if label not in self.by_label}
        for label, iri in self._users.labelled(new_labels):
            new_labels[label].append(iri)
        self.by_key |= new_keys
        self.by_label |= new_labels
        self.recall_entities([*iris, *(iri for found in (*new_keys.values(), *new_labels.values()) for iri in found)])

    def recall_entities(self, iris: Iterable[str]) -> None:
        """One of which the store says nothing is remembered without names."""
        missing = [iri for iri in iris if iri not in self.entities]
        self.entities |= {iri: KnownEntity(iri) for iri in missing} | self._users.describe(missing)

    def recall_facts_about(self, entities: Iterable[str]) -> None:
        missing = {iri for iri in entities if iri not in self._complete}
        if not missing:
            return
        self._complete |= missing
        self.recall_facts(lookup.facts_about(self.store, missing))
        for claim in self._users.claims(missing):
            for end in claim.entities:
                self._users_claims[end].append(claim)

    def recall_facts(self, iris: Iterable[str]) -> list[Fact]:
        wanted = list(dict.fromkeys(iris))
        records = lookup.fetch_records(self.store, (iri for iri in wanted if iri not in self.facts))
        for iri, record in records.items():
            self.index(Fact(iri, record[PROV.generatedAtTime], lookup.state_of(record)))
            self.stored_periods[iri] = record.all(KG.period)
        return [self.facts[iri] for iri in wanted if iri in self.facts]

    def recall_evidence(self, facts: Iterable[Fact]) -> None:
        """Fetch the facts' mentions, and the decisions about them."""
        missing: dict[str, list[Evidence]] = {fact.iri: [] for fact in facts if fact.tally is None}
        if not missing:
            return
        mentions = lookup.fetch_referrers(self.store, KG.supports, missing)
        roles = KG.subjectLink, KG.valueLink, KG.qualifierLink, PROV.wasDerivedFrom
        around = {iri for mention in mentions.values() for role in roles for iri in mention.all(role)}
        records = lookup.fetch_records(self.store, around - self.links.keys())
        links = {iri: record for iri, record in records.items() if record.term(KG.entity)}
        self.recall_entities(record[KG.entity] for record in links.values())
        self.links |= {iri: self._link(iri, record) for iri, record in links.items()}
        for iri, mention in mentions.items():
            missing[mention[KG.supports]].append(self._evidence(iri, mention, records[mention[PROV.wasDerivedFrom]]))
            self.fact_of_mention[iri] = mention[KG.supports]
        for iri, evidence in missing.items():
            self.facts[iri].tally = Tally(evidence)
        for iri, record in lookup.fetch_referrers(self.store, KG.decides, missing).items():
            if not record.term(PROV.invalidatedAtTime):
                decision = Decision(iri, record[KG.decides], cast(Status, record[KG.outcome]), int(record[KG.arrival]))
                self.facts[decision.fact].decisions.append(decision)

    def remember(self, document: KnownDocument) -> None:
        self.documents[document.source.id].append(document)
        self.documents_by_iri[document.iri] = document

    def index(self, fact: Fact) -> None:
        self.facts[fact.iri] = fact
        if fact.state:
            for end in fact.state.claim.entities:
                self._facts_by_entity[end][fact.state.claim.relation][fact.iri] = fact

    def facts_of(self, entity: str, relation: Relation | None = None) -> Iterator[Fact]:
        self.recall_facts_about([entity])
        by_relation = self._facts_by_entity[entity]
        for facts in list(by_relation.values()) if relation is None else [by_relation[relation]]:
            yield from (fact for fact in facts.values() if fact.state and entity in fact.state.claim.entities)

    def death_facts(self, person: str) -> list[Fact]:
        self.recall_facts_about([person])
        relations = [relation for relation in self._facts_by_entity[person] if relation.states_death]
        return [fact for relation in relations for fact in self.facts_of(person, relation)]

    def users_claims(self, entity: str, relation: Relation | None = None) -> list[Claim]:
        self.recall_facts_about([entity])
        return [claim for claim in self._users_claims.get(entity, ()) if relation in (None, claim.relation)]

    def users_claims_like(self, claim: Claim) -> list[Claim]:
        self.recall_facts_about(claim.entities)
        return [held for end in claim.entities for held in self.users_claims(end, claim.relation)]

    def _link(self, iri: str, record: Record) -> Link:
        names = (record[KG.name], *record.all(KG.otherName))
        entity = self.entities[record[KG.entity]]
        entity.names = entity.names or [names[0]]  # the user may have deleted their label since
        certainty = cast(Certainty, record[KG.certainty])
        return Link(iri, record[PROV.wasDerivedFrom], names, record.get(KG.entityType), entity, certainty)

    def _evidence(self, iri: str, mention: Record, document: Record) -> Evidence:
        subject = self.links[mention[KG.subjectLink]]
        value, qualifier = (self.links.get(mention.get(role) or "") for role in (KG.valueLink, KG.qualifierLink))
        written_qualifier = mention.get(KG.qualifier)
        claim = Claim.stated(
            subject.entity.value,
            relation_named(local_name(mention[KG.relation])),
            value.entity.value if value else plain_value(mention[KG.valueText], mention.get(KG.date)),
            qualifier.entity.value if qualifier else Value(written_qualifier) if written_qualifier else None,
        )
        return Evidence(
            iri=iri,
            document=mention[PROV.wasDerivedFrom],
            document_date=document.get(DCT.issued),
            arrival=int(mention[KG.arrival]),
            claim=claim,
            confidence=float(mention[KG.confidence]),
            ended=mention.flag(KG.ended),
            quote=mention.get(KG.quote),
            doubt=doubt_about(claim, subject, value),
        )


def plain_value(written: str, date: str | None) -> Value:
    return Value(date or as_value(written), date=date)
