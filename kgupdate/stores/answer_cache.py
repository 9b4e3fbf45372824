"""Keep a reference endpoint's answers on disk for an hour."""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b

from kgupdate.errors import StoreError
from kgupdate.resources import cache_folder

_FRESH_SECONDS = 3_600
_SCHEMA = """PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS answers (question BLOB PRIMARY KEY, answer TEXT, expires REAL);
CREATE INDEX IF NOT EXISTS by_age ON answers (expires)"""


class AnswerCache:
    """Of one endpoint. Each answer is kept under a hash of its question."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._folder = cache_folder()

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
