"""Who is asking, and what they may see and do."""

import secrets
import threading
import time
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request

from kgupdate.web.peers import kernel_can_tell, may_be_a_stranger

SESSION_COOKIE = "kgupdate_session"
SESSION_SECONDS = 14 * 24 * 3600
_GUESSES_A_MINUTE = 10
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")


@dataclass(frozen=True, slots=True)
class Visitor:
    maintainer: bool = False
    """Anyone else is the public, which sees accepted facts only and changes nothing."""
    name: str | None = None
    """What their decisions are recorded under."""
    gave_password: bool = False


PUBLIC = Visitor()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def host_asked_for(request: Request) -> str:
    return host_of(f"//{request.headers.get('host', '')}")


def from_another_site(request: Request) -> bool:
    """Whether another site's page made a browser send this. Following a link doesn't count."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        follows_link = request.method in ("GET", "HEAD") and headers.get("sec-fetch-dest") == "document"
        if site not in ("same-origin", "none") and not follows_link:
            return True
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != headers.get("host", "").lower()


class Access:
    """It takes the password to be a maintainer, except for the server's own user on a server that is not public."""

    def __init__(self, host: str, password: str | None, reviewer: str | None) -> None:
        self.open_to_public = bool(password) or not is_loopback(host)
        self._password, self._reviewer = password or secrets.token_urlsafe(18), reviewer
        self.made_up_password = None if password else self._password
        self._asks_kernel = not self.open_to_public and kernel_can_tell()
        self._sessions: dict[str, tuple[Visitor, float]] = {}
        self._wrong_guesses: list[tuple[str, float]] = []
        self._guessing = threading.Lock()

    def identify(self, request: Request) -> Visitor:
        if from_another_site(request):
            return PUBLIC
        if not self.open_to_public and self._is_own_user(request):
            return Visitor(maintainer=True, name=self._reviewer)
        if credentials := _credentials(request):
            return self._check(request, *credentials)
        visitor, expires = self._sessions.get(request.cookies.get(SESSION_COOKIE, ""), (PUBLIC, 0))
        return visitor if time.time() < expires else PUBLIC

    def sign_in(self, request: Request, name: str, password: str) -> str:
        """The value of a new session's cookie."""
        visitor, session = self._check(request, name, password), secrets.token_urlsafe()
        self._sessions[session] = visitor, time.time() + SESSION_SECONDS
        return session

    def sign_out(self, request: Request) -> None:
        self._sessions.pop(request.cookies.get(SESSION_COOKIE, ""), None)

    def _is_own_user(self, request: Request) -> bool:
        """Coming from loopback is not enough, since a proxy makes every visitor do so."""
        if _shows_a_proxy(request) or not request.client or not is_loopback(host_asked_for(request)):
            return False
        try:
            client, server = ((ip_address(host), port) for host, port in (request.client, request.scope["server"]))
        except ValueError:
            return True  # there is no network: a test client calls the app
        return client[0].is_loopback and not (self._asks_kernel and may_be_a_stranger(client, server))

    def _check(self, request: Request, name: str, password: str) -> Visitor:
        client, now = request.client.host if request.client else "", time.monotonic()
        with self._guessing:
            self._wrong_guesses = [(who, when) for who, when in self._wrong_guesses if now - when < 60]
            if sum(who == client for who, _ in self._wrong_guesses) >= _GUESSES_A_MINUTE:
                message = "too many wrong passwords; try again in a minute"
                raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, message, {"Retry-After": "60"})
            if not secrets.compare_digest(password.encode(), self._password.encode()):
                self._wrong_guesses.append((client, now))
                raise unauthorized("the password is wrong")
        return Visitor(maintainer=True, name=name.strip() or self._reviewer, gave_password=True)


def unauthorized(message: str) -> HTTPException:
    return HTTPException(HTTPStatus.UNAUTHORIZED, message, {"WWW-Authenticate": 'Bearer realm="kgupdate"'})


def _shows_a_proxy(request: Request) -> bool:
    """Most add a header, and some speak HTTP/1.0, as no browser does."""
    return request.scope["http_version"] == "1.0" or any(name in request.headers for name in _PROXY_HEADERS)


def _credentials(request: Request) -> tuple[str, str] | None:
    """A name and a password, by bearer token or basic authentication."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            name, _, password = b64decode(given).decode().partition(":")
            return name, password
    return ("", given.strip()) if scheme else None
