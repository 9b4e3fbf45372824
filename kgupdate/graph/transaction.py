"""Turn what a batch decided into one SPARQL update, guarded by the store's revision."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, Quad

from kgupdate.graph import lookup, quads
from kgupdate.graph.batch import Batch
from kgupdate.graph.model import KnownDocument, KnownEntity, State
from kgupdate.graph.vocabulary import PUBLISHED, records_graph
from kgupdate.stores.sparql import fill, one_request, quad_blocks, terms


def _is_public(state: State | None) -> bool:
    return state is not None and state.status == "accepted"


def _public_things(state: State | None) -> set[str]:
    if state is None or not _is_public(state):
        return set()
    return {part.iri for part in (state.claim.subject, state.claim.value, state.claim.qualifier) if part and part.iri}


class Transaction:
    """Works out the quads to remove and to add. That also brings the memory's note of what is published up to date."""

    def __init__(self, batch: Batch) -> None:
        self._memory, self._pending = batch.memory, batch.pending
        self._published: dict[str, bool] = {}
        """The records that enter or leave the public view."""
        self._unlinked = {link.entity.iri for link in self._pending.erased_links}
        self._maybe_unused = set(self._unlinked)
        self._file_records()

    def update(self, run: str, bookkeeping: Iterable[Quad]) -> str:
        erased = set(self._erased())
        touched = erased | self._published.keys() | self._maybe_unused
        stored = lookup.fetch_quads(self._memory.store, touched)
        wanted = [*(quad for quad in stored if lookup.subject_of(quad) not in erased), *self._added(run), *bookkeeping]
        wanted = self._refiled(wanted)
        if unused := self._unused(wanted, touched):
            for iri in unused:
                self._set_published(iri, False)
            wanted = self._refiled(wanted)
        stored.update(quad for fact, old in self._pending.facts.items() for quad in quads.asserted(fact.iri, old))

        head = self._memory.head
        commit = fill(
            "commit",
            revision=Literal(head.revision),
            arrivals=Literal(head.arrivals),
            removed=quad_blocks(stored.difference(wanted)),
            added=quad_blocks(quad for quad in wanted if quad not in stored),
        )
        unlinked = lookup.nodes(self._unlinked)
        return one_request([commit, fill("tidy-entities", subjects=terms(unlinked))]) if unlinked else commit

    def _file_records(self) -> None:
        """An accepted fact takes its mentions, their documents and its entities into the public view."""
        new = {mention.evidence.iri for mention in self._pending.mentions}
        needed = {mention.evidence.document for mention in self._pending.mentions if _is_public(mention.fact.state)}
        for fact, stored in self._pending.facts.items():
            public = _is_public(fact.state)
            if stored and fact.tally and _is_public(stored) != public:
                for item in fact.tally.evidence:
                    self._published |= dict.fromkeys(() if item.iri in new else quads.mention_parts(item.iri), public)
                    (needed if public else self._maybe_unused).add(item.document)
            needed |= _public_things(fact.state)
            self._maybe_unused |= _public_things(stored) - _public_things(fact.state)
        for iri in needed:
            known = self._remembered(iri)
            if not (known and known.published):
                self._set_published(iri, True)

    def _remembered(self, iri: str) -> KnownEntity | KnownDocument | None:
        return self._memory.entities.get(iri) or self._memory.documents_by_iri.get(iri)

    def _set_published(self, iri: str, published: bool) -> None:
        self._published[iri] = published
        if known := self._remembered(iri):
            known.published = published

    def _refiled(self, wanted: list[Quad]) -> list[Quad]:
        def refiled(quad: Quad) -> Quad:
            published = self._published.get(lookup.subject_of(quad))
            if published is None or quad.graph_name != records_graph(not published):
                return quad
            return Quad(quad.subject, quad.predicate, quad.object, records_graph(published))

        return list(map(refiled, wanted))

    def _unused(self, wanted: list[Quad], touched: set[str]) -> set[str]:
        """The entities and documents that no published record will refer to."""
        candidates = set(lookup.nodes(self._maybe_unused))
        if candidates:
            candidates.difference_update(quad.object for quad in wanted if quad.graph_name == PUBLISHED)
        rows = lookup.select_for(self._memory.store, "published-referrers", "objects", candidates)
        return {node.value for node in candidates - {row["o"] for row in rows if row["s"].value not in touched}}

    def _erased(self) -> Iterator[str]:
        """The records to remove. Those of facts are then written anew."""
        pending = self._pending
        for fact, stored in pending.facts.items():
            if stored:
                yield from (fact.iri, *self._memory.stored_periods[fact.iri])
            self._memory.stored_periods[fact.iri] = quads.period_iris(fact.iri, fact.state) if fact.state else []
        yield from (part for mention in pending.erased_mentions for part in quads.mention_parts(mention))
        yield from (record.iri for records in (pending.erased_links, pending.erased_documents) for record in records)

    def _added(self, run: str) -> Iterator[Quad]:
        pending = self._pending
        for fact in pending.facts:
            if fact.state:
                yield from quads.fact(fact.iri, fact.state, fact.recorded_at)
                yield from quads.asserted(fact.iri, fact.state)
        for mention in pending.mentions:
            yield from quads.mention(mention, run, _is_public(mention.fact.state))
        for link in pending.links:
            yield from quads.link(link)
        for entity, keys in pending.entities.items():
            yield from quads.entity(entity, keys)
        for document in pending.documents:
            yield from quads.document(document)
