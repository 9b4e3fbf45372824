"""An index of the facts by words, date and priority, in SQLite. No triple store has all of those.

It only says which facts to show. What is shown of them comes from the store.
"""

import json
import threading
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from kgupdate.dates import last_day
from kgupdate.graph.browsing.cache import delete_catalogue, open_catalogue
from kgupdate.graph.browsing.calendar import DAY, covering, first_day, periods_of
from kgupdate.graph.browsing.entries import Entry
from kgupdate.graph.browsing.filters import MATCH_NOTHING, Doubt, Filters, expression

SAMPLE = 1_000
"""Of the facts that match a search, only so many of the latest are counted or ranked."""

_MATCHING = "SELECT rowid FROM search WHERE search MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?"
_HAS_STATUS = "status = COALESCE(?, NULLIF(status, 'rejected'))"
"""The given one, or else any but rejected."""
_ADDING_UP = "ON CONFLICT DO UPDATE SET facts = facts + excluded.facts"
_EVERY_RELATION = ""
_EVERY_PROPOSAL = Filters(status="proposed")
_END = 2**63 - 1


class Catalogue:
    """Any thread may use it."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.RLock()
        self._database = open_catalogue(path)
        self._last_match: dict[Filters, str] = {}

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def clear(self) -> None:
        """The file goes, since deleted rows would stay in it."""
        with self._lock:
            self._database.close()
            delete_catalogue(self._path)
            self._database, self._last_match = open_catalogue(self._path), {}

    def latest(self, filters: Filters, limit: int, before: int | None = None) -> list[Entry]:
        """The newest first."""
        clauses = f"WHERE position IN ({_MATCHING}) ORDER BY position DESC"
        return self._entries(clauses, self._match(filters), _END if before is None else before, limit)

    def waiting(self, filters: Filters, doubt: Doubt | None, limit: int, skip: int = 0) -> list[Entry]:
        """The proposals, the most useful first."""
        if filters == _EVERY_PROPOSAL:
            kind, given = ("doubt = ?", [doubt]) if doubt else ("doubt IS NOT NULL", [])
            return self._entries(f"WHERE {kind} ORDER BY priority DESC, position LIMIT ? OFFSET ?", *given, limit, skip)
        found = (entry for entry in self.latest(filters, SAMPLE) if doubt in (None, entry.doubt))
        return sorted(found, key=lambda entry: (-entry.priority, entry.position))[skip : skip + limit]

    def doubts(self, filters: Filters) -> Counter[str]:
        if filters == _EVERY_PROPOSAL:
            return self.totals("doubt")
        return Counter(entry.doubt for entry in self.latest(filters, SAMPLE) if entry.doubt)

    def totals(self, facet: str, status: str | None = None) -> Counter[str]:
        """The number of facts by "relation" or by "doubt"."""
        query = f"""SELECT value, SUM(facts) FROM totals WHERE facet = ? AND {_HAS_STATUS} AND facts > 0
            GROUP BY value"""
        return Counter(dict(self._rows(query, facet, status)))

    def span(self, filters: Filters) -> tuple[str, str] | None:
        """The first and last of the filters' days that have a fact of their relation and status."""
        query = f"""SELECT period FROM counts WHERE relation = ? AND grain = {DAY} AND period BETWEEN ? AND ?
            AND {_HAS_STATUS} AND facts > 0 ORDER BY period {{order}} LIMIT 1"""
        since, until = first_day(filters.since or "0001"), last_day(filters.until or "9999")
        given = filters.relation or _EVERY_RELATION, since, until, filters.status
        days = [day for order in ("ASC", "DESC") for (day,) in self._rows(query.format(order=order), *given)]
        return (days[0], days[-1]) if days else None

    def counts(self, filters: Filters, grain: int, span: tuple[str, str]) -> Counter[tuple[str, str]]:
        """The facts of the filters' relation and status within the span, by period of this grain and by status."""
        query = f"""SELECT substr(period, 1, ?), status, SUM(facts) FROM json_each(?) CROSS JOIN counts
            ON relation = ? AND grain = length(value) AND period = value AND {_HAS_STATUS} GROUP BY 1, 2"""
        periods = json.dumps(list(covering(*span, grain)))
        rows = self._rows(query, grain, periods, filters.relation or _EVERY_RELATION, filters.status)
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

    def file(self, bookmark: str, facts: Collection[str], entries: Iterable[Entry], decisions: Iterable[int]) -> None:
        """Replace what it has of these `facts` by the `entries`, and note how far the work has come: all or nothing."""
        with self._lock, self._database as database:
            self._last_match = {}
            had = set(self._entries("WHERE iri IN (SELECT value FROM json_each(?))", json.dumps(list(facts))))
            has = set(entries)
            self._remove(had - has)
            self._add(has - had)
            database.executemany("INSERT OR IGNORE INTO decisions VALUES (?)", ((number,) for number in decisions))
            database.execute("REPLACE INTO bookmark (rowid, state) VALUES (1, ?)", (bookmark,))

    def _remove(self, entries: Collection[Entry]) -> None:
        for entry in entries:
            self._database.execute("DELETE FROM facts WHERE position = ?", (entry.position,))
            self._database.execute(
                "INSERT INTO search (search, rowid, terms) VALUES ('delete', ?, ?)", (entry.position, entry.terms)
            )
        self._count(entries, -1)

    def _add(self, entries: Collection[Entry]) -> None:
        """In order of position, or the full-text index would start a new segment at each."""
        insert = "INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (position) DO NOTHING"
        for entry in sorted(entries):
            while not self._database.execute(insert, entry).rowcount:
                entry = entry._replace(position=entry.position + 1)
            self._database.execute("INSERT INTO search (rowid, terms) VALUES (?, ?)", (entry.position, entry.terms))
        self._count(entries, +1)

    def _count(self, entries: Iterable[Entry], sign: int) -> None:
        counts, totals = Counter[tuple[str, int, str, str]](), Counter[tuple[str, str, str]]()
        kinds = Counter((entry.relation, entry.day, entry.status, entry.doubt) for entry in entries)
        for (relation, day, status, doubt), number in kinds.items():
            for period in periods_of(day):
                counts[relation, len(period), period, status] += sign * number
                counts[_EVERY_RELATION, len(period), period, status] += sign * number
            totals["relation", relation, status] += sign * number
            if doubt:
                totals["doubt", doubt, status] += sign * number
        for table, sums in (("counts VALUES (?, ?, ?, ?, ?)", counts), ("totals VALUES (?, ?, ?, ?)", totals)):
            self._database.executemany(f"INSERT INTO {table} {_ADDING_UP}", ((*key, n) for key, n in sums.items()))

    def _match(self, filters: Filters) -> str:
        """A page asks several times, and to find nothing takes the longest, so the last answer is kept."""
        with self._lock:
            if filters not in self._last_match:
                self._last_match = {filters: self._expression(filters)}
            return self._last_match[filters]

    def _expression(self, filters: Filters) -> str:
        """Words are taken for the beginnings of words only if they find nothing as they are."""
        if span := self.span(filters):
            exact, loose = (expression(filters, span, by_prefix=by_prefix) for by_prefix in (False, True))
            for match in dict.fromkeys([exact, loose]):
                if self._rows(_MATCHING, match, _END, 1):
                    return match
        return MATCH_NOTHING

    def _entries(self, clauses: str, *parameters: object) -> list[Entry]:
        return list(map(Entry._make, self._rows(f"SELECT * FROM facts {clauses}", *parameters)))

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, parameters).fetchall()
