"""The records in a JSON file: lines of objects, an array of them, or an object around such an array."""

import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from kgupdate.errors import InputError, at_place
from kgupdate.sources import files
from kgupdate.sources.origin import Origin

OPENING = re.compile(rb'(\[\s*)?(\{\s*"|[{[]\s*$)')
_ARRAY = re.compile(rb"\[\s*(\{|\]?\s*$)")
_ONE_VALUE = re.compile(rb"\{[^\n]*(?<=[{[,])\s*\n|\{\s*\n")
_WRAPPERS = "items articles documents entities data results records posts entries news".split()
_WRAPPED = re.compile(rf'"({"|".join(_WRAPPERS)})"\s*:\s*\['.encode())
_GAP = re.compile(r"\s*(\])?")
_AFTER_ELEMENT = re.compile(r"\s*([,\]])")
_CHUNK, _LONGEST_TOKEN = 65_536, 12


def json_records(origin: Origin, is_record: Callable[[dict[str, Any]], bool]) -> Iterator[tuple[str, Any]]:
    """Each with its place. A line is not yet parsed, so that a bad one costs only itself: `json_object` does that."""
    if _ARRAY.match(origin.opening) or (origin.opening.startswith(b"[") and origin.suffix == ".json"):
        return _array(origin)
    on_one_line = origin.suffix not in (".jsonl", ".ndjson") and b"\n" not in origin.opening.rstrip()
    if _ONE_VALUE.match(origin.opening) or (on_one_line and _WRAPPED.search(origin.opening)):
        return _wrapped(origin, is_record)
    return ((f"line {line.number}", line.data) for line in files.filled(files.lines_of(origin.stream)))


def json_object(record: Any) -> dict[str, Any]:
    return files.as_object(files.parse_json(files.decode(record)) if isinstance(record, bytes) else record)


def _wrapped(origin: Origin, is_record: Callable[[dict[str, Any]], bool]) -> Iterator[tuple[str, Any]]:
    value = origin.json_object()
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
        element, end = files.JSON.raw_decode(text, gap.end() if gap else start)
        if after := _AFTER_ELEMENT.match(text, end):
            return [element], after.end(), after[1] == "]"
        raise json.JSONDecodeError("Expecting ',' or ']'", text, end)
    except json.JSONDecodeError as error:
        may_go_on = error.msg.startswith("Unterminated") or len(text[error.pos :].strip()) < _LONGEST_TOKEN
        if may_go_on and not ended:
            return None
        raise InputError(f"not valid JSON: {error.msg.removesuffix(' at')} at {text[error.pos :][:30]!r}") from None
    except (RecursionError, ValueError):
        raise InputError(files.TOO_DEEP) from None
