"""The embedded store: Oxigraph, in a folder that one process owns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyoxigraph

from kgupdate.errors import QueryError, StoreError, StoreInUseError
from kgupdate.stores.base import QueryResult, Store

_QUADS_IN_MEMORY = 150_000
"""RocksDB keeps recent writes in memory until they are flushed."""


class EmbeddedStore(Store):
    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.location, self._unflushed = str(folder), 0
        # RocksDB makes these before anything else, so a store whose creation was interrupted counts too.
        if not any((folder / name).is_file() for name in ("CURRENT", "LOCK", "LOG")):
            if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
                raise StoreError(f"{folder} exists and is not a store; give --store a new or empty folder")
            if not create:
                raise StoreError(f"there is no store at {folder}; make one with `kgupdate run`, or give --store")
        with self._translated_errors():
            folder.mkdir(parents=True, exist_ok=True)
            self._store = pyoxigraph.Store(folder)

    def query(self, text: str) -> QueryResult:
        with self._translated_errors():
            return self._store.query(text)

    def update(self, text: str) -> None:
        with self._translated_errors():
            self._store.update(text)
            self._count_written(text.count("\n"))

    def insert(self, quads: Sequence[pyoxigraph.Quad]) -> None:
        with self._translated_errors():
            self._store.extend(quads)
            self._count_written(len(quads))

    def close(self) -> None:
        if hasattr(self, "_store"):
            with self._translated_errors():
                self._store.flush()
            del self._store  # pyoxigraph has no close(): the lock goes with the last reference

    def _count_written(self, quads: int) -> None:
        self._unflushed += quads
        if self._unflushed > _QUADS_IN_MEMORY:
            self._store.flush()
            self._unflushed = 0

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except SyntaxError as error:
            raise QueryError(f"the query is not valid SPARQL: {error}") from None
        except (OSError, RuntimeError) as error:
            if "LOCK" in str(error) and "Permission denied" not in str(error):
                raise StoreInUseError(
                    f"the store {self.location} is in use by another process; "
                    "wait for it to end, or share a Fuseki server instead"
                ) from None
            raise StoreError(f"the store {self.location} failed: {error}") from error
