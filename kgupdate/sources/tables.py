"""Read a table as people save it: CSV with any separator, or xlsx; perhaps with a title above the header."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from kgupdate.errors import InputError, at_place
from kgupdate.sources import csv_rows, files
from kgupdate.sources.fields import field_name
from kgupdate.sources.origin import Origin

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30

Cells = Sequence[Any]


class Columns(NamedTuple):
    """The header is the row with the most `known` names. It must have one name of each group in `required`."""

    required: Sequence[Sequence[str]]
    known: Collection[str] = ()

    def likeness(self, cells: Cells) -> tuple[int, bool]:
        return len(set(_names(cells)).intersection(self.known)), self.are_in(cells)

    def has(self, name: str) -> bool:
        return name in self.known or any(name in group for group in self.required)

    def are_in(self, cells: Cells) -> bool:
        return all(map(set(_names(cells)).intersection, self.required))


class NoHeaderError(InputError):
    """No row has the required columns."""


class Row(NamedTuple):
    header: Sequence[str]
    cells: Cells
    separator: str | None
    """Only in CSV."""
    sheet: str

    def by_column(self) -> dict[str, Any]:
        cells = self.cells
        if self.separator:
            line = self.separator.join(cells)
            cells = [line] if len(self.header) == 1 else cells
            if _filled(cells[len(self.header) :]):
                raise InputError(f"more cells than the header has; put text with a {self.separator!r} in quotes")
            _check_utf8(line)
        return {name: _trimmed(cell) for name, cell in zip(self.header, cells, strict=False)}


class _Sheet(NamedTuple):
    place: str
    """What comes before a row's number in a message."""
    rows: Iterator[tuple[int, Cells]]
    separator: str | None = None


def table_rows(origin: Origin, columns: Columns) -> Iterator[tuple[str, Row]]:
    """Each row that isn't empty, with its place. Of a workbook, every visible sheet that has such a header is read."""
    found = False
    for sheet in _sheets(origin, columns):
        top = list(islice(sheet.rows, _ROWS_ABOVE_HEADER))
        header = max(top, key=lambda row: columns.likeness(row[1]), default=(0, ()))
        if columns.are_in(header[1]):
            found, below = True, chain(top[top.index(header) + 1 :], sheet.rows)
            yield from _body(origin, columns, header[1], sheet._replace(rows=below))
    if not found:
        wanted = " and ".join(" or ".join(map(repr, group[:3])) for group in columns.required)
        raise NoHeaderError(f"{origin.name}: no header with the column{'s' * (len(columns.required) > 1)} {wanted}")


def lone_cells(origin: Origin) -> list[str] | None:
    """Of a table that is one column without a header; None for any other."""
    rows = [_filled(cells) for sheet in _sheets(origin, Columns([])) for _, cells in sheet.rows]
    cells = [str(cell).strip(" ;\t") for row in rows for cell in row]
    if any(len(row) > 1 for row in rows) or any(";" in cell or "\t" in cell for cell in cells):
        return None
    with at_place(origin.name):
        _check_utf8("\n".join(cells))
    return list(filter(None, cells))


def _body(origin: Origin, columns: Columns, header: Cells, sheet: _Sheet) -> Iterator[tuple[str, Row]]:
    names, last = _names(header), 0
    if twice := [name for name in names if columns.has(name) and names.count(name) > 1]:
        raise InputError(f"{origin.name}: two columns are called {twice[0]!r}")
    for number, cells in sheet.rows:
        if _filled(cells):
            last = number
            if cells != header:  # joined exports repeat it
                yield f"{sheet.place} {number}", Row(names, cells, sheet.separator, sheet.place)
        elif number - last > files.MAX_BLANK_LINES:
            raise InputError(f"{origin.name}: more than the limit of {files.MAX_BLANK_LINES:,} empty rows in a row")


def _sheets(origin: Origin, columns: Columns) -> Iterator[_Sheet]:
    return _worksheets(origin) if origin.is_workbook else iter([_csv_sheet(origin, columns)])


def _csv_sheet(origin: Origin, columns: Columns) -> _Sheet:
    """From the header on. Its separator is the one that shows the most columns there."""
    lines = csv_rows.lines_in(origin)
    top = list(islice(lines, _ROWS_ABOVE_HEADER))
    if not top:
        raise InputError(f"{origin.name}: the file is empty")
    likeness = {
        (above, separator): columns.likeness(csv_rows.cells_in(line, separator))
        for above, line in enumerate(top)
        for separator in _SEPARATORS
    }
    above, separator = max(likeness, key=likeness.__getitem__)
    if "\0" in top[above]:
        raise InputError(f"{origin.name}: {files.NOT_TEXT}")
    return _Sheet("line", csv_rows.rows_in(chain(top[above:], lines), separator, above + 1), separator)


def _worksheets(origin: Origin) -> Iterator[_Sheet]:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    with origin.copied() as copy, Path(copy.path).open("rb") as file:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
        files.check_unpacked(unpacked, file.seek(0, io.SEEK_END))
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # many programs write them wrong
                yield _Sheet(f"sheet {sheet.title!r}, row", enumerate(sheet.iter_rows(values_only=True), 1))


def _check_utf8(text: str) -> None:
    files.decode(text.encode(errors="surrogateescape"))


def _names(cells: Cells) -> list[str]:
    return [field_name(cell[:100]) if isinstance(cell, str) else "" for cell in cells]


def _trimmed(cell: Any) -> Any:
    return cell.strip() if isinstance(cell, str) else "" if cell is None else cell


def _filled(cells: Cells) -> list[Any]:
    return [cell for cell in cells if cell is not None and str(cell).strip()]
