"""A read-only endpoint, asked as Wikidata's query service wishes: in batches, one at a time, and nothing twice."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from urllib.parse import urlsplit

from pyoxigraph import QueryResultsFormat, parse_query_results

from kgupdate import __version__
from kgupdate.errors import StoreError
from kgupdate.stores.base import Row, rows_of
from kgupdate.stores.failures import BusyError
from kgupdate.stores.remote import RemoteStore
from kgupdate.stores.sparql import Term, fill, term_text

_FRESH_SECONDS = 3_600
_TERMS_PER_QUERY = 500
_TIMEOUT = 65
"""The public service gives up after 60 seconds, and should be the one to say so."""
_WIKIMEDIA = (".wikidata.org", ".wikimedia.org")
_COLUMNS = ("s", "p", "o", "node", "q", "precision")
_SCHEMA = """PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS answers (question BLOB PRIMARY KEY, answer TEXT, expires REAL);
CREATE INDEX IF NOT EXISTS by_age ON answers (expires)"""
_ONE_AT_A_TIME = threading.Lock()


class Reference:
    """It has no way to write. `contact` is an address at which the endpoint's operators can reach the user."""

    def __init__(self, url: str, *, contact: str | None = None) -> None:
        if contact and not (contact.isascii() and contact.isprintable()):
            raise StoreError("--contact must be an email address or URL, in ASCII")
        agent = f"kgupdate-bot/{__version__}" + (f" ({contact})" if contact else "")
        self._endpoint = RemoteStore(url, timeout=_TIMEOUT, agent=agent, flag="--reference")
        self._endpoint.terms_per_query = _TERMS_PER_QUERY
        if f".{urlsplit(url).hostname}".endswith(_WIKIMEDIA) and not contact:
            raise StoreError("Wikimedia asks every client for an email address or URL: give --contact")
        self._cache = _Cache(url)

    @cached_property
    def has_graphs(self) -> bool:
        """Wikidata's service holds triples alone, and refuses a query with GRAPH."""
        query = fill("any-named-graph")
        if (known := self._cache.get([query]).get(query)) is None:
            try:
                known = "yes" if self._select(query) else ""
            except BusyError:
                raise
            except StoreError:
                self._select(fill("any-triple"))  # so that a server that is down doesn't pass for one without graphs
                known = ""
            self._cache.put({query: known})
        return bool(known)

    def select_cached(self, query: str) -> list[Row]:
        if (lines := self._cache.get([query]).get(query)) is None:
            lines = "".join(map(_line, self._select(query)))
            self._cache.put({query: lines})
        return _parsed(lines)

    def select_each(
        self, query: Callable[[Sequence[Term]], str], keys: Sequence[str], items: Sequence[Term]
    ) -> list[Row]:
        """The rows for each item are cached apart, so that only new items are asked for. `keys` hold a row's item."""
        form = blake2b(query([]).encode()).hexdigest()
        names = {item: f"{form} {term_text(item)}" for item in items}
        found = self._cache.get(list(names.values()))
        for chunk in self._endpoint.chunks(item for item in items if names[item] not in found):
            lines: dict[Term, list[str]] = {item: [] for item in chunk}
            for row in self._select(query(chunk)):
                item = (row[keys[0]], row[keys[1]]) if len(keys) > 1 else row[keys[0]]
                lines.get(item, []).append(_line(row))
            self._cache.put(fetched := {names[item]: "".join(some) for item, some in lines.items()})
            found |= fetched
        return _parsed("".join(found.values()))

    def _select(self, query: str) -> list[Row]:
        with _ONE_AT_A_TIME:
            return self._endpoint.select(query)


def _line(row: Row) -> str:
    return "\t".join(str(row.get(column, "")) for column in _COLUMNS) + "\n"


def _parsed(lines: str) -> list[Row]:
    header = "\t".join(f"?{column}" for column in _COLUMNS)
    return rows_of(parse_query_results(f"{header}\n{lines}", QueryResultsFormat.TSV))


class _Cache:
    """Answers, under a hash of their question."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kgupdate"

    def get(self, questions: Sequence[str]) -> dict[str, str]:
        found = {}
        with self._opened() as database:
            for question in questions:
                asked = "SELECT answer FROM answers WHERE question = ? AND expires > ?"
                for (answer,) in database.execute(asked, (self._hash(question), time.time())):
                    found[question] = answer
        return found

    def put(self, answers: Mapping[str, str]) -> None:
        expires = time.time() + _FRESH_SECONDS
        with self._opened() as database:
            database.execute("DELETE FROM answers WHERE expires <= ?", (time.time(),))
            rows = ((self._hash(question), answer, expires) for question, answer in answers.items())
            database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", rows)

    def _hash(self, question: str) -> bytes:
        return blake2b(f"{self._url} {question}".encode(), digest_size=16).digest()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        path = self._folder / "reference.sqlite"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, timeout=60)) as database, database:
                database.executescript(_SCHEMA)
                yield database
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"the cache {path} failed: {error}; delete it, or set XDG_CACHE_HOME") from None
