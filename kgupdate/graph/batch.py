"""Decide what a batch of documents changes. Nothing here writes to the store."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from kgupdate.graph import candidates
from kgupdate.graph.derive import Fact, derive, mortal_end
from kgupdate.graph.linking import Linker, prefetch
from kgupdate.graph.matching import judge
from kgupdate.graph.memory import Memory
from kgupdate.graph.model import Evidence, KnownDocument, KnownEntity, Link, State, Status, Verdict, doubt_about
from kgupdate.graph.statements import Statement, statements_of
from kgupdate.graph.tally import Tally
from kgupdate.novelty.claims import Claim
from kgupdate.records import Entity, Mention, Reading, Source


class Outcome(NamedTuple):
    """What became of a mention. `subject` is the id that the user gave, or else the entity's IRI."""

    mention: Mention
    subject: str
    verdict: Verdict
    status: Status
    fact: str


class NewMention(NamedTuple):
    statement: Statement
    evidence: Evidence
    links: dict[Entity, Link]
    verdict: Verdict
    fact: Fact


class FactChange(NamedTuple):
    kind: str
    fact: str
    statement: str
    cause: str | None


@dataclass(slots=True)
class Pending:
    """What is still to be written."""

    documents: dict[KnownDocument, None] = field(default_factory=dict)
    entities: dict[KnownEntity, list[str]] = field(default_factory=dict)
    """Each with its new index keys."""
    links: list[Link] = field(default_factory=list)
    mentions: list[NewMention] = field(default_factory=list)
    facts: dict[Fact, State | None] = field(default_factory=dict)
    """Each with the state that the store holds."""
    changes: list[FactChange] = field(default_factory=list)
    erased_documents: list[KnownDocument] = field(default_factory=list)
    erased_links: list[Link] = field(default_factory=list)
    erased_mentions: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.documents or self.facts or self.erased_documents)


class Batch:
    def __init__(self, memory: Memory, now: str) -> None:
        self.memory, self.now = memory, now
        self.arrivals = memory.head.arrivals
        self.pending = Pending()
        self._before: dict[Fact, State | None] = {}
        self._causes: dict[Fact, str] = {}

    def add(self, readings: Sequence[Reading]) -> list[list[Outcome] | None]:
        """The outcomes for each reading, or None for one that was read before."""
        self.memory.recall_documents(reading.source.id for reading in readings)
        statements = [statements_of(reading) for reading in readings]
        linkers = [
            Linker(reading.source, said, self.memory) for reading, said in zip(readings, statements, strict=True)
        ]
        prefetch(linkers, self.memory)
        return [self._add_reading(*parts) for parts in zip(readings, statements, linkers, strict=True)]

    def retract(self, document_id: str) -> bool:
        self.memory.recall_documents([document_id])
        versions = self.memory.documents[document_id]
        for version in versions:
            self._withdraw(version)
        self._log_changes()
        return bool(versions)

    def _add_reading(self, reading: Reading, statements: list[Statement], linker: Linker) -> list[Outcome] | None:
        versions = self.memory.documents[reading.source.id]
        if was_read(reading.source, reading.fingerprint, versions):
            return None
        document = self._document(reading, versions)
        unseen = any(self.memory.minter.mention(s.mention) not in self.memory.fact_of_mention for s in statements)
        links = (
            {entity: self._keep(entity, link, linker) for entity, link in linker.link_all(document.iri)}
            if unseen
            else {}
        )

        # Of two values for one slot in one document, the likelier should be the one that stands.
        order = sorted(statements, key=lambda s: -s.mention.confidence if s.relation.functional else -1)
        decided: dict[int, tuple[Fact, Verdict]] = {}
        first: dict[Fact, tuple[Entity, Verdict]] = {}
        for statement in order:
            fact, verdict = decided[id(statement)] = self._decide(statement, links, document, first)
            first.setdefault(fact, (statement.subject, verdict))
        self._log_changes()
        return [self._outcome(statement, links, *decided[id(statement)]) for statement in statements]

    def _document(self, reading: Reading, versions: list[KnownDocument]) -> KnownDocument:
        source = reading.source
        iri = self.memory.minter.document(source)
        for earlier in versions:
            if source.version and earlier.source.version not in (None, source.version) and not earlier.successor:
                self._withdraw(earlier)
                earlier.successor = iri
                self.pending.documents[earlier] = None
        if iri not in self.memory.documents_by_iri:
            self.memory.remember(KnownDocument(iri, source))
        document = self.memory.documents_by_iri[iri]
        document.source = source
        if reading.fingerprint:
            document.fingerprints.add(reading.fingerprint)
            self.pending.documents[document] = None
        return document

    def _keep(self, entity: Entity, link: Link, linker: Linker) -> Link:
        """Record a new link, and what it teaches about its entity."""
        if link.iri in self.memory.links:
            return link
        self.memory.links[link.iri] = link
        self.pending.links.append(link)
        known, clues = link.entity, linker.clues[entity]
        keys, before = [], (len(known.names), len(known.given_ids))
        if not known.names:
            known.names, known.type, known.recorded = [clues.label], known.type or entity.type, True
        if known.recorded and link.certainty != "doubtful":
            known.names += [name for name in clues.names if name not in known.names and name in entity.names]
        if clues.id:
            known.given_ids.add(clues.id)
            keys.append(candidates.id_key(clues.id))
        if before != (len(known.names), len(known.given_ids)):
            if known.recorded:
                keys += (key for name in clues.names for key in candidates.name_keys(name, entity.type))
                keys += map(candidates.surname_key, clues.names or [clues.label]) if entity.type == "person" else ()
            self.pending.entities.setdefault(known, []).extend(keys)
            for key in keys:
                if key in self.memory.by_key and known.iri not in self.memory.by_key[key]:
                    self.memory.by_key[key].append(known.iri)
        return link

    def _decide(
        self,
        statement: Statement,
        links: dict[Entity, Link],
        document: KnownDocument,
        first: dict[Fact, tuple[Entity, Verdict]],
    ) -> tuple[Fact, Verdict]:
        mention, memory = statement.mention, self.memory
        iri = memory.minter.mention(mention)
        if iri in memory.fact_of_mention:
            return memory.facts[memory.fact_of_mention[iri]], "known"

        claim = statement.claim({entity: links[entity].entity.value for entity in statement.entities})
        fact, verdict = judge(claim, mention, memory)
        fact = fact or self._new_fact(claim)
        was_in_force = fact.state is None or fact.state.in_force
        self.arrivals += 1
        doubt = doubt_about(claim, links[statement.subject], links[statement.value] if statement.value else None)
        evidence = Evidence(
            iri,
            document.iri,
            mention.source.date,
            self.arrivals,
            claim,
            round(mention.confidence, 3),
            mention.ended,
            mention.sentence,
            doubt,
        )
        self._tally(fact).add(evidence)
        memory.fact_of_mention[iri] = fact.iri
        self._causes.setdefault(fact, iri)
        self._settle(fact)

        if (
            verdict in ("known", "refines")
            and mention.ended
            and was_in_force
            and fact.state
            and not fact.state.in_force
        ):
            verdict = "ends"
        if fact in first and first[fact][0] != statement.subject:  # the same statement, seen from its other end
            verdict = first[fact][1]
        self.pending.mentions.append(NewMention(statement, evidence, links, verdict, fact))
        if not document.recorded:
            document.recorded = True
            self.pending.documents[document] = None
        return fact, verdict

    def _new_fact(self, claim: Claim) -> Fact:
        """One that lost its last mention in this batch comes back under the same IRI."""
        for attempt in count():
            iri = self.memory.minter.fact(claim, attempt)
            fact = self.memory.facts.setdefault(iri, Fact(iri, self.now, tally=Tally()))
            if fact.state is None:
                break
        return fact

    def _tally(self, fact: Fact) -> Tally:
        self.memory.recall_evidence([fact])
        assert fact.tally is not None
        return fact.tally

    def _withdraw(self, document: KnownDocument) -> None:
        memory = self.memory
        facts = [
            f for f in memory.facts.values() if f.tally and any(e.document == document.iri for e in f.tally.evidence)
        ]
        for fact in facts:
            evidence = self._tally(fact).evidence
            self.pending.erased_mentions += [item.iri for item in evidence if item.document == document.iri]
            fact.tally = Tally(item for item in evidence if item.document != document.iri)
        for fact in facts:
            self._settle(fact)
        self.pending.erased_links += [link for link in memory.links.values() if link.document == document.iri]
        self.pending.erased_documents.append(document)
        document.recorded = document.published = False

    def _settle(self, fact: Fact) -> None:
        """Derive a fact's state, and then that of the facts that depend on it."""
        old = fact.state
        self._derive(fact)
        either = fact.state or old
        if either is None or either.claim.subject.iri is None or _change_kind(old, fact.state) is None:
            return
        subject, relation = either.claim.subject.iri, either.claim.relation
        dependents = list(self.memory.facts_of(subject, relation)) if relation.functional else []
        if relation.states_death:
            dependents += [f for f in self.memory.facts_of(subject) if f.state and mortal_end(f.state.claim) == subject]
        self.memory.recall_evidence(dependents)
        for dependent in dependents:
            self._derive(dependent)
            if fact in self._causes:
                self._causes.setdefault(dependent, self._causes[fact])

    def _derive(self, fact: Fact) -> None:
        self.pending.facts.setdefault(fact, fact.state)
        self._before.setdefault(fact, fact.state)
        tally, memory = self._tally(fact), self.memory
        if not tally.evidence:
            fact.state = None
            return
        claim = tally.claim
        rivals = list(memory.facts_of(claim.entities[0], claim.relation)) if claim.relation.functional else []
        memory.recall_evidence(rivals)
        others = (rival for rival in rivals if rival is not fact)
        fact.state = derive(fact, others, memory.users_claims_like(claim), self._death_of(mortal_end(claim)))
        memory.index(fact)

    def _death_of(self, person: str | None) -> list[Claim]:
        states = (fact.state for fact in self.memory.death_facts(person)) if person else ()
        return [state.claim for state in states if state and state.status == "accepted"]

    def _log_changes(self) -> None:
        for fact, old in self._before.items():
            if (kind := _change_kind(old, fact.state)) and (either := fact.state or old):
                over = ", ended" if not either.in_force and kind in ("added", "proposed") else ""
                self.pending.changes.append(FactChange(kind, fact.iri, f"{either.claim}{over}", self._causes.get(fact)))
        self._before, self._causes = {}, {}

    def _outcome(self, statement: Statement, links: dict[Entity, Link], fact: Fact, verdict: Verdict) -> Outcome:
        assert fact.state is not None
        subject = statement.subject
        link = links.get(subject) or self.memory.links.get(self.memory.minter.link(statement.mention.source, subject))
        named = link.entity.iri if link and subject.scope == "found" else subject.id
        return Outcome(statement.mention, named, verdict, fact.state.status, fact.iri)


def was_read(source: Source, fingerprint: str | None, versions: Iterable[KnownDocument]) -> bool:
    """A version that has been replaced stays read, so that running an old file again undoes no correction."""
    return any(
        fingerprint in version.fingerprints or (version.successor and version.source.version == source.version)
        for version in versions
    )


def _change_kind(old: State | None, new: State | None) -> str | None:
    if new is None:
        return "withdrawn" if old else None
    if old is None and new.in_users_data:
        return "confirmed" if new.in_force else "ended"
    if old is None or old.status != new.status:
        return {"accepted": "added", "proposed": "conflict" if new.conflicts_with else "proposed"}.get(
            new.status, "rejected"
        )
    if old.in_force != new.in_force:
        return "reopened" if new.in_force else "ended"
    return "refined" if old.claim.value != new.claim.value or old.claim.subject != new.claim.subject else None
