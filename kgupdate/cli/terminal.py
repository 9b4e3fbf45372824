"""Results go to stdout; progress and messages go to stderr. Rich is slow to import, so only a terminal gets it."""

import codecs
import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, TextIO

if TYPE_CHECKING:
    from rich.console import Console

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""These would steer a terminal, end a line for some readers, or not encode."""
_SECONDS_BETWEEN_LOG_LINES = 30
_MAX_FITTED_ROWS = 500

Cell = str | tuple[str, str]
"""Text, or text and its style."""


@cache
def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def printable(text: str) -> str:
    """Text from a document must not steer the terminal."""
    return _CONTROLS.sub(" ", text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def say(message: str, style: str = "") -> None:
    """One line of messages."""
    _print(sys.stderr, [(message, style)])


def show(*cells: Cell) -> None:
    """One line of results."""
    _print(sys.stdout, cells)


def _print(stream: TextIO, cells: Iterable[Cell]) -> None:
    parts = list(map(_styled, cells))
    if stream.isatty():
        from rich.text import Text

        _console(stderr=stream is sys.stderr).print(Text.assemble(*parts), soft_wrap=True)
    else:
        stream.write("".join(text for text, _ in parts).rstrip() + "\n")


def _styled(cell: Cell) -> tuple[str, str]:
    text, style = (cell, "") if isinstance(cell, str) else cell
    return printable(text), style


def show_table(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    """Fitted to a terminal. In a pipe, each row stays on one line."""
    cells = [list(map(_styled, row)) for row in rows]
    if sys.stdout.isatty() and len(rows) <= _MAX_FITTED_ROWS:
        _show_fitted(header, cells)
    else:
        _show_padded([list(header), *([text for text, _ in row] for row in cells)])


def _show_fitted(header: Sequence[str], rows: list[list[tuple[str, str]]]) -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(name, overflow="fold") for name in header), box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(*cell) for cell in row))
    _console(stderr=False).print(table)


def _show_padded(rows: list[list[str]]) -> None:
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = (text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
        sys.stdout.write("  ".join(padded).rstrip() + "\n")


def write_json(records: Iterable[Mapping[str, Any]]) -> None:
    """Where the output is UTF-8, text in any script stays readable."""
    as_ascii = codecs.lookup(sys.stdout.encoding or "utf-8").name != "utf-8"
    for record in records:
        line = json.dumps(record, ensure_ascii=as_ascii)
        sys.stdout.write(_UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")
    sys.stdout.flush()


class Progress(Protocol):
    def __call__(self, status: str, done: int = 0, total: int | None = None) -> None: ...


@contextmanager
def progress(*, live: bool = True) -> Iterator[Progress]:
    """A live line on a terminal, and a line now and then in a log. Results on that terminal would garble it."""
    if live and sys.stderr.isatty():
        from rich import progress as bars

        columns = bars.SpinnerColumn(), "{task.description}", bars.BarColumn(20), bars.TimeElapsedColumn()
        with bars.Progress(*columns, console=_console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("Starting", total=None)
            yield lambda status, done=0, total=None: bar.update(task, description=status, completed=done, total=total)
        return
    last = time.monotonic()

    def log(status: str, done: int = 0, total: int | None = None) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            say(status)

    yield log


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        failed = record.levelno >= logging.ERROR
        say(f"{'skipped' if failed else 'note'}: {record.getMessage()}", style="red" if failed else "yellow")
