"""A store at any SPARQL 1.1 endpoint."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from http.client import HTTPResponse
from itertools import count
from typing import IO, Any

from pyoxigraph import BlankNode, Quad, QueryResultsFormat, RdfFormat, parse, parse_query_results

from kgupdate.errors import StoreError
from kgupdate.stores import virtuoso
from kgupdate.stores.base import QueryResult, Store
from kgupdate.stores.failures import BusyError, NoSuchEndpointError, StaleError
from kgupdate.stores.sparql import fill, page_of, quad_blocks, query_form
from kgupdate.stores.transport import Answer, Connection, Request, split_credentials, spool

_TRIPLES, _SOLUTIONS = "application/n-triples, text/turtle;q=0.9", "application/sparql-results+json"
_QUERY_SERVICE = re.compile(r"/(query|sparql)/?$")


class RemoteStore(Store):
    """`url` is a Fuseki dataset such as `http://localhost:3030/kg`, or any query endpoint.

    `settings` are the fields of a `Connection`.
    """

    def __init__(self, url: str, *, update_url: str | None = None, **settings: Any) -> None:
        self.location, user, password = split_credentials(url, settings.get("flag", Connection.flag))
        settings |= {"user": settings.get("user") or user, "password": settings.get("password") or password}
        self._connection = Connection(**settings)
        if update_url:
            self._update_urls = [split_credentials(update_url, "--update-url")[0]]
        else:  # Fuseki and Oxigraph take updates beside the query service; others take them at the same URL.
            self._update_urls = list(dict.fromkeys([_QUERY_SERVICE.sub("/update", self.location), self.location]))
        self._connection.log_in_at([self.location, *self._update_urls])
        self._server: str | None = None
        """Its `Server` header, once it has answered."""

    def query(self, text: str) -> QueryResult:
        gives_triples = query_form(text) in ("CONSTRUCT", "DESCRIBE")
        answer = self._send(self._query_request(text, _TRIPLES if gives_triples else _SOLUTIONS))
        media_type, body = answer.headers.get_content_type(), answer.body
        if gives_triples and virtuoso.ROW_LIMIT in answer.headers:
            raise StoreError(f"{self.location} cut the answer short; raise its ResultSetMaxRows")
        with suppress(SyntaxError, ValueError):
            if self._is_virtuoso() and media_type == _SOLUTIONS:
                virtuoso.write_results(self._pages(text, answer), body := spool())
                body.seek(0)
            if gives_triples and (syntax := RdfFormat.from_media_type(media_type)):
                return iter([quad.triple for quad in parse(body, syntax)])
            if results := QueryResultsFormat.from_media_type(media_type):
                return parse_query_results(body, results)
        flag = self._connection.flag
        raise StoreError(f"{self.location} is not a SPARQL endpoint: it answered with {media_type}. Check {flag}")

    def stream(self, text: str, accept: str, seconds: int) -> HTTPResponse:
        """The answer to a query that may take so many `seconds`, still unread."""
        return self._connection.stream(self._query_request(text, accept), seconds)

    def update(self, text: str) -> None:
        with suppress(StaleError):
            self._send_update(text, repeatable=True)

    def insert(self, quads: Sequence[Quad]) -> None:
        # Blank nodes are new each time they are sent, so a request with any must not be repeated.
        has_blanks = any(isinstance(term, BlankNode) for quad in quads for term in quad)
        blocks = quad_blocks(virtuoso.with_numbered_blanks(quads) if has_blanks and self._is_virtuoso() else quads)
        self._send_update(fill("insert", quads=blocks), repeatable=not has_blanks)

    def close(self) -> None:
        """Each request has its own connection, so nothing is left open."""

    def is_system_graph(self, iri: str) -> bool:
        return self._is_virtuoso() and iri.startswith(virtuoso.SYSTEM_GRAPHS)

    def _is_virtuoso(self) -> bool:
        if self._server is None:
            self.select(fill("any-triple"))
        return str(self._server).startswith("Virtuoso")

    def _pages(self, text: str, first: Answer) -> Iterator[IO[bytes]]:
        """Virtuoso stops at a limit of rows, and says so only in a header."""
        if (limit := int(first.headers.get(virtuoso.ROW_LIMIT, 0))) == 0:
            yield first.body
            return
        for offset in count(0, limit):
            page = self._send(self._query_request(page_of(text, limit, offset), _SOLUTIONS))
            yield page.body
            if virtuoso.ROW_LIMIT not in page.headers:
                return

    def _query_request(self, text: str, accept: str) -> Request:
        """A form takes long to encode, but Virtuoso never answers a query that isn't in one."""
        return Request(self.location, text, accept, as_form=self._server is None or self._is_virtuoso())

    def _send_update(self, text: str, *, repeatable: bool) -> None:
        text = virtuoso.BEFORE_UPDATE + text if self._is_virtuoso() else text
        *guesses, last = self._update_urls
        for url in guesses:
            with suppress(NoSuchEndpointError):
                self._send(Request(url, text, is_update=True), repeatable=repeatable)
                self._update_urls = [url]
                return
        self._send(Request(last, text, is_update=True), repeatable=repeatable)

    def _send(self, request: Request, *, repeatable: bool = True) -> Answer:
        answer = self._connection.send(request, repeatable=repeatable)
        self._server = answer.headers.get("Server", "")
        if self._is_virtuoso():
            self.commit_query = "commit-virtuoso"
            self.terms_per_query = min(self.terms_per_query, virtuoso.TERMS_PER_QUERY)
        if virtuoso.PARTIAL_ANSWER in answer.headers:
            raise BusyError(f"{self.location} ran out of time, and gave only a part of the answer")
        return answer
