"""The catalogue's file. It is a cache: one that is damaged or out of date is made anew."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from kgupdate.records import digest
from kgupdate.stores.base import Store
from kgupdate.stores.embedded import EmbeddedStore

VERSION = 2

_PRAGMAS = """PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -64000"""
_TEMPORARY = ""


class _UnfitError(Exception):
    """The file is damaged, or of another version."""


def catalogue_path(store: Store) -> Path:
    if isinstance(store, EmbeddedStore):
        return Path(store.location).resolve() / "catalogue.sqlite"
    users_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return users_cache / "kgupdate" / f"catalogue-{digest(store.location)}.sqlite"


def open_catalogue(path: Path) -> sqlite3.Connection:
    """Where the file can't be written, or another server is using it, a temporary one takes its place."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(_UnfitError):
            return _connect(path)
        delete_catalogue(path)
        return _connect(path)
    except (OSError, sqlite3.OperationalError, _UnfitError):
        return _connect(_TEMPORARY)


def delete_catalogue(path: Path) -> None:
    for file in (path, path.with_name(f"{path.name}-wal")):
        with suppress(OSError):
            file.unlink()


def _connect(path: Path | str) -> sqlite3.Connection:
    with ExitStack() as unless_opened:
        database = unless_opened.enter_context(closing(sqlite3.connect(path, timeout=0, check_same_thread=False)))
        try:
            database.executescript(_PRAGMAS)
            [version] = database.execute("PRAGMA user_version").fetchone()
        except sqlite3.DatabaseError as error:
            raise error if isinstance(error, sqlite3.OperationalError) else _UnfitError from None
        if version not in (0, VERSION):
            raise _UnfitError
        schema = "" if version else Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        database.executescript(f"BEGIN; {schema} PRAGMA user_version = {VERSION}; COMMIT")  # proves it writable
        unless_opened.pop_all()
    return database
