"""Read pages and documents on several cores or machines, in their order, holding only a few at a time."""

import multiprocessing
import os
import secrets
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import Any, Generic, Protocol, Self, TypeVar

from kgupdate.errors import ClusterError, extra
from kgupdate.records import Document
from kgupdate.sources.formats.pages import Page, documents_of, read_pages

T = TypeVar("T")
Work = TypeVar("Work", Document, Page)

_WORTH_A_POOL = 30_000
"""Characters. Less text than this is read before the workers would have started."""
_TASK_CHARACTERS = 8_000
_LEAST_CHARACTERS = 150
_PAGE_BYTES_PER_CHARACTER = 100
"""A page takes as long to strip as the model takes over a hundredth of its length."""
_TASKS_AHEAD = 24

_readers: dict[str, Callable[[Document], Any]] = {}
"""In a worker: how each job that it serves reads a document."""


def read_all(read: Callable[[Document], T], items: Iterable[Document | Page], workers: int = 1) -> Iterator[T]:
    with Workers(read, workers) as pool:
        yield from pool.read(pool.documents(items))


def take(items: Iterator[Work], characters: int) -> list[Work]:
    """The next few: about as much work as so much text."""
    taken = []
    for item in items:
        taken.append(item)
        if (characters := characters - _work(item)) <= 0:
            break
    return taken


class _Pool(Protocol):
    @property
    def threads(self) -> int: ...

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]: ...

    def result(self, future: Future[T]) -> T: ...


class Workers(Generic[T]):
    """So many local processes, which start once there is work enough; or those of a Dask `scheduler`.

    Each gets `read` once. Nothing but it and the bytes travel, so workers need none of the files.
    """

    def __init__(self, read: Callable[[Document], T], count: int = 1, scheduler: str | None = None) -> None:
        self._read, self._count, self._job, self._closing = read, count, secrets.token_hex(8), ExitStack()
        self._pool: _Pool | None = None
        if scheduler:
            with extra("cluster"):
                from kgupdate.cluster import Cluster
            with self._closing:
                self._pool = cluster = self._closing.enter_context(Cluster(scheduler, count))
                cluster.prepare_workers(partial(_take_up, self._job, read), partial(_give_up, self._job))
                self._closing = self._closing.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def documents(self, items: Iterable[Document | Page]) -> Iterator[Document]:
        return documents_of(items, lambda pages: self._map(pages, read_pages, read_pages))

    def read(self, documents: Iterable[Document]) -> Iterator[T]:
        return self._map(iter(documents), partial(map, self._read), partial(_read_documents, self._job))

    def _map(
        self,
        items: Iterator[Work],
        here: Callable[[Iterable[Work]], Iterable[Any]],
        there: Callable[[Iterable[Work]], Iterable[Any]],
    ) -> Iterator[Any]:
        opening = take(items, _WORTH_A_POOL) if self._count > 1 else []
        items = chain(opening, items)
        if self._pool is None and sum(map(_work, opening)) >= _WORTH_A_POOL:
            self._pool = _Processes(self._count, self._job, self._read, self._closing)
        if (pool := self._pool) is None:
            yield from here(items)
            return
        pending: deque[Future[list[Any]]] = deque()
        while task := take(items, _TASK_CHARACTERS):
            pending.append(pool.submit(_listed, there, task))
            while pending and (pending[0].done() or len(pending) > _TASKS_AHEAD * pool.threads):
                yield from pool.result(pending.popleft())
        while pending:
            yield from pool.result(pending.popleft())


class _Processes:
    def __init__(self, count: int, job: str, read: Callable[[Document], Any], closing: ExitStack) -> None:
        # Spawned, because a forked worker would inherit the lock on an embedded store.
        self._executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_process, (job, read))
        self.threads = count
        closing.callback(self._executor.shutdown, cancel_futures=True)

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        return _unbroken(lambda: self._executor.submit(task, *arguments))

    def result(self, future: Future[T]) -> T:
        return _unbroken(future.result)


def _unbroken(call: Callable[[], T]) -> T:
    try:
        return call()
    except BrokenProcessPool:
        raise ClusterError("a worker died, perhaps for lack of memory. Run the same command again to go on") from None


def _work(item: Document | Page) -> int:
    return max(
        len(item.html) // _PAGE_BYTES_PER_CHARACTER if isinstance(item, Page) else len(item.text), _LEAST_CHARACTERS
    )


def _start_process(job: str, read: Callable[[Document], Any]) -> None:
    _take_up(job, read)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _take_up(job: str, read: Callable[[Document], Any]) -> None:
    _readers[job] = read


def _give_up(job: str) -> None:
    _readers.pop(job, None)


def _read_documents(job: str, documents: Iterable[Document]) -> Iterable[Any]:
    return map(_readers[job], documents)


def _listed(step: Callable[[Any], Iterable[T]], task: Any) -> list[T]:
    return list(step(task))
