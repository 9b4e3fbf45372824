"""The records of a short list that a user keeps as JSON or as a table."""

from collections.abc import Iterator, Mapping
from typing import Any

from kgupdate.errors import at_place
from kgupdate.sources.files import FilePath
from kgupdate.sources.json_records import json_object, json_records
from kgupdate.sources.origin import Origin, ReadOptions
from kgupdate.sources.tables import Columns, table_rows


def file_records(
    path: FilePath, columns: Columns, options: ReadOptions | None = None
) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each with its file and place. A bad one stops the reading."""
    with Origin.from_file(path, options) as given, given.in_utf8() as origin:
        is_json = origin.opening[:1] in (b"", b"{", b"[")
        for place, record in json_records(origin, bool) if is_json else table_rows(origin, columns):
            with at_place(f"{origin.name}, {place}"):
                fields = json_object(record) if is_json else record.by_column()
            yield f"{origin.name}, {place}", fields
