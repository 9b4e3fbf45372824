"""What every request passes before it reaches a route, and every response on its way out."""

from http import HTTPStatus

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgupdate.errors import KgupdateError
from kgupdate.web.access import PUBLIC, from_another_site, host_asked_for, host_of, is_loopback
from kgupdate.web.addresses import without_root
from kgupdate.web.failures import explain
from kgupdate.web.site import site_of

MAX_BODY_BYTES = 10_000_000
_SPARQL = "/sparql"
"""It takes POST, and changes nothing."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        root = scope["app"].state.site.root
        method = "GET" if scope["method"] == "HEAD" else scope["method"]  # the server drops the answer's body
        scope = {**scope, "method": method, "path": without_root(scope["path"], root)}
        request, received = Request(scope), 0
        request.state.visitor, request.state.root = PUBLIC, root

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                _add_headers(request, MutableHeaders(scope=message))
            await send(message)

        with site_of(request).graph.relations.in_use():
            try:
                await run_in_threadpool(_admit, request)
            except (HTTPException, KgupdateError) as error:
                await explain(request, error)(scope, receive, send_with_headers)
            else:
                await self._app(scope, receive_within_limit, send_with_headers)


def _admit(request: Request) -> None:
    site, host = site_of(request), host_asked_for(request)
    # Another site can point its own name at 127.0.0.1, and the browser would then let it read our answers.
    if not (site.access.open_to_public or is_loopback(host) or (host and host == host_of(site.base))):
        message = "this server answers to localhost only; to serve other names, set KGUPDATE_SERVE_PASSWORD"
        raise HTTPException(HTTPStatus.FORBIDDEN, message)
    may_change = request.method not in ("GET", "OPTIONS") and request.scope["path"] != _SPARQL
    if may_change and from_another_site(request):
        message = "this request came from another site, or through a proxy that changes the Host header"
        raise HTTPException(HTTPStatus.FORBIDDEN, message)
    if (length := request.headers.get("content-length", "")).isdecimal():
        _check_size(int(length))
    request.state.visitor = site.access.identify(request)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(HTTPStatus(413), f"a request may have {MAX_BODY_BYTES:,} bytes at most")


def _add_headers(request: Request, headers: MutableHeaders) -> None:
    headers.update(_HEADERS)
    if request.scope["path"].startswith("/static/"):
        headers["Cache-Control"] = "no-cache"
    elif request.state.visitor.maintainer:
        headers["Cache-Control"] = "private, no-store"
    else:
        headers.add_vary_header("Cookie, Authorization")
    if request.scope["path"] == _SPARQL and site_of(request).access.open_to_public:
        headers["Access-Control-Allow-Origin"] = "*"
