"""Training and evaluation from files, as the command line and Python both offer them."""

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

from kgupdate.errors import InputError, MissingExtraError
from kgupdate.extract.extractor import Extractor
from kgupdate.extract.manifest import Manifest
from kgupdate.sources.documents import DocumentSources, read_documents
from kgupdate.sources.files import FilePath
from kgupdate.training.calibration import calibrate
from kgupdate.training.defaults import BASE, EPOCHS, LAYERS
from kgupdate.training.evaluation import Evaluation, score_extractor
from kgupdate.training.labels import read_labelled

Files = FilePath | Iterable[FilePath]


def _paths(files: Files) -> Iterable[FilePath]:
    return [files] if isinstance(files, str | PathLike) else files


def train_labels(
    files: Files,
    out: FilePath,
    *,
    dev: Files = (),
    texts: Files = (),
    encoder: str = BASE,
    layers: int = LAYERS,
    epochs: int = EPOCHS,
    on_step: Callable[[int, int, float], None] = lambda done, total, loss: None,
) -> Manifest:
    """Train an extractor on labelled documents, and calibrate it on others, `dev`."""
    documents, held_out = read_labelled(_paths(files), _paths(texts)), read_labelled(_paths(dev))
    if both := {d.document.content for d in documents} & {d.document.content for d in held_out}:
        raise InputError(f"{len(both)} of the --dev documents are training documents too, and would flatter the model")
    try:
        from kgupdate.training.train import train
    except ModuleNotFoundError as error:
        raise MissingExtraError("train", error.name) from None
    train(documents, Path(out), base=encoder, layers=layers, epochs=epochs, on_step=on_step)
    return calibrate(Path(out), held_out) if held_out else Manifest.read(Path(out))


def train_vectors(sources: DocumentSources, out: FilePath, *, workers: int = 1) -> int:
    """Train word vectors for `novelty="wmd"` on any documents, and return the number of words."""
    try:
        from kgupdate.novelty.wmd import words_of
        from kgupdate.training.word_vectors import train_word_vectors
    except ModuleNotFoundError as error:
        raise MissingExtraError("wmd", error.name) from None
    lines = (line for document in read_documents(sources) for line in document.content.lower().splitlines())
    return train_word_vectors(map(words_of.__wrapped__, lines), Path(out), workers)


def evaluate(
    files: Files,
    extractor: Extractor | None = None,
    *,
    find_entities: bool = False,
    plot: FilePath | None = None,
    workers: int = 1,
    on_document: Callable[[int, int], None] = lambda done, total: None,
) -> Evaluation:
    """Score an extractor. With `find_entities`, it isn't told who is in each document. `plot` is an image to write."""
    if plot and find_spec("matplotlib") is None:
        raise MissingExtraError("plot", "matplotlib")
    documents = read_labelled(_paths(files))
    evaluation = score_extractor(
        extractor or Extractor(), documents, find_entities=find_entities, workers=workers, on_document=on_document
    )
    if plot:
        from kgupdate.training.plot import draw

        draw(evaluation, Path(plot))
    return evaluation
