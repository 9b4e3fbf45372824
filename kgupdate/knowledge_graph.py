"""The Python interface: the verbs of the command line, on one store. The main job is in `graph/intake/run.py`.

Only what a look at the store needs is imported here. Any other verb imports its part when it is called, since a
command such as `facts` would otherwise spend most of its time on them.
"""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from datetime import date
from functools import wraps
from os import PathLike
from typing import TYPE_CHECKING, Any, BinaryIO, Concatenate, ParamSpec, Self, TypeVar, Unpack

from kgupdate.dates import parse_date
from kgupdate.errors import InputError
from kgupdate.graph.looking import history, querying, views
from kgupdate.graph.looking.summary import Summary
from kgupdate.graph.stored.vocabulary import as_iri
from kgupdate.ontology import OwnRelations
from kgupdate.records import Ruling
from kgupdate.sources.relations import define_from
from kgupdate.stores import open_store

if TYPE_CHECKING:
    from kgupdate.attributes.extractor import AttributeExtractor
    from kgupdate.export.exporting import Exported
    from kgupdate.export.job import Unmatched
    from kgupdate.extract.extractor import Extractor
    from kgupdate.graph.browsing.proposals import Proposal
    from kgupdate.graph.intake.run import OnBatch, RunOptions
    from kgupdate.graph.intake.unread import Reader
    from kgupdate.graph.looking.validation import Problem
    from kgupdate.graph.stored.model import Decision
    from kgupdate.graph.writing.batch import Batch
    from kgupdate.sources.documents import DocumentSources
    from kgupdate.sources.files import FilePath
    from kgupdate.sources.mentions import MentionSources
    from kgupdate.sources.origin import ReadOptions
    from kgupdate.sources.rulings import RulingSources
    from kgupdate.sources.tracked import Tracked
    from kgupdate.stores.base import QueryResult
    from kgupdate.training.job import Trained
    from kgupdate.training.labels import Files
    from kgupdate.training.reviews.teaching import Taught
    from kgupdate.watch.subscriptions import Watched

P = ParamSpec("P")
T = TypeVar("T")
Names = str | Collection[str]


def _with_own_relations(
    verb: Callable[Concatenate[KnowledgeGraph, P], T],
) -> Callable[Concatenate[KnowledgeGraph, P], T]:
    @wraps(verb)
    def scoped(graph: KnowledgeGraph, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        with graph.relations.in_use():
            return verb(graph, *arguments, **keywords)

    return scoped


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
        self.base, self.ontology = base, ontology
        self.relations = OwnRelations()
        """Those of `ontology`, and those that the store has the definitions of."""
        define_from(ontology, self.relations)
        self.store = open_store(store, create=create, **connection)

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
        extractor: Extractor | None = None,
        attributes: bool = False,
        **how: Unpack[RunOptions],
    ) -> Summary:
        """Read documents, and record the facts in them; with `attributes`, the open attributes too."""
        from kgupdate.extract.extractor import Extractor
        from kgupdate.graph.intake.run import Run

        if extractor and track is not None:
            raise InputError("give `track` to the extractor, or leave `extractor` out")
        extractor = extractor or Extractor(track=self.tracked(track))
        reader = _with_attributes(extractor) if attributes else extractor
        with self.relations.joined(extractor.relations).in_use():
            return Run(self.store, self.base, **how).read(sources, reader)

    @_with_own_relations
    def attributes(
        self, sources: DocumentSources, language: str | AttributeExtractor, **how: Unpack[RunOptions]
    ) -> Summary:
        """Record open attributes alone. `language` is "en" or "ja", or an extractor for one."""
        from kgupdate.attributes.extractor import AttributeExtractor
        from kgupdate.attributes.reader import AttributeReader
        from kgupdate.graph.intake.run import Run

        extractor = AttributeExtractor(language) if isinstance(language, str) else language
        return Run(self.store, self.base, **how).read(sources, AttributeReader(extractor))

    def watch(
        self,
        sources: Watched,
        *,
        extractor: Extractor | None = None,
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
        from kgupdate.sources.origin import ReadOptions
        from kgupdate.watch.intake import Intake
        from kgupdate.watch.subscriptions import subscriptions
        from kgupdate.watch.watcher import Watcher

        options, extractor = options or ReadOptions(), extractor or Extractor()
        watcher = Watcher(Intake(self.store, self.base, extractor), options, stop or threading.Event())
        with self.relations.joined(extractor.relations).in_use():
            watcher.watch(subscriptions(sources, interval, options.follow_links), webhook, once=once)
        return watcher.failures

    def tracked(self, track: Tracked | None) -> Tracked | None:
        """For an `Extractor`: the entities that a SPARQL query finds in this store. Any other `track` is unchanged."""
        from kgupdate.sources.tracked import query_in
        from kgupdate.sources.tracked_rdf import entities_selected

        query = query_in(track)
        return list(entities_selected(query, self.query)) if query else track

    @_with_own_relations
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
        from kgupdate.graph.intake.run import Run
        from kgupdate.sources.mentions import read_mentions

        run = Run(self.store, self.base, novelty=novelty, vectors=vectors, on_batch=on_batch)
        return run.record(read_mentions(mentions, run.summary.report))

    def retract(self, document: str) -> Summary:
        """Leave the graph as if the document with this id or URL had never been read. `watch` then passes it over."""
        from kgupdate.graph.curation.retraction import retract

        return self._curate(lambda batch: retract(batch, document))

    def review(
        self,
        rulings: RulingSources = (),
        *,
        accept: Names = (),
        reject: Names = (),
        reviewer: str | None = None,
    ) -> Summary:
        """Accept, reject or correct facts, all or none. `rulings` is a file of them, or dicts like its records."""
        from kgupdate.graph.curation.deciding import rule
        from kgupdate.sources.rulings import read_rulings

        asked = [Ruling(fact, "accept") for fact in _listed(accept)]
        asked += [Ruling(fact, "reject") for fact in _listed(reject)]
        asked += read_rulings(rulings)
        return self._curate(lambda batch: rule(batch, asked, reviewer))

    def undo(self, *decisions: int | str) -> Summary:
        """Take back decisions, all or none. Each is given by its number, or by the id of its fact."""
        from kgupdate.graph.curation.undoing import undo_all

        return self._curate(lambda batch: undo_all(batch, map(str, decisions)))

    def entity_merge(self, duplicate: str, into: str, *, reviewer: str | None = None) -> Summary:
        """Make two entities one. Each is given by name, id or IRI."""
        from kgupdate.graph.curation.identity import merge

        return self._curate(lambda batch: [merge(batch, duplicate, into, reviewer)])

    def entity_split(
        self, entity: str, *, documents: Names = (), names: Names = (), reviewer: str | None = None
    ) -> Summary:
        """Give a new entity what these documents say, and those that use these names."""
        from kgupdate.graph.curation.identity import split

        return self._curate(lambda batch: [split(batch, entity, _listed(documents), _listed(names), reviewer)])

    def entity_link(self, entity: str, to: str, *, documents: Names = (), reviewer: str | None = None) -> Summary:
        """Say whom a name means, in these documents or in all. `to` may be any IRI."""
        from kgupdate.graph.curation.identity import link

        return self._curate(lambda batch: [link(batch, entity, to, _listed(documents), reviewer)])

    def entity_erase(self, entity: str, *, reviewer: str | None = None) -> Summary:
        """Remove a person and the quotes about them for good, and keep them from being added again."""
        from kgupdate.graph.curation.erasure import erase

        with self.store.purging():
            return self._curate(lambda batch: [erase(batch, entity, reviewer)])

    @_with_own_relations
    def load(
        self, *files: FilePath, graph: str | None = None, on_progress: Callable[[int], None] = lambda count: None
    ) -> int:
        """Put RDF files into the store, and return the number of triples."""
        from kgupdate.graph.loading.loader import load

        if graph and as_iri(graph) is None:
            raise InputError(f"the graph {graph!r} is not an absolute IRI")
        return load(self.store, files, as_iri(graph or ""), on_progress)

    @_with_own_relations
    def export(
        self,
        /,
        out: FilePath | BinaryIO,
        format: str | None = None,
        *,
        vocabulary: str | None = None,
        on_unmatched: Callable[[Unmatched], None] | None = None,
        on_progress: Callable[[int], None] | None = None,
        **filters: Any,
    ) -> Exported:
        """Write the graph to a file or a binary stream. Without `format`, the file's suffix names it.

        The filters are `status`, `relation`, `entity`, `since`, `until`, `at` and `changed_since`.
        """
        from kgupdate.export.exporting import export
        from kgupdate.export.selection import Filters

        return export(self.store, out, format, Filters(**filters), vocabulary, on_unmatched, on_progress)

    @_with_own_relations
    def query(self, query: str | PathLike[str], parameters: Mapping[str, str] | None = None) -> QueryResult:
        """Run a query from `queries/` by name, a file, or SPARQL text. The result is pyoxigraph's."""
        return querying.run_query(self.store, str(query), parameters or {})

    @_with_own_relations
    def facts(self, entity: str, *, at: str | date | None = None) -> list[views.FactView]:
        """What is known about an entity, given by name, id or IRI; or what held of it `at` a date."""
        return views.facts_of(self.store, entity, None if at is None else parse_date(str(at)))

    @_with_own_relations
    def proposals(self, entity: str | None = None, *, limit: int | None = None) -> list[Proposal]:
        """The facts that wait for review: conflicts first, and then the likeliest."""
        from kgupdate.graph.browsing.proposals import waiting_proposals

        return waiting_proposals(self.store, entity, limit)

    def decisions(self, *, limit: int | None = None) -> list[views.DecisionView]:
        """What reviewers have decided, in order."""
        return history.decisions(self.store, limit)

    @_with_own_relations
    def changes(
        self, *, since: str | date | None = None, run: str | None = None, limit: int | None = None
    ) -> list[history.Change]:
        """What the last run changed, or another `run`, or all runs `since` a day (UTC)."""
        return history.changes(self.store, since=parse_date(str(since)) if since else None, run=run, limit=limit)

    @_with_own_relations
    def why(self, fact: str) -> views.Explanation:
        """A fact with its periods and all its evidence."""
        return views.explain(self.store, fact)

    @_with_own_relations
    def train_store(
        self,
        sources: DocumentSources,
        out: FilePath,
        *,
        extractor: str | None = None,
        dev: Files = (),
        workers: int = 1,
        on_progress: Callable[[str], None] = lambda status: None,
    ) -> Trained:
        """Train an extractor on the passages of these documents that hold both ends of one of your triples."""
        from kgupdate.training.from_store import train_from_store
        from kgupdate.training.job import Job

        job = Job(out, ontology=self.ontology, extractor=extractor, dev=dev, workers=workers, on_progress=on_progress)
        return train_from_store(self.store, sources, job)

    @_with_own_relations
    def train_reviews(self, out: FilePath, *, model: FilePath | None = None) -> Taught:
        """Recalibrate a model by the reviewers' decisions, and write it only if it does better on unseen ones."""
        from kgupdate.training.reviews.teaching import teach

        return teach(self.store, out, model)

    @_with_own_relations
    def validate(self, on_progress: Callable[[int, int], None] = lambda done, total: None) -> list[Problem]:
        """What is wrong with kgupdate's records. The user's own triples are not judged."""
        from kgupdate.graph.looking.validation import validate

        return validate(self.store, on_progress)

    @_with_own_relations
    def _curate(self, change: Callable[[Batch], list[Decision] | None]) -> Summary:
        """One transaction. `change` returns the decisions that it made or undid, if any."""
        from kgupdate.graph.writing.writer import Writer

        writer = Writer(self.store, self.base)
        made, batch = writer.revise(change)
        changes = Counter(change.kind for change in batch.pending.changes)
        return Summary(changes=changes, decisions=list(map(views.decision_view, made or ())), run=writer.run)


def _with_attributes(extractor: Extractor) -> Reader:
    from kgupdate.attributes.extractor import AttributeExtractor
    from kgupdate.attributes.reader import AttributeReader
    from kgupdate.attributes.triples import LANGUAGES

    return AttributeReader(*map(AttributeExtractor, LANGUAGES), facts=extractor)


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
