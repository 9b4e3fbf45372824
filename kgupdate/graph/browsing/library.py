"""A store with its catalogue, for many readers at once."""

import logging
import math
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Concatenate, ParamSpec, TypeVar

from kgupdate.errors import KgupdateError, StoreError
from kgupdate.graph.browsing.cache import catalogue_path
from kgupdate.graph.browsing.catalogue import Catalogue
from kgupdate.graph.browsing.reader import Searcher
from kgupdate.graph.browsing.upkeep import Upkeep
from kgupdate.graph.looking.views import memory_of
from kgupdate.stores.base import Store
from kgupdate.stores.embedded import EmbeddedStore

P = ParamSpec("P")
T = TypeVar("T")

_ATTEMPTS = 5
_SECONDS_BETWEEN_LOOKS = 10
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
        self._threads: dict[Callable[[], None], threading.Thread] = {}

    @property
    def progress(self) -> float:
        return self._upkeep.progress

    @property
    def base(self) -> str | None:
        """The store's as last seen, once it has one."""
        head = self._upkeep.head
        return head.base if head and head.revision else None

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
                if self.progress < 1:
                    self._in_background(self._file_backlog, _SECONDS_TO_WAIT)
                return look(Searcher(memory, public, self._catalogue), *given, **named)
            except sqlite3.DatabaseError as error:
                path = catalogue_path(self._store)
                raise StoreError(f"the search index {path} failed: {error}. It may be deleted") from None
            except (KeyError, AssertionError, StoreError):
                if not attempts or memory_of(self._store).head == memory.head:
                    raise

    def follow(self) -> None:
        """Catch up with the store now and from now on, or the morning's first page would wait for the night's work."""
        self.read(True, lambda reader: None)
        self._in_background(self._keep_up, 0)

    def close(self) -> None:
        """A thread that waits for a server that is down is left behind."""
        self._closing.set()
        for thread in list(self._threads.values()):
            thread.join(None if isinstance(self._store, EmbeddedStore) else 1)
        self._catalogue.close()

    def _in_background(self, work: Callable[[], None], seconds_to_wait: float) -> None:
        """Unless it is under way. Its thread gets this one's context, and so knows the graph's own relations."""
        with self._starting:
            if not (self._closing.is_set() or (work in self._threads and self._threads[work].is_alive())):
                thread = threading.Thread(target=copy_context().run, args=[work], daemon=True)
                thread.start()
                self._threads[work] = thread
                thread.join(seconds_to_wait)

    def _keep_up(self) -> None:
        while not self._closing.wait(_SECONDS_BETWEEN_LOOKS):
            with suppress(KgupdateError):  # the next page will report it
                self.read(True, lambda reader: None)

    def _file_backlog(self) -> None:
        try:
            while not self._closing.is_set() and self._upkeep.step():
                if time.monotonic() - self._last_read < _SECONDS_TO_YIELD:
                    self._closing.wait(_SECONDS_TO_YIELD)
        except (StoreError, sqlite3.DatabaseError) as error:
            logger.warning("the search index is not complete yet: %s", error)
