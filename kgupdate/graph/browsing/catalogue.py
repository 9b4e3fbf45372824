"""An index of the facts by words, date and priority, in SQLite. No triple store has all of those.

It only says which facts to show. What is shown of them comes from the store.
"""

import json
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kgupdate.dates import last_day
from kgupdate.graph.browsing.filters import NOTHING, Doubt, Filters, covering, expression, first_day, periods_of

VERSION = 1
SAMPLE = 1_000
"""Of the facts that match a search, only so many of the latest are counted or ranked."""

_COLUMNS = "position, iri, mention, status, doubt, relation, day, priority, facts.terms"
_MATCHING = "SELECT rowid FROM search WHERE search MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?"
_STATUS = "status = COALESCE(?, NULLIF(status, 'rejected'))"
_END = 2**63 - 1


class Entry(NamedTuple):
    position: int
    iri: str
    mention: str | None
    """The one that last told something new."""
    status: str
    doubt: Doubt | None
    relation: str
    day: str
    priority: float
    terms: str


class Catalogue:
    """Without a `path`, it lives in a temporary file. Any thread may use it."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._lock = path, threading.RLock()
        self._last_match: dict[Filters, str] = {}
        try:
            self._database = self._open()
        except sqlite3.DatabaseError:
            self._database = self._open(anew=True)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def clear(self) -> None:
        with self._lock:
            self._database.close()
            self._database, self._last_match = self._open(anew=True), {}

    def latest(self, filters: Filters, limit: int, before: int | None = None) -> list[Entry]:
        """The newest first."""
        clauses = f"WHERE position IN ({_MATCHING}) ORDER BY position DESC"
        return self._entries(clauses, self._match(filters), _END if before is None else before, limit)

    def waiting(self, filters: Filters, doubt: Doubt | None, limit: int, skip: int = 0) -> list[Entry]:
        """The proposals, the most useful first."""
        if filters == Filters(status="proposed"):
            kind, given = ("doubt = ?", [doubt]) if doubt else ("doubt IS NOT NULL", [])
            return self._entries(f"WHERE {kind} ORDER BY priority DESC, position LIMIT ? OFFSET ?", *given, limit, skip)
        found = (entry for entry in self.latest(filters, SAMPLE) if doubt in (None, entry.doubt))
        return sorted(found, key=lambda entry: (-entry.priority, entry.position))[skip : skip + limit]

    def doubts(self, filters: Filters) -> Counter[str]:
        if filters == Filters(status="proposed"):
            return self.totals("doubt")
        return Counter(entry.doubt for entry in self.latest(filters, SAMPLE) if entry.doubt)

    def totals(self, facet: str, status: str | None = None) -> Counter[str]:
        """The number of facts by "relation" or by "doubt"."""
        query = f"SELECT value, SUM(facts) FROM totals WHERE facet = ? AND {_STATUS} GROUP BY value"
        return +Counter(dict(self._rows(query, facet, status)))

    def span(self, filters: Filters) -> tuple[str, str] | None:
        """The first and last of the filters' days that have a fact of their relation and status."""
        query = f"""SELECT period FROM counts WHERE relation = ? AND grain = 10 AND period BETWEEN ? AND ?
            AND {_STATUS} AND facts > 0 ORDER BY period {{}} LIMIT 1"""
        given = (
            filters.relation or "",
            first_day(filters.since or "0001"),
            last_day(filters.until or "9999"),
            filters.status,
        )
        days = [day for order in ("ASC", "DESC") for (day,) in self._rows(query.format(order), *given)]
        return (days[0], days[-1]) if days else None

    def counts(self, filters: Filters, grain: int, span: tuple[str, str]) -> Counter[tuple[str, str]]:
        """The facts of the filters' relation and status within the span, by period of this length and by status."""
        query = f"""SELECT substr(period, 1, ?), status, SUM(facts) FROM json_each(?) CROSS JOIN counts
            ON relation = ? AND grain = length(value) AND period = value AND {_STATUS} GROUP BY 1, 2"""
        periods = json.dumps(list(covering(*span, grain)))
        rows = self._rows(query, grain, periods, filters.relation or "", filters.status)
        return Counter({(period, status): facts for period, status, facts in rows})

    def sample(self, filters: Filters) -> Counter[tuple[str, str]]:
        """The latest matches, by day and status."""
        query = f"SELECT day, status, COUNT(*) FROM facts WHERE position IN ({_MATCHING}) GROUP BY day, status"
        rows = self._rows(query, self._match(filters), _END, SAMPLE)
        return Counter({(day, status): facts for day, status, facts in rows})

    def decisions(self, limit: int, before: int | None = None) -> list[int]:
        """Their numbers, the newest first."""
        query = "SELECT number FROM decisions WHERE number < ? ORDER BY number DESC LIMIT ?"
        return [number for (number,) in self._rows(query, _END if before is None else before, limit)]

    def bookmark(self) -> str | None:
        return next((state for (state,) in self._rows("SELECT state FROM bookmark")), None)

    def file(
        self, bookmark: str, facts: Iterable[str] = (), entries: Sequence[Entry] = (), decisions: Iterable[int] = ()
    ) -> None:
        """Replace what it has of these `facts` by the `entries`, and note how far the work has come: all or nothing."""
        with self._lock, self._database as database:
            self._last_match = {}
            old = [entry for iri in facts for entry in self._entries("WHERE iri = ?", iri)]
            gone, new = sorted(set(old).difference(entries)), sorted(set(entries).difference(old))
            database.executemany("DELETE FROM facts WHERE position = ?", ((entry.position,) for entry in gone))
            database.executemany(
                "INSERT INTO search (search, rowid, terms) VALUES ('delete', ?, ?)",
                ((entry.position, entry.terms) for entry in gone),
            )
            for entry in new:
                # For a moment two facts may claim one mention, and so one position.
                while self._rows("SELECT 1 FROM facts WHERE position = ?", entry.position):
                    entry = entry._replace(position=entry.position + 1)
                database.execute("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", entry)
                database.execute("INSERT INTO search (rowid, terms) VALUES (?, ?)", (entry.position, entry.terms))
            self._count(gone, new)
            database.executemany("INSERT OR IGNORE INTO decisions VALUES (?)", ((number,) for number in decisions))
            database.execute("REPLACE INTO bookmark (rowid, state) VALUES (1, ?)", (bookmark,))

    def _count(self, gone: Iterable[Entry], new: Iterable[Entry]) -> None:
        changes = Counter((entry.relation, entry.day, entry.status, entry.doubt) for entry in new)
        changes.subtract((entry.relation, entry.day, entry.status, entry.doubt) for entry in gone)
        counts, totals = Counter[tuple[str, int, str, str]](), Counter[tuple[str, str, str]]()
        for (relation, day, status, doubt), change in changes.items():
            counts.update({(of, len(at), at, status): change for of in (relation, "") for at in periods_of(day)})
            totals["relation", relation, status] += change
            if doubt:
                totals["doubt", doubt, status] += change
        add = "ON CONFLICT DO UPDATE SET facts = facts + excluded.facts"
        for statement, sums in (("counts VALUES (?, ?, ?, ?, ?)", counts), ("totals VALUES (?, ?, ?, ?)", totals)):
            self._database.executemany(f"INSERT INTO {statement} {add}", ((*key, n) for key, n in sums.items()))

    def _match(self, filters: Filters) -> str:
        """Words are taken for the beginnings of words only if they find nothing as they are.

        A page asks several times, and to find nothing takes the longest, so the last answer is kept.
        """
        with self._lock:
            if filters not in self._last_match:
                span = self.span(filters)
                tries = dict.fromkeys(expression(filters, span, by_prefix=loose) for loose in (False, True) if span)
                self._last_match = {filters: next((m for m in tries if self._rows(_MATCHING, m, _END, 1)), NOTHING)}
            return self._last_match[filters]

    def _entries(self, clauses: str, *parameters: object) -> list[Entry]:
        return list(map(Entry._make, self._rows(f"SELECT {_COLUMNS} FROM facts {clauses}", *parameters)))

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, parameters).fetchall()

    def _open(self, *, anew: bool = False) -> sqlite3.Connection:
        if anew and self._path:
            for suffix in ("", "-wal", "-shm"):
                with suppress(FileNotFoundError):
                    self._path.with_name(self._path.name + suffix).unlink()
        database = sqlite3.connect(self._path or "", check_same_thread=False)
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -64000")
        if database.execute("PRAGMA user_version").fetchone() == (VERSION,):
            return database
        if not anew:
            database.close()
            return self._open(anew=True)
        schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        database.executescript(f"{schema} PRAGMA user_version = {VERSION}")
        return database
