"""The command that keeps the graph up to date: watch."""

import json
import logging
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgupdate.cli import settings
from kgupdate.cli.settings import Aliases, Model, Threshold, Track, option, with_graph, with_options, with_read_options

if TYPE_CHECKING:
    from kgupdate.knowledge_graph import KnowledgeGraph
    from kgupdate.sources.origin import ReadOptions

Watch = Callable[..., int]
"""Takes the graph, the sources if not those of kgupdate.toml, and the keywords `options`, `stop` and `once`."""

_INTERVAL = "Seconds between looks. Default: 300 for a URL, 5 for a folder."
_OPTIONS: dict[str, tuple[Any, Any]] = {
    "interval": (Annotated[float | None, option("interval", _INTERVAL, min=0.001)], None),
    "webhook": (Annotated[str | None, option("webhook", "POST the new facts here.", metavar="URL")], None),
    "track": (Track, None),
    "aliases": (Aliases, None),
    "model": (Model, None),
    "threshold": (Threshold, None),
}


def _watching(
    interval: float | None, webhook: str | None, track: str | None, **chosen: Any
) -> AbstractContextManager[Watch]:
    def start(graph: "KnowledgeGraph", sources: list[str] | None = None, **more: Any) -> int:
        from kgupdate.extract.extractor import Extractor

        extractor = Extractor(track=graph.tracked(track), **chosen)
        watched = sources or settings.from_file().get("sources", [])
        return graph.watch(watched, extractor=extractor, interval=interval, webhook=webhook, **more)

    return nullcontext(start)


with_watching = with_options("start_watching", _OPTIONS, _watching)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "event": getattr(record, "event", "note")}
        return json.dumps(line | getattr(record, "details", {"message": record.getMessage()}))


def log_as_json() -> None:
    handler, logger = logging.StreamHandler(sys.stderr), logging.getLogger("kgupdate")
    handler.setFormatter(JsonLines())
    logger.handlers = [handler]
    logger.setLevel(logging.INFO)


@with_graph(creates=True, mints=True)
@with_read_options
@with_watching
def watch(
    graph: "KnowledgeGraph",
    options: "ReadOptions",
    start_watching: Watch,
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...", help="Feeds, folders or OPML files. Default: `sources` in kgupdate.toml."
        ),
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Look at each source once, and end.")] = False,
) -> None:
    """Poll feeds and folders until stopped, and put the new facts into the store."""
    stop = threading.Event()

    def on_signal(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends it at once
        threading.Thread(target=stop.set).start()  # this thread may hold the event's lock

    signal.signal(signal.SIGINT, on_signal)
    signal.signal(signal.SIGTERM, on_signal)
    log_as_json()
    if start_watching(graph, sources, options=options, stop=stop, once=once) and once:
        raise typer.Exit(1)
