"""The main job.

sources → Document → entities → Mention → values → novelty → Verdict → graph → store
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypedDict

from kgupdate.errors import InputError, extra
from kgupdate.extract.parallel import Workers
from kgupdate.graph.intake.unread import Reader, Unread
from kgupdate.graph.judging.matching import DefaultNovelty, Novelty
from kgupdate.graph.looking.summary import Summary
from kgupdate.graph.writing.batch import Batch, Outcome
from kgupdate.graph.writing.writer import Writer, batches
from kgupdate.records import Reading
from kgupdate.sources.documents import DocumentSources, SourceReader
from kgupdate.sources.files import FilePath
from kgupdate.sources.origin import ReadOptions
from kgupdate.stores.base import Store

OnBatch = Callable[[list[Outcome], Summary], None]


class RunOptions(TypedDict, total=False):
    options: ReadOptions | None
    workers: int
    """Local processes. With more than one, a script must keep its work under `if __name__ == "__main__"`."""
    scheduler: str | None
    """The address of a Dask cluster, to read in their place."""
    novelty: str
    """ "default", or "wmd" for the published method, which needs a file of word `vectors`."""
    vectors: FilePath | None
    on_batch: OnBatch | None
    """Gets each batch's outcomes once it is stored."""


class Run:
    """One call of `run` or `add`. The keywords are the `RunOptions`."""

    def __init__(
        self,
        store: Store,
        base: str | None,
        *,
        options: ReadOptions | None = None,
        workers: int = 1,
        scheduler: str | None = None,
        novelty: str = "default",
        vectors: FilePath | None = None,
        on_batch: OnBatch | None = None,
    ) -> None:
        self.summary = Summary()
        self._store, self._writer, self._on_batch = store, Writer(store, base), on_batch
        self._sources = SourceReader(options, self.summary.report)
        self._workers, self._scheduler, self._novelty = workers, scheduler, _novelty_named(novelty, vectors)

    def read(self, sources: DocumentSources, reader: Reader) -> Summary:
        """Each stage is a stream, so only a batch or so is in memory at a time."""
        texts_and_pages = self._sources.read(sources)
        with Workers(reader.read, self._workers, self._scheduler) as workers:
            documents = workers.documents(texts_and_pages)
            unread = Unread(self._store, reader, self.summary).among(documents, on_progress=partial(self._report, []))
            readings = workers.read(unread)  # the entities and mentions of each
            return self.record(readings)

    def record(self, readings: Iterable[Reading]) -> Summary:
        """Link the names, give each mention its verdict, and write what changed: one transaction for each batch."""
        for group in batches(readings):
            results, batch = self._writer.commit(partial(Batch.add, readings=group, novelty=self._novelty))
            outcomes = [outcome for result in results for outcome in result or ()]
            self._count_documents(group, results)
            self._count_changes(batch, outcomes)
            self._report(outcomes)
        return self.summary

    def _count_documents(self, readings: list[Reading], results: list[list[Outcome] | None]) -> None:
        """One without a result had been read before."""
        whole = [result for reading, result in zip(readings, results, strict=True) if not reading.continues]
        self.summary.already_read += whole.count(None)
        self.summary.documents += len(whole) - whole.count(None)

    def _count_changes(self, batch: Batch, outcomes: list[Outcome]) -> None:
        summary = self.summary
        summary.replaced += batch.pending.replaced_documents
        summary.verdicts.update(outcome.verdict for outcome in outcomes)
        summary.changes.update(change.kind for change in batch.pending.changes)
        summary.run = self._writer.run

    def _report(self, outcomes: list[Outcome]) -> None:
        if self._on_batch:
            self._on_batch(outcomes, self.summary)


def _novelty_named(name: str, vectors: FilePath | None) -> Novelty:
    if name.lower() == "default":
        return DefaultNovelty()
    if name.lower() != "wmd":
        raise InputError(f"the novelty method must be 'default' or 'wmd', not {name!r}")
    with extra("wmd"):
        from kgupdate.graph.judging.published_novelty import WmdNovelty
        from kgupdate.novelty.wmd import WordMover
    if vectors is None:
        raise InputError(
            "--novelty wmd needs word vectors: give --vectors FILE, in the word2vec format. "
            "`kgupdate train vectors SOURCE... --out FILE` makes them from your documents"
        )
    return WmdNovelty(WordMover.from_file(vectors))
