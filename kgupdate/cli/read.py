"""The commands that take things in: run, extract, add and load."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli import reports
from kgupdate.cli.extracting import print_found
from kgupdate.cli.settings import (
    AsJson,
    MakeExtractor,
    Novelty,
    Ontology,
    Sources,
    Track,
    Vectors,
    Workers,
    cores,
    option,
    with_extractor,
    with_graph,
    with_graph_opener,
    with_read_options,
)
from kgupdate.cli.terminal import plural, progress, say, show, write_json

if TYPE_CHECKING:
    from kgupdate.graph.looking.summary import Summary
    from kgupdate.graph.writing.batch import Outcome
    from kgupdate.knowledge_graph import KnowledgeGraph
    from kgupdate.sources.origin import ReadOptions


@with_graph(creates=True, mints=True)
@with_read_options
@with_extractor
def run(
    graph: "KnowledgeGraph",
    options: "ReadOptions",
    make_extractor: MakeExtractor,
    sources: Sources,
    attributes: Annotated[
        bool, typer.Option("--attributes", help="Also open attributes, in English or Japanese.")
    ] = False,
    as_json: AsJson = False,
    workers: Workers = None,
    scheduler: Annotated[str | None, option("scheduler", "Read on this Dask cluster.", metavar="ADDRESS")] = None,
    novelty: Novelty = "default",
    vectors: Vectors = None,
) -> None:
    """Read documents, and put the facts that are new into the store."""
    job = partial(
        graph.run,
        sources,
        extractor=make_extractor(graph),
        attributes=attributes,
        options=options,
        workers=cores(workers),
        scheduler=scheduler,
        novelty=novelty,
        vectors=vectors,
    )
    record(graph, job, as_json)


@with_graph_opener
@with_read_options
@with_extractor
def extract(
    open_graph: "Callable[..., KnowledgeGraph]",
    options: "ReadOptions",
    make_extractor: MakeExtractor,
    sources: Sources,
    track: Track = None,
    ontology: Ontology = None,
    workers: Workers = None,
) -> None:
    """Print the facts in documents as JSON lines. A store is needed only to answer a query in --track."""
    from kgupdate.sources.mentions import mention_line
    from kgupdate.sources.tracked import query_in

    with open_graph(create=False) if query_in(track) else nullcontext() as graph:
        reader = make_extractor(graph, ontology=ontology)
    print_found(
        sources,
        options,
        cores(workers),
        reader=reader,
        language="English",
        read=reader.read,
        lines=lambda reading: map(mention_line, reading.mentions),
    )


@with_graph(creates=True, mints=True)
def add(
    graph: "KnowledgeGraph",
    mentions: Annotated[str, typer.Argument(help="Lines like those of `extract`, or - for standard input.")],
    as_json: AsJson = False,
    novelty: Novelty = "default",
    vectors: Vectors = None,
) -> None:
    """Put facts from any extractor through the same novelty check."""
    record(graph, partial(graph.add, mentions, novelty=novelty, vectors=vectors), as_json)


@with_graph(creates=True)
def load(
    graph: "KnowledgeGraph",
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Turtle, N-Triples, TriG, N-Quads, RDF/XML or JSON-LD.")
    ],
    into: Annotated[str | None, typer.Option("--graph", metavar="IRI", help="A named graph for the triples.")] = None,
) -> None:
    """Put existing RDF into the store."""
    with progress() as tell:
        total = graph.load(*files, graph=into, on_progress=lambda count: tell(f"Loaded {plural(count, 'triple')}"))
    show(f"Loaded {plural(total, 'triple')} into {graph.store.location}.")


def record(graph: "KnowledgeGraph", job: "Callable[..., Summary]", as_json: bool) -> None:
    """Do a job that takes `on_batch`, and report as it goes and at its end."""
    with progress(live=not (as_json and sys.stdout.isatty())) as tell:

        def on_batch(outcomes: "list[Outcome]", summary: "Summary") -> None:
            if as_json:
                write_json(outcome.line() for outcome in outcomes)
            tell(f"Read {reports.describe(summary)}")

        summary = job(on_batch=on_batch)
    if not as_json:
        reports.show_run(graph, summary)
    (say if as_json else show)(f"Read {reports.describe(summary)}. {reports.describe_changes(summary)}")
    if summary.skipped:
        raise typer.Exit(1)
