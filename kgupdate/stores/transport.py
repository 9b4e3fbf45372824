"""Send SPARQL over HTTP, with authentication, timeouts and retries."""

import logging
import shutil
import tempfile
import time
import urllib.request
from dataclasses import dataclass, field
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from typing import IO, Any, NamedTuple, cast
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

from SPARQLWrapper import POST, POSTDIRECTLY, URLENCODED, SPARQLWrapper

from kgupdate.errors import StoreError
from kgupdate.stores.failures import BusyError, cause_of, refusal, wait_before_retry

_BYTES_IN_MEMORY = 32_000_000
_LONGEST_RETRY_AFTER = 120
_FEW_RETRIES = 4
"""They take 4 seconds, where all 12 take a minute."""
_NETWORK_ERRORS = OSError, HTTPException, ValueError


class Request(NamedTuple):
    url: str
    text: str
    accept: str = "*/*"
    is_update: bool = False
    as_form: bool = False
    """The text is sent as a form's field, and not as the whole body."""


class Answer(NamedTuple):
    headers: Message
    body: IO[bytes]


@dataclass
class Connection:
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    timeout: float = 120
    retries: int = 12
    agent: str = "kgupdate"
    flag: str = "--store"
    """The option that the user gave the URL to, for messages."""

    def __post_init__(self) -> None:
        if self.password and not self.user:
            raise StoreError("there is a password but no user; give --user or set KGUPDATE_USER")
        self._passwords = urllib.request.HTTPPasswordMgrWithPriorAuth()
        self._was_up = False
        self._next_try = 0.0

    def log_in_at(self, urls: list[str]) -> None:
        """The password goes to no other URL."""
        if self.user:
            self._passwords.add_password(None, urls, self.user, self.password or "")

    def send(self, request: Request, *, repeatable: bool = True) -> Answer:
        attempt = 0
        while True:
            self._await_next_try(request.url)
            try:
                answer = _received(self._open(self._client(request), self.timeout))
            except _NETWORK_ERRORS as error:
                wait = wait_before_retry(error, attempt)
                self._next_try = time.monotonic() + (wait or 0)
                if wait is None or not repeatable or attempt >= self._retries_after(error):
                    self._was_up = isinstance(error, HTTPError)
                    raise self._explain(error, request) from None
                if attempt == _FEW_RETRIES:
                    logging.getLogger("kgupdate").warning("%s is down or busy; waiting for it", request.url)
                attempt += 1
            else:
                self._was_up = True
                return answer

    def stream(self, request: Request, seconds: int) -> HTTPResponse:
        """The answer, still unread, with no second try. Fuseki gives up on the query after `seconds`."""
        client = self._client(request)
        client.addParameter("timeout", str(seconds))
        try:
            return self._open(client, seconds + 1)
        except _NETWORK_ERRORS as error:
            raise self._explain(error, request) from None

    def _retries_after(self, error: Exception) -> int:
        """A server that has answered is given the time to restart. A wrong URL, or a slow query, fails sooner."""
        may_be_restarting = self._was_up and not isinstance(cause_of(error), TimeoutError)
        return self.retries if may_be_restarting else min(self.retries, _FEW_RETRIES)

    def _await_next_try(self, url: str) -> None:
        seconds = self._next_try - time.monotonic()
        if seconds > _LONGEST_RETRY_AFTER:
            raise BusyError(f"{url} asks to be left alone for {seconds:.0f} seconds; try again then")
        time.sleep(max(seconds, 0))

    def _client(self, request: Request) -> SPARQLWrapper:
        client = SPARQLWrapper(request.url, agent=self.agent)
        client.setMethod(POST)
        client.setRequestMethod(URLENCODED if request.as_form else POSTDIRECTLY)
        client.setOnlyConneg(True)
        client.addCustomHttpHeader("Accept", request.accept)
        if self.token:
            client.addCustomHttpHeader("Authorization", f"Bearer {self.token}")
        # Not setQuery(), which guesses the type from any keyword, even one inside an IRI.
        client.queryString, client.queryType = request.text, "INSERT" if request.is_update else "SELECT"
        return client

    def _open(self, client: SPARQLWrapper, timeout: float) -> HTTPResponse:
        """SPARQLWrapper's own sending installs a process-wide opener and rounds timeouts, so we bring an opener."""
        # The server's challenge picks basic or digest authentication. Fuseki's default is digest.
        schemes = (urllib.request.HTTPDigestAuthHandler, _BasicOnceAskedFor) if self.user else ()
        opener = urllib.request.build_opener(_NoRedirects, *(scheme(self._passwords) for scheme in schemes))
        return cast(HTTPResponse, opener.open(client._createRequest(), timeout=timeout))

    def _explain(self, error: Exception, request: Request) -> StoreError:
        url, cause = request.url, cause_of(error)
        if isinstance(cause, TimeoutError):
            return StoreError(f"{url} did not answer within {self.timeout:g} seconds; see --timeout")
        if not isinstance(error, HTTPError):
            return StoreError(f"can't reach {url}: {getattr(cause, 'strerror', None) or cause}. Is the server running?")
        if error.code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            if self.token or self.password:
                given = "token" if self.token else "user or password"
                return StoreError(f"{url} refused the {given} (HTTP {error.code})")
            how = "set KGUPDATE_USER and KGUPDATE_PASSWORD" if self.flag == "--store" else "put them in its URL"
            return StoreError(f"{url} needs a user and password: {how}")
        if error.headers and (target := error.headers.get("Location")):
            return StoreError(f"{url} has moved to {target}; give that to {self.flag}")
        return refusal(error, url, is_update=request.is_update)


def split_credentials(url: str, flag: str) -> tuple[str, str | None, str | None]:
    """The bare URL, its user and its password. Messages show the URL, so a password must not stay in it."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise StoreError(f"the URL of {flag} is not valid; it should look like http://localhost:3030/kg")
    if parts.query or parts.fragment:
        raise StoreError(f"give the URL of {flag} without '?' or '#'; it should look like http://localhost:3030/kg")
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return bare, unquote(parts.username or "") or None, unquote(parts.password or "") or None


def spool() -> IO[bytes]:
    """A long answer goes to disk, and is parsed from there as it is read."""
    return tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)


def _received(response: HTTPResponse) -> Answer:
    body = spool()
    with response:
        shutil.copyfileobj(response, body)
        if response.length:
            raise HTTPException("the answer was cut off")
    body.seek(0)
    return Answer(response.headers, body)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would follow a redirect with a GET and no body, and the update would be lost."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class _BasicOnceAskedFor(urllib.request.HTTPBasicAuthHandler):
    """After any success urllib would send the bare password ahead, even to a server that asked for a digest."""

    def http_response(self, req: urllib.request.Request, response: HTTPResponse) -> HTTPResponse:
        was_basic = req.get_header("Authorization", "").startswith("Basic ")
        return super().http_response(req, response) if was_basic else response

    https_response = http_response
