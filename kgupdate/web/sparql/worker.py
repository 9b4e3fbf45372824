"""A process that runs queries on a snapshot of the embedded store. pyoxigraph can't cancel one, but a process can end.

It is started by its path and imports nothing of kgupdate, so that it is ready in a moment.
"""

import faulthandler
import io
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from pyoxigraph import QueryResultsFormat, RdfFormat, Store, serialize

OUT_OF_TIME = 1
"""The status with which faulthandler's watchdog exits."""


class TooLargeError(Exception):
    pass


class _BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._limit:
            raise TooLargeError
        return super().write(data)


def serialised(result: Any, media_type: str, limit: int) -> bytes:
    """Solutions are computed as they are written, so the work stops at the limit."""
    output = _BoundedBuffer(limit)
    if (syntax := QueryResultsFormat.from_media_type(media_type)) is None:
        serialize(result, output, RdfFormat.from_media_type(media_type))
    else:
        result.serialize(output, syntax)
    return output.getvalue()


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def _serve(folder: str, memory: int) -> None:
    store = Store.read_only(folder)
    _limit_memory(memory)
    with Path(os.devnull).open("w") as nowhere:
        while True:  # until the server closes the pipe
            text, media_type, seconds, limit = pickle.load(sys.stdin.buffer)
            # Its thread needs no GIL, and ends this process even if the server has died meanwhile.
            faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
            try:
                answer = "answer", serialised(store.query(text), media_type, limit)
            except TooLargeError:
                answer = "too large", b""
            except (SyntaxError, RuntimeError) as error:
                answer = "refused", str(error).encode()
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.flush()


if __name__ == "__main__":
    try:
        _serve(sys.argv[1], int(sys.argv[2]))
    except BaseException:
        sys.exit(OUT_OF_TIME + 1)
