"""What labelling has found so far. It is on disk, so that memory stays flat and an interrupted job can go on."""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kgupdate.errors import InputError
from kgupdate.training.distant import KnownSubject
from kgupdate.training.labels import LabelledDocument, labelled_document
from kgupdate.training.linear_examples import Example
from kgupdate.training.wikipedia.tasks import Labelled

_SCHEMA = """
CREATE TABLE IF NOT EXISTS steps (name TEXT PRIMARY KEY, counts TEXT);
CREATE TABLE IF NOT EXISTS subjects (title TEXT PRIMARY KEY, record TEXT);
CREATE TABLE IF NOT EXISTS redirects (alias TEXT PRIMARY KEY, title TEXT);
CREATE INDEX IF NOT EXISTS redirects_to ON redirects (title);
CREATE TABLE IF NOT EXISTS broken (title TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS passages (lot INTEGER, record TEXT);
CREATE TABLE IF NOT EXISTS examples (lot INTEGER, record TEXT);
CREATE TABLE IF NOT EXISTS corpus (text TEXT);
"""
_SUBJECTS_BY_LINK = """
SELECT link.value, record FROM json_each(?) AS link
LEFT JOIN redirects ON alias = link.value JOIN subjects ON subjects.title = COALESCE(redirects.title, link.value)
"""
_START_OVER = "delete it to start over"
_ADVICE = {
    sqlite3.SQLITE_BUSY: "is another training writing to this folder?",
    sqlite3.SQLITE_FULL: "make room, and run the command again to resume",
    sqlite3.SQLITE_IOERR: "is the disk full? Run the command again to resume",
}


@contextmanager
def open_ledger(path: Path) -> Iterator["Ledger"]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;" + _SCHEMA)
            yield Ledger(database)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path}: {error}; {_ADVICE.get(error.sqlite_errorcode & 0xFF, _START_OVER)}") from error


class Ledger:
    """Each row draws a `lot` from its content, so that a sample is random and yet the same in every run."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self.counts = database, Counter[str]()
        for (counts,) in database.execute("SELECT counts FROM steps"):
            self.counts.update(json.loads(counts))

    def mark_done(self, step: str) -> None:
        with self._database:
            self._database.execute("INSERT INTO steps VALUES (?, '{}')", [step])

    def is_done(self, step: str) -> bool:
        return self._database.execute("SELECT 1 FROM steps WHERE name = ?", [step]).fetchone() is not None

    @contextmanager
    def step(self, name: str, counts: Counter[str], broken: Iterable[str] = ()) -> Iterator[None]:
        """What is noted inside is kept whole or not at all."""
        with self._database:
            yield
            marked = self._database.executemany("INSERT OR IGNORE INTO broken VALUES (?)", zip(broken))
            counts = counts + Counter(broken=max(0, marked.rowcount))
            self._database.execute("INSERT INTO steps VALUES (?, ?)", [name, json.dumps(counts)])
        self.counts += counts

    def note_subjects(self, subjects: Iterable[KnownSubject], redirects: Iterable[tuple[str, str]]) -> None:
        records = ((subject.entity.id, json.dumps(subject.as_record())) for subject in subjects)
        self._database.executemany("INSERT OR REPLACE INTO subjects VALUES (?, ?)", records)
        self._database.executemany("INSERT OR REPLACE INTO redirects VALUES (?, ?)", redirects)

    def note_labelled(self, labelled: Labelled) -> None:
        for table, records in (("passages", labelled.passages), ("examples", labelled.examples)):
            self._database.executemany(f"INSERT INTO {table} VALUES (?, ?)", ((_lot(text), text) for text in records))
        self._database.execute("INSERT INTO corpus VALUES (?)", [labelled.corpus])

    def subjects_at(self, titles: Collection[str]) -> dict[str, KnownSubject]:
        """Those with a fact, that these titles lead to."""
        rows = self._database.execute(_SUBJECTS_BY_LINK, [json.dumps(sorted(titles))])
        return {title: subject for title, record in rows if (subject := _subject(record)).values}

    def subjects(self) -> Iterator[tuple[KnownSubject, list[str]]]:
        """Each with the titles that redirect to it."""
        for title, record in self._database.execute("SELECT title, record FROM subjects ORDER BY title"):
            aliases = self._database.execute("SELECT alias FROM redirects WHERE title = ? ORDER BY alias", [title])
            yield _subject(record), [alias for (alias,) in aliases]

    def passages(self, limit: int = -1) -> Iterator[LabelledDocument]:
        rows = self._database.execute("SELECT record FROM passages ORDER BY lot, record LIMIT ?", [limit])
        return (labelled_document(json.loads(record)) for (record,) in rows)

    def examples(self, limit: int) -> list[Example]:
        rows = self._database.execute("SELECT record FROM examples ORDER BY lot, record LIMIT ?", [limit])
        return [Example(*json.loads(record)) for (record,) in rows]

    def corpus(self) -> Iterator[str]:
        return (line for (text,) in self._database.execute("SELECT text FROM corpus") for line in text.split("\n"))


def _lot(record: str) -> int:
    return zlib.crc32(record.encode())


def _subject(record: str) -> KnownSubject:
    return KnownSubject.from_record(json.loads(record))
