"""The commands that build and score a model: train and evaluate."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli.settings import AsJson, Model, Sources, Threshold, Workers, cores
from kgupdate.cli.terminal import plural, progress, say, show, show_table, write_json
from kgupdate.training.defaults import BASE, EPOCHS, LAYERS

if TYPE_CHECKING:
    from kgupdate.training.evaluation import Evaluation, Score

Labelled = Annotated[list[str], typer.Argument(metavar="FILE...", help="Labelled documents, as JSON Lines.")]

train = typer.Typer(help="Build a model.", no_args_is_help=True)


@train.command()
def labels(
    files: Labelled,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")],
    dev: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Other labelled documents, to calibrate confidence on.")
    ] = None,
    texts: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="The articles, for labels that come without their text.")
    ] = None,
    encoder: Annotated[str, typer.Option(help="A BERT encoder to start from: a Hugging Face name or a folder.")] = BASE,
    layers: Annotated[int, typer.Option(min=1, help="How many of its layers to keep.")] = LAYERS,
    epochs: Annotated[int, typer.Option(min=1)] = EPOCHS,
) -> None:
    """Train the default extractor on labelled documents. Run it again to resume."""
    from kgupdate.training.jobs import train_labels

    with progress() as tell:

        def on_step(done: int, total: int, loss: float) -> None:
            tell(f"Step {done:,} of {total:,}, loss {loss:.3f}", done, total)

        manifest = train_labels(
            files, out, dev=dev or (), texts=texts or (), encoder=encoder, layers=layers, epochs=epochs, on_step=on_step
        )
    show(f"Wrote the model {manifest.version} to {out}. Use it with --model.")
    if not dev:
        say("note: without --dev its confidence is not calibrated", style="yellow")


@train.command()
def vectors(
    sources: Sources,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write: binary if its name has .bin.")],
    workers: Workers = None,
) -> None:
    """Train word vectors for --novelty wmd on any documents."""
    from kgupdate.training.jobs import train_vectors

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
    threshold: Threshold = None,
    workers: Workers = None,
) -> None:
    """Score a model against labelled documents."""
    from kgupdate.extract.extractor import Extractor
    from kgupdate.training import jobs

    with progress() as tell:
        evaluation = jobs.evaluate(
            files,
            Extractor(model=model, threshold=threshold),
            find_entities=find_entities,
            plot=plot,
            workers=cores(workers),
            on_document=lambda done, total: tell(f"Scored {plural(done, 'document')}", done, total),
        )
    scores = {**evaluation.by_relation(), "all": evaluation.score(), "ended": evaluation.ended()}
    dates = evaluation.date_accuracy()
    if as_json:
        write_json([{**{name: _figures(score) for name, score in scores.items()}, "date_accuracy": dates}])
        return
    if errors:
        _show_errors(evaluation)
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
