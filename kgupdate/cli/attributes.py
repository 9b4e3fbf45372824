"""The commands for open attributes: attributes, and train attributes."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli.learn import Out
from kgupdate.cli.read import record
from kgupdate.cli.settings import AsJson, Sources, Workers, cores, option, with_graph_opener, with_read_options
from kgupdate.cli.terminal import plural, progress, say, show, write_json

if TYPE_CHECKING:
    from kgupdate.attributes.extractor import AttributeExtractor
    from kgupdate.knowledge_graph import KnowledgeGraph
    from kgupdate.records import Document
    from kgupdate.sources.origin import ReadOptions

Language = Annotated[str, typer.Option(metavar="en|ja", help="The language of the documents.")]


@with_graph_opener
@with_read_options
def attributes(
    context: typer.Context,
    open_graph: "Callable[..., KnowledgeGraph]",
    options: "ReadOptions",
    sources: Sources,
    language: Language,
    # These two have names of their own, so that the settings `model` and `threshold` don't reach them.
    folder: Annotated[
        Path | None, typer.Option("--model", metavar="DIR", help="A model folder from `train attributes`.")
    ] = None,
    least: Annotated[float | None, typer.Option("--threshold", min=0, max=1, help="The least confidence.")] = None,
    method: Annotated[
        str | None, typer.Option(metavar="tagger|patterns", help="patterns is the published method.")
    ] = None,
    base: Annotated[str | None, option("base", "Where a new store mints its IRIs.", metavar="IRI")] = None,
    as_json: AsJson = False,
    workers: Workers = None,
) -> None:
    """Find (object, attribute, value) triples, with no list of relations. Print them, or with --store keep them."""
    from kgupdate.attributes.extractor import AttributeExtractor

    extractor = AttributeExtractor(language, method=method, model=folder, threshold=least)
    store_from = context.get_parameter_source("store")
    if store_from is None or store_from.name != "COMMANDLINE":  # a mere setting doesn't make this command write
        _print_triples(extractor, sources, options, cores(workers))
        return
    with open_graph(create=True, base=base) as graph:
        record(graph, partial(graph.attributes, sources, extractor, options=options, workers=cores(workers)), as_json)


def _print_triples(extractor: "AttributeExtractor", sources: list[str], options: "ReadOptions", workers: int) -> None:
    from kgupdate.attributes.reader import AttributeReader
    from kgupdate.errors import ErrorLog
    from kgupdate.extract.parallel import Workers as Pool
    from kgupdate.sources.documents import SourceReader

    errors, reader, foreign = ErrorLog(), AttributeReader(extractor), 0

    def is_readable(document: "Document") -> bool:
        nonlocal foreign
        known = reader.knows_language(document)
        foreign += not known and bool(document.content.strip())
        return known

    with progress(live=not sys.stdout.isatty()) as tell, Pool(extractor.lines, workers) as pool:
        documents = pool.documents(SourceReader(options, errors.report).read(sources))
        for count, lines in enumerate(pool.read(filter(is_readable, documents)), 1):
            write_json(lines)
            tell(f"Read {plural(count, 'document')}")
    if foreign:
        say(f"Skipped {plural(foreign, 'document')} in another language than that of --language.")
    if errors.skipped:
        raise typer.Exit(1)


@with_read_options
def train(
    options: "ReadOptions",
    sources: Sources,
    language: Language,
    seeds: Annotated[
        str, typer.Option(metavar="FILE", help="Triples that the documents state: a table or JSON Lines.")
    ],
    out: Out,
    workers: Workers = None,
) -> None:
    """Learn the published method for open attributes from any documents and some seed triples."""
    from kgupdate.attributes.patterns.learning import train_attributes

    with progress() as tell:
        job = partial(train_attributes, sources, seeds, out, language=language, options=options)
        model = job(workers=cores(workers), on_progress=tell)
    pairs = plural(model.objects.pairs.total() + model.values.pairs.total(), "pair")
    learnt = f"{plural(len(model.attributes), 'attribute')} and {plural(len(model.patterns), 'pattern')}"
    show(f"Learnt {learnt}, and counted {pairs}.")
    show(f"Wrote the model to {out}. Use it with `kgupdate attributes --model`.")
