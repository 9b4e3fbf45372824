"""Open files, compressed or not, and read them by the line."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

from xopen import xopen

from kgupdate.errors import ErrorHandler, InputError

T = TypeVar("T")
FilePath = str | PathLike[str]

STDIN = "-"
MAX_RECORD_BYTES = 20_000_000
_WHOLE_FILE_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*(\[\s*\{|[{[]\s*$)")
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
    if "://" in str(path):
        raise InputError(f"{path}: kgupdate reads files, not URLs; download it first")
    if path != STDIN and not Path(path).exists():
        raise InputError(f"{path}: no such file or folder")


@contextmanager
def opened(path: FilePath) -> Iterator[BinaryIO]:
    require(path)
    try:
        with xopen(path, "rb", threads=0) as stream:
            yield stream
    except InputError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise InputError(f"{shown(path)}: can't be read: {getattr(error, 'strerror', None) or error}") from error


def read_lines(path: FilePath) -> Iterator[Line]:
    """Lines with their endings. One over the limit is cut short, and `decode` refuses it."""
    with opened(path) as stream:
        for number, data in enumerate(iter(lambda: stream.readline(MAX_RECORD_BYTES + 1), b""), 1):
            yield Line(number, data)
            rest = data
            while len(rest) > MAX_RECORD_BYTES and not rest.endswith(b"\n"):
                rest = stream.readline(MAX_RECORD_BYTES + 1)


def is_blank(line: Line) -> bool:
    return not line.data.removeprefix(b"\xef\xbb\xbf").strip()


def decode(data: bytes) -> str:
    if len(data) > MAX_RECORD_BYTES:
        raise InputError(f"longer than the limit of {MAX_RECORD_BYTES // 1_000_000} MB")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"not UTF-8 at byte {error.start + 1}; save the file as UTF-8") from None
    if "\0" in text:
        raise InputError("binary data or UTF-16, not UTF-8 text; save the file as UTF-8")
    return text


def parse_records(
    path: FilePath, lines: Iterable[Line], parse: Callable[[dict[str, Any]], T], on_error: ErrorHandler
) -> Iterator[T]:
    """Parse each line of JSON Lines. A bad one goes to `on_error`, with its place."""
    for line in lines:
        if is_blank(line):
            continue
        if line.number == 1 and _WHOLE_FILE_JSON.match(line.data):
            raise InputError(f"{shown(path)}: this is one JSON value, and JSON Lines has one object on each line")
        try:
            record = parse(_json_object(decode(line.data)))
        except InputError as error:
            on_error(InputError(f"{shown(path)}, line {line.number}: {error}"))
        else:
            yield record


def _json_object(text: str) -> dict[str, Any]:
    try:
        record = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.pos + 1}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has a number too long") from None
    if not isinstance(record, dict):
        raise InputError("expected one JSON object on each line")
    return record


def whole_text(path: FilePath, lines: Iterable[Line]) -> str:
    data = bytearray()
    for line in lines:
        data += line.data
        if len(data) > MAX_RECORD_BYTES:
            break
    try:
        return decode(bytes(data))
    except InputError as error:
        raise InputError(f"{shown(path)}: {error}") from None


def read_text(path: FilePath) -> str:
    return whole_text(path, read_lines(path))
