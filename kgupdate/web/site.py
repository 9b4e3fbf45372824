"""What a route gets from the app: the graph, and who is asking."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Annotated, Concatenate, ParamSpec, TypeVar

from fastapi import Depends, Request

from kgupdate.extract.extractor import Extractor
from kgupdate.graph.browsing.library import Library
from kgupdate.graph.browsing.reader import Searcher
from kgupdate.graph.looking.summary import Summary
from kgupdate.graph.looking.views import memory_of
from kgupdate.graph.stored.minting import DEFAULT_BASE, checked_base
from kgupdate.graph.writing.batch import Outcome
from kgupdate.knowledge_graph import KnowledgeGraph
from kgupdate.records import Document, Reading
from kgupdate.web.access import Access, Visitor, unauthorized
from kgupdate.web.addresses import path_of, root_under
from kgupdate.web.census import Census
from kgupdate.web.sparql.limits import QueryLimits
from kgupdate.web.sparql.running import QueryRunner

P = ParamSpec("P")
T = TypeVar("T")


class Site:
    """One for each app, shared by all its threads."""

    def __init__(self, graph: KnowledgeGraph, access: Access, extractor: Extractor | None, limits: QueryLimits) -> None:
        self.graph, self.access, self._given_extractor = graph, access, extractor
        self.library = Library(graph.store)
        self.queries = QueryRunner(graph.store, limits)
        self.census = Census(graph.store)
        self.deciding = threading.Lock()
        """Reviewers take turns. The store's revision would keep them apart too, but by making them start over."""
        self._extracting = threading.Lock()
        """One text at a time, so that pages get their share of the processor."""
        with graph.relations.in_use():
            self.library.follow()  # a store that can't be read fails here

    @property
    def base(self) -> str:
        return memory_of(self.graph.store).head.base

    @property
    def root(self) -> str:
        """Found without a look at the store, which may be down."""
        return root_under(self.library.base or checked_base(self.graph.base or DEFAULT_BASE))

    def href(self, iri: str) -> str:
        return path_of(iri, self.base)

    def extract(self, document: Document) -> Reading:
        with self._extracting:
            return self._extractor.read(document)

    def add(self, documents: Sequence[Document]) -> tuple[Summary, list[Outcome]]:
        outcomes: list[Outcome] = []
        with self._extracting:
            summary = self.graph.run(documents, extractor=self._extractor, on_batch=lambda new, _: outcomes.extend(new))
        return summary, outcomes

    def close(self) -> None:
        self.queries.close()
        self.library.close()

    @cached_property
    def _extractor(self) -> Extractor:
        return self._given_extractor or Extractor()


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def visitor_of(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


def read(request: Request, look: Callable[Concatenate[Searcher, P], T], /, *given: P.args, **named: P.kwargs) -> T:
    """Look at as much of the graph as this visitor may see."""
    return site_of(request).library.read(not visitor_of(request).maintainer, look, *given, **named)


def maintainer_of(request: Request) -> Visitor:
    if not visitor_of(request).maintainer:
        raise unauthorized("this is for maintainers: sign in, or send the password as a bearer token")
    return visitor_of(request)


TheSite = Annotated[Site, Depends(site_of)]
Anyone = Annotated[Visitor, Depends(visitor_of)]
Maintainer = Annotated[Visitor, Depends(maintainer_of)]
