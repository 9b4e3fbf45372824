"""The commands that build and score a model: train and evaluate."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli.attributes import Language
from kgupdate.cli.settings import (
    AsJson,
    Kind,
    Model,
    Ontology,
    Sources,
    Threshold,
    Workers,
    cores,
    with_graph,
    with_read_options,
)
from kgupdate.cli.terminal import plural, progress, say, show, show_table, write_json
from kgupdate.errors import extra
from kgupdate.training.defaults import BASE, EPOCHS, LAYERS

if TYPE_CHECKING:
    from kgupdate.knowledge_graph import KnowledgeGraph
    from kgupdate.sources.origin import ReadOptions
    from kgupdate.training.evaluation import Evaluation, Score
    from kgupdate.training.job import Trained

Labelled = Annotated[list[str], typer.Argument(metavar="FILE", help="Labelled documents, as JSON Lines.")]

Out = Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")]
Dev = Annotated[list[str] | None, typer.Option(metavar="FILE", help="Labelled documents, to calibrate confidence on.")]

train = typer.Typer(help="Build a model.", no_args_is_help=True)


@train.command()
def labels(
    files: Labelled,
    out: Out,
    dev: Dev = None,
    texts: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="The articles, for labels that come without their text.")
    ] = None,
    ontology: Ontology = None,
    extractor: Kind = None,
    encoder: Annotated[
        str | None, typer.Option(help=f"A BERT encoder to start from: a Hugging Face name or a folder. Default: {BASE}")
    ] = None,
    layers: Annotated[int, typer.Option(min=1, help="How many of its layers to keep.")] = LAYERS,
    epochs: Annotated[int, typer.Option(min=1)] = EPOCHS,
    workers: Workers = None,
) -> None:
    """Train on labelled documents. With --ontology, add its relations to the shipped model."""
    from kgupdate.training.from_labels import train_labels

    job = partial(train_labels, files, out, texts=texts or (), encoder=encoder, layers=layers, epochs=epochs)
    _train(partial(job, ontology=ontology, extractor=extractor or "neural"), out, dev, workers)


@train.command()
def wikipedia(
    dumps: Annotated[list[str], typer.Argument(metavar="DUMP", help="MediaWiki XML dumps, compressed or not.")],
    out: Out,
    mapping: Annotated[str, typer.Option(metavar="extended|paper", help="From attributes to relations.")] = "extended",
    ontology: Ontology = None,
    extractor: Kind = None,
    dev: Dev = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Label on this Dask cluster.")] = None,
    workers: Workers = None,
) -> None:
    """Train from Wikipedia's infoboxes, without labels. Run it again to resume."""
    from kgupdate.training.wikipedia.train import train_wikipedia

    job = partial(train_wikipedia, dumps, out, mapping=mapping, scheduler=scheduler)
    _train(partial(job, ontology=ontology, extractor=extractor), out, dev, workers)


@train.command()
@with_graph()
def store(
    graph: "KnowledgeGraph",
    sources: Sources,
    out: Out,
    extractor: Kind = None,
    dev: Dev = None,
    workers: Workers = None,
) -> None:
    """Train on your documents, labelled by the triples in your store."""
    _train(partial(graph.train_store, sources, out, extractor=extractor), out, dev, workers)


@train.command()
@with_graph()
def reviews(graph: "KnowledgeGraph", out: Out, model: Model = None, as_json: AsJson = False) -> None:
    """Recalibrate a model by the reviewers' decisions. It is kept only if it does better on unseen ones."""
    with progress() as tell:
        tell("Learning from the decisions")
        taught = graph.train_reviews(out, model=model)
    if as_json:
        write_json([asdict(taught)])
        return
    if taught.old_loss is not None and taught.new_loss is not None:
        losses = f"{taught.old_loss:.3f} before, {taught.new_loss:.3f} after"
        show(f"Log loss on {plural(taught.unseen, 'decision')}, each held out from training: {losses}.")
    if taught.refusal:
        show(f"No new model was written: {taught.refusal}.")
    else:
        show(f"Wrote the model {taught.version} to {out}. Use it with --model.")


def _train(job: "Callable[..., Trained]", out: Path, dev: list[str] | None, workers: int | None) -> None:
    with progress() as tell:
        trained = job(dev=dev or (), workers=cores(workers), on_progress=tell)
    counts = trained.counts
    if counts["articles"]:
        found = f"{plural(counts['articles'], 'article')}, {plural(counts['redirects'], 'redirect')}"
        skipped = f", and skipped {plural(counts['broken'], 'page')} that broke the parser" if counts["broken"] else ""
        show(f"Read {found} and {plural(counts['facts'], 'infobox fact')}{skipped}.")
    show(f"Learnt from {plural(counts['passages'], 'passage')}.")
    show(f"Wrote the model {trained.manifest.version} to {out}. Use it with --model.")
    if not trained.calibrated:
        say("note: without --dev its confidence is not calibrated", style="yellow")


@train.command()
@with_read_options
def attributes(
    options: "ReadOptions",
    sources: Sources,
    language: Language,
    seeds: Annotated[str, typer.Option(metavar="FILE", help="Triples that the documents state: CSV or JSON Lines.")],
    out: Out,
    workers: Workers = None,
) -> None:
    """Learn the published method for open attributes from any documents and some seed triples."""
    from kgupdate.training.attributes.patterns import train_attributes

    with progress() as tell:
        model = train_attributes(
            sources, seeds, out, language=language, options=options, workers=cores(workers), on_progress=tell
        )
    pairs = plural(model.objects.pairs.total() + model.values.pairs.total(), "pair")
    learnt = f"{plural(len(model.attributes), 'attribute')} and {plural(len(model.patterns), 'pattern')}"
    show(f"Learnt {learnt}, and counted {pairs}.")
    show(f"Wrote the model to {out}. Use it with `kgupdate attributes --model`.")


@train.command()
def vectors(
    sources: Sources,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write: binary if its name has .bin.")],
    workers: Workers = None,
) -> None:
    """Train word vectors for --novelty wmd on any documents."""
    from kgupdate.training.word_vectors import train_vectors

    with progress() as tell:
        tell("Training")
        count = train_vectors(sources, out, workers=cores(workers))
    show(f"Wrote vectors of {plural(count, 'word')} to {out}. Use them with --novelty wmd --vectors.")


def evaluate(
    files: Labelled,
    find_entities: Annotated[bool, typer.Option("--find-entities", help="Don't tell the model who is named.")] = False,
    errors: Annotated[bool, typer.Option("--errors", help="List the wrong and the missed facts.")] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="IMAGE", help="Draw precision against recall, and the calibration.")
    ] = None,
    as_json: AsJson = False,
    model: Model = None,
    extractor: Kind = None,
    ontology: Ontology = None,
    threshold: Threshold = None,
    workers: Workers = None,
) -> None:
    """Score a model against labelled documents."""
    from kgupdate.extract.extractor import Extractor
    from kgupdate.training.evaluation import evaluate

    if plot:
        with extra("plot"):
            from kgupdate.training.plot import check_name, draw
        check_name(plot)
    with progress() as tell:
        evaluation = evaluate(
            files,
            Extractor(model=model, extractor=extractor, ontology=ontology, threshold=threshold),
            find_entities=find_entities,
            workers=cores(workers),
            on_document=lambda done, total: tell(f"Scored {plural(done, 'document')}", done, total),
        )
    if plot:
        draw(evaluation, plot)
    if errors and not as_json:
        _show_errors(evaluation)
    _show_scores(evaluation, as_json)


def _show_scores(evaluation: "Evaluation", as_json: bool) -> None:
    scores = {**evaluation.by_relation(), "all": evaluation.score(), "ended": evaluation.ended()}
    dates = evaluation.date_accuracy()
    if as_json:
        write_json([{**{name: _figures(score) for name, score in scores.items()}, "date_accuracy": dates}])
        return
    rows = [[name, str(s.labelled), *(f"{x:.3f}" for x in (s.precision, s.recall, s.f1))] for name, s in scores.items()]
    show_table(["relation", "labelled", "precision", "recall", "F1"], rows)
    if dates is not None:
        show(f"Resolved dates that are right: {dates:.0%}")


def _figures(score: "Score") -> dict[str, float]:
    return {name: round(getattr(score, name), 3) for name in ("labelled", "precision", "recall", "f1")}


def _show_errors(evaluation: "Evaluation") -> None:
    for mention, fact in evaluation.judgements:
        if fact is None:
            said = f"{mention.subject.name}: {mention.relation} {mention.value} ({mention.confidence:.2f})"
            show(("wrong   ", "red"), f"{mention.source.id}  {said}", (f"  “{mention.sentence}”", "dim"))
    for labelled, missed in evaluation.missed:
        names = {entity.id: entity.name for entity in labelled.document.entities or ()}
        said = f"{names[missed.subject]}: {missed.relation} {' | '.join(missed.forms)}"
        show(("missed  ", "yellow"), f"{labelled.document.id}  {said}")
    show()
