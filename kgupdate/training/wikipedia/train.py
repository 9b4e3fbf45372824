"""Train an extractor from Wikipedia's dumps."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from kgupdate.dates import in_words
from kgupdate.errors import InputError, extra
from kgupdate.sources.files import FilePath
from kgupdate.training.job import MAX_PASSAGES, Job, OnProgress, Trained, quietly
from kgupdate.training.labels import Files, as_paths
from kgupdate.training.model_folder import new_model

if TYPE_CHECKING:
    from kgupdate.training.wikipedia.ledger import Ledger


def train_wikipedia(
    dumps: Files,
    out: FilePath,
    *,
    mapping: str = "extended",
    ontology: FilePath | None = None,
    extractor: str | None = None,
    dev: Files = (),
    scheduler: str | None = None,
    workers: int = 1,
    on_progress: OnProgress = quietly,
) -> Trained:
    """Train an extractor from Wikipedia dumps alone. It is linear, unless there is an `ontology`.

    The same call goes on where an interrupted one stopped.
    """
    job = Job(out, ontology=ontology, extractor=extractor, dev=dev, workers=workers, on_progress=on_progress)
    with extra("wikipedia"):
        from kgupdate.training.linear import MAX_EXAMPLES
        from kgupdate.training.wikipedia import aliases, infoboxes, labelling, tasks
    job.check()
    if unmapped := [relation.name for relation in job.own_relations if not relation.infobox_attributes]:
        raise InputError(f"{ontology}: {unmapped[0]} needs a kg:infoboxAttribute to be learnt from Wikipedia")
    attributes = infoboxes.Mapping.of(mapping.lower() if job.linear else None, job.own_relations)
    recipe = tasks.Recipe(attributes, job.linear, with_unrelated=mapping.lower() != "paper")
    with (
        new_model(job.out) as folder,
        labelling.labelled_dumps(as_paths(dumps), recipe, job.out, scheduler, workers, on_progress) as ledger,
    ):
        aliases.write_aliases(ledger.subjects(), folder)
        if job.linear:
            job.fit_linear(ledger.examples(MAX_EXAMPLES), infobox_values(ledger, MAX_EXAMPLES), ledger.corpus(), folder)
        else:
            job.add_relations(list(ledger.passages(MAX_PASSAGES)), folder)
        return job.finish(folder, ledger.counts)


def infobox_values(ledger: "Ledger", count: int) -> Iterator[tuple[str, str]]:
    """About that many, for the phrase classifier: each value with its relation, and dates as people write them."""
    values = (value for subject, _ in ledger.subjects() for value in subject.values)
    for value in islice(values, 0, None, max(1, ledger.counts["facts"] // count)):
        yield value.relation, in_words(value.forms[0]) if value.kind == "date" else value.forms[0]
