"""Run tasks with Dask: on local processes, or on the workers of a scheduler."""

import logging
import secrets
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from multiprocessing import resource_tracker
from typing import Any, Self, TypeVar

from distributed import Client, KilledWorker, LocalCluster, WorkerPlugin

from kgupdate.errors import ClusterError

T = TypeVar("T")

_CONNECT_SECONDS = 10
_TASKS_PER_THREAD = 3


class Cluster:
    """A task whose worker dies is run again on another. With one worker and no scheduler, tasks run in this process."""

    def __init__(self, scheduler: str | None, workers: int) -> None:
        with ExitStack() as self._stack:
            self._client = self._connect(scheduler, workers) if scheduler or workers > 1 else None
            self._stack = self._stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def threads(self) -> int:
        """Asked each time, since workers come and go."""
        return max(1, sum(self._client.nthreads().values())) if self._client else 0

    @property
    def tasks_at_once(self) -> int:
        """Enough to keep every worker busy."""
        return _TASKS_PER_THREAD * self.threads

    def prepare_workers(self, setup: Callable[[], None], teardown: Callable[[], None]) -> None:
        """Also those that join later, or are restarted."""
        assert self._client is not None
        name = f"kgupdate-{secrets.token_hex(8)}"
        try:
            self._client.register_plugin(_Preparation(setup, teardown), name=name)
        except (ImportError, AttributeError) as error:
            raise ClusterError(f"the cluster needs this same version of kgupdate installed: {error}") from None
        self._stack.callback(_unprepare, self._client, name)

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        if self._client:
            submitted: Future[T] = self._executor.submit(_Call(task, arguments))
            return submitted
        done: Future[T] = Future()
        done.set_result(task(*arguments))
        return done

    def result(self, future: Future[T]) -> T:
        try:
            return future.result()
        except (KilledWorker, CancelledError) as error:
            cause = str(error) or "the scheduler has gone"
            raise ClusterError(f"the cluster lost a task: {cause}. Run the same command again to go on") from None

    def _connect(self, scheduler: str | None, workers: int) -> Client:
        unreachable = f"can't reach a Dask scheduler at {scheduler}"
        if scheduler and scheduler.rpartition("://")[0] not in ("", "tcp", "tls", "ws", "wss"):
            raise ClusterError(f"{unreachable}: its address is like tcp://host:8786")
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its failures are reported here
        with nullcontext() if scheduler else _interrupts_held():
            address = scheduler or self._stack.enter_context(_local_cluster(workers))
            try:
                client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise ClusterError(f"{unreachable}: {error}") from None
            self._stack.enter_context(client)
        if not client.nthreads():
            logging.getLogger("kgupdate").warning("the scheduler has no workers yet; waiting for one")
        self._executor = client.get_executor(pure=False)
        return client


class _Preparation(WorkerPlugin):
    def __init__(self, setup: Callable[[], None], teardown: Callable[[], None]) -> None:
        self._setup, self._teardown = setup, teardown

    def setup(self, worker: object) -> None:
        self._setup()

    def teardown(self, worker: object) -> None:
        self._teardown()


class _Call:
    """Dask searches a task's arguments for other tasks, which is slow for ours, and rebuilds their containers."""

    def __init__(self, task: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._task, self._arguments, self.__name__ = task, arguments, task.__name__

    def __call__(self) -> Any:
        return self._task(*self._arguments)


def _unprepare(client: Client, name: str) -> None:
    if client.status == "running":
        with suppress(OSError, ValueError):
            client.unregister_worker_plugin(name)


def _local_cluster(workers: int) -> LocalCluster:
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        dashboard_address=None,
        memory_limit=None,
        silence_logs=logging.CRITICAL,
    )


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Dask can't stop halfway through starting, so they wait for the block's end. Its new processes never get any."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    with ExitStack() as restoring:
        for number in (signal.SIGINT, signal.SIGTERM):
            restoring.callback(signal.signal, number, signal.signal(number, lambda caught, _: held.append(caught)))
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # it would undo the block as it starts
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            restoring.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield
    for caught in held[:1]:
        signal.raise_signal(caught)
