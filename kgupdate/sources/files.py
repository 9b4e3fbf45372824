"""Open files, compressed or not, and read them by the line."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from kgupdate.errors import InputError, KgupdateError, at_place
from kgupdate.sources.urls import is_url

FilePath = str | PathLike[str]

STDIN = "-"
ENCODING_ADVICE = "save the file as UTF-8, or give --encoding for documents"
NOT_TEXT = f"binary data or UTF-16, not UTF-8 text; {ENCODING_ADVICE}"
MAX_RECORD_BYTES = 20_000_000
MAX_WHOLE_BYTES = 100_000_000
"""For a format that can't be streamed, such as a feed."""
MAX_BLANK_LINES = 2_000_000
"""In a row. A spreadsheet saves all its 1,048,576 rows once they have been formatted."""
_ALWAYS_UNPACKED_BYTES = 1_000_000_000
_MAX_UNPACKING_RATIO = 200
_BUFFER_BYTES = 1 << 18
_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}


class Line(NamedTuple):
    number: int
    data: bytes


def shown(path: FilePath) -> str:
    return "standard input" if path == STDIN else str(path)


def format_suffix(path: FilePath) -> str:
    """The suffix that names the format: ".jsonl" for "News.JSONL.gz"."""
    name = Path(str(path).lower())
    return Path(name.stem).suffix if name.suffix in _COMPRESSED else name.suffix


def require(path: FilePath) -> None:
    if is_url(path):
        raise InputError(f"{path}: this must be a file, not a URL; download it first")
    if path != STDIN and not Path(path).exists():
        raise InputError(f"{path}: no such file or folder")


def past_limit(limit: int) -> InputError:
    return InputError(f"longer than the limit of {limit // 1_000_000:,} MB")


def check_unpacked(size: int, packed: int) -> None:
    if size > max(_ALWAYS_UNPACKED_BYTES, _MAX_UNPACKING_RATIO * packed):
        limit = f"{_ALWAYS_UNPACKED_BYTES // 1_000_000:,} MB and {_MAX_UNPACKING_RATIO} times its size"
        raise OSError(f"it unpacks to more than the limit of {limit}")


class _Unpacking(io.RawIOBase):
    """Stops a file of `packed` bytes from unpacking without end."""

    def __init__(self, stream: Any, packed: int | None) -> None:
        self._stream, self._packed, self._size = stream, packed, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._size

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto1(buffer)
        self._size += count
        if self._packed is not None:
            check_unpacked(self._size, self._packed)
        return count


@contextmanager
def opened(path: FilePath, name: str | None = None) -> Iterator[io.BufferedReader]:
    """The unpacked bytes, without a byte-order mark. Errors call the file by `name`."""
    from xopen import xopen  # it imports every decompressor

    require(path)
    try:
        with xopen(path, "rb", threads=0) as unpacked:
            packed = Path(path).stat().st_size if Path(path).is_file() else None
            stream: io.BufferedReader = io.BufferedReader(_Unpacking(unpacked, packed), _BUFFER_BYTES)
            if stream.peek().startswith(BOM_UTF8):
                stream.read(len(BOM_UTF8))
            yield stream
    except KgupdateError:
        raise
    except UnicodeDecodeError:
        raise InputError(f"{name or shown(path)}: not UTF-8; {ENCODING_ADVICE}") from None
    except Exception as error:  # each decompressor and parser has errors of its own
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name or shown(path)}: can't be read: {cause}") from error


def lines_of(stream: BinaryIO) -> Iterator[Line]:
    """Lines with their endings. One over the limit is cut short, and `check_size` refuses it."""
    for number, data in enumerate(iter(lambda: stream.readline(MAX_RECORD_BYTES + 1), b""), 1):
        yield Line(number, data)
        rest = data
        while len(rest) > MAX_RECORD_BYTES and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_RECORD_BYTES + 1)


def filled(lines: Iterable[Line]) -> Iterator[Line]:
    """Those that are not blank."""
    last = 0
    for line in lines:
        if not line.data.isspace():
            last = line.number
            yield line
        elif line.number - last > MAX_BLANK_LINES:
            raise OSError(f"more than the limit of {MAX_BLANK_LINES:,} blank lines in a row")


def check_size(record: bytes | str) -> None:
    if len(record) > MAX_RECORD_BYTES:
        raise past_limit(MAX_RECORD_BYTES)


def decode(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"not UTF-8 at byte {error.start + 1}; {ENCODING_ADVICE}") from None
    if "\0" in text:
        raise InputError(NOT_TEXT)
    return text


def whole(stream: BinaryIO, name: str, limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name}: {past_limit(limit)}")
    return data


def whole_text(stream: BinaryIO, name: str, limit: int) -> str:
    data = whole(stream, name, limit)
    with at_place(name):
        return decode(data)


def read_text(path: FilePath) -> str:
    with opened(path) as stream:
        return whole_text(stream, shown(path), MAX_RECORD_BYTES)
