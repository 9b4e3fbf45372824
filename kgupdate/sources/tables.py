"""Read a table as a spreadsheet saves it: with commas, semicolons or tabs, and perhaps a title above the header."""

import csv
import io
from collections.abc import Collection, Iterator

from kgupdate.errors import InputError

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 10


def column_name(written: str) -> str:
    return "_".join(written.lower().replace("-", " ").split())


def table_rows(text: str, required: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that isn't empty, by column, with the line that it ends on. The header has the `required` columns."""
    lines = io.StringIO(text, newline="").readlines()
    for above, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for separator in _SEPARATORS:
            header = [column_name(cell) for cell in next(csv.reader([line], delimiter=separator), [])]
            if set(required) <= set(header):
                return _rows(lines[above + 1 :], separator, header, above + 1)
    raise InputError(f"no header with the columns {' and '.join(map(repr, required))}")


def _rows(lines: list[str], separator: str, header: list[str], above: int) -> Iterator[tuple[int, dict[str, str]]]:
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"two columns are called {twice[0]!r}")
    reader = csv.reader(lines, delimiter=separator, strict=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"more cells than the header has; put text with a {separator!r} in quotes")
            if any(cell.strip() for cell in cells):
                yield above + reader.line_num, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"line {above + reader.line_num}: {error}") from None
