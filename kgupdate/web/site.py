"""What a route gets from the app: the graph, and who is asking."""

from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Request
from starlette.exceptions import HTTPException

from kgupdate.graph.minting import Minter
from kgupdate.graph.views import memory_of
from kgupdate.knowledge_graph import KnowledgeGraph
from kgupdate.web.access import Access, Visitor, from_another_site, unauthorized


class Site:
    """One for each app, shared by all its threads."""

    def __init__(self, graph: KnowledgeGraph, access: Access) -> None:
        self.graph, self.access = graph, access

    @property
    def minter(self) -> Minter:
        return memory_of(self.graph.store).minter

    def href(self, iri: str) -> str:
        """The path at which this server shows a minted IRI."""
        return "/" + iri.removeprefix(self.minter.base)


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def visitor_of(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


def _maintainer(request: Request) -> Visitor:
    if visitor_of(request).maintainer:
        return visitor_of(request)
    if from_another_site(request):
        raise HTTPException(HTTPStatus.FORBIDDEN, "this request came from another site, and was refused")
    raise unauthorized("this is for maintainers: sign in, or send the password as a bearer token")


TheSite = Annotated[Site, Depends(site_of)]
Anyone = Annotated[Visitor, Depends(visitor_of)]
Maintainer = Annotated[Visitor, Depends(_maintainer)]
