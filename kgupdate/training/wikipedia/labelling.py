"""Label dumps in two passes: the infoboxes and redirects, and then the sentences that hold both ends of a fact."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from kgupdate import __version__
from kgupdate.cluster import Cluster
from kgupdate.errors import InputError
from kgupdate.records import digest
from kgupdate.sources import files
from kgupdate.sources.files import FilePath
from kgupdate.training.distant import KnownSubject
from kgupdate.training.job import OnProgress
from kgupdate.training.wikipedia import tasks
from kgupdate.training.wikipedia.dumps import Page, read_pages
from kgupdate.training.wikipedia.ledger import Ledger, open_ledger
from kgupdate.training.wikipedia.tasks import Article, Labelled, Recipe

_BATCH_CHARACTERS = 1_500_000
_DUMPS_AT_ONCE = 8
_BATCH_PAGES = 5_000
_CORPUS_CHARACTERS = 300_000_000
"""About 50 million words. More would make the word vectors little better, and much slower to train."""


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
    if files.STDIN in dumps:
        raise InputError("a dump is read twice, so it can't come from standard input")
    distinct = {_identity(dump): dump for dump in dumps}
    attributes = sorted((key, r.name, r.kind) for key, found in recipe.mapping.relations.items() for r in found)
    same_work = digest(__version__, recipe.linear, recipe.with_unrelated, *attributes, *distinct)
    with open_ledger(folder / f"labelling-{same_work}.sqlite") as ledger:
        with Cluster(scheduler, workers) as cluster:
            _Labelling(recipe, ledger, cluster, on_progress).run(list(distinct.values()))
        yield ledger
    for unfinished in folder.glob("labelling-*.sqlite"):
        unfinished.unlink()


def _identity(path: FilePath) -> str:
    files.require(path)
    status = Path(path).stat()
    return f"{Path(path).resolve()} {status.st_size} {status.st_mtime_ns}"


class _Labelling:
    def __init__(self, recipe: Recipe, ledger: Ledger, cluster: Cluster, on_progress: OnProgress) -> None:
        self._recipe, self._ledger, self._cluster, self._on_progress = recipe, ledger, cluster, on_progress

    def run(self, dumps: Sequence[FilePath]) -> None:
        for stage, submit, note in (
            ("infoboxes", self._submit_infoboxes, self._note_infoboxes),
            ("sentences", self._submit_articles, self._note_articles),
        ):
            steps = ((f"{stage} {number}", dump) for number, dump in enumerate(dumps))
            waiting = ((step, dump) for step, dump in steps if not self._ledger.is_done(step))
            while group := dict(islice(waiting, _DUMPS_AT_ONCE)):
                self._pass(_side_by_side(group), submit, note)
                for step in group:
                    self._ledger.mark_done(step)

    def _pass(
        self,
        batches: Iterable[tuple[str, list[Page]]],
        submit: Callable[[list[Page]], Future[Any]],
        note: Callable[[str, list[Page], Any], None],
    ) -> None:
        """Only a few batches for each worker are under way at a time."""
        under_way: deque[tuple[str, list[Page], Future[Any]]] = deque()

        def collect(leaving: int) -> None:
            while len(under_way) > leaving:
                step, batch, future = under_way.popleft()
                note(step, batch, self._cluster.result(future))

        for step, batch in batches:
            if not self._ledger.is_done(step):
                under_way.append((step, batch, submit(batch)))
                collect(leaving=self._cluster.tasks_at_once)
        collect(leaving=0)

    def _submit_infoboxes(self, batch: list[Page]) -> Future[Any]:
        boxed = [page for page in batch if "nfobox" in page.text]  # with either capital
        return self._cluster.submit(tasks.read_infoboxes, boxed, self._recipe.mapping)

    def _note_infoboxes(self, step: str, batch: list[Page], result: tuple[list[KnownSubject], list[str]]) -> None:
        subjects, broken = result
        redirects = [(page.title, page.redirect) for page in batch if page.redirect]
        counts = Counter(articles=len(batch) - len(redirects), redirects=len(redirects), subjects=len(subjects))
        with self._ledger.step(step, counts + Counter(facts=sum(len(subject.values) for subject in subjects)), broken):
            self._ledger.note_subjects(subjects, redirects)
        counts = self._ledger.counts
        self._on_progress(f"Read {counts['articles']:,} articles, with {counts['facts']:,} facts in their infoboxes")

    def _submit_articles(self, batch: list[Page]) -> Future[Any]:
        pages = [(page, page.link_targets | {page.title}) for page in batch if not page.redirect]
        known = self._ledger.subjects_at({title for _, titles in pages for title in titles})
        articles = [
            Article(page, {title: known[title] for title in sorted(titles & known.keys())}) for page, titles in pages
        ]
        with_corpus = self._recipe.linear and self._ledger.counts["corpus"] < _CORPUS_CHARACTERS
        wanted = [article for article in articles if article.subjects or with_corpus]
        return self._cluster.submit(tasks.label_articles, wanted, self._recipe, with_corpus)

    def _note_articles(self, step: str, batch: list[Page], result: tuple[Labelled, list[str]]) -> None:
        labelled, broken = result
        counts = Counter(labelled=sum(not page.redirect for page in batch), corpus=len(labelled.corpus))
        with self._ledger.step(step, counts + labelled.counts, broken):
            self._ledger.note_labelled(labelled)
        counts = self._ledger.counts
        self._on_progress(
            f"Labelled {counts['labelled']:,} of {counts['articles']:,} articles: {counts['passages']:,} passages"
        )


def _side_by_side(dumps: dict[str, FilePath]) -> Iterator[tuple[str, list[Page]]]:
    """A batch of each in turn. Most of reading is decompressing, which threads can do at the same time."""
    readers = {name: _batches(read_pages(dump)) for name, dump in dumps.items()}
    with ThreadPoolExecutor(len(readers)) as pool:
        coming: deque[tuple[str, int, Future[list[Page]]]] = deque(
            (name, 0, pool.submit(next, reader, [])) for name, reader in readers.items()
        )
        while coming:
            name, number, future = coming.popleft()
            if batch := future.result():
                coming.append((name, number + 1, pool.submit(next, readers[name], [])))
                yield f"{name} {number}", batch


def _batches(pages: Iterable[Page]) -> Iterator[list[Page]]:
    batch: list[Page] = []
    size = 0
    for page in pages:
        batch.append(page)
        size += len(page.text)
        if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_PAGES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
