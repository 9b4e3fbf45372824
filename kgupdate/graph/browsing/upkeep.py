"""Fill the catalogue from the store, the newest facts first, and keep it up with the store's revisions."""

import json
import threading
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field, replace

from pyoxigraph import Literal, NamedNode

from kgupdate.graph import lookup
from kgupdate.graph.browsing.catalogue import Catalogue, Entry
from kgupdate.graph.browsing.filters import doubt_of, first_day, terms_of
from kgupdate.graph.browsing.quoting import site_of
from kgupdate.graph.lookup import Record
from kgupdate.graph.minting import Minter
from kgupdate.graph.model import Head
from kgupdate.graph.vocabulary import DCT, KG, PROV, SCHEMA
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

_ARRIVALS_A_STEP = 200
_MAX_BEHIND = 50_000
"""With more arrivals than this to catch up with, it starts over, since that goes on in the background."""
_ROOM = 16
"""Positions for each arrival."""


@dataclass(frozen=True, slots=True)
class _Bookmark:
    revision: int = 0
    token: list[str] = field(default_factory=list)
    """Tells a store from another that has taken its place."""
    arrivals: int = 0
    backlog: int = 0
    """The facts that arrived up to this number are yet to be filed."""


class Upkeep:
    """It always files a fact as it stands now, so the order of the work doesn't matter."""

    def __init__(self, store: Store, catalogue: Catalogue) -> None:
        self._store, self._catalogue, self._lock = store, catalogue, threading.Lock()
        self._at = _Bookmark(**json.loads(catalogue.bookmark() or "{}"))
        self._checked: Head | None = None

    @property
    def progress(self) -> float:
        """The share of the store that is filed."""
        return 1 - self._at.backlog / (self._at.arrivals or 1)

    def catch_up(self, head: Head) -> None:
        """File what has changed up to this revision."""
        if head == self._checked:
            return
        with self._lock:
            head, at = lookup.read_head(self._store) or head, self._at
            minter = Minter(head.base)
            now = _Bookmark(head.revision, self._token(minter, head.revision), head.arrivals, at.backlog)
            same_store = bool(at.token) and at.token == self._token(minter, at.revision)
            if not (same_store and head.arrivals - at.arrivals <= _MAX_BEHIND and self._file_changes(minter, now)):
                self._catalogue.clear()
                self._at = replace(now, backlog=head.arrivals)
                self._file_backlog(minter)
            self._checked = head

    def step(self) -> bool:
        """File a little of the backlog. Returns whether more is left."""
        with self._lock:
            if self._checked and self._at.backlog:
                self._file_backlog(Minter(self._checked.base))
            return self._at.backlog > 0

    def _file_backlog(self, minter: Minter) -> None:
        left = max(self._at.backlog - _ARRIVALS_A_STEP, 0)
        numbers = map(Literal, range(left + 1, self._at.backlog + 1))
        arrived = [row["s"].value for row in lookup.select_for(self._store, "arrived", "arrivals", numbers)]
        self._file(replace(self._at, backlog=left), *self._sorted_out(minter, arrived))

    def _file_changes(self, minter: Minter, now: _Bookmark) -> bool:
        """False after an erasure, which must leave no trace in the catalogue's file."""
        revisions = (minter.numbered("revision", number + 1) for number in range(self._at.revision, now.revision))
        notes = lookup.all_values(lookup.fetch_records(self._store, revisions).values(), KG.touched)
        touched = {minter.base + word for note in notes for word in note.split()}
        facts, decisions = self._sorted_out(minter, touched)
        # A mention may be news of a fact without changing its record.
        mentions = lookup.fetch_records(self._store, (i for i in touched if minter.is_a("mention", i) and "#" not in i))
        facts.update(lookup.all_values(mentions.values(), KG.supports))
        if any(record.get(KG.outcome) == "erased" for record in decisions.values()):
            return False
        self._file(now, facts, decisions)
        return True

    def _sorted_out(self, minter: Minter, iris: Collection[str]) -> tuple[set[str], dict[str, Record]]:
        """The facts among these records and their parts, and the decisions."""
        wholes = {iri.partition("#")[0] for iri in iris}
        decisions = lookup.fetch_records(self._store, (iri for iri in wholes if minter.is_a("decision", iri)))
        return {iri for iri in wholes if minter.is_a("fact", iri)}, decisions

    def _file(self, at: _Bookmark, facts: Collection[str], decisions: dict[str, Record]) -> None:
        whole = (int(r.get(KG.number) or r[KG.arrival]) for r in decisions.values() if not r.term(PROV.wasInfluencedBy))
        self._catalogue.file(json.dumps(asdict(at)), facts, _entries(self._store, facts), whole)
        self._at = at

    def _token(self, minter: Minter, revision: int) -> list[str]:
        query = fill("revision-token", revision=NamedNode(minter.numbered("revision", revision)))
        return [row["token"].value for row in self._store.select(query)]


def _entries(store: Store, iris: Iterable[str]) -> list[Entry]:
    facts = {iri: record for iri, record in lookup.fetch_records(store, iris).items() if record.term(KG.status)}
    rows = lookup.select_for(store, "mentions-in-brief", "facts", lookup.nodes(facts))
    # The latest mention that was news wins, and failing that the first.
    rows.sort(key=lambda row: int(row["arrival"].value) * (-1 if row["verdict"].value == "known" else 1))
    news = {row["fact"].value: row for row in rows}
    documents = lookup.fetch_records(store, (row["document"].value for row in news.values()))
    entries = []
    for iri, record in facts.items():
        state, said = lookup.state_of(record), {name: term.value for name, term in news.get(iri, {}).items()}
        document, doubt = documents.get(said.get("document", ""), Record()), doubt_of(state)
        day = first_day(document.get(DCT.issued) or record[PROV.generatedAtTime])
        entries.append(
            Entry(
                position=int(said.get("arrival", state.arrival)) * _ROOM,
                iri=iri,
                mention=said.get("mention"),
                status=state.status,
                doubt=doubt,
                relation=state.claim.relation.name,
                day=day,
                priority=state.confidence + (doubt == "conflict"),
                terms=terms_of(state, said.get("verdict", "new"), day, site_of(document.get(SCHEMA.url))),
            )
        )
    return entries
