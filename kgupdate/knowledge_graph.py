"""The Python interface: the verbs of the command line, on one store."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, BinaryIO, Self, TypedDict, Unpack

from kgupdate.dates import parse_date
from kgupdate.errors import InputError, NotFoundError, extra
from kgupdate.graph import deciding, erasure, history, identity, loading, querying, undoing, versions, views
from kgupdate.graph.batch import Batch, Outcome
from kgupdate.graph.matching import DefaultNovelty, Novelty
from kgupdate.graph.model import Decision
from kgupdate.graph.proposals import Proposal, waiting_proposals
from kgupdate.graph.unread import PassedOver, Reader, Unread
from kgupdate.graph.vocabulary import as_iri
from kgupdate.graph.writer import Writer, batches
from kgupdate.records import Document, Reading, Ruling
from kgupdate.sources.documents import DocumentSources, SourceReader
from kgupdate.sources.files import FilePath
from kgupdate.sources.mentions import MentionSources, read_mentions
from kgupdate.sources.origin import ReadOptions
from kgupdate.sources.relations import define_from
from kgupdate.sources.rulings import RulingSources, read_rulings
from kgupdate.sources.tracked import Tracked, query_in
from kgupdate.sources.tracked_rdf import entities_selected
from kgupdate.stores import open_store
from kgupdate.stores.base import QueryResult

if TYPE_CHECKING:
    from kgupdate.attributes.extractor import AttributeExtractor
    from kgupdate.export.exporting import Exported
    from kgupdate.export.job import Unmatched
    from kgupdate.extract.extractor import Extractor
    from kgupdate.graph.validation import Problem
    from kgupdate.training.job import Trained
    from kgupdate.training.labels import Files
    from kgupdate.training.reviews.teaching import Taught
    from kgupdate.watch.subscriptions import Watched


@dataclass(slots=True)
class Summary(PassedOver):
    """What a run has done so far."""

    documents: int = 0
    replaced: int = 0
    """Documents that took the place of an earlier one with their id."""
    verdicts: Counter[str] = field(default_factory=Counter)
    """Mentions, by verdict."""
    changes: Counter[str] = field(default_factory=Counter)
    """Changes to facts, by kind."""
    decisions: list[views.DecisionView] = field(default_factory=list)
    """Those that were made or undone."""
    run: str | None = None

    def counts(self) -> dict[str, Any]:
        names = ("documents", "already_read", "replaced", "untracked", "other_language", "verdicts", "changes")
        return {name: getattr(self, name) for name in names}


OnBatch = Callable[[list[Outcome], Summary], None]
Names = str | Collection[str]


class RunOptions(TypedDict, total=False):
    options: ReadOptions | None
    workers: int
    """Local processes. With more than one, a script must keep its work under `if __name__ == "__main__"`."""
    scheduler: str | None
    """The address of a Dask cluster, to read in their place."""
    novelty: str
    vectors: FilePath | None
    on_batch: OnBatch | None
    """Gets each batch's outcomes once it is stored."""


class KnowledgeGraph:
    """`store` is a folder, or the URL of a SPARQL endpoint. `base` is where a new store mints its IRIs.

    `ontology` is a Turtle file with relations of your own. `reference` is an endpoint whose triples count as yours,
    and `contact` tells its operators who you are.
    An endpoint also takes `update_url`, `user`, `password`, `token`, `timeout` and `retries`.
    """

    def __init__(
        self,
        store: FilePath = "kg",
        *,
        base: str | None = None,
        ontology: FilePath | None = None,
        create: bool = True,
        **connection: Any,
    ) -> None:
        self._ontology = ontology
        define_from(ontology)
        self.store = open_store(store, create=create, **connection)
        self._base = base

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def run(
        self,
        sources: DocumentSources,
        *,
        track: Tracked | None = None,
        extractor: "Extractor | None" = None,
        attributes: bool = False,
        **how: Unpack[RunOptions],
    ) -> Summary:
        """Read documents, and record the facts in them; with `attributes`, the open attributes too."""
        from kgupdate.extract.extractor import Extractor

        if extractor and track is not None:
            raise InputError("give `track` to the extractor, or leave `extractor` out")
        extractor = extractor or Extractor(track=self.tracked(track))
        if not attributes:
            return self._read(sources, extractor, **how)
        from kgupdate.attributes.extractor import AttributeExtractor
        from kgupdate.attributes.reader import AttributeReader
        from kgupdate.attributes.triples import LANGUAGES

        return self._read(sources, AttributeReader(*map(AttributeExtractor, LANGUAGES), facts=extractor), **how)

    def attributes(
        self, sources: DocumentSources, language: "str | AttributeExtractor", **how: Unpack[RunOptions]
    ) -> Summary:
        """Record open attributes alone. `language` is "en" or "ja", or an extractor for one."""
        from kgupdate.attributes.extractor import AttributeExtractor
        from kgupdate.attributes.reader import AttributeReader

        extractor = AttributeExtractor(language) if isinstance(language, str) else language
        return self._read(sources, AttributeReader(extractor), **how)

    def watch(
        self,
        sources: "Watched",
        *,
        extractor: "Extractor | None" = None,
        options: ReadOptions | None = None,
        interval: float | None = None,
        webhook: str | None = None,
        stop: threading.Event | None = None,
        once: bool = False,
    ) -> int:
        """Poll feeds, folders and the feeds of OPML files until `stop` is set, or just `once`.

        Returns how many failures there were. Each is logged, as is all that is read, to "kgupdate.watch".
        """
        from kgupdate.extract.extractor import Extractor
        from kgupdate.watch.subscriptions import subscriptions
        from kgupdate.watch.watcher import Watcher

        extractor, options = extractor or Extractor(), options or ReadOptions()

        def record(documents: list[Document], live: bool) -> dict[str, Any]:
            for document in versions.reverted(self.store, documents) if live else ():
                self.retract(document)
            return self.run(documents, extractor=extractor).counts()

        watcher = Watcher(self.store, record, extractor.settings, options, stop or threading.Event())
        watcher.watch(subscriptions(sources, interval, options.follow_links), webhook, once=once)
        return watcher.failures

    def tracked(self, track: Tracked | None) -> Tracked | None:
        """For an `Extractor`: the entities that a SPARQL query finds in this store. Any other `track` is unchanged."""
        query = query_in(track)
        return list(entities_selected(query, self.query)) if query else track

    def add(
        self,
        mentions: MentionSources,
        *,
        novelty: str = "default",
        vectors: FilePath | None = None,
        on_batch: OnBatch | None = None,
    ) -> Summary:
        """Record mentions from any extractor: a file of mention lines, dicts like them, or `Mention`s.

        `novelty="wmd"` is the published method, which needs a file of word `vectors`.
        """
        summary, writer = Summary(), Writer(self.store, self._base)
        return _record(read_mentions(mentions, summary.report), _novelty(novelty, vectors), writer, summary, on_batch)

    def retract(self, document: str) -> Summary:
        """Leave the graph as if the document with this id, or else this URL, had never been read."""

        def withdraw(batch: Batch) -> list[Decision]:
            if not (batch.retract(document) or sum(map(batch.retract, versions.ids_at(self.store, document)))):
                raise NotFoundError(f"the store has read no document with the id {document!r}")
            return []

        return self._curate(withdraw)

    def review(
        self,
        rulings: RulingSources = (),
        *,
        accept: Names = (),
        reject: Names = (),
        reviewer: str | None = None,
    ) -> Summary:
        """Accept, reject or correct facts, all or none. `rulings` is a file of them, or dicts like its records."""
        asked = [*(Ruling(fact, "accept") for fact in _listed(accept)), *(Ruling(f, "reject") for f in _listed(reject))]
        asked += read_rulings(rulings)
        return self._curate(lambda batch: deciding.rule(batch, asked, reviewer))

    def undo(self, *decisions: int | str) -> Summary:
        """Take back decisions, all or none. Each is given by its number, or by the id of its fact."""
        return self._curate(lambda batch: undoing.undo_all(batch, map(str, decisions)))

    def entity_merge(self, duplicate: str, into: str, *, reviewer: str | None = None) -> Summary:
        """Make two entities one. Each is given by name, id or IRI."""
        return self._curate(lambda batch: [identity.merge(batch, duplicate, into, reviewer)])

    def entity_split(
        self, entity: str, *, documents: Names = (), names: Names = (), reviewer: str | None = None
    ) -> Summary:
        """Give a new entity what these documents say, and those that use these names."""
        return self._curate(lambda batch: [identity.split(batch, entity, _listed(documents), _listed(names), reviewer)])

    def entity_link(self, entity: str, to: str, *, documents: Names = (), reviewer: str | None = None) -> Summary:
        """Say whom a name means, in these documents or in all. `to` may be any IRI."""
        return self._curate(lambda batch: [identity.link(batch, entity, to, _listed(documents), reviewer)])

    def entity_erase(self, entity: str, *, reviewer: str | None = None) -> Summary:
        """Remove a person and the quotes about them for good, and keep them from being added again."""
        with self.store.purging():
            return self._curate(lambda batch: [erasure.erase(batch, entity, reviewer)])

    def load(
        self, *files: FilePath, graph: str | None = None, on_progress: Callable[[int], None] = lambda count: None
    ) -> int:
        """Put RDF files into the store, and return the number of triples."""
        if graph and as_iri(graph) is None:
            raise InputError(f"the graph {graph!r} is not an absolute IRI")
        return loading.load(self.store, files, as_iri(graph or ""), on_progress)

    def export(
        self,
        out: FilePath | BinaryIO,
        format: str | None = None,
        *,
        vocabulary: str | None = None,
        on_unmatched: "Callable[[Unmatched], None] | None" = None,
        on_progress: Callable[[int], None] | None = None,
        **filters: Any,
    ) -> "Exported":
        """Write the graph to a file or a binary stream. Without `format`, the file's suffix names it.

        The filters are `status`, `relation`, `entity`, `since`, `until`, `at` and `changed_since`.
        """
        from kgupdate.export.exporting import export
        from kgupdate.export.selection import Filters

        return export(self.store, out, format, Filters(**filters), vocabulary, on_unmatched, on_progress)

    def query(self, query: str | PathLike[str], parameters: Mapping[str, str] | None = None) -> QueryResult:
        """Run a query from `queries/` by name, a file, or SPARQL text. The result is pyoxigraph's."""
        return self.store.query(querying.prepare(str(query), parameters or {}))

    def facts(self, entity: str, *, at: str | date | None = None) -> list[views.FactView]:
        """What is known about an entity, given by name, id or IRI; or what held of it `at` a date."""
        return views.facts_of(self.store, entity, None if at is None else parse_date(str(at)))

    def proposals(self, entity: str | None = None, *, limit: int | None = None) -> list[Proposal]:
        """The facts that wait for review: conflicts first, and then the likeliest."""
        return waiting_proposals(self.store, entity, limit)

    def decisions(self, *, limit: int | None = None) -> list[views.DecisionView]:
        """What reviewers have decided, in order."""
        return history.decisions(self.store, limit)

    def changes(
        self, *, since: str | date | None = None, run: str | None = None, limit: int | None = None
    ) -> list[history.Change]:
        """What the last run changed, or another `run`, or all runs `since` a day (UTC)."""
        return history.changes(self.store, since=parse_date(str(since)) if since else None, run=run, limit=limit)

    def why(self, fact: str) -> views.Explanation:
        """A fact with its periods and all its evidence."""
        return views.explain(self.store, fact)

    def train_store(
        self,
        sources: DocumentSources,
        out: FilePath,
        *,
        extractor: str | None = None,
        dev: "Files" = (),
        workers: int = 1,
        on_progress: Callable[[str], None] = lambda status: None,
    ) -> "Trained":
        """Train an extractor on the passages of these documents that hold both ends of one of your triples."""
        from kgupdate.training.from_store import train_from_store
        from kgupdate.training.job import Job

        job = Job(out, ontology=self._ontology, extractor=extractor, dev=dev, workers=workers, on_progress=on_progress)
        return train_from_store(self.store, sources, job)

    def train_reviews(self, out: FilePath, *, model: FilePath | None = None) -> "Taught":
        """Recalibrate a model by the reviewers' decisions, and write it only if it does better on unseen ones."""
        from kgupdate.training.reviews.teaching import teach

        return teach(self.store, out, model)

    def validate(self, on_progress: Callable[[int, int], None] = lambda done, total: None) -> "list[Problem]":
        """What is wrong with kgupdate's records. The user's own triples are not judged."""
        from kgupdate.graph.validation import validate

        return validate(self.store, on_progress)

    def _read(
        self,
        sources: DocumentSources,
        reader: Reader,
        *,
        options: ReadOptions | None = None,
        workers: int = 1,
        scheduler: str | None = None,
        novelty: str = "default",
        vectors: FilePath | None = None,
        on_batch: OnBatch | None = None,
    ) -> Summary:
        """The main job: sources, documents, those not yet read, their mentions, and the verdicts into the store."""
        from kgupdate.extract.parallel import Workers

        summary, writer, report = Summary(), Writer(self.store, self._base), on_batch or (lambda *_: None)
        items = SourceReader(options, summary.report).read(sources)
        with Workers(reader.read, workers, scheduler) as pool:
            documents = pool.documents(items)
            unread = Unread(self.store, reader, summary).among(documents, partial(report, [], summary))
            return _record(pool.read(unread), _novelty(novelty, vectors), writer, summary, report)

    def _curate(self, decide: Callable[[Batch], list[Decision]]) -> Summary:
        def logged(batch: Batch) -> list[Decision]:
            made = decide(batch)
            batch.assigner.log_changes()
            return made

        writer = Writer(self.store, self._base)
        made, batch = writer.commit(logged)
        changes = Counter(change.kind for change in batch.pending.changes)
        return Summary(changes=changes, decisions=list(map(views.decision_view, made)), run=writer.run)


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _novelty(name: str, vectors: FilePath | None) -> Novelty:
    if name.lower() == "default":
        return DefaultNovelty()
    if name.lower() != "wmd":
        raise InputError(f"the novelty method must be 'default' or 'wmd', not {name!r}")
    with extra("wmd"):
        from kgupdate.graph.published_novelty import WmdNovelty
        from kgupdate.novelty.wmd import WordMover
    if vectors is None:
        raise InputError(
            "--novelty wmd needs word vectors: give --vectors FILE, in the word2vec format. "
            "`kgupdate train vectors SOURCE... --out FILE` makes them from your documents"
        )
    return WmdNovelty(WordMover.from_file(vectors))


def _record(
    readings: Iterable[Reading], novelty: Novelty, writer: Writer, summary: Summary, on_batch: OnBatch | None
) -> Summary:
    for group in batches(readings):
        results, batch = writer.commit(partial(Batch.add, readings=group, novelty=novelty))
        outcomes = [outcome for result in results for outcome in result or ()]
        summary.already_read += results.count(None)
        summary.documents += len(results) - results.count(None)
        summary.replaced += batch.pending.replaced_documents
        summary.verdicts.update(outcome.verdict for outcome in outcomes)
        summary.changes.update(change.kind for change in batch.pending.changes)
        summary.run = writer.run
        if on_batch:
            on_batch(outcomes, summary)
    return summary
