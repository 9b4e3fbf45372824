"""Put the app together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from kgupdate import __version__
from kgupdate.errors import KgupdateError
from kgupdate.extract.extractor import Extractor
from kgupdate.graph.browsing.library import Library
from kgupdate.knowledge_graph import KnowledgeGraph
from kgupdate.web import api, publishing
from kgupdate.web.access import Access
from kgupdate.web.failures import explain
from kgupdate.web.guard import Guard
from kgupdate.web.pages import curating, front, review, signing_in, things, tools
from kgupdate.web.site import Site

_SECONDS_BETWEEN_LOOKS = 10


def create_app(
    graph: KnowledgeGraph,
    *,
    host: str = "127.0.0.1",
    password: str | None = None,
    reviewer: str | None = None,
    extractor: Extractor | None = None,
    limits: publishing.QueryLimits | None = None,
) -> FastAPI:
    """`host` is the address that it will listen on. Unless that is loopback, only the `password` makes a maintainer."""
    site = Site(graph, Access(host, password, reviewer), extractor)
    site.library.refresh()  # a store that can't be read fails here, and the catalogue is begun

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        stopping = asyncio.Event()
        following = asyncio.create_task(_follow(site.library, stopping))
        yield
        stopping.set()
        await following
        app.state.queries.close()
        site.library.close()

    app = FastAPI(
        title="kgupdate",
        summary="Extract facts, add documents, and review.",
        version=__version__,
        docs_url=None,  # FastAPI's own pages load their scripts from another site
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site = site
    app.state.queries = publishing.QueryRunner(graph.store, limits or publishing.QueryLimits())
    app.add_middleware(Guard)
    for error in (HTTPException, RequestValidationError, KgupdateError):
        app.add_exception_handler(error, explain)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for pages in (front, review, curating, things, tools, signing_in):
        app.include_router(pages.router, include_in_schema=False)
    app.include_router(api.router)
    app.include_router(publishing.router)  # last, since it takes any path
    return app


async def _follow(library: Library, stopping: asyncio.Event) -> None:
    """Or the morning's first page would wait for all that the night has added."""
    while not stopping.is_set():
        try:
            await asyncio.wait_for(stopping.wait(), _SECONDS_BETWEEN_LOOKS)
        except TimeoutError:
            with suppress(KgupdateError):  # the next page will report it
                await asyncio.to_thread(library.refresh)
