"""Exports with a record for each document: JSON, CSV, xlsx and Parquet."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from kgupdate.errors import InputError, extra
from kgupdate.records import Document
from kgupdate.sources import articles, files
from kgupdate.sources.articles import documents_from
from kgupdate.sources.fields import Fields, field_name
from kgupdate.sources.json_records import json_object, json_records
from kgupdate.sources.origin import Origin
from kgupdate.sources.tables import Columns, Row, table_rows

_COLUMNS = Columns([articles.TEXT], articles.COLUMNS)
_PARQUET_ROWS_AT_ONCE = 64


def read_json(origin: Origin) -> Iterator[Document]:
    return documents_from(origin, partial(json_records, is_record=_is_document), json_object)


def read_table(origin: Origin) -> Iterator[Document]:
    return documents_from(origin, partial(table_rows, columns=_COLUMNS), _cells, cell=True)


def read_parquet(origin: Origin) -> Iterator[Document]:
    return documents_from(origin, _parquet_rows, dict)


def opens_with_header(origin: Origin) -> bool:
    """For a table without a telling name. It takes two known columns, which no sentence has."""
    cells = re.split(r"[,;\t]", origin.opening[:1_000].decode(errors="replace").partition("\n")[0])
    return _COLUMNS.are_in(cells) and _COLUMNS.likeness(cells) >= (2, True)


def _is_document(value: dict[str, Any]) -> bool:
    fields = Fields(value)
    return fields.first(articles.TEXT) not in ("description", "summary") and fields.has(fields.first(articles.TEXT))


def _cells(row: Row) -> dict[str, Any]:
    """A column of entities in a table is a list of tags, not our records."""
    return row.by_column() | {"entities": None}


def _parquet_rows(origin: Origin) -> Iterator[tuple[str, dict[str, Any]]]:
    with extra("parquet"):
        from pyarrow.parquet import ParquetFile

    with origin.copied() as copy, ParquetFile(copy.path, buffer_size=1 << 20) as table:
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        files.check_unpacked(sum(group.total_byte_size for group in groups), Path(copy.path).stat().st_size)
        columns = [name for name in table.schema_arrow.names if field_name(name) in {*articles.COLUMNS, "entities"}]
        if not _COLUMNS.are_in(columns):
            raise InputError(f"{origin.name}: no column 'text' among {', '.join(table.schema_arrow.names)}")
        batches = table.iter_batches(_PARQUET_ROWS_AT_ONCE, columns=columns, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist())
        yield from ((f"row {n}", row) for n, row in enumerate(rows, 1) if any(row.values()))
