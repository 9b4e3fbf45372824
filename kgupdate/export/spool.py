"""Sort more strings than fit in memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from kgupdate.errors import KgupdateError


def sorted_once(texts: Iterable[str]) -> Iterator[str]:
    """In order, and without repeats."""
    try:
        # SQLite keeps a database without a name in memory while it is small, and then in a file that no one else sees.
        with closing(sqlite3.connect("")) as database:
            database.execute("CREATE TABLE texts (text TEXT)")
            database.executemany("INSERT INTO texts VALUES (?)", zip(texts))
            for (text,) in database.execute("SELECT text FROM texts GROUP BY text ORDER BY text"):
                yield text
    except sqlite3.OperationalError as error:
        raise KgupdateError(f"can't sort in the temporary folder: {error}; set TMPDIR to one with room") from None
