"""Split CSV into rows of cells, whatever is wrong with one of them."""

import csv
import io
from collections import deque
from collections.abc import Iterator

from kgupdate.errors import InputError
from kgupdate.sources import files
from kgupdate.sources.origin import Origin


def lines_in(origin: Origin) -> Iterator[str]:
    """Bytes that are not UTF-8 get through here, so that their row alone is refused."""
    csv.field_size_limit(files.MAX_RECORD_BYTES)
    text = io.TextIOWrapper(origin.stream, "utf-8", "surrogateescape", newline="")
    for number, line in enumerate(iter(lambda: text.readline(files.MAX_RECORD_BYTES + 1), ""), 1):
        if len(line) > files.MAX_RECORD_BYTES:
            raise InputError(f"{origin.name}, line {number}: {files.past_limit(files.MAX_RECORD_BYTES)}")
        yield line


def cells_in(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator), [])


def rows_in(lines: Iterator[str], separator: str, first_number: int) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its first line. The first row is the header.

    A stray quotation mark must not swallow the rows below it. Its line is then read by itself.
    """
    taken, put_back = list[str](), deque[str]()

    def next_line() -> str | None:
        line = put_back.popleft() if put_back else next(lines, None)
        taken.extend(filter(None, [line]))
        return line

    number, width = first_number, 0
    while True:
        try:
            reader = csv.reader(iter(next_line, None), delimiter=separator, strict=True, skipinitialspace=True)
            cells = next(reader, None)
            is_stray = separator == "\t" and _are_whole_rows(taken, width)
        except csv.Error:
            cells, is_stray = [], True
        if cells is None:
            return
        if is_stray:
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            line = taken[0].rstrip("\r\n")
            cells = line.split("\t") if separator == "\t" else cells_in(line, separator)
        yield number, cells
        number, width = number + len(taken), width or len(cells)
        taken.clear()


def _are_whole_rows(lines: list[str], width: int) -> bool:
    """Tab-separated files are often written without quoting, and there a text may just begin with a quotation."""
    return len(lines) > 1 and width > 1 and all(line.count("\t") == width - 1 for line in lines)
