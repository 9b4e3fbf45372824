"""Sign in and out."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kgupdate.web.access import SESSION_COOKIE, SESSION_SECONDS
from kgupdate.web.rendering import redirect, render_bare
from kgupdate.web.site import Anyone, TheSite

router = APIRouter()


@router.get("/login")
def ask(request: Request, visitor: Anyone, back: str = "/") -> Response:
    if visitor.maintainer:
        return redirect(back)
    return render_bare(request, "login.html", status=HTTPStatus.OK, back=back, failed=None)


@router.post("/login")
def sign_in(
    request: Request,
    site: TheSite,
    password: Annotated[str, Form()] = "",
    name: Annotated[str, Form(max_length=100)] = "",
    back: str = "/",
) -> Response:
    response, secure = redirect(back), request.scope["scheme"] == "https"
    session = site.access.sign_in(request, name, password)
    response.set_cookie(SESSION_COOKIE, session, SESSION_SECONDS, httponly=True, samesite="lax", secure=secure)
    return response


@router.post("/logout")
def sign_out(request: Request, site: TheSite) -> Response:
    site.access.sign_out(request)
    response = redirect("/")
    response.delete_cookie(SESSION_COOKIE)
    return response
