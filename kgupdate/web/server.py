"""Listen, and serve until told to stop."""

import gc
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import uvicorn

from kgupdate.errors import InputError
from kgupdate.knowledge_graph import KnowledgeGraph
from kgupdate.novelty import likeness
from kgupdate.web.app import create_app
from kgupdate.web.rendering import compile_templates


def serve(
    graph: KnowledgeGraph,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    on_listening: Callable[[str, str | None], None] = lambda url, password: None,
    alongside: Callable[[threading.Event], object] = threading.Event.wait,
    **settings: Any,
) -> None:
    """`on_listening` gets the URL, and the password if none was given and one had to be made up.

    `alongside` runs in a thread until its event is set. If it ends or fails, so does the server.
    The `settings` are those of `create_app`.
    """
    with _listening(host, port) as listener, ThreadPoolExecutor(1, "alongside") as background:
        app = create_app(graph, host=host, **settings)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", server_header=False))
        _warm_up()
        stop = threading.Event()
        with _stopped_by_signals(server):
            address, site = f"[{host}]" if ":" in host else host, app.state.site
            on_listening(f"http://{address}:{listener.getsockname()[1]}{site.root}/", site.access.made_up_password)
            work = background.submit(alongside, stop)
            work.add_done_callback(lambda _: setattr(server, "should_exit", True))
            try:
                server.run([listener])
            finally:
                stop.set()
                gc.unfreeze()
        work.result()


def _warm_up() -> None:
    """Do now what a page would otherwise wait for."""
    compile_templates()
    likeness.shipped_model()
    gc.freeze()  # so that no collection sweeps all that is imported


@contextmanager
def _stopped_by_signals(server: uvicorn.Server) -> Iterator[None]:
    """Uvicorn sends itself the signal again when it has stopped, which would end us before the store is closed."""
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, server.handle_exit) for number in signals}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _listening(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise InputError("--host is empty; 127.0.0.1 is this machine alone, and 0.0.0.0 is every address")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0].lower()
        raise InputError(f"can't listen on {host}, port {port}: {cause}; see --host and --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each body waits 40 ms behind its headers
    return listener
