"""One HTTP request to a SPARQL endpoint, and whether a failed one is worth repeating."""

import shutil
import ssl
import tempfile
import time
import urllib.request
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException, HTTPResponse
from socket import gaierror
from typing import IO, Any, NamedTuple, cast
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

from SPARQLWrapper import SPARQLWrapper

from kgupdate.errors import StoreError

PASSING_TROUBLE = {408, 429, 502, 503, 504}
_FIRST_WAIT = 0.25
_BYTES_IN_MEMORY = 32_000_000


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would follow a redirect with a GET and no body, and the update would be lost."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class BasicOnceAskedFor(urllib.request.HTTPBasicAuthHandler):
    """After any success urllib would send the bare password ahead, even to a server that asked for a digest."""

    def http_response(self, req: urllib.request.Request, response: HTTPResponse) -> HTTPResponse:
        was_basic = req.get_header("Authorization", "").startswith("Basic ")
        return super().http_response(req, response) if was_basic else response

    https_response = http_response


class Answer(NamedTuple):
    headers: Message
    body: IO[bytes]


def spool() -> IO[bytes]:
    """A long answer goes to disk, and is parsed from there as it is read."""
    return tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)


class Client(SPARQLWrapper):
    """SPARQLWrapper's own sending installs a process-wide opener and rounds timeouts, so we bring an opener."""

    def open(self, opener: urllib.request.OpenerDirector, timeout: float) -> HTTPResponse:
        return cast(HTTPResponse, opener.open(self._createRequest(), timeout=timeout))

    def send(self, opener: urllib.request.OpenerDirector, timeout: float) -> Answer:
        body = spool()
        with self.open(opener, timeout) as response:
            shutil.copyfileobj(response, body)
            if response.length:
                raise HTTPException("the answer was cut off")
        body.seek(0)
        return Answer(response.headers, body)


def without_credentials(url: str, flag: str) -> tuple[str, tuple[str | None, str | None]]:
    """Messages show the URL, so a password must not stay in it."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise StoreError(f"the URL of {flag} is not valid; it should look like http://localhost:3030/kg")
    if parts.query or parts.fragment:
        raise StoreError(f"give the URL of {flag} without '?' or '#'; it should look like http://localhost:3030/kg")
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return bare, (unquote(parts.username or "") or None, unquote(parts.password or "") or None)


def wait_before_retry(error: Exception, attempt: int) -> float | None:
    """None where trying again can't help."""
    backoff: float = _FIRST_WAIT * 2**attempt
    if not isinstance(error, HTTPError):
        lasting = isinstance(getattr(error, "reason", error), gaierror | ssl.SSLCertVerificationError | ValueError)
        return None if lasting else backoff
    if error.code not in PASSING_TROUBLE:
        return None
    asked = error.headers.get("Retry-After", "")
    if date := parsedate_tz(asked):
        return max(mktime_tz(date) - time.time(), backoff)
    return float(asked) if asked.isdecimal() else backoff
