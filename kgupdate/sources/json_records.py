"""The records in a JSON file: lines of objects, an array of them, or an object around such an array."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from kgupdate.errors import InputError, at_place
from kgupdate.sources import files
from kgupdate.sources.origin import Origin

OPENING = re.compile(rb'(\[\s*)?(\{\s*"|[{[]\s*$)')
_ARRAY = re.compile(rb"\[\s*(\{|\]?\s*$)")
_ONE_VALUE = re.compile(rb"\{[^\n]*(?<=[{[,])\s*\n|\{\s*\n")
_WRAPPERS = "items articles documents entities data results records posts entries news".split()
_WRAPPED = re.compile(rf'"({"|".join(_WRAPPERS)})"\s*:\s*\['.encode())
_CHUNK_BYTES = 65_536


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
    data = origin.whole(files.MAX_WHOLE_BYTES)
    with at_place(origin.name):
        value = files.as_object(files.parse_json(files.decode(data, files.MAX_WHOLE_BYTES)))
    lists = [] if is_record(value) else [value[name] for name in _WRAPPERS if isinstance(value.get(name), list)]
    return ((f"record {number}", record) for number, record in enumerate(lists[0] if lists else [value], 1))


def _array(origin: Origin) -> Iterator[tuple[str, Any]]:
    import ijson

    records, number, unfinished = ijson.sendable_list(), 0, 0
    parser = ijson.items_coro(records, "item", use_float=True)
    while True:
        chunk, cause = origin.stream.read(_CHUNK_BYTES), None
        try:
            parser.send(chunk) if chunk else parser.close()
        except (ijson.JSONError, UnicodeError) as error:
            cause = f"not valid JSON in UTF-8: {str(error).splitlines()[0]}"
        unfinished = 0 if records else unfinished + len(chunk)
        if unfinished > files.MAX_RECORD_BYTES:
            cause = str(files.past_limit(files.MAX_RECORD_BYTES))
        for record in records:
            number += 1
            yield f"record {number}", record
        records.clear()
        if cause:
            raise InputError(f"{origin.name}, record {number + 1}: {cause}")
        if not chunk:
            return
