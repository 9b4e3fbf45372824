"""Fill the catalogue from the store, the newest facts first, and keep it up with the store's revisions."""

import json
import threading
from collections.abc import Collection
from typing import NamedTuple

from pyoxigraph import Literal

from kgupdate.graph.browsing.catalogue import Catalogue
from kgupdate.graph.browsing.entries import entries_of
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.minting import Minter
from kgupdate.graph.stored.model import Decision, Head
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.stores.base import Store

_ARRIVALS_A_STEP = 500
_MAX_BEHIND = 50_000
"""With more arrivals than this to catch up with, it starts over, since that goes on in the background."""


class _Bookmark(NamedTuple):
    revision: int = 0
    token: str | None = None
    """That of the revision. It tells a store from another that has taken its place."""
    arrivals: int = 0
    backlog: int = 0
    """The facts that arrived up to this number are yet to be filed."""


class Upkeep:
    """It always files a fact as it stands now, so the order of the work doesn't matter."""

    def __init__(self, store: Store, catalogue: Catalogue) -> None:
        self._store, self._catalogue, self._lock = store, catalogue, threading.Lock()
        self._at = _Bookmark(*json.loads(catalogue.bookmark() or "[]"))
        self.head: Head | None = None
        """The one that it last caught up with."""

    @property
    def progress(self) -> float:
        """The share of the store that is filed."""
        return 1 - self._at.backlog / (self._at.arrivals or 1)

    def catch_up(self, head: Head) -> None:
        """File what has changed up to this revision."""
        if head == self.head:
            return
        with self._lock:
            head, at = lookup.read_head(self._store) or head, self._at
            minter = Minter(head.base)
            now = _Bookmark(head.revision, self._token(minter, head.revision), head.arrivals, at.backlog)
            is_same_store = at.token is not None and at.token == self._token(minter, at.revision)
            if not (is_same_store and head.arrivals - at.arrivals <= _MAX_BEHIND and self._file_changes(minter, now)):
                self._catalogue.clear()
                self._at = now._replace(backlog=head.arrivals)
                self._file_backlog(minter)
            self.head = head

    def step(self) -> bool:
        """File a little of the backlog. Returns whether more is left."""
        with self._lock:
            if self.head and self._at.backlog:
                self._file_backlog(Minter(self.head.base))
            return self._at.backlog > 0

    def _file_backlog(self, minter: Minter) -> None:
        left = max(self._at.backlog - _ARRIVALS_A_STEP, 0)
        numbers = map(Literal, range(left + 1, self._at.backlog + 1))
        arrived = [row["s"].value for row in lookup.select_for(self._store, "arrived", "arrivals", numbers)]
        facts = [iri for iri in arrived if minter.is_a("fact", iri)]
        decisions = lookup.fetch_decisions(self._store, (iri for iri in arrived if minter.is_a("decision", iri)))
        self._file(self._at._replace(backlog=left), facts, decisions)

    def _file_changes(self, minter: Minter, now: _Bookmark) -> bool:
        """False after an erasure, which must leave no trace in the catalogue's file."""
        revisions = (minter.numbered("revision", number + 1) for number in range(self._at.revision, now.revision))
        journal = lookup.all_values(lookup.fetch_records(self._store, revisions).values(), KG.touched)
        touched = {minter.base + word.partition("#")[0] for line in journal for word in line.split()}
        decisions = lookup.fetch_decisions(self._store, (iri for iri in touched if minter.is_a("decision", iri)))
        if any(decision.action == "erased" for decision in decisions):
            return False
        # A mention may be news of a fact without changing its record.
        mentions = lookup.fetch_records(self._store, (iri for iri in touched if minter.is_a("mention", iri)))
        facts = {iri for iri in touched if minter.is_a("fact", iri)}
        self._file(now, facts.union(lookup.all_values(mentions.values(), KG.supports)), decisions)
        return True

    def _file(self, at: _Bookmark, facts: Collection[str], decisions: list[Decision]) -> None:
        numbers = (decision.number for decision in decisions if not decision.part_of)
        self._catalogue.file(json.dumps(at), facts, entries_of(self._store, facts), numbers)
        self._at = at

    def _token(self, minter: Minter, revision: int) -> str | None:
        return next(iter(lookup.revision_tokens(self._store, minter.numbered("revision", revision))), None)
