"""Run a query on the embedded store, in a worker process that ends when it passes a limit."""

import pickle
import sys
import time
import weakref
from contextlib import ExitStack, suppress
from subprocess import DEVNULL, PIPE, Popen

from kgupdate.errors import StoreError
from kgupdate.stores.embedded import EmbeddedStore
from kgupdate.web.sparql import worker
from kgupdate.web.sparql.limits import MEGABYTE, QueryLimits
from kgupdate.web.sparql.writing import Written


class Workers:
    """One is used again until it ends or the store changes."""

    def __init__(self, store: EmbeddedStore, limits: QueryLimits) -> None:
        self._store, self._limits = store, limits
        self._idle: list[_Worker] = []

    def ask(self, query: Written, media_type: str, deadline: float) -> bytes:
        chosen = self._fit_worker()
        try:
            return chosen.ask(query, media_type, deadline)
        finally:
            self._idle.append(chosen)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()

    def _fit_worker(self) -> "_Worker":
        with suppress(IndexError):  # none is idle
            while not (idle := self._idle.pop()).is_fit:
                idle.stop()
            return idle
        return _Worker(self._store, self._limits)


class _Worker:
    """A process, and the snapshot that it reads."""

    def __init__(self, store: EmbeddedStore, limits: QueryLimits) -> None:
        self._store, self._limits, self._writes = store, limits, store.writes
        with ExitStack() as resources:
            snapshot = resources.enter_context(store.snapshot())
            command = [sys.executable, "-P", worker.__file__, str(snapshot), str(limits.memory_megabytes * MEGABYTE)]
            resources.enter_context(suppress(BrokenPipeError))  # in closing the pipe to a process that has ended
            self._process = resources.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
            resources.callback(self._process.kill)
            self.stop = weakref.finalize(self, resources.pop_all().close)

    @property
    def is_fit(self) -> bool:
        return self._writes == self._store.writes and self._process.poll() is None

    def ask(self, query: Written, media_type: str, deadline: float) -> bytes:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        seconds = max(deadline - time.monotonic(), 0.001)
        try:
            pickle.dump((query.text, media_type, seconds, self._limits.answer_bytes), requests)
            requests.flush()
            outcome, body = pickle.load(answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise self._cause_of_end() from None
        if outcome == "too large":
            raise self._limits.too_large()
        if outcome == "refused":
            raise query.explain(body.decode())
        return bytes(body)

    def _cause_of_end(self) -> Exception:
        status = self._process.wait()
        self.stop()
        if status == worker.OUT_OF_TIME:
            return self._limits.out_of_time()
        if status < 0:  # Rust aborts when it can't allocate
            return self._limits.out_of_memory()
        return StoreError("the store could not be read")
