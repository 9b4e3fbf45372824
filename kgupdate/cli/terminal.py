"""Results go to stdout; progress and messages go to stderr."""

import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from rich.console import Console

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_SECONDS_BETWEEN_LOG_LINES = 30
_MAX_FANCY_ROWS = 500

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
    _console(stderr=True).print(printable(message), style=style, soft_wrap=True)


def show(*cells: Cell) -> None:
    """One line of results."""
    from rich.text import Text

    parts = [(printable(text), style) for text, style in map(_styled, cells)]
    if sys.stdout.isatty():
        _console(stderr=False).print(Text.assemble(*parts), soft_wrap=True)
    else:
        sys.stdout.write("".join(text for text, _ in parts).rstrip() + "\n")


def _styled(cell: Cell) -> tuple[str, str]:
    return (cell, "") if isinstance(cell, str) else cell


def show_table(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    """Fitted to a terminal. In a pipe, each row stays on one line."""
    from rich import box
    from rich.cells import cell_len
    from rich.table import Column, Table
    from rich.text import Text

    cells = [[(printable(text), style) for text, style in map(_styled, row)] for row in rows]
    if sys.stdout.isatty() and len(rows) <= _MAX_FANCY_ROWS:
        table = Table(*(Column(name, overflow="fold") for name in header), box=box.SIMPLE_HEAD, show_edge=False)
        for row in cells:
            table.add_row(*(Text(*cell) for cell in row))
        _console(stderr=False).print(table)
        return
    texts = [list(header), *([text for text, _ in row] for row in cells)]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    for line in texts:
        padded = (text + " " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True))
        sys.stdout.write("  ".join(padded).rstrip() + "\n")


def write_json(records: Iterable[Mapping[str, Any]]) -> None:
    sys.stdout.writelines(json.dumps(record) + "\n" for record in records)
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
