"""How many facts, entities and documents are published. Counting reads an index entry for each."""

import time
from threading import Lock

from fastapi import BackgroundTasks

from kgupdate.graph.stored.model import Head
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

_ARRIVALS_COUNTED_AT_ONCE = 100_000
_SECONDS_BETWEEN_COUNTS = 60


class Census:
    """A small store is counted at each revision. A large one answers with its last count, and is counted afterwards."""

    def __init__(self, store: Store) -> None:
        self._store, self._counting = store, Lock()
        self._head: Head | None = None
        self._due = 0.0
        self._by_class: dict[str, int] = {}

    def by_class(self, head: Head, afterwards: BackgroundTasks) -> dict[str, int]:
        if self._head is None or head.arrivals <= _ARRIVALS_COUNTED_AT_ONCE:
            self._count(head)
        elif head != self._head and time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_COUNTS
            afterwards.add_task(self._count, head)
        return self._by_class

    def _count(self, head: Head) -> None:
        with self._counting:
            if head != self._head:
                rows = self._store.select(fill("published-classes"))
                self._by_class = {row["class"].value: int(row["count"].value) for row in rows if "class" in row}
                self._head = head
