"""Read documents on several cores, in their order, without holding more than a few at a time."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain

from kgupdate.extract.extractor import Extractor
from kgupdate.records import Document, Reading
from kgupdate.sources.documents import MAX_TAKEN, take

_WORTH_A_POOL = 30_000
"""Characters. Less text than this is read before the workers would have started."""
_TASK_CHARACTERS = 8_000
_TASKS_AHEAD = 24

_extractor: Extractor


def read_all(extractor: Extractor, documents: Iterable[Document], workers: int = 1) -> Iterator[Reading]:
    remaining = iter(documents)
    opening = take(remaining, _WORTH_A_POOL) if workers > 1 else []
    if sum(len(document.text) for document in opening) < _WORTH_A_POOL and len(opening) < MAX_TAKEN:
        yield from map(extractor.read, chain(opening, remaining))
        return

    remaining = chain(opening, remaining)
    # Spawned, because a forked worker would inherit the lock on an embedded store.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (extractor,))
    pending: deque[Future[list[Reading]]] = deque()
    try:
        while task := take(remaining, _TASK_CHARACTERS):
            pending.append(pool.submit(_read, task))
            while pending and (pending[0].done() or len(pending) > _TASKS_AHEAD * workers):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(extractor: Extractor) -> None:
    global _extractor
    _extractor = extractor
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read(documents: list[Document]) -> list[Reading]:
    return [_extractor.read(document) for document in documents]
