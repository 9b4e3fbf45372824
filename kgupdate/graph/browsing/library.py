"""A store with its catalogue, for many readers at once."""

import logging
import math
import sqlite3
import threading
import time
from collections.abc import Callable
from contextvars import copy_context
from typing import Concatenate, ParamSpec, TypeVar

from kgupdate.errors import StoreError
from kgupdate.graph.browsing.cache import catalogue_path
from kgupdate.graph.browsing.catalogue import Catalogue
from kgupdate.graph.browsing.reader import Searcher
from kgupdate.graph.browsing.upkeep import Upkeep
from kgupdate.graph.views import memory_of
from kgupdate.stores.base import Store

P = ParamSpec("P")
T = TypeVar("T")

_ATTEMPTS = 5
_SECONDS_TO_YIELD = 0.3
"""While people read, the backlog goes slowly."""
_SECONDS_TO_WAIT = 3
"""For a new catalogue. A small store is then complete, and of a large one the latest facts are there."""

logger = logging.getLogger(__name__)


class Library:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._catalogue = Catalogue(catalogue_path(store))
        self._upkeep = Upkeep(store, self._catalogue)
        self._closing, self._starting = threading.Event(), threading.Lock()
        self._last_read = -math.inf
        self._filer: threading.Thread | None = None

    @property
    def progress(self) -> float:
        return self._upkeep.progress

    def read(
        self, public: bool, look: Callable[Concatenate[Searcher, P], T], /, *given: P.args, **named: P.kwargs
    ) -> T:
        """Call `look` with a reader. Reads that straddle a commit need not fit together, and are then made again."""
        attempts = _ATTEMPTS
        while True:
            memory, attempts = memory_of(self._store), attempts - 1
            self._last_read = time.monotonic()
            try:
                self._upkeep.catch_up(memory.head)
                self._file_backlog()
                return look(Searcher(memory, public, self._catalogue), *given, **named)
            except sqlite3.DatabaseError as error:
                path = catalogue_path(self._store)
                raise StoreError(f"the search index {path} failed: {error}. It may be deleted") from None
            except (KeyError, AssertionError, StoreError):
                if not attempts or memory_of(self._store).head == memory.head:
                    raise

    def close(self) -> None:
        self._closing.set()
        if self._filer:
            self._filer.join()
        self._catalogue.close()

    def _file_backlog(self) -> None:
        """In a thread of its own, unless that is done or under way."""
        with self._starting:
            if self.progress == 1 or (self._filer and self._filer.is_alive()):
                return
            self._filer = threading.Thread(target=copy_context().run, args=[self._file_until_done], daemon=True)
            self._filer.start()
            self._filer.join(_SECONDS_TO_WAIT)

    def _file_until_done(self) -> None:
        try:
            while not self._closing.is_set() and self._upkeep.step():
                if time.monotonic() - self._last_read < _SECONDS_TO_YIELD:
                    self._closing.wait(_SECONDS_TO_YIELD)
        except (StoreError, sqlite3.DatabaseError) as error:
            logger.warning("the catalogue waits for the next page: %s", error)
