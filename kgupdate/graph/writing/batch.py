"""Decide what a batch of documents changes. Nothing here writes to the store."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from kgupdate.graph.judging.assignment import Assigner
from kgupdate.graph.judging.matching import DefaultNovelty, Novelty
from kgupdate.graph.judging.regrouping import Regrouping
from kgupdate.graph.linking import naming
from kgupdate.graph.linking.linker import Linker, prefetch
from kgupdate.graph.linking.namesakes import reunited
from kgupdate.graph.linking.statements import Statement, statements_of
from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Evidence, KnownDocument, KnownEntity, Link, Status, Verdict, is_accepted
from kgupdate.graph.working.memory import Memory
from kgupdate.graph.working.pending import Pending
from kgupdate.graph.writing.barring import without_erased
from kgupdate.graph.writing.carrying import anchor_anew, carry_over, decided_links
from kgupdate.graph.writing.quads import mention_parts
from kgupdate.novelty.claims import plain_value
from kgupdate.novelty.values import Value
from kgupdate.records import Entity, Mention, Reading, Source
from kgupdate.sources.mentions import mention_line


class Outcome(NamedTuple):
    """What became of a mention. `subject` is the id that the user gave, or else the entity's IRI."""

    mention: Mention
    subject: str
    verdict: Verdict
    status: Status
    fact: str

    def line(self) -> dict[str, Any]:
        """The mention's line, with what became of it."""
        decided = {"subject": self.subject, "verdict": self.verdict, "status": self.status, "fact": self.fact}
        return mention_line(self.mention) | decided


class Batch:
    """`memory` has the records as they will be, and `pending` lists those that are to be written."""

    def __init__(self, memory: Memory, now: str) -> None:
        self.memory, self.now = memory, now
        self.pending = Pending(memory.head.arrivals)
        self.assigner = Assigner(memory, self.pending, now)
        self.withdrawn_mentions: list[Evidence] = []

    def add(self, readings: Sequence[Reading], novelty: Novelty | None = None) -> list[list[Outcome] | None]:
        """The outcomes for each reading, or None for one that was read before."""
        memory, novelty = self.memory, novelty or DefaultNovelty()
        readings = [without_erased(reading, memory) for reading in readings]
        memory.recall_documents(reading.source.id for reading in readings)
        linkers = [Linker(reading.source, statements_of(reading, memory.head.base), memory) for reading in readings]
        prefetch(linkers, memory, novelty)
        return [self._add_reading(reading, linker, novelty) for reading, linker in zip(readings, linkers, strict=True)]

    def retract(self, document_id: str, also_changed: Iterable[Fact] = ()) -> bool:
        """Withdraw all the versions of a document. False if the store has none."""
        self.memory.recall_documents([document_id])
        versions = self.memory.documents[document_id]
        self._withdraw_documents(versions, also_changed)
        return bool(versions)

    def evidence_of(self, reading: Reading, statements: Sequence[Statement], linker: Linker) -> list[Evidence]:
        """Record the document and its links. The mentions that it had not given before are yet to be assigned."""
        memory, decided = self.memory, decided_links(reading.source, self.memory)
        document = self._document(reading)
        iris = [memory.minter.mention(statement.mention) for statement in statements]
        if all(iri in memory.mentions for iri in iris):
            return [memory.mentions[iri] for iri in iris]
        links: dict[Entity, Link] = {}
        for entity, link in linker.link_all(document.iri):
            if link.iri not in memory.links:
                carry_over(decided, link, memory, self.pending)
                naming.introduce(link, memory, self.pending)
            links[entity] = link
        for iri, statement in zip(iris, statements, strict=True):
            if iri not in memory.mentions:
                memory.mentions[iri] = _evidence(iri, statement, links, document, self.pending.next_arrival())
                self.pending.mentions[memory.mentions[iri]] = statement.mention
        if not document.recorded:
            document.recorded = True
            self.pending.documents[document] = None
        return [memory.mentions[iri] for iri in iris]

    def withdraw(
        self, mentions: Collection[Evidence], links: Collection[Link], also_changed: Iterable[Fact] = ()
    ) -> None:
        """Remove these, and derive anew all that rested on them."""
        memory = self.memory
        facts = memory.recall_facts(item.fact for item in mentions)
        memory.recall_evidence(facts, whole=True)
        anchor_anew(facts, set(mentions), memory, self.pending)
        self.withdrawn_mentions += mentions
        for item in mentions:
            del memory.mentions[item.iri]
            self.pending.reassigned.pop(item, None)
            self.pending.stale.update(mention_parts(item.iri))
            self.pending.thinned_documents.add(item.document)
        for link in links:
            del memory.links[link.iri]
            self.pending.links.pop(link, None)
            self.pending.stale.add(link.iri)
        memory.withdrawn.update(record.iri for records in (mentions, links) for record in records)
        self.revise([*facts, *also_changed], renamed={link.entity for link in links if link.introduces})
        for namesake, other in reunited({link.entity for link in links}, memory, self.pending):
            self._reunite(namesake, other)

    def revise(
        self,
        facts: Iterable[Fact] = (),
        *,
        renamed: Iterable[KnownEntity] = (),
        moved: Collection[Link] = (),
        decisions_follow: bool = False,
    ) -> dict[Fact, Fact]:
        """Derive anew all that rests on these. Returns the facts that have become part of others."""
        memory = self.memory
        links = {*moved, *naming.name_anew(renamed, memory, self.pending)}
        regrouping = Regrouping(memory, self.pending, self.assigner)
        regrouping.run({*facts, *self.facts_using(links)}, set(moved), decisions_follow=decisions_follow)
        return regrouping.absorbed

    def facts_using(self, links: set[Link]) -> list[Fact]:
        iris = lookup.facts_using(self.memory.store, (link.iri for link in links))
        assigned = (item for item in (*self.pending.mentions, *self.pending.reassigned) if item.fact)
        iris.update(item.fact for item in assigned if links.intersection(item.links))
        return self.memory.recall_facts(sorted(iris))

    def is_published(self, item: Evidence) -> bool:
        return is_accepted(self.memory.facts[item.fact].state)

    def refiled_mentions(self) -> dict[Evidence, bool]:
        """The stored ones that may enter or leave the public view, each with whether it is to be published."""
        memory, pending = self.memory, self.pending
        turned = [f for f, old in pending.facts.items() if old and f.state and is_accepted(old) != is_accepted(f.state)]
        memory.recall_evidence(turned, whole=True)
        refiled = (*pending.reassigned, *(item for fact in turned for item in memory.tally(fact).evidence))
        return {item: self.is_published(item) for item in refiled if item not in pending.mentions}

    def _reunite(self, namesake: KnownEntity, other: KnownEntity) -> None:
        """The facts that told them apart have gone."""
        moved = self.memory.links_to([namesake])[namesake]
        for link in moved:
            link.entity = other
            naming.drop_candidates(link, {other.iri})
            self.pending.rewrite(link)
        self.revise(renamed=[namesake, other], moved=moved)

    def _add_reading(self, reading: Reading, linker: Linker, novelty: Novelty) -> list[Outcome] | None:
        if was_read(reading.source, reading.fingerprint, self.memory.documents[reading.source.id]):
            return None
        statements = sorted(linker.statements, key=_order_of_judging)
        decided: dict[int, tuple[Evidence, Verdict]] = {}
        first: dict[str, Evidence] = {}
        for statement, item in zip(statements, self.evidence_of(reading, statements, linker), strict=True):
            verdict: Verdict = "known"
            if not item.fact:
                item.method = novelty.name
                self.assigner.assign(item, novelty.judge(item, self.memory))
                earlier = first.setdefault(item.fact, item)
                # The same statement, seen from its other end, is reported alike.
                verdict = item.verdict if earlier.subject is item.subject else earlier.verdict
            decided[id(statement)] = item, verdict
        self.assigner.log_changes()
        return [self._outcome(statement, *decided[id(statement)]) for statement in linker.statements]

    def _document(self, reading: Reading) -> KnownDocument:
        """Its record. Any other version is withdrawn."""
        source, memory = reading.source, self.memory
        iri = memory.minter.document(source)
        for earlier in memory.documents[source.id]:
            if source.version and earlier.source.version not in (None, source.version) and not earlier.successor:
                self._withdraw_documents([earlier])
                earlier.successor = iri
                self.pending.documents[earlier] = None
                self.pending.replaced_documents += 1
        if iri not in memory.documents_by_iri:
            memory.remember(KnownDocument(iri, source))
        document = memory.documents_by_iri[iri]
        document.source = source
        if reading.fingerprint:
            document.fingerprints.update([reading.fingerprint, *reading.parts])
            self.pending.documents[document] = None
        return document

    def _withdraw_documents(self, documents: Collection[KnownDocument], also_changed: Iterable[Fact] = ()) -> None:
        iris = {document.iri for document in documents}
        self.pending.stale |= iris
        for document in documents:
            document.recorded = document.published = False
        mentions = [item for item in self.memory.mentions.values() if item.document in iris]
        self.withdraw(mentions, [link for link in self.memory.links.values() if link.document in iris], also_changed)

    def _outcome(self, statement: Statement, item: Evidence, verdict: Verdict) -> Outcome:
        state, subject = self.memory.facts[item.fact].state, statement.subject
        assert state is not None
        named = item.subject.entity.iri if subject.scope == "found" else subject.id
        return Outcome(statement.mention, named, verdict, state.status, item.fact)


def _order_of_judging(statement: Statement) -> float:
    """Of two values for one slot, the likelier goes first, and so stands.

    The end of a post goes before that of the employment, which it may leave in force.
    """
    if statement.relation.functional:
        return -statement.mention.confidence
    return 0 if statement.mention.ended and statement.relation.kind == "entity" else -1


def _evidence(
    iri: str, statement: Statement, links: dict[Entity, Link], document: KnownDocument, arrival: int
) -> Evidence:
    mention, relation, qualifier = statement.mention, statement.relation, statement.qualifier
    return Evidence(
        iri=iri,
        document=document.iri,
        document_date=mention.source.date,
        arrival=arrival,
        subject=links[statement.subject],
        relation=relation,
        value=links[statement.value] if statement.value else plain_value(mention.value, mention.date, relation),
        qualifier=links[qualifier] if isinstance(qualifier, Entity) else Value(qualifier) if qualifier else None,
        written=mention.value,
        confidence=round(mention.confidence, 3),
        ended=mention.ended,
        quote=mention.sentence,
    )


def was_read(source: Source, fingerprint: str | None, versions: Iterable[KnownDocument]) -> bool:
    """A version that has been replaced stays read, so that running an old file again undoes no correction."""
    return any(
        fingerprint in version.fingerprints or (version.successor and version.source.version == source.version)
        for version in versions
    )
