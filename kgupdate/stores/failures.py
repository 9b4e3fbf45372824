"""Why a request to a SPARQL endpoint failed, and when it is worth repeating."""

import ssl
import time
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from socket import gaierror
from urllib.error import HTTPError

from kgupdate.errors import QueryError, StoreError
from kgupdate.stores import virtuoso

_PASSING_TROUBLE = {408, 429, 502, 503, 504}
_FIRST_WAIT, _LONGEST_WAIT = 0.25, 8


class BusyError(StoreError):
    """The server may answer later."""


class StaleError(StoreError):
    """Virtuoso says that another writer came first. Other servers do nothing then, without an error."""


class NoSuchEndpointError(StoreError):
    """The server is there, but offers no such service at the URL."""


def cause_of(error: Exception) -> object:
    """urllib wraps some of the network's errors, and not others."""
    return getattr(error, "reason", error)


def wait_before_retry(error: Exception, attempt: int) -> float | None:
    """In seconds, or None where trying again can't help."""
    backoff: float = min(_FIRST_WAIT * 2**attempt, _LONGEST_WAIT)
    if not isinstance(error, HTTPError):
        is_lasting = isinstance(cause_of(error), gaierror | ssl.SSLCertVerificationError | ValueError)
        return None if is_lasting else backoff
    if error.code not in _PASSING_TROUBLE:
        return None
    asked = error.headers.get("Retry-After", "")
    if date := parsedate_tz(asked):
        return max(mktime_tz(date) - time.time(), backoff)
    return float(asked) if asked.isdecimal() else backoff


def refusal(error: HTTPError, url: str, *, is_update: bool) -> StoreError:
    """What an answer with an error status means."""
    detail = " ".join(error.read(300).decode(errors="replace").split())
    if detail.startswith(virtuoso.STALE):
        return StaleError(detail)
    if error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED) or "No endpoint" in detail:
        if is_update:
            return NoSuchEndpointError(f"{url} takes no updates; see --update-url (HTTP {error.code})")
        return NoSuchEndpointError(f"{url} is not a SPARQL endpoint; check the dataset's name (HTTP {error.code})")
    if error.code == HTTPStatus.BAD_REQUEST and not is_update:
        return QueryError(f"{url} refused the query: {detail}")
    error_class = BusyError if error.code in _PASSING_TROUBLE else StoreError
    return error_class(f"{url} failed with HTTP {error.code}: {detail or error.reason}")
