"""The embedded store: Oxigraph, in a folder that one process owns."""

import re
import secrets
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import pyoxigraph

from kgupdate.errors import InputError, NotFoundError, QueryError, StoreError, StoreInUseError
from kgupdate.stores.base import QUADS_PER_REQUEST, QueryResult, Store
from kgupdate.stores.locking import ReadersLock
from kgupdate.stores.purging import PURGE_PENDING, SNAPSHOTS, clean_copy, swap, undo_unfinished_swap

_QUADS_IN_MEMORY = 150_000
"""RocksDB keeps recent writes in memory until they are flushed."""
_TRIES_TO_REOPEN, _SECONDS_BETWEEN_TRIES = 50, 0.1
_UNWRITABLE = re.compile(
    "No space left|File too large|Disk quota exceeded|Read-only file system|Permission denied|not permitted"
)


class EmbeddedStore(Store):
    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.location, self._unflushed = str(folder), 0
        self.writes = 0
        """Grows after each change, so that a snapshot can be known to be stale."""
        self._writing = threading.Lock()
        """Oxigraph doesn't check two updates against each other, so both could pass the revision's guard."""
        self._unwritable: str | None = None
        """Why it can only be read for now. That still allows a backup."""
        self._folder = folder.resolve()
        self._readers_lock = ReadersLock(self._folder)
        with self._translated_errors():
            undo_unfinished_swap(self._folder)
            _check_folder(folder, create)
            self._open()

    def _open(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            self._store, self._unwritable = pyoxigraph.Store(self._folder), None
            shutil.rmtree(self._folder / SNAPSHOTS, ignore_errors=True)  # left by a server that was killed
        except OSError as error:
            if not (cause := _UNWRITABLE.search(str(error))) or not (self._folder / "CURRENT").exists():
                raise
            if not self._readers_lock.acquire():
                raise self._in_use() from None
            self._store, self._unwritable = pyoxigraph.Store.read_only(str(self._folder)), cause[0]

    def query(self, text: str) -> QueryResult:
        with self._translated_errors():
            return self._store.query(text)

    def update(self, text: str) -> None:
        with self._to_write():
            self._store.update(text)
            self._count_written(text.count("\n"))

    def insert(self, quads: Sequence[pyoxigraph.Quad]) -> None:
        with self._to_write():
            self._store.extend(quads)
            self._count_written(len(quads))

    def insert_many(self, quads: Sequence[pyoxigraph.Quad]) -> None:
        """The bulk loader takes a third of the time, but each call leaves files of its own to be merged."""
        if len(quads) <= QUADS_PER_REQUEST:
            self.insert(quads)
            return
        with self._to_write():
            self._store.bulk_extend(quads)
            self.writes += 1

    @contextmanager
    def snapshot(self) -> Iterator[Path]:
        """A copy as of now, made of hard links, for another process to read. A purge removes it."""
        target = self._folder / SNAPSHOTS / secrets.token_hex(8)
        try:
            if not self._unwritable:
                with self._translated_errors(), suppress(OSError), self._noting_failure():  # a backup flushes
                    target.parent.mkdir(exist_ok=True)
                    self._store.backup(target)
            yield self._folder if self._unwritable else target  # what can't change is its own snapshot
        finally:
            shutil.rmtree(target, ignore_errors=True)

    def close(self) -> None:
        if hasattr(self, "_store"):
            with self._translated_errors():
                if not self._unwritable:
                    self._store.flush()
            del self._store  # pyoxigraph has no close(): the lock goes with the last reference
        self._readers_lock.release()

    @contextmanager
    def purging(self) -> Iterator[None]:
        """A file marks a purge as due, so that one that fails or is cut off is made good by the next erasure."""
        marker = self._folder / PURGE_PENDING
        was_due = marker.exists()
        with self._to_write():
            marker.touch()
        try:
            yield
        except (InputError, NotFoundError):
            if was_due:
                self._purge()
            marker.unlink(missing_ok=True)
            raise
        try:
            self._purge()
        except StoreError as error:
            raise StoreError(
                f"the erasure is stored, but the old text is still in the store's files, since {error}. "
                f"Make room for a second copy of {self.location}, and run the same command again"
            ) from error

    def _purge(self) -> None:
        with self._translated_errors():
            copy = clean_copy(self._store, self._folder)
            self.close()
            swap(self._folder, copy)
            self._open()
            self.writes += 1

    def _count_written(self, quads: int) -> None:
        self.writes += 1
        self._unflushed += quads
        if self._unflushed > _QUADS_IN_MEMORY:
            self._store.flush()
            self._unflushed = 0

    @contextmanager
    def _to_write(self) -> Iterator[None]:
        with self._writing, self._translated_errors():
            if self._unwritable:
                self._reopen()
            if self._unwritable:
                raise StoreError(f"the store {self.location} can only be read: {self._unwritable}")
            with self._noting_failure():
                yield

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        """After one write has failed, RocksDB refuses all others until it is opened again."""
        try:
            yield
        except OSError as error:
            self._unwritable = str(error)
            raise

    def _reopen(self) -> None:
        """Queries are answered meanwhile. One that was under way keeps the lock until its last row is read."""
        self._store = pyoxigraph.Store.read_only(str(self._folder))
        self.writes += 1
        for _ in range(_TRIES_TO_REOPEN):
            with suppress(StoreInUseError), self._translated_errors():
                self._open()
                return
            time.sleep(_SECONDS_BETWEEN_TRIES)
        raise self._in_use()

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except SyntaxError as error:
            raise QueryError(f"the query is not valid SPARQL: {error}") from None
        except (OSError, RuntimeError) as error:
            if "LOCK" in str(error) and "Permission denied" not in str(error):
                raise self._in_use() from None
            raise StoreError(f"the store {self.location} failed: {error}") from error

    def _in_use(self) -> StoreInUseError:
        advice = "wait for it to end, or share a Fuseki server instead"
        return StoreInUseError(f"the store {self.location} is in use by another process; {advice}")


def _check_folder(folder: Path, create: bool) -> None:
    # RocksDB makes these before anything else, so a store whose creation was interrupted counts too.
    if any((folder / name).is_file() for name in ("CURRENT", "LOCK", "LOG")):
        return
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise StoreError(f"{folder} exists and is not a store; give --store a new or empty folder")
    if not create:
        raise StoreError(f"there is no store at {folder}; make one with `kgupdate run`, or give --store")
