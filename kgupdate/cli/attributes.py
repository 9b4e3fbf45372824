"""The `attributes` command."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli.extracting import print_found
from kgupdate.cli.read import record
from kgupdate.cli.settings import AsJson, Base, Sources, Workers, cores, with_graph_opener, with_read_options

if TYPE_CHECKING:
    from kgupdate.knowledge_graph import KnowledgeGraph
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
    base: Base = None,
    as_json: AsJson = False,
    workers: Workers = None,
) -> None:
    """Find (object, attribute, value) triples, with no list of relations. Print them, or with --store keep them."""
    from kgupdate.attributes.extractor import AttributeExtractor
    from kgupdate.attributes.reader import AttributeReader
    from kgupdate.attributes.triples import LANGUAGES

    extractor = AttributeExtractor(language, method=method, model=folder, threshold=least)
    store_from = context.get_parameter_source("store")
    if store_from is None or store_from.name != "COMMANDLINE":  # a mere setting doesn't make this command write
        reader, named = AttributeReader(extractor), LANGUAGES[extractor.language]
        print_found(sources, options, cores(workers), reader=reader, language=named, read=extractor.lines, lines=iter)
        return
    with open_graph(create=True, base=base) as graph:
        record(graph, partial(graph.attributes, sources, extractor, options=options, workers=cores(workers)), as_json)
