"""Run vetted queries on either store, a few at a time."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kgupdate.stores.base import Store
from kgupdate.stores.embedded import EmbeddedStore
from kgupdate.stores.remote import RemoteStore
from kgupdate.web.sparql.embedded import Workers
from kgupdate.web.sparql.limits import QueryLimits
from kgupdate.web.sparql.remote import Server
from kgupdate.web.sparql.writing import Written

Ask = Callable[[Written, str], bytes]
"""Gives the answer to a query in a media type."""

_TURNS_TO_WAIT = 3
"""A query waits for its turn this many times as long as one may run."""


class QueryRunner:
    """It has threads of its own, so that queries which wait keep no page waiting."""

    def __init__(self, store: Store, limits: QueryLimits) -> None:
        assert isinstance(store, EmbeddedStore | RemoteStore)
        self._engine = Workers(store, limits) if isinstance(store, EmbeddedStore) else Server(store, limits)
        self._seconds = limits.seconds
        self._threads = ThreadPoolExecutor(limits.at_once, "sparql")

    def submit(self, job: Callable[[Ask], Response]) -> Future[Response]:
        """All the queries of one job share the time limit."""
        return self._threads.submit(copy_context().run, self._run, job, time.monotonic())

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._engine.close()

    def _run(self, job: Callable[[Ask], Response], submitted: float) -> Response:
        started = time.monotonic()
        if started - submitted > _TURNS_TO_WAIT * self._seconds:
            retry = {"Retry-After": str(math.ceil(self._seconds))}
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "too many queries are waiting; try again soon", retry)
        return job(partial(self._engine.ask, deadline=started + self._seconds))
