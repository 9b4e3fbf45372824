"""Read a table as people save it: CSV with any separator, or xlsx; perhaps with a title above the header."""

import csv
import io
import warnings
import zipfile
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, NamedTuple

from kgupdate.errors import InputError
from kgupdate.sources import files
from kgupdate.sources.fields import field_name
from kgupdate.sources.origin import Origin

ZIP_SIGNATURE = b"PK\x03\x04"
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
    separator: str | None = None

    def by_column(self) -> dict[str, Any]:
        cells = [self.separator.join(self.cells)] if self.separator and len(self.header) == 1 else self.cells
        if self.separator:
            if _any_filled(cells[len(self.header) :]):
                raise InputError(f"more cells than the header has; put text with a {self.separator!r} in quotes")
            files.decode(self.separator.join(cells).encode(errors="surrogateescape"))
        return {name: _trimmed(cell) for name, cell in zip(self.header, cells, strict=False)}


def table_rows(origin: Origin, columns: Columns) -> Iterator[tuple[str, Row]]:
    """Each row that isn't empty, with its place."""
    return (_workbook_rows if origin.opening.startswith(ZIP_SIGNATURE) else _csv_rows)(origin, columns)


def _names(cells: Cells) -> list[str]:
    return [field_name(cell[:100]) if isinstance(cell, str) else "" for cell in cells]


def _trimmed(cell: Any) -> Any:
    return cell.strip() if isinstance(cell, str) else "" if cell is None else cell


def _any_filled(cells: Cells) -> bool:
    return any(cell is not None and str(cell).strip() for cell in cells)


def _no_header(origin: Origin, columns: Columns) -> NoHeaderError:
    wanted = " and ".join(" or ".join(map(repr, group[:3])) for group in columns.required)
    return NoHeaderError(f"{origin.name}: no header with the column{'s' * (len(columns.required) > 1)} {wanted}")


def _rows(
    origin: Origin,
    columns: Columns,
    header: Cells,
    body: Iterable[tuple[int, Cells]],
    place: Callable[[int], str],
    separator: str | None,
) -> Iterator[tuple[str, Row]]:
    names, last = _names(header), 0
    if twice := [name for name in names if columns.has(name) and names.count(name) > 1]:
        raise InputError(f"{origin.name}: two columns are called {twice[0]!r}")
    for number, cells in body:
        if _any_filled(cells):
            last = number
            if cells != header:  # joined exports repeat it
                yield place(number), Row(names, cells, separator)
        elif number - last > files.MAX_BLANK_LINES:
            raise InputError(f"{origin.name}: more than the limit of {files.MAX_BLANK_LINES:,} empty rows in a row")


def _csv_rows(origin: Origin, columns: Columns) -> Iterator[tuple[str, Row]]:
    csv.field_size_limit(files.MAX_RECORD_BYTES)
    lines = _csv_lines(origin)
    top = list(islice(lines, _ROWS_ABOVE_HEADER))
    choices = [
        (next(csv.reader([line], delimiter=separator), []), above, separator)
        for above, line in enumerate(top, 1)
        for separator in _SEPARATORS
    ]
    header, above, separator = max(choices, key=lambda choice: columns.likeness(choice[0]), default=([], 0, ""))
    if not columns.are_in(header):
        if "\0" in "".join(top):
            raise InputError(f"{origin.name}: binary data or UTF-16, not UTF-8 text; {files.ENCODING_ADVICE}")
        raise _no_header(origin, columns) if top else InputError(f"{origin.name}: the file is empty")
    body = _csv_body(chain(top[above:], lines), above + 1, separator, len(header))
    yield from _rows(origin, columns, header, body, "line {}".format, separator)


def _csv_lines(origin: Origin) -> Iterator[str]:
    """Bytes that are not UTF-8 get through here, so that their row alone is refused."""
    text = io.TextIOWrapper(origin.stream, "utf-8", "surrogateescape", newline="")
    for number, line in enumerate(iter(lambda: text.readline(files.MAX_RECORD_BYTES + 1), ""), 1):
        if len(line) > files.MAX_RECORD_BYTES:
            raise InputError(f"{origin.name}, line {number}: {files.past_limit(files.MAX_RECORD_BYTES)}")
        yield line


def _csv_body(lines: Iterator[str], number: int, separator: str, width: int) -> Iterator[tuple[int, Cells]]:
    """A stray quotation mark must not swallow the rows below it. Its line is then read by itself."""
    taken, put_back = list[str](), deque[str]()

    def next_line() -> str | None:
        line = put_back.popleft() if put_back else next(lines, None)
        taken.extend(filter(None, [line]))
        return line

    while True:
        try:
            cells = next(
                csv.reader(iter(next_line, None), delimiter=separator, strict=True, skipinitialspace=True), None
            )
            # Tab-separated files are often written without quoting, and there a text may just begin with a quotation.
            is_stray = separator == "\t" and len(taken) > 1 < width and all(t.count("\t") == width - 1 for t in taken)
        except csv.Error:
            cells, is_stray = [], True
        if cells is None:
            return
        if is_stray:
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            line = taken[0].rstrip("\r\n")
            cells = line.split("\t") if separator == "\t" else next(csv.reader([line], delimiter=separator))
        yield number, cells
        number += len(taken)
        taken.clear()


def _workbook_rows(origin: Origin, columns: Columns) -> Iterator[tuple[str, Row]]:
    """Every visible sheet that has such a header."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    found = False
    with origin.copied() as copy, Path(copy.path).open("rb") as file:
        files.check_unpacked(
            sum(part.file_size for part in zipfile.ZipFile(file).infolist()), file.seek(0, io.SEEK_END)
        )
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # many programs write them wrong
            rows = zip(count(1), sheet.iter_rows(values_only=True))
            top = list(islice(rows, _ROWS_ABOVE_HEADER))
            above, header = max(top, key=lambda row: columns.likeness(row[1]), default=(0, ()))
            if columns.are_in(header) and sheet.sheet_state == "visible":
                found, place = True, f"sheet {sheet.title!r}, row "
                body = chain(top[above:], rows)
                yield from ((place + row, cells) for row, cells in _rows(origin, columns, header, body, str, None))
    if not found:
        raise _no_header(origin, columns)
