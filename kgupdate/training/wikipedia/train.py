"""From dumps to a model folder."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from xopen import xopen

from kgupdate import __version__
from kgupdate.cluster import Cluster
from kgupdate.dates import in_words
from kgupdate.errors import InputError
from kgupdate.extract.linear.syntax import require_pipeline
from kgupdate.records import digest
from kgupdate.sources.files import STDIN, FilePath
from kgupdate.training.labels import labelled_record
from kgupdate.training.linear import MAX_EXAMPLES
from kgupdate.training.wikipedia.labelling import Labelling, OnProgress, dump_identity
from kgupdate.training.wikipedia.ledger import Ledger
from kgupdate.training.wikipedia.tasks import Recipe


@contextmanager
def labelled_dumps(
    dumps: Sequence[FilePath],
    recipe: Recipe,
    folder: Path,
    scheduler: str | None,
    workers: int,
    on_progress: OnProgress,
) -> Iterator[Ledger]:
    """The ledger stays in the folder until the block ends without an error, so the same call goes on from it."""
    if STDIN in dumps:
        raise InputError("a dump is read twice, so it can't come from standard input")
    dumps = list({dump_identity(dump): dump for dump in dumps}.values())
    if recipe.linear and not scheduler:
        require_pipeline()
    attributes = sorted((key, r.name, r.kind) for key, found in recipe.mapping.relations.items() for r in found)
    path = folder / f"labelling-{digest(__version__, *recipe[1:], *attributes, *map(dump_identity, dumps))}.sqlite"
    with closing(Ledger(path)) as ledger:
        with Cluster(scheduler, workers) as cluster:
            Labelling(recipe, ledger, cluster, on_progress).run(dumps)
        yield ledger
    for unfinished in folder.glob("labelling-*.sqlite"):
        unfinished.unlink()


def infobox_values(ledger: Ledger) -> Iterator[tuple[str, str]]:
    """For the phrase classifier: each value with its relation, and dates as people write them."""
    share = max(1, ledger.counts["facts"] // MAX_EXAMPLES)
    values = (value for subject, _ in ledger.subjects() for value in subject.values)
    for value in islice(values, 0, None, share):
        yield value.relation, in_words(value.forms[0]) if value.kind == "date" else value.forms[0]


def write_passages(ledger: Ledger, path: FilePath) -> None:
    with xopen(path, "w", encoding="utf-8", threads=0) as file:
        file.writelines(json.dumps(labelled_record(passage)) + "\n" for passage in ledger.passages())
