"""Any SPARQL 1.1 endpoint, with authentication, timeouts and retries."""

import re
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from itertools import count
from typing import IO
from urllib.error import HTTPError

from pyoxigraph import BlankNode, Quad, QueryResultsFormat, RdfFormat, parse, parse_query_results
from SPARQLWrapper import POST, POSTDIRECTLY, URLENCODED

from kgupdate.errors import QueryError, StoreError
from kgupdate.stores import virtuoso
from kgupdate.stores.base import QueryResult, Store
from kgupdate.stores.sparql import fill, page_of, quad_blocks, query_form
from kgupdate.stores.transport import (
    PASSING_TROUBLE,
    Answer,
    BasicOnceAskedFor,
    Client,
    NoRedirects,
    spool,
    wait_before_retry,
    without_credentials,
)

_LONGEST_WAIT = 120
_ROW_LIMIT = "X-SPARQL-MaxRows"
_QUERY_SERVICE = re.compile(r"/(query|sparql)/?$")


class RemoteStore(Store):
    """`url` is a Fuseki dataset such as `http://localhost:3030/kg`, or any query endpoint.

    `agent` is what the server is told, and `flag` what the user gave the URL to.
    """

    def __init__(
        self,
        url: str,
        *,
        update_url: str | None = None,
        user: str | None = None,
        password: str | None = None,
        token: str | None = None,
        timeout: float = 120,
        retries: int = 4,
        agent: str = "kgupdate",
        flag: str = "--store",
    ) -> None:
        self._agent, self._flag, self._silent_until = agent, flag, 0.0
        self._is_virtuoso: bool | None = None
        """Unknown until the server first answers."""
        self.location, in_url = without_credentials(url, flag)
        self._update_url = without_credentials(update_url, "--update-url")[0] if update_url else None
        self._user, self._password = user or in_url[0], password or in_url[1]
        self._token, self._timeout, self._retries = token, timeout, retries
        if self._password and not self._user:
            raise StoreError("there is a password but no user; give --user or set KGUPDATE_USER")
        self._passwords = urllib.request.HTTPPasswordMgrWithPriorAuth()
        if self._user:
            urls = [self.location, *self._update_urls()]
            self._passwords.add_password(None, urls, self._user, self._password or "")

    def query(self, text: str) -> QueryResult:
        gives_triples = query_form(text) in ("CONSTRUCT", "DESCRIBE")
        accept = "application/n-triples, text/turtle;q=0.9" if gives_triples else "application/sparql-results+json"
        answer = self._request(self.location, text, "SELECT", accept)
        media_type, body = answer.headers.get_content_type(), answer.body
        if gives_triples and _ROW_LIMIT in answer.headers:
            raise StoreError(f"{self.location} cut the answer short; raise its ResultSetMaxRows")
        try:
            if self._is_virtuoso and media_type == accept:
                virtuoso.write_results(self._pages(text, accept, answer), body := spool())
                body.seek(0)
            if gives_triples and (syntax := RdfFormat.from_media_type(media_type)):
                return iter([quad.triple for quad in parse(body, syntax)])
            if results := QueryResultsFormat.from_media_type(media_type):
                return parse_query_results(body, results)
        except (SyntaxError, ValueError):
            pass
        raise StoreError(f"{self.location} is not a SPARQL endpoint: it answered with {media_type}. Check {self._flag}")

    def stream(self, text: str, accept: str, seconds: int) -> HTTPResponse:
        """The answer, still unread, with no second try. Fuseki gives up on the query after `seconds`."""
        client = self._client(self.location, text, "SELECT", accept)
        client.addParameter("timeout", str(seconds))
        try:
            return client.open(self._opener(), seconds + 1)
        except (OSError, HTTPException, ValueError) as error:
            raise self._explain(error, self.location, writing=False) from None

    def update(self, text: str) -> None:
        with suppress(_StaleError):
            self._update(text, self._retries)

    def insert(self, quads: Sequence[Quad]) -> None:
        # Blank nodes are new each time they are sent, so a request with any must not be repeated.
        has_blanks = any(isinstance(term, BlankNode) for quad in quads for term in quad)
        blocks = quad_blocks(virtuoso.with_numbered_blanks(quads) if has_blanks and self._is_on_virtuoso() else quads)
        self._update(fill("insert", quads=blocks), 0 if has_blanks else self._retries)

    def close(self) -> None:
        """Each request has its own connection, so nothing is left open."""

    def is_system_graph(self, iri: str) -> bool:
        return self._is_on_virtuoso() and iri.startswith(virtuoso.SYSTEM_GRAPHS)

    def _is_on_virtuoso(self) -> bool:
        if self._is_virtuoso is None:
            self.select(fill("any-triple"))
        return bool(self._is_virtuoso)

    def _pages(self, text: str, accept: str, first: Answer) -> Iterator[IO[bytes]]:
        """Virtuoso stops at a limit of rows, and says so only in a header."""
        if (limit := int(first.headers.get(_ROW_LIMIT, 0))) == 0:
            yield first.body
            return
        for offset in count(0, limit):
            page = self._request(self.location, page_of(text, limit, offset), "SELECT", accept)
            yield page.body
            if _ROW_LIMIT not in page.headers:
                return

    def _update_urls(self) -> list[str]:
        """Fuseki and Oxigraph take updates beside the query service; others take them at the same URL."""
        if self._update_url:
            return [self._update_url]
        return list(dict.fromkeys([_QUERY_SERVICE.sub("/update", self.location), self.location]))

    def _update(self, text: str, retries: int) -> None:
        text = virtuoso.BEFORE_UPDATE + text if self._is_on_virtuoso() else text
        *guesses, last = self._update_urls()
        for url in guesses:
            try:
                self._request(url, text, "INSERT", "*/*", retries)
            except _NoSuchEndpointError:
                continue
            self._update_url = url
            return
        self._request(last, text, "INSERT", "*/*", retries)

    def _client(self, url: str, text: str, form: str, accept: str) -> Client:
        client = Client(url, agent=self._agent)
        client.setMethod(POST)
        # A form takes long to encode, but Virtuoso never answers a query that isn't in one.
        client.setRequestMethod(POSTDIRECTLY if form == "INSERT" or self._is_virtuoso is False else URLENCODED)
        client.setOnlyConneg(True)
        client.addCustomHttpHeader("Accept", accept)
        if self._token:
            client.addCustomHttpHeader("Authorization", f"Bearer {self._token}")
        # Not setQuery(), which guesses the form from any keyword, even one inside an IRI.
        client.queryString, client.queryType = text, form
        return client

    def _request(self, url: str, text: str, form: str, accept: str, retries: int | None = None) -> Answer:
        client, attempt = self._client(url, text, form, accept), 0
        while True:
            if (left := self._silent_until - time.monotonic()) > _LONGEST_WAIT:
                raise BusyError(f"{url} asks to be left alone for {left:.0f} seconds; try again then")
            time.sleep(max(left, 0))
            try:
                return self._checked(client.send(self._opener(), self._timeout))
            except (OSError, HTTPException, ValueError) as error:
                wait = wait_before_retry(error, attempt)
                self._silent_until = time.monotonic() + (wait or 0)
                if wait is None or attempt == (self._retries if retries is None else retries):
                    raise self._explain(error, url, writing=form == "INSERT") from None
            attempt += 1

    def _checked(self, answer: Answer) -> Answer:
        self._is_virtuoso = answer.headers.get("Server", "").startswith("Virtuoso")
        if self._is_virtuoso:
            self.commit_query = "commit-virtuoso"
            self.terms_per_query = min(self.terms_per_query, virtuoso.TERMS_PER_QUERY)
        if "X-SQL-State" in answer.headers:
            raise BusyError(f"{self.location} ran out of time, and gave only a part of the answer")
        return answer

    def _opener(self) -> urllib.request.OpenerDirector:
        """The server's challenge picks basic or digest authentication. Fuseki's default is digest."""
        schemes = (urllib.request.HTTPDigestAuthHandler, BasicOnceAskedFor) if self._user else ()
        return urllib.request.build_opener(NoRedirects, *(scheme(self._passwords) for scheme in schemes))

    def _explain(self, error: Exception, url: str, *, writing: bool) -> StoreError:
        if not isinstance(error, HTTPError):
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                return StoreError(f"{url} did not answer within {self._timeout:g} seconds; see --timeout")
            return StoreError(f"can't reach {url}: {getattr(cause, 'strerror', None) or cause}. Is the server running?")
        if error.code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            if self._user or self._token:
                return StoreError(
                    f"{url} refused the {'token' if self._token else 'user or password'} (HTTP {error.code})"
                )
            how = "set KGUPDATE_USER and KGUPDATE_PASSWORD" if self._flag == "--store" else "put them in its URL"
            return StoreError(f"{url} needs a user and password: {how}")
        if error.headers and (target := error.headers.get("Location")):
            return StoreError(f"{url} has moved to {target}; give that to {self._flag}")
        detail = " ".join(error.read(300).decode(errors="replace").split())
        if detail.startswith(virtuoso.STALE):
            return _StaleError(detail)
        if error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED) or "No endpoint" in detail:
            hint = (
                "takes no updates; see --update-url"
                if writing
                else "is not a SPARQL endpoint; check the dataset's name"
            )
            return _NoSuchEndpointError(f"{url} {hint} (HTTP {error.code})")
        if error.code == HTTPStatus.BAD_REQUEST and not writing:
            return QueryError(f"{url} refused the query: {detail}")
        kind = BusyError if error.code in PASSING_TROUBLE else StoreError
        return kind(f"{url} failed with HTTP {error.code}: {detail or error.reason}")


class BusyError(StoreError):
    """The server may answer later."""


class _StaleError(StoreError):
    """Another writer came first. Other servers do nothing then, without an error."""


class _NoSuchEndpointError(StoreError):
    pass
