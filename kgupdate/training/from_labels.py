"""Train an extractor on labelled documents."""

from collections import Counter
from random import Random

from kgupdate.errors import InputError, extra
from kgupdate.ontology import built_in_relations
from kgupdate.sources.files import FilePath
from kgupdate.training.defaults import BASE, EPOCHS, LAYERS
from kgupdate.training.job import Job, OnProgress, Trained, quietly
from kgupdate.training.labels import Files, LabelledDocument, read_labelled
from kgupdate.training.model_folder import new_model


def train_labels(
    files: Files,
    out: FilePath,
    *,
    dev: Files = (),
    texts: Files = (),
    ontology: FilePath | None = None,
    extractor: str = "neural",
    encoder: str | None = None,
    layers: int = LAYERS,
    epochs: int = EPOCHS,
    workers: int = 1,
    on_progress: OnProgress = quietly,
) -> Trained:
    """Train an extractor on labelled documents, and calibrate it on others, `dev`.

    With an `ontology` and no `encoder`, its relations are added to the shipped model.
    """
    job = Job(out, ontology=ontology, extractor=extractor, dev=dev, workers=workers, on_progress=on_progress)
    documents = read_labelled(files, texts)
    if both := {d.document.content for d in documents} & {d.document.content for d in job.dev}:
        raise InputError(f"{len(both)} of the --dev documents are training documents too, and would flatter the model")
    if job.linear or (job.own_relations and encoder is None):
        job.check()
        with new_model(job.out) as folder:
            return job.learn(documents, folder)
    return _train_whole_network(job, documents, encoder or BASE, layers, epochs)


def _train_whole_network(job: Job, documents: list[LabelledDocument], base: str, layers: int, epochs: int) -> Trained:
    """Its checkpoints stay in `out` until the model is complete."""
    with extra("train"):
        from kgupdate.training.train import CHECKPOINTS, train

    if not job.dev:
        documents = job.hold_out(Random(0).sample(documents, len(documents)))
    relations = [*built_in_relations().values(), *job.own_relations]
    with new_model(job.out) as folder:
        train(
            documents,
            relations,
            folder,
            base=base,
            layers=layers,
            epochs=epochs,
            checkpoints=job.out,
            on_step=job.on_step,
        )
        trained = job.finish(folder, Counter(passages=len(documents)))
    for checkpoint in job.out.glob(CHECKPOINTS):
        checkpoint.unlink()
    return trained
