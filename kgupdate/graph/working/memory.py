"""The part of the store that is being worked on. All of it can be fetched again, so it may be dropped at any time."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from pyoxigraph import Literal

from kgupdate.graph.state.derive import Fact
from kgupdate.graph.state.tally import Tally
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.minting import Minter
from kgupdate.graph.stored.model import Evidence, Head, KnownDocument, KnownEntity, Link
from kgupdate.graph.stored.vocabulary import KG, PROV
from kgupdate.graph.users.data import UsersData, live_claims
from kgupdate.graph.users.held import Held
from kgupdate.graph.users.stance import Stance, resumes, stance, tells_of_marriage
from kgupdate.graph.working import decoding
from kgupdate.graph.working.neighbours import Neighbours
from kgupdate.novelty.claims import Claim
from kgupdate.ontology import Relation
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

CROWD = 100
"""Among more employees than this, or more bearers of a surname, a brief name singles out no one."""

Slot = tuple[str, Relation]
"""An entity's facts of one relation."""


class Memory:
    """Each `recall_` method fetches what it lacks, in a fixed number of requests."""

    def __init__(self, store: Store, head: Head) -> None:
        self.store, self.head, self.minter = store, head, Minter(head.base)
        self.users = UsersData(store, self.minter)
        self.documents: dict[str, list[KnownDocument]] = {}
        """The versions of each, by its id."""
        self.documents_by_iri: dict[str, KnownDocument] = {}
        self.entities: dict[str, KnownEntity] = {}
        self.by_key: dict[str, list[str]] = {}
        """The IRIs of our entities, by the keys of their names and ids."""
        self.by_label: dict[str, list[str]] = {}
        """Those of the user's entities, by label."""
        self.facts: dict[str, Fact] = {}
        self.links: dict[str, Link] = {}
        self.mentions: dict[str, Evidence] = {}
        self.withdrawn: set[str] = set()
        """Links and mentions that the store holds until the batch is written."""
        self._slots: dict[str, dict[Relation, dict[str, Fact]]] = defaultdict(lambda: defaultdict(dict))
        """The facts by the entity at either end, the relation, and their IRI."""
        self._by_value: dict[Slot, Neighbours] = defaultdict(Neighbours)
        self._held: dict[str, dict[Relation, dict[Held, None]]] = defaultdict(lambda: defaultdict(dict))
        """The user's statements, likewise."""
        self._recalled: set[str] = set()
        """The entities whose facts have been fetched."""
        self._left_out: set[Slot] = set()
        """Their slots that were too crowded for that."""
        self._ends_of_evidence: set[str] = set()

    def __len__(self) -> int:
        return len(self.documents) + len(self.entities) + len(self.facts) + len(self.mentions)

    @cached_property
    def barred(self) -> frozenset[str]:
        """The hashes that erasures have left."""
        return frozenset(row["hash"].value for row in self.store.select(fill("barred")))

    def recall_documents(self, ids: Iterable[str]) -> None:
        """Also fetches what they gave, so that reading one again repeats nothing."""
        missing = [id_ for id_ in ids if id_ not in self.documents]
        self.documents |= {id_: [] for id_ in missing}
        found = lookup.fetch_documents(self.store, missing)
        for document in found:
            self.remember(document)
        given = lookup.pointing_at(self.store, PROV.wasDerivedFrom, (d.iri for d in found if d.recorded))
        self.recall_links(iri for iri in given if self.minter.is_a("link", iri))
        mentions = self.recall_mentions(iri for iri in given if self.minter.is_a("mention", iri))
        self.recall_facts(mention.fact for mention in mentions)

    def recall_candidates(self, keys: Iterable[str], labels: Iterable[str], iris: Iterable[str] = ()) -> None:
        new_keys = {key: list[str]() for key in keys if key not in self.by_key}
        for row in lookup.select_for(self.store, "entities-by-key", "keys", map(Literal, new_keys)):
            new_keys[row["key"].value].append(row["entity"].value)
        new_labels = {label: list[str]() for label in labels if label not in self.by_label}
        for label, iri in self.users.labelled(new_labels):
            new_labels[label].append(iri)
        self.by_key |= new_keys
        self.by_label |= new_labels
        bearers = (found for found in (*new_keys.values(), *new_labels.values()) if len(found) <= CROWD)
        self.recall_entities([*iris, *(iri for found in bearers for iri in found)])

    def recall_entities(self, iris: Iterable[str]) -> None:
        """One of which the store says nothing is remembered without names."""
        missing = [iri for iri in iris if iri not in self.entities]
        if not missing:
            return
        described = self.users.describe(missing)
        self.entities |= {iri: KnownEntity(iri) for iri in missing} | described
        redirects = {known: known.merged_into.iri for known in described.values() if known.merged_into}
        self.recall_entities(redirects.values())
        for known, target in redirects.items():
            known.merged_into = self.entities[target]

    def entity(self, iri: str) -> KnownEntity:
        """The one that an IRI has come to stand for, after any merges."""
        self.recall_entities([iri])
        return self.entities[iri].current

    def recall_links(self, iris: Iterable[str]) -> list[Link]:
        wanted = [iri for iri in dict.fromkeys(iris) if iri not in self.withdrawn]
        records = lookup.fetch_records(self.store, (iri for iri in wanted if iri not in self.links))
        self.recall_entities(record[KG.entity] for record in records.values())
        self.links |= {
            iri: decoding.link(iri, record, self.entities[record[KG.entity]]) for iri, record in records.items()
        }
        return [self.links[iri] for iri in wanted if iri in self.links]

    def links_to(self, entities: Iterable[KnownEntity]) -> dict[KnownEntity, list[Link]]:
        """The most senior first."""
        found: dict[KnownEntity, list[Link]] = {known: [] for known in entities}
        self.recall_links(lookup.pointing_at(self.store, KG.entity, (known.iri for known in found)))
        for link in self.links.values() if found else ():
            if link.entity in found:
                found[link.entity].append(link)
        return {known: sorted(links, key=lambda link: link.seniority) for known, links in found.items()}

    def recall_mentions(self, iris: Iterable[str]) -> list[Evidence]:
        wanted = [iri for iri in dict.fromkeys(iris) if iri not in self.withdrawn]
        records = lookup.fetch_records(self.store, (iri for iri in wanted if iri not in self.mentions))
        roles = KG.subjectLink, KG.valueLink, KG.qualifierLink
        self.recall_links(iri for record in records.values() for role in roles for iri in record.all(role))
        documents = lookup.fetch_records(self.store, (record[PROV.wasDerivedFrom] for record in records.values()))
        for iri, record in records.items():
            self.mentions[iri] = decoding.evidence(iri, record, documents[record[PROV.wasDerivedFrom]], self.links)
        return [self.mentions[iri] for iri in wanted if iri in self.mentions]

    def recall_facts_about(self, entities: Iterable[str]) -> None:
        """The facts of a crowded slot are left out until they are needed, since each is known from its other end."""
        missing = {iri for iri in entities if iri not in self._recalled}
        if not missing:
            return
        self._recalled |= missing
        slots = lookup.facts_by_slot(self.store, missing, CROWD)
        for entity, relation in (slot for slot, facts in slots.items() if facts is None):
            self._left_out.add((entity, relation))
            self._slots[entity].setdefault(relation, {})
        self.recall_facts(fact for facts in slots.values() for fact in facts or ())
        described = (self.entities[iri] for iri in missing if iri in self.entities)
        for held in self.users.held_about(missing, {k.iri for k in described if k.users and k.type == "person"}):
            for end in held.claim.entities:
                self._held[end][held.claim.relation][held] = None

    def recall_facts(self, iris: Iterable[str]) -> list[Fact]:
        wanted = list(dict.fromkeys(iris))
        records = lookup.fetch_records(self.store, (iri for iri in wanted if iri not in self.facts))
        found = {iri: record for iri, record in records.items() if record.term(KG.status)}
        for iri, record in found.items():
            self.index(decoding.fact(iri, record))
        for decision in lookup.fetch_decisions(self.store, lookup.pointing_at(self.store, KG.decides, found)):
            if decision.action in ("accepted", "rejected") and decision.about and not decision.undone_at:
                self.facts[decision.about].decisions.append(decision)
        return [self.facts[iri] for iri in wanted if iri in self.facts]

    def recall_evidence(self, facts: Iterable[Fact], *, whole: bool = False) -> None:
        """Of a fact with many mentions only the key ones are fetched, unless the `whole` is asked for."""
        lacking = {fact.iri: fact for fact in facts if fact.tally is None or (whole and not fact.tally.whole)}
        if not lacking:
            return
        in_part = {iri for iri, fact in lacking.items() if fact.stored_keys and not whole}
        iris = lookup.pointing_at(self.store, KG.supports, lacking.keys() - in_part)
        iris += (key for iri in in_part for key in lacking[iri].stored_keys)
        evidence = {iri: set(fact.tally.evidence if fact.tally else ()) for iri, fact in lacking.items()}
        for item in self.recall_mentions(iris):
            evidence[item.fact].add(item)
        for iri, fact in lacking.items():
            fact.tally = Tally(evidence[iri], fact.stored_leading if iri in in_part else None)
            self._ends_of_evidence.update(fact.state.claim.entities if fact.state else ())

    def recall_ends(self) -> None:
        """Deriving a fact needs what is known of both its ends. This covers those whose evidence was fetched."""
        ends, self._ends_of_evidence = self._ends_of_evidence, set()
        self.recall_facts_about(ends)

    def tally(self, fact: Fact, *, whole: bool = False) -> Tally:
        if whole or fact.tally is None:
            self.recall_evidence([fact], whole=whole)
        assert fact.tally is not None
        return fact.tally

    def remember(self, document: KnownDocument) -> None:
        self.documents[document.source.id].append(document)
        self.documents_by_iri[document.iri] = document

    def index(self, fact: Fact) -> None:
        self.facts[fact.iri] = fact
        if fact.state:
            claim = fact.state.claim
            for end in claim.entities:
                self._slots[end][claim.relation][fact.iri] = fact
                if claim.relation.kind == "open":
                    self._by_value[end, claim.relation].file(fact, claim.value, claim.qualifier)

    def facts_of(self, entity: str, relation: Relation | None = None) -> list[Fact]:
        relations = self._relations_of(entity) if relation is None else [relation]
        self.recall_facts_about([entity])
        for of in relations:
            self._recall_left_out(entity, of)
        facts = (fact for of in relations for fact in self._slots[entity][of].values())
        return [fact for fact in facts if fact.state and entity in fact.state.claim.entities]

    def facts_near(self, claim: Claim) -> list[Fact]:
        """Those that could be the same fact."""
        ends, relation = claim.entities, claim.relation
        self.recall_facts_about(ends)
        quiet = [end for end in ends if not self._is_crowded(end, relation)]
        if ends and not quiet and relation.kind == "open":
            self._recall_left_out(ends[0], relation)
            facts = self._by_value[ends[0], relation].around(claim.value, claim.qualifier)
            return [fact for fact in facts if fact.state and fact.state.claim.entities == ends]
        if not quiet and relation.kind == "entity":
            facts = self.facts_of(ends[0], relation) if len(ends) == 2 else []
            return [fact for fact in facts if fact.state and ends[1] in fact.state.claim.entities]
        return list(dict.fromkeys(fact for end in quiet or ends for fact in self.facts_of(end, relation)))

    def death_facts(self, person: str) -> list[Fact]:
        return [fact for of in self._relations_of(person) if of.states_death for fact in self.facts_of(person, of)]

    def users_claims(self, entity: str, relation: Relation | None = None) -> list[Claim]:
        self.recall_facts_about([entity])
        slots = self._held.get(entity, {})
        return live_claims(held for of, some in slots.items() if relation in (None, of) for held in some)

    def held_like(self, claim: Claim) -> list[Held]:
        """The user's statements that could be the same fact, deprecated ones too."""
        ends = claim.entities
        self.recall_facts_about(ends)
        slots = [self._held[end][claim.relation] for end in ends if end in self._held]
        quiet = [some for some in slots if len(some) <= CROWD or len(ends) == 1]
        searched = slots if len(slots) == 2 and not quiet else quiet
        return list(dict.fromkeys(held for some in searched for held in some))

    def users_stance(self, claim: Claim, evidence: Iterable[Evidence] = ()) -> Stance:
        """Where the user's statement has ended, `evidence` from well after that tells of a period that they lack."""
        if not (statements := self.held_like(claim)):
            return Stance()
        theirs = self._users_ends(claim)
        found = stance(claim, statements, theirs)
        if claim.relation.kind == "place" and claim.value.iri and claim.value.iri in theirs and not found.agrees:
            located = ", ".join([claim.value.text, *self.users.areas([claim.value.iri])[claim.value.iri]])
            within = stance(claim._replace(value=claim.value._replace(text=located)), statements, theirs)
            found = within if within.agrees else found
        if found.unmarried and any(tells_of_marriage(item.quote) for item in evidence):
            return Stance()
        if found.over and found.held and any(resumes(item, found.held) for item in evidence):
            dead = any(held.relation.states_death for end in claim.entities for held in self.users_claims(end))
            return found if dead else Stance()
        return found

    def users_claims_agreeing(self, claim: Claim) -> list[Claim]:
        """Those that the claim repeats or refines."""
        theirs = self._users_ends(claim)
        return [held.claim for held in self.held_like(claim) if stance(claim, [held], theirs).agrees]

    def _users_ends(self, claim: Claim) -> list[str]:
        ends = (self.entities.get(end.iri or "") for end in (claim.subject, claim.value))
        return [known.iri for known in ends if known and known.users]

    def _relations_of(self, entity: str) -> list[Relation]:
        self.recall_facts_about([entity])
        return list(self._slots[entity])

    def _recall_left_out(self, entity: str, relation: Relation) -> None:
        if (entity, relation) in self._left_out:
            self._left_out.remove((entity, relation))
            self.recall_facts(lookup.facts_about(self.store, [entity], relation))

    def _is_crowded(self, entity: str, relation: Relation) -> bool:
        return (entity, relation) in self._left_out or len(self._slots[entity][relation]) > CROWD
