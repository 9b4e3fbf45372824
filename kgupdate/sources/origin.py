"""One file or download that is being read, and the user's choices about how to read it."""

import codecs
import io
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

from kgupdate.dates import DateOrder
from kgupdate.errors import ErrorHandler, InputError, raise_error
from kgupdate.sources import files
from kgupdate.sources.files import FilePath
from kgupdate.sources.urls import is_url

T = TypeVar("T")
Record = TypeVar("Record")

ZIP_SIGNATURE = b"PK\x03\x04"
_MAX_FAILURES_IN_A_ROW = 1_000
_OPENING_BYTES = 65_536


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """How to read documents. Each is also a flag of the command line."""

    encoding: str | None = None
    """Of text, JSON and CSV, if not UTF-8. Feeds and pages state their own."""
    date_order: DateOrder | None = None
    """For dates like 03/04/2021, where no other date in the file settles it."""
    follow_links: bool = False
    """Read the page of a feed's entry that has only a summary."""
    allow_private_links: bool = False
    """Let links and redirects lead to addresses that are not public."""
    host_delay: float = 1.0
    """The least seconds between two requests to a host, for links and for watching."""

    def __post_init__(self) -> None:
        if self.date_order not in (None, "dmy", "mdy"):
            raise InputError(f"the date order must be 'dmy' or 'mdy', not {self.date_order!r}")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"{self.encoding!r} is no encoding; try cp1252, utf-16, shift_jis or euc-jp") from None


@dataclass
class Origin:
    """The bytes are at `path`. `location` is where they came from: that path, standard input, or a URL."""

    path: FilePath
    location: FilePath
    suffix: str
    options: ReadOptions = field(default_factory=ReadOptions)
    on_error: ErrorHandler = raise_error
    content_type: str = ""
    _closing: ExitStack = field(default_factory=ExitStack)

    @classmethod
    def from_file(
        cls, path: FilePath, options: ReadOptions | None = None, on_error: ErrorHandler = raise_error
    ) -> Self:
        files.require(path)
        return cls(path, path, files.format_suffix(path), options or ReadOptions(), on_error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._closing.__exit__(*error)

    @property
    def name(self) -> str:
        return self.url or files.shown(self.location)

    @property
    def url(self) -> str | None:
        return str(self.location) if is_url(self.location) else None

    @cached_property
    def stream(self) -> io.BufferedReader:
        """Opened once, since a pipe can't be opened again."""
        return self._closing.enter_context(files.opened(self.path, self.name))

    @cached_property
    def opening(self) -> bytes:
        """The first bytes, which stay in the stream."""
        return self.stream.peek()[:_OPENING_BYTES].lstrip()

    @property
    def is_workbook(self) -> bool:
        return self.opening.startswith(ZIP_SIGNATURE)

    def whole(self, limit: int) -> bytes:
        return files.whole(self.stream, self.name, limit)

    def text(self, limit: int) -> str:
        return files.whole_text(self.stream, self.name, limit)

    def again(self) -> Self:
        """The same bytes, from their start."""
        return replace(self, _closing=ExitStack())

    @contextmanager
    def copied(self, *, to_utf8: bool = False) -> Iterator[Self]:
        """The same, unpacked into a file of its own."""
        with TemporaryDirectory(prefix="kgupdate-") as folder:
            copy = replace(self.again(), path=Path(folder, "copy"))
            with Path(copy.path).open("wb") as target:
                if to_utf8:
                    self._recode(target)
                else:
                    shutil.copyfileobj(self.stream, target)
            with copy:
                yield copy

    def in_utf8(self) -> AbstractContextManager[Self]:
        """For text. A workbook is left as it is."""
        is_other = self.options.encoding and not self.is_workbook
        return self.copied(to_utf8=True) if is_other else nullcontext(self)

    def parsed(self, records: Iterable[tuple[str, Record]], parse: Callable[[Record], T]) -> Iterator[T]:
        """Each record comes with its place. A bad one goes to `on_error`, and the rest are still read."""
        failures = 0
        for place, record in records:
            try:
                result = parse(record)
            except InputError as error:
                self.on_error(InputError(f"{self.name}, {place}: {error}"))
                if (failures := failures + 1) >= _MAX_FAILURES_IN_A_ROW:
                    raise InputError(f"{self.name}: given up after {failures:,} bad records in a row") from None
            else:
                failures = 0
                yield result

    def _recode(self, target: io.BufferedWriter) -> None:
        encoding = self.options.encoding or "utf-8"
        try:
            for text in codecs.iterdecode(iter(self.stream.read1, b""), encoding):
                target.write(text.encode())
        except UnicodeError as error:
            raise InputError(f"{self.name}: not {encoding}: {getattr(error, 'reason', error)}") from None
