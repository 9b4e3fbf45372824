"""Turn what a batch decided into one SPARQL update, guarded by the store's revision."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, Quad

from kgupdate.graph import quads
from kgupdate.graph.batch import Batch
from kgupdate.graph.lookup import nodes
from kgupdate.graph.model import State
from kgupdate.graph.vocabulary import PUBLISHED, UNPUBLISHED
from kgupdate.stores.sparql import Term, fill, one_request, quad_blocks, terms


def _is_public(state: State | None) -> bool:
    return state is not None and state.status == "accepted"


def _things(state: State) -> list[str]:
    claim = state.claim
    return [part.iri for part in (claim.subject, claim.value, claim.qualifier) if part and part.iri]


class Transaction:
    """Building one also brings the memory's note of what is published up to date."""

    def __init__(self, batch: Batch) -> None:
        self._memory, self._pending = batch.memory, batch.pending
        self._publish: list[str] = []
        self._unpublish: list[str] = []
        self._maybe_unused = [link.entity.iri for link in self._pending.erased_links]
        self._file_records()

    @property
    def tidies(self) -> bool:
        """The store will then tidy up by itself, and the memory no longer mirrors it."""
        return bool(self._maybe_unused or self._pending.erased_documents)

    def update(self, run: str, bookkeeping: Iterable[Quad]) -> str:
        pending, head = self._pending, self._memory.head
        revision = Literal(head.revision)

        def step(query: str, subjects: Iterable[str], **others: Term) -> Iterator[str]:
            if unique := nodes(dict.fromkeys(subjects)):
                yield fill(query, subjects=terms(unique), revision=revision, **others)

        removed = (quad for fact, stored in pending.facts.items() for quad in quads.asserted(fact.iri, stored))
        return one_request(
            [
                *step("erase-records", self._erased()),
                *step("move-records", self._publish, source=UNPUBLISHED, target=PUBLISHED),
                *step("move-records", self._unpublish, source=PUBLISHED, target=UNPUBLISHED),
                fill(
                    "commit",
                    revision=revision,
                    arrivals=Literal(head.arrivals),
                    removed=quad_blocks(removed),
                    added=quad_blocks([*self._added(run), *bookkeeping]),
                ),
                *step("tidy-entities", (link.entity.iri for link in pending.erased_links)),
                *step("tidy-unpublish", self._maybe_unused),
            ]
        )

    def _file_records(self) -> None:
        """An accepted fact takes its mentions, their documents and its entities into the public view."""
        memory, new = self._memory, {mention.evidence.iri for mention in self._pending.mentions}
        documents = {m.evidence.document for m in self._pending.mentions if _is_public(m.fact.state)}
        for fact, stored in self._pending.facts.items():
            public = _is_public(fact.state)
            if stored and fact.tally and _is_public(stored) != public:
                parts = [
                    part
                    for item in fact.tally.evidence
                    if item.iri not in new
                    for part in quads.mention_parts(item.iri)
                ]
                (self._publish if public else self._unpublish).extend(parts)
                sources = [item.document for item in fact.tally.evidence]
                self._publish += sources if public else []
                self._maybe_unused += [] if public else sources
                documents.update(sources if public else ())
            if stored and _is_public(stored):
                self._maybe_unused += set(_things(stored)) - set(_things(fact.state) if fact.state and public else ())
            for iri in _things(fact.state) if fact.state and public else ():
                if not memory.entities[iri].published:
                    memory.entities[iri].published = True
                    self._publish.append(iri)
        for document in map(memory.documents_by_iri.get, sorted(documents)):
            if document and not document.published:
                document.published = True
                self._publish.append(document.iri)

    def _erased(self) -> Iterator[str]:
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
