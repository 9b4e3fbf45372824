"""Put the app together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from kgupdate import __version__
from kgupdate.errors import KgupdateError
from kgupdate.extract.extractor import Extractor
from kgupdate.knowledge_graph import KnowledgeGraph
from kgupdate.web import api
from kgupdate.web.access import Access
from kgupdate.web.failures import explain
from kgupdate.web.guard import Guard
from kgupdate.web.pages import curating, front, review, signing_in, things, tools
from kgupdate.web.publishing import dataset, endpoint, feed, ontology, resources
from kgupdate.web.site import Site
from kgupdate.web.sparql.limits import QueryLimits


def create_app(
    graph: KnowledgeGraph,
    *,
    host: str = "127.0.0.1",
    password: str | None = None,
    reviewer: str | None = None,
    extractor: Extractor | None = None,
    limits: QueryLimits | None = None,
) -> FastAPI:
    """`host` is the address that it will listen on. Beyond loopback, or with a `password`, maintainers sign in."""
    app = FastAPI(
        title="kgupdate",
        summary="Extract facts, add documents, and review.",
        version=__version__,
        docs_url=None,  # FastAPI's own pages load their scripts from another site
        redoc_url=None,
        lifespan=_lifespan,
    )
    app.state.site = Site(graph, Access(host, password, reviewer), extractor, limits or QueryLimits())
    app.servers = [{"url": root}] if (root := app.state.site.root) else []
    app.add_middleware(Guard)
    for error in (HTTPException, RequestValidationError, KgupdateError):
        app.add_exception_handler(error, explain)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for module in (api, endpoint):
        app.include_router(module.router)
    for module in (front, review, curating, things, tools, signing_in, dataset, feed, ontology):
        app.include_router(module.router, include_in_schema=False)
    app.include_router(resources.router, include_in_schema=False)  # last, since it takes any path
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.site.close()
