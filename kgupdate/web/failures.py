"""Say what went wrong: in a page to a browser, and in JSON to a program."""

import logging
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from kgupdate.errors import InputError, NotFoundError, QueryError
from kgupdate.web.rendering import address_of, render_bare
from kgupdate.web.site import visitor_of

logger = logging.getLogger(__name__)


def explain(request: Request, error: Exception) -> Response:
    status, message = _status_and_message(request, error)
    headers = error.headers if isinstance(error, HTTPException) else None
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": message}, status, headers)
    if status == HTTPStatus.UNAUTHORIZED:
        back = address_of(request) if request.method == "GET" else request.query_params.get("back", "/")
        failed = message if request.scope["path"] == "/login" else None
        page = render_bare(request, "login.html", status=status, back=back, failed=failed)
    else:
        page = render_bare(request, "error.html", status=status, heading=HTTPStatus(status).phrase, message=message)
    page.headers.update(headers or {})
    return page


def _status_and_message(request: Request, error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError) and isinstance(error.body, bytes):
        return HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send JSON, with the header Content-Type: application/json"
    if isinstance(error, RequestValidationError):
        return HTTPStatus(422), "; ".join(map(_described, error.errors()[:5]))
    if isinstance(error, NotFoundError):
        return HTTPStatus.NOT_FOUND, str(error)
    if isinstance(error, InputError | QueryError):
        return HTTPStatus.BAD_REQUEST, str(error)
    logger.warning("%s: %s", request.scope["path"], error)
    # The message may hold the store's path or address.
    return HTTPStatus.SERVICE_UNAVAILABLE, str(error) if visitor_of(request).maintainer else "the store is unavailable"


def _described(fault: dict[str, Any]) -> str:
    place = ".".join(map(str, fault["loc"][1:]))
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON, at character {place}: {fault['ctx']['error']}"
    return f"{place or 'the body'}: {fault['msg']}"
