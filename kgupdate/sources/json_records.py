"""The records in a JSON file: lines of objects, an array of them, or an object around such an array."""

import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, TypeVar

from kgupdate.errors import ErrorHandler, InputError, at_place, raise_error
from kgupdate.sources import files
from kgupdate.sources.files import FilePath
from kgupdate.sources.origin import Origin

T = TypeVar("T")

OPENING = re.compile(rb'(\[\s*)?(\{\s*"|[{[]\s*$)')
_ARRAY = re.compile(rb"\[\s*(\{|\]?\s*$)")
_ONE_VALUE = re.compile(rb"\{[^\n]*(?<=[{[,])\s*\n|\{\s*\n")
_WRAPPERS = "items articles documents entities data results records posts entries news".split()
_WRAPPED = re.compile(rf'"({"|".join(_WRAPPERS)})"\s*:\s*\['.encode())
_GAP = re.compile(r"\s*(\])?")
_AFTER_ELEMENT = re.compile(r"\s*([,\]])")
_CHUNK = 65_536
_LONGEST_TOKEN = 12
"""An error within so many characters of a chunk's end may be only a token that is cut in two."""
_DECODER = json.JSONDecoder(strict=False)
_TOO_DEEP = "the JSON is nested too deeply, or has a number too long"


def read_json_lines(
    path: FilePath, parse: Callable[[dict[str, Any]], T], on_error: ErrorHandler = raise_error
) -> Iterator[T]:
    """An array of objects will do too. A bad one goes to `on_error`, with its place."""
    with Origin.from_file(path, on_error=on_error) as origin:
        records = _array(origin) if _ARRAY.match(origin.opening) else _lines(origin)
        yield from origin.parsed(records, lambda record: parse(json_object(record)))


def json_records(origin: Origin, is_record: Callable[[dict[str, Any]], bool]) -> Iterator[tuple[str, Any]]:
    """Each with its place. A line is not yet parsed, so that a bad one costs only itself: `json_object` does that."""
    if _ARRAY.match(origin.opening) or (origin.opening.startswith(b"[") and origin.suffix == ".json"):
        return _array(origin)
    on_one_line = origin.suffix not in (".jsonl", ".ndjson") and b"\n" not in origin.opening.rstrip()
    if _ONE_VALUE.match(origin.opening) or (on_one_line and _WRAPPED.search(origin.opening)):
        return _wrapped(origin, is_record)
    return _lines(origin)


def json_object(record: Any) -> dict[str, Any]:
    """One of `json_records`."""
    if isinstance(record, bytes):
        files.check_size(record)
        record = _parsed(files.decode(record))
    if not isinstance(record, dict):
        raise InputError("expected one JSON object")
    return record


def whole_object(origin: Origin) -> dict[str, Any]:
    text = origin.text(files.MAX_WHOLE_BYTES)
    with at_place(origin.name):
        return json_object(_parsed(text))


def _parsed(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if "\n" in text.strip() else f"column {error.pos + 1}"
        raise InputError(f"not valid JSON at {place}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(_TOO_DEEP) from None


def _lines(origin: Origin) -> Iterator[tuple[str, bytes]]:
    return ((f"line {line.number}", line.data) for line in files.filled(files.lines_of(origin.stream)))


def _wrapped(origin: Origin, is_record: Callable[[dict[str, Any]], bool]) -> Iterator[tuple[str, Any]]:
    value = whole_object(origin)
    lists = [] if is_record(value) else [value[name] for name in _WRAPPERS if isinstance(value.get(name), list)]
    return ((f"record {number}", record) for number, record in enumerate(lists[0] if lists else [value], 1))


def _array(origin: Origin) -> Iterator[tuple[str, Any]]:
    """One element at a time, so that an array may be of any length."""
    stream = io.TextIOWrapper(origin.stream, "utf-8", newline="")
    text, start, ended = stream.read(_CHUNK).lstrip().removeprefix("["), 0, False
    for number in count(1):
        with at_place(f"{origin.name}, record {number}"):
            while (found := _element(text, start, ended)) is None:
                if len(text) - start > files.MAX_RECORD_BYTES:
                    raise files.past_limit(files.MAX_RECORD_BYTES)
                more = stream.read(max(_CHUNK, min(len(text) - start, files.MAX_RECORD_BYTES // 10)))
                text, start, ended = text[start:] + more, 0, not more
        elements, start, is_last = found
        yield from ((f"record {number}", element) for element in elements)
        if is_last:
            if (text[start:] + stream.read(_CHUNK)).strip():
                raise InputError(f"{origin.name}: there is more after the end of the array")
            return


def _element(text: str, start: int, ended: bool) -> tuple[list[Any], int, bool] | None:
    """The element at `start` if there is one, where the next begins, and whether the array ends. None asks for more."""
    if (gap := _GAP.match(text, start)) and gap[1]:
        return [], gap.end(), True
    try:
        element, end = _DECODER.raw_decode(text, gap.end() if gap else start)
        if after := _AFTER_ELEMENT.match(text, end):
            return [element], after.end(), after[1] == "]"
        raise json.JSONDecodeError("Expecting ',' or ']'", text, end)
    except json.JSONDecodeError as error:
        may_go_on = error.msg.startswith("Unterminated") or len(text[error.pos :].strip()) < _LONGEST_TOKEN
        if may_go_on and not ended:
            return None
        raise InputError(f"not valid JSON: {error.msg.removesuffix(' at')} at {text[error.pos :][:30]!r}") from None
    except (RecursionError, ValueError):
        raise InputError(_TOO_DEEP) from None
