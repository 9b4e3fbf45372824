"""Turn what a batch decided into one SPARQL update, guarded by the store's revision."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal

from kgupdate.graph.stored import journal, lookup
from kgupdate.graph.stored.model import KnownDocument, KnownEntity, State, is_accepted
from kgupdate.graph.stored.vocabulary import KG, PUBLISHED, records_graph
from kgupdate.graph.writing import quads
from kgupdate.graph.writing.aliases import file_aliases
from kgupdate.graph.writing.batch import Batch
from kgupdate.graph.writing.properties import property_records
from kgupdate.stores.sparql import Fragment, PlainQuad, fill, quad_blocks

_REFERRERS_AT_ONCE = 2_000


class TakenIrisError(Exception):
    """New facts were given the IRIs of stored ones, which have since come to be about other entities."""

    def __init__(self, iris: set[str]) -> None:
        self.iris = iris


def _public_things(state: State | None) -> set[str]:
    if state is None or not is_accepted(state):
        return set()
    return {part.iri for part in (state.claim.subject, state.claim.value, state.claim.qualifier) if part and part.iri}


class Transaction:
    """Works out the quads to remove and to add. That also brings the memory's note of what is published up to date."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._memory, self._pending = batch, batch.memory, batch.pending
        self._published: dict[str, bool] = {}
        """The records that enter or leave the public view."""
        self._maybe_unused: set[str] = set()
        """Entities and documents that leave it, unless another published record refers to them."""
        self._lapse_decisions(batch.now)
        self._file_records()

    def update(self, run: str, revision: str, bookkeeping: Iterable[PlainQuad]) -> str:
        """Only the difference is sent."""
        stored, wanted = self._before_and_after(run, bookkeeping)
        unchanged, head = stored.intersection(wanted), self._memory.head
        removed, added = stored - unchanged, [quad for quad in wanted if quad not in unchanged]
        added += journal.entry(revision, head.base, [*removed, *added])
        return fill(
            self._memory.store.commit_query,
            revision=Literal(head.revision),
            arrivals=Literal(head.arrivals),
            removed=quad_blocks(removed),
            added=quad_blocks(added),
        )

    def _before_and_after(self, run: str, bookkeeping: Iterable[PlainQuad]) -> tuple[set[PlainQuad], list[PlainQuad]]:
        """The quads of every record that the batch touches, as they are stored and as they should be."""
        pending = self._pending
        reassigned = {item.iri for item in pending.reassigned}
        rewritten = pending.stale.union(*([fact.iri, *fact.stored_periods] for fact in pending.facts))
        touched = rewritten | reassigned | self._published.keys() | self._maybe_unused
        stored = lookup.fetch_quads(self._memory.store, touched) | pending.struck
        self._check_new_iris(stored)

        def is_kept(quad: PlainQuad) -> bool:
            subject = quad.subject.value
            return subject not in rewritten and not (subject in reassigned and quad.predicate in quads.ASSIGNMENT)

        wanted = [*self._refiled(filter(is_kept, stored - pending.struck)), *self._added(run), *bookkeeping]
        if unused := self._unused(stored, wanted, touched):
            for iri in unused:
                self._set_published(iri, False)
            wanted = self._refiled(wanted)
        stored, wanted = file_aliases(self._memory, stored, wanted)
        stored.update(quad for fact, old in pending.facts.items() for quad in quads.asserted(fact.iri, old))
        stored_properties, properties = property_records(self._memory.store, pending.facts)
        return stored | stored_properties, wanted + properties

    def _check_new_iris(self, stored: set[PlainQuad]) -> None:
        new_facts = {fact.iri for fact, old in self._pending.facts.items() if old is None}
        if taken := new_facts.intersection(quad.subject.value for quad in stored if quad.predicate == KG.status):
            raise TakenIrisError(taken)

    def _lapse_decisions(self, now: str) -> None:
        """An acceptance goes with its fact's last mention."""
        for fact in (fact for fact in self._pending.facts if fact.state is None):
            while fact.decisions:
                decision = fact.decisions.pop()
                decision.undone_at = now
                self._pending.rewrite(decision)

    def _file_records(self) -> None:
        """An accepted fact takes its mentions, their documents and its entities into the public view."""
        pending = self._pending
        needed = {item.document for item in pending.mentions if self._batch.is_published(item)}
        for item, public in self._batch.refiled_mentions().items():
            self._published |= dict.fromkeys(quads.mention_parts(item.iri), public)
            (needed if public else self._maybe_unused).add(item.document)
        for fact, stored in pending.facts.items():
            needed |= _public_things(fact.state)
            self._maybe_unused |= _public_things(stored) - _public_things(fact.state)
        self._maybe_unused = (self._maybe_unused | pending.thinned_documents) - needed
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

    def _refiled(self, wanted: Iterable[PlainQuad]) -> list[PlainQuad]:
        """In the graph where each record now belongs. A redirect stays, since whoever knew the old IRI needs it."""

        def refiled(quad: PlainQuad) -> PlainQuad:
            published = self._published.get(quad.subject.value)
            if published is None or quad.graph_name != records_graph(not published) or quad.predicate == KG.mergedInto:
                return quad
            return PlainQuad(quad.subject, quad.predicate, quad.object, records_graph(published))

        return list(map(refiled, wanted))

    def _unused(self, stored: set[PlainQuad], wanted: list[PlainQuad], touched: set[str]) -> set[str]:
        """The entities and documents that no published record will refer to. A redirect to one is no evidence."""
        candidates = set(lookup.nodes(self._maybe_unused))
        if candidates:
            published = (quad for quad in wanted if quad.graph_name == PUBLISHED)
            candidates.difference_update(quad.object for quad in published if quad.predicate != KG.mergedInto)
        # A country may have a million referrers, and one is enough. Only so many can be records that are changing.
        limit = _REFERRERS_AT_ONCE + sum(quad.object in candidates for quad in stored) if candidates else 0
        while candidates:
            rows = lookup.select_for(
                self._memory.store, "published-referrers", "objects", candidates, limit=Fragment(limit)
            )
            used = {row["o"] for row in rows if row["s"].value not in touched}
            candidates -= used
            if len(rows) < limit or not used:
                break
        return {node.value for node in candidates}

    def _added(self, run: str) -> Iterator[PlainQuad]:
        pending = self._pending
        for fact, stored in pending.facts.items():
            fact.note_stored_form()
            yield from quads.fact(fact)
            yield from quads.asserted(fact.iri, fact.state)
            if fact.iri in pending.redirects:
                yield from quads.redirect(fact.iri, pending.redirects[fact.iri].iri, is_accepted(stored))
        for item, mention in pending.mentions.items():
            yield from quads.mention(item, mention, run, self._batch.is_published(item))
        for item in pending.reassigned:
            yield from quads.assignment(item, self._batch.is_published(item))
        for link in pending.links:
            yield from quads.link(link)
        for entity in pending.entities:
            yield from quads.entity(entity)
        for document in pending.documents:
            yield from quads.document(document)
        for decision in pending.decisions:
            yield from quads.decision(decision)
