"""The one place that writes facts: decide a batch, commit it whole, and start over if another writer came first."""

import gc
import random
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, groupby
from typing import NamedTuple, TypeVar

from kgupdate import __version__
from kgupdate.errors import InputError, KgupdateError, StoreError
from kgupdate.graph.stored.lookup import read_head, revision_tokens
from kgupdate.graph.stored.minting import DEFAULT_BASE, checked_base
from kgupdate.graph.stored.model import Head
from kgupdate.graph.working.memory import Memory
from kgupdate.graph.writing import quads
from kgupdate.graph.writing.batch import Batch
from kgupdate.graph.writing.labelling import relabel
from kgupdate.graph.writing.transaction import TakenIrisError, Transaction
from kgupdate.records import Mention, Reading
from kgupdate.stores.base import Store

T = TypeVar("T")

_BATCH_MENTIONS = 500
_PIECE_MENTIONS = 1_000
_BATCH_DOCUMENTS = 1_000
_BATCH_SECONDS = 30
_MEMORY_LIMIT = 150_000
"""Records. At about 2 kB each, this bounds a run's memory whatever the size of its input."""
_ATTEMPTS = 50


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def batches(readings: Iterable[Reading]) -> Iterator[list[Reading]]:
    """A new version of a document goes into a later batch than the one that it replaces."""
    batch: list[Reading] = []
    versions: dict[str, str | None] = {}
    mentions, opened = 0, time.monotonic()
    for reading in chain.from_iterable(map(_in_pieces, readings)):
        source = reading.source
        replaces = versions.get(source.id, source.version) != source.version
        is_full = mentions >= _BATCH_MENTIONS or len(batch) >= _BATCH_DOCUMENTS
        if batch and (replaces or is_full or time.monotonic() - opened > _BATCH_SECONDS):
            yield batch
            batch, versions, mentions, opened = [], {}, 0, time.monotonic()
        batch.append(reading)
        versions[source.id] = source.version
        mentions += len(reading.mentions)
    if batch:
        yield batch


def _in_pieces(reading: Reading) -> Iterator[Reading]:
    """A book would take gigabytes in one transaction. It counts as read only with its last piece."""
    piece: list[Mention] = []
    for _, of_sentence in groupby(reading.mentions, key=lambda mention: mention.sentence):
        if len(piece) >= _PIECE_MENTIONS:
            yield Reading(reading.source, tuple(piece), continues=True)
            piece = []
        piece += of_sentence
    yield replace(reading, mentions=tuple(piece))


@contextmanager
def _collecting_no_garbage() -> Iterator[None]:
    """A batch makes many short-lived records and few cycles. Sweeping among them took a third of the time in Python."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


class _Update(NamedTuple):
    text: str
    head: Head
    run: str
    revision: str
    token: str


class Writer:
    """One run. `run` is its IRI, once it has written anything."""

    def __init__(self, store: Store, base: str | None = None) -> None:
        self._store, self._base = store, checked_base(base) if base else None
        self._started = _now()
        self._memory: Memory | None = Memory(store, self._read_head())
        self.run: str | None = None

    @_collecting_no_garbage()
    def commit(self, decide: Callable[[Batch], T]) -> tuple[T, Batch]:
        """`decide` may be called several times, each with a fresh batch."""
        taken: set[str] = set()
        for attempt in range(_ATTEMPTS):
            memory = self._take_memory()
            head, batch = memory.head, Batch(memory, _now())
            try:
                memory.recall_facts(taken)
                result = decide(batch)
                is_lasting = not batch.pending.stale  # once records go, the memory no longer mirrors the store
                relabel(batch)
                update = self._prepare(batch) if batch.pending else None
            except TakenIrisError as error:
                taken |= error.iris
                continue
            except (KeyError, AssertionError, KgupdateError):
                # Reads that straddle another writer's commit need not fit together.
                if self._read_head() == head:
                    raise
                continue
            if update is None or self._send(update, memory):
                self._memory = memory if is_lasting else None
                return result, batch
            time.sleep(random.uniform(0, min(attempt + 1, 10) / 10))
        raise StoreError(f"other writers keep changing {self._store.location}; all finished batches are kept")

    def revise(self, change: Callable[[Batch], T]) -> tuple[T, Batch]:
        """Commit a change that is not the reading of documents, and log what it does to the facts."""

        def logged(batch: Batch) -> T:
            result = change(batch)
            batch.assigner.log_changes()
            return result

        return self.commit(logged)

    def _take_memory(self) -> Memory:
        """That of the last batch, if it is still true. It is put back only once a commit has succeeded."""
        head, memory, self._memory = self._read_head(), self._memory, None
        if memory is None or memory.head != head or len(memory) > _MEMORY_LIMIT:
            return Memory(self._store, head)
        return memory

    def _read_head(self) -> Head:
        head = read_head(self._store) or Head(self._base or DEFAULT_BASE)
        if self._base not in (None, head.base):
            raise InputError(f"the store's IRIs are minted under {head.base}, and never move; leave --base out")
        return head

    def _prepare(self, batch: Batch) -> _Update:
        memory, minter = batch.memory, batch.memory.minter
        used = {item.claim.relation for item in batch.pending.mentions}
        undefined = [r for r in used if r.definition and r.definition not in memory.head.definitions]
        batch.pending.stale.update(relation.iri for relation in undefined)
        head = memory.head._replace(revision=memory.head.revision + 1, arrivals=batch.pending.arrivals)
        run, revision = self.run or minter.numbered("run", head.revision), minter.numbered("revision", head.revision)
        token, agent = secrets.token_hex(12), f"kgupdate {__version__}"
        changes = (change for change in batch.pending.changes if change.fact not in batch.pending.unlogged)
        bookkeeping = [
            *quads.head(head),
            *(quad for relation in undefined for quad in quads.definition(relation)),
            *quads.revision(revision, run, batch.now, token, changes),
            *quads.retractions(revision, batch.pending.retracted),
            *(() if self.run else quads.run(run, minter.agent(agent), agent, self._started)),
        ]
        return _Update(Transaction(batch).update(run, revision, bookkeeping), head, run, revision, token)

    def _send(self, update: _Update, memory: Memory) -> bool:
        self._store.update(update.text)

        # An update doesn't say whether its guard held, but the revision's token does.
        written = revision_tokens(self._store, update.revision)
        if not written and self._read_head() == memory.head:
            raise StoreError(f"{self._store.location} took an update and doesn't show it; check --update-url")
        if written != [update.token]:
            return False
        self.run, memory.head = update.run, update.head
        return True
