"""The command that serves the web app and the linked data."""

import threading
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli.settings import (
    MakeExtractor,
    Reviewer,
    option,
    secret,
    with_extractor,
    with_graph,
    with_read_options,
)
from kgupdate.cli.terminal import say
from kgupdate.cli.watch import Interval, Webhook, log_as_json, watched

if TYPE_CHECKING:
    from kgupdate.knowledge_graph import KnowledgeGraph
    from kgupdate.sources.origin import ReadOptions


@with_graph(creates=True, mints=True)
@with_read_options
@with_extractor
def serve(
    graph: "KnowledgeGraph",
    options: "ReadOptions",
    make_extractor: MakeExtractor,
    sources: Annotated[list[str] | None, typer.Argument(metavar="SOURCE", help="Feeds or folders to watch.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Watch these, or the `sources` of kgupdate.toml.")] = False,
    port: Annotated[int, option("port", "0 takes any free one.", min=0, max=65535, metavar="N")] = 8000,
    host: Annotated[str, option("host", "Beyond loopback, maintainers sign in.", metavar="ADDRESS")] = "127.0.0.1",
    reviewer: Reviewer = None,
    query_seconds: Annotated[float, typer.Option(min=0.01, help="How long a query at /sparql may run.")] = 10,
    query_megabytes: Annotated[float, typer.Option(min=0.001, help="How large its answer may be.")] = 20,
    interval: Interval = None,
    webhook: Webhook = None,
) -> None:
    """Browse and review the graph in a browser, and publish it as linked data."""
    from kgupdate.web import server
    from kgupdate.web.sparql.limits import QueryLimits

    extractor = make_extractor(graph)

    def announce(url: str, made_up_password: str | None) -> None:
        say(f"Serving {graph.store.location} at {url} until Ctrl-C")
        if made_up_password:
            say(f"If it asks for a password, give {made_up_password} or set your own in KGUPDATE_SERVE_PASSWORD", "dim")

    def keep_up_to_date(stop: threading.Event) -> None:
        log_as_json()
        graph.watch(
            watched(sources), extractor=extractor, options=options, interval=interval, webhook=webhook, stop=stop
        )

    server.serve(
        graph,
        host=host,
        port=port,
        on_listening=announce,
        alongside=keep_up_to_date if watch or sources else threading.Event.wait,
        password=secret("serve_password"),
        reviewer=reviewer,
        extractor=extractor,
        limits=QueryLimits(seconds=query_seconds, megabytes=query_megabytes),
    )
