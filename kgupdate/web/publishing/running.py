"""Run vetted queries on either store, a few at a time, and stop those that pass a limit."""

import math
import pickle
import re
import shutil
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException as BrokenAnswer
from pathlib import Path

from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results
from starlette.exceptions import HTTPException
from starlette.responses import Response

from kgupdate.errors import QueryError, StoreError
from kgupdate.stores.base import Store
from kgupdate.stores.embedded import EmbeddedStore
from kgupdate.stores.remote import RemoteStore
from kgupdate.web.publishing import worker
from kgupdate.web.publishing.tokens import Written

_MEGABYTE = 1_000_000
_TURNS_TO_WAIT = 3
"""A query waits for its turn this many times as long as one may run."""


@dataclass(frozen=True, slots=True)
class QueryLimits:
    seconds: float = 10
    megabytes: float = 20
    """Of the answer."""
    memory_megabytes: int = 1_000
    """Of a query on the embedded store."""
    at_once: int = 3

    @property
    def answer_bytes(self) -> int:
        return int(self.megabytes * _MEGABYTE)

    def out_of_time(self) -> HTTPException:
        return HTTPException(
            HTTPStatus.SERVICE_UNAVAILABLE, f"the query timed out: the limit is {self.seconds:g} seconds"
        )

    def too_large(self) -> HTTPException:
        message = f"the answer is larger than the limit of {self.megabytes:g} MB; ask for parts, by LIMIT and OFFSET"
        return HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)


Ask = Callable[[Written, str], bytes]
"""Gives the answer to a query in a media type."""


class QueryRunner:
    """It has threads of its own, so that queries which wait keep no page waiting."""

    def __init__(self, store: Store, limits: QueryLimits) -> None:
        self._store, self._limits = store, limits
        self._threads = ThreadPoolExecutor(limits.at_once, "sparql")
        self._idle: list[_Worker] = []

    def submit(self, job: Callable[[Ask], Response]) -> Future[Response]:
        """All the queries of one job share the time limit."""
        return self._threads.submit(self._run, job, time.monotonic())

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().stop()

    def _run(self, job: Callable[[Ask], Response], submitted: float) -> Response:
        started = time.monotonic()
        if started - submitted > _TURNS_TO_WAIT * self._limits.seconds:
            retry = {"Retry-After": str(math.ceil(self._limits.seconds))}
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "too many queries are waiting; try again soon", retry)
        ask = self._ask_worker if isinstance(self._store, EmbeddedStore) else self._ask_server
        return job(lambda query, media_type: ask(query, media_type, started + self._limits.seconds))

    def _ask_worker(self, query: Written, media_type: str, deadline: float) -> bytes:
        assert isinstance(self._store, EmbeddedStore)
        try:
            chosen = self._idle.pop()
        except IndexError:
            chosen = _Worker(self._store, self._limits)
        if not chosen.is_fit:
            chosen.stop()
            chosen = _Worker(self._store, self._limits)
        try:
            return chosen.ask(query, media_type, deadline)
        finally:
            self._idle.append(chosen)

    def _ask_server(self, query: Written, media_type: str, deadline: float) -> bytes:
        """The answer is parsed, since a server that gives up midway has said 200 already."""
        assert isinstance(self._store, RemoteStore)
        syntax = RdfFormat.N_TRIPLES if query.gives_triples else QueryResultsFormat.JSON
        body, limit = bytearray(), self._limits.answer_bytes
        try:
            with self._store.stream(query.text, syntax.media_type, math.ceil(deadline - time.monotonic())) as answer:
                while time.monotonic() < deadline and (chunk := answer.read1(_MEGABYTE)):
                    body += chunk
                    if len(body) > limit:
                        raise worker.TooLargeError
            if time.monotonic() >= deadline:
                raise TimeoutError
            if isinstance(syntax, RdfFormat):
                return worker.serialised(parse(bytes(body), syntax), media_type, limit)
            return worker.serialised(parse_query_results(bytes(body), syntax), media_type, limit)
        except worker.TooLargeError:
            raise self._limits.too_large() from None
        except QueryError as error:
            raise query.explain(re.sub(".*?refused the query: ", "", str(error))) from None
        except (StoreError, OSError, BrokenAnswer, SyntaxError) as error:
            if time.monotonic() >= deadline:
                raise self._limits.out_of_time() from None
            raise StoreError(f"the store did not answer the query: {error}") from None


class _Worker:
    """A process, and the snapshot that it reads."""

    def __init__(self, store: EmbeddedStore, limits: QueryLimits) -> None:
        self._store, self._limits, self._writes = store, limits, store.writes
        snapshot = store.snapshot()
        command = [sys.executable, "-P", worker.__file__, str(snapshot), str(limits.memory_megabytes * _MEGABYTE)]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.stop = weakref.finalize(self, _stop, self._process, snapshot)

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
            message = f"the query needs more than the limit of {self._limits.memory_megabytes:,} MB of memory"
            return HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message)
        return StoreError("the store could not be read")


def _stop(process: "subprocess.Popen[bytes]", snapshot: Path) -> None:
    with suppress(OSError), process:
        process.kill()
    shutil.rmtree(snapshot, ignore_errors=True)
