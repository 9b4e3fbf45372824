"""The command that keeps the graph up to date: watch."""

import json
import logging
import signal
import sys
import threading
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli import settings
from kgupdate.cli.settings import (
    MakeExtractor,
    option,
    with_extractor,
    with_graph,
    with_read_options,
)

if TYPE_CHECKING:
    from kgupdate.knowledge_graph import KnowledgeGraph
    from kgupdate.sources.origin import ReadOptions
    from kgupdate.watch.subscriptions import Watched

Interval = Annotated[
    float | None, option("interval", "Seconds between looks. Default: 300 for a URL, 5 for a folder.", min=0.001)
]
Webhook = Annotated[str | None, option("webhook", "POST the new facts here.", metavar="URL")]


def watched(sources: list[str] | None) -> "Watched":
    """Those of the command line, or else those of kgupdate.toml."""
    return sources or settings.from_file().get("sources", [])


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
@with_extractor
def watch(
    graph: "KnowledgeGraph",
    options: "ReadOptions",
    make_extractor: MakeExtractor,
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE", help="Feeds, folders or OPML files. Default: `sources` in kgupdate.toml."),
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Look at each source once, and end.")] = False,
    interval: Interval = None,
    webhook: Webhook = None,
) -> None:
    """Poll feeds and folders until stopped, and put the new facts into the store."""
    stop = _stop_on_signals()
    log_as_json()
    extractor = make_extractor(graph)
    failures = graph.watch(
        watched(sources), extractor=extractor, options=options, interval=interval, webhook=webhook, stop=stop, once=once
    )
    if failures and once:
        raise typer.Exit(1)


def _stop_on_signals() -> threading.Event:
    stop = threading.Event()

    def on_signal(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends it at once
        threading.Thread(target=stop.set).start()  # this thread may hold the event's lock

    signal.signal(signal.SIGINT, on_signal)
    signal.signal(signal.SIGTERM, on_signal)
    return stop
