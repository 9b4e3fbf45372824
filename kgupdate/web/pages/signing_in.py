"""Sign in and out."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kgupdate.web.access import SESSION_COOKIE, SESSION_SECONDS
from kgupdate.web.addresses import root_of
from kgupdate.web.rendering import redirect, render_bare
from kgupdate.web.site import Anyone, TheSite

router = APIRouter()


@router.get("/login")
def ask(request: Request, visitor: Anyone, back: str = "/") -> Response:
    if visitor.maintainer:
        return redirect(request, back)
    return render_bare(request, "login.html", status=HTTPStatus.OK, back=back, failed=None)


@router.post("/login")
def sign_in(
    request: Request,
    site: TheSite,
    password: Annotated[str, Form()] = "",
    name: Annotated[str, Form(max_length=100)] = "",
    back: str = "/",
) -> Response:
    response, session = redirect(request, back), site.access.sign_in(request, name, password)
    _set_session(request, response, session, SESSION_SECONDS)
    return response


@router.post("/logout")
def sign_out(request: Request, site: TheSite) -> Response:
    site.access.sign_out(request)
    response = redirect(request, "/")
    _set_session(request, response, "", 0)
    return response


def _set_session(request: Request, response: Response, session: str, seconds: int) -> None:
    """The cookie goes to nothing else that the host serves."""
    path, secure = root_of(request) or "/", request.scope["scheme"] == "https"
    response.set_cookie(SESSION_COOKIE, session, seconds, path=path, httponly=True, samesite="lax", secure=secure)
