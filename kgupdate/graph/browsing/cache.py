"""The catalogue's file. It is a cache: one that is damaged or out of date is made anew."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from kgupdate.records import digest
from kgupdate.resources import cache_folder
from kgupdate.stores.base import Store
from kgupdate.stores.embedded import EmbeddedStore

VERSION = 2

_PRAGMAS = """PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -64000"""
_TEMPORARY = ""


def catalogue_path(store: Store) -> Path:
    if isinstance(store, EmbeddedStore):
        return Path(store.location).resolve() / "catalogue.sqlite"
    return cache_folder() / f"catalogue-{digest(store.location)}.sqlite"


def open_catalogue(path: Path) -> sqlite3.Connection:
    """Where the file can't be written, or another server is using it, a temporary one takes its place."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _is_unfit(path):
            delete_catalogue(path)
        return _connect(path)
    except (OSError, sqlite3.DatabaseError):
        return _connect(_TEMPORARY)


def delete_catalogue(path: Path) -> None:
    for file in (path, path.with_name(f"{path.name}-wal")):
        with suppress(OSError):
            file.unlink()


def _is_unfit(path: Path) -> bool:
    """Damaged, or of another version."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            return _version(database) != VERSION
    except sqlite3.OperationalError:  # it is in use, or can't be read
        return False
    except sqlite3.DatabaseError:
        return True


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=0, check_same_thread=False)
    database.executescript(_PRAGMAS)
    schema = "" if _version(database) else Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    database.executescript(f"BEGIN; {schema} PRAGMA user_version = {VERSION}; COMMIT")  # proves it writable
    return database


def _version(database: sqlite3.Connection) -> int:
    """0 for a new one."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])
