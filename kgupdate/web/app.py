"""Put the app together."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from kgupdate import __version__
from kgupdate.errors import InputError, KgupdateError, NotFoundError, QueryError
from kgupdate.knowledge_graph import KnowledgeGraph
from kgupdate.web.access import Access
from kgupdate.web.site import Site, site_of


def create_app(
    graph: KnowledgeGraph, *, host: str = "127.0.0.1", password: str | None = None, reviewer: str | None = None
) -> FastAPI:
    """`host` is the address that it will listen on."""
    app = FastAPI(title="kgupdate", version=__version__, docs_url=None, redoc_url=None)
    app.state.site = Site(graph, Access(host, password, reviewer))

    @app.middleware("http")
    async def identify(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
        try:
            request.state.visitor = site_of(request).access.identify(request)
        except HTTPException as error:
            return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
        return await respond(request)

    @app.exception_handler(KgupdateError)
    def explain(request: Request, error: KgupdateError) -> Response:
        statuses = {NotFoundError: 404, InputError: 400, QueryError: 400}
        return JSONResponse({"detail": str(error)}, statuses.get(type(error), HTTPStatus.SERVICE_UNAVAILABLE))

    return app
