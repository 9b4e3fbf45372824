"""Training and evaluation from files, as the command line and Python both offer them. Each imports its extra late."""

from collections import Counter
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from kgupdate.errors import InputError, MissingExtraError, extra
from kgupdate.extract.extractor import Extractor
from kgupdate.ontology import built_in_relations
from kgupdate.sources.documents import DocumentSources, read_documents
from kgupdate.sources.files import FilePath
from kgupdate.stores.base import Store
from kgupdate.training.defaults import BASE, EPOCHS, LAYERS
from kgupdate.training.evaluation import Evaluation, score_extractor
from kgupdate.training.job import MAX_PASSAGES, Files, Job, OnProgress, Trained, as_paths, corpus_lines, quietly
from kgupdate.training.labels import read_labelled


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
    job = Job(out, ontology, extractor, dev, on_progress)
    documents = read_labelled(as_paths(files), as_paths(texts))
    if both := {d.document.content for d in documents} & {d.document.content for d in job.dev}:
        raise InputError(f"{len(both)} of the --dev documents are training documents too, and would flatter the model")
    if job.linear or (job.own and encoder is None):
        job.require_extra()
        return job.learn(documents, (labelled.document for labelled in documents), workers)
    with extra("train"):
        from kgupdate.training.train import train
    relations = [*built_in_relations().values(), *job.own]
    train(documents, relations, job.out, base=encoder or BASE, layers=layers, epochs=epochs, on_step=job.on_step)
    return job.finish(Counter(passages=len(documents)))


def train_from_store(store: Store, sources: DocumentSources, job: Job, workers: int) -> Trained:
    from kgupdate.training.from_store import known_subjects, label_documents

    job.require_extra()
    subjects = known_subjects(store, job.relations)
    job.on_progress("Matching the triples against the documents")
    held_out = {labelled.document.content for labelled in job.dev}
    documents = (document for document in read_documents(sources) if document.content not in held_out)
    judged = frozenset(relation.name for relation in job.relations)
    passages = list(label_documents(documents, subjects, judged))
    return job.learn(passages, (passage.document for passage in passages), workers)


def train_wikipedia(
    dumps: Files,
    out: FilePath,
    *,
    mapping: str = "extended",
    ontology: FilePath | None = None,
    extractor: str | None = None,
    dev: Files = (),
    passages: FilePath | None = None,
    scheduler: str | None = None,
    workers: int = 1,
    on_progress: OnProgress = quietly,
) -> Trained:
    """Train an extractor from Wikipedia dumps alone. The same call goes on where an interrupted one stopped.

    It is linear, unless there is an `ontology`. `passages` is a file to write the labelled passages to.
    """
    job = Job(out, ontology, extractor, dev, on_progress)
    with extra("wikipedia"):
        from kgupdate.training.linear import MAX_EXAMPLES, fit_linear
        from kgupdate.training.wikipedia import aliases, infoboxes, tasks, train
        from kgupdate.training.word_vectors import train_word_vectors
    job.require_extra()
    if unmapped := [relation.name for relation in job.own if not relation.infobox_attributes]:
        raise InputError(f"{ontology}: {unmapped[0]} needs a kg:infoboxAttribute to be learnt from Wikipedia")
    attributes = infoboxes.Mapping.of(mapping.lower() if job.linear else None, job.own)
    recipe = tasks.Recipe(attributes, job.linear, with_unrelated=mapping.lower() != "paper")
    with train.labelled_dumps(as_paths(dumps), recipe, job.out, scheduler, workers, on_progress) as ledger:
        if passages:
            train.write_passages(ledger, passages)
        aliases.write_aliases(ledger.subjects(), job.out)
        if not job.linear:
            return job.extend(list(ledger.passages(MAX_PASSAGES)), ledger.counts)
        on_progress("Training word vectors")
        vectors = train_word_vectors(ledger.corpus(), workers)
        on_progress("Training the classifiers")
        fit_linear(ledger.examples(MAX_EXAMPLES), train.infobox_values(ledger), vectors, job.out)
        return job.finish(ledger.counts)


def train_vectors(sources: DocumentSources, out: FilePath, *, workers: int = 1) -> int:
    """Train word vectors for `novelty="wmd"` on any documents, and return the number of words."""
    with extra("wmd"):
        from kgupdate.training.word_vectors import train_word_vectors, write_word_vectors
    vectors = train_word_vectors(corpus_lines(read_documents(sources)), workers)
    write_word_vectors(vectors, Path(out))
    return len(vectors)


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
    documents = read_labelled(as_paths(files))
    evaluation = score_extractor(
        extractor or Extractor(), documents, find_entities=find_entities, workers=workers, on_document=on_document
    )
    if plot:
        from kgupdate.training.plot import draw

        draw(evaluation, Path(plot))
    return evaluation
