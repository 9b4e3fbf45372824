"""Run a query on a server. It stops at a time limit, so whatever else could harm it is refused beforehand."""

import json
import math
import re
import time
from http.client import HTTPException

from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results

from kgupdate.errors import QueryError, StoreError
from kgupdate.stores.remote import RemoteStore
from kgupdate.web.sparql.costs import refuse_costly_calls
from kgupdate.web.sparql.gathering import overflow_checks
from kgupdate.web.sparql.limits import MEGABYTE, QueryLimits
from kgupdate.web.sparql.worker import TooLargeError, serialised
from kgupdate.web.sparql.writing import Written


class Server:
    def __init__(self, store: RemoteStore, limits: QueryLimits) -> None:
        self._store, self._limits = store, limits

    def ask(self, query: Written, media_type: str, deadline: float) -> bytes:
        refuse_costly_calls(query.source)
        for check in overflow_checks(query, self._limits.rows_in_memory):
            if json.loads(self._answer(check, QueryResultsFormat.JSON.media_type, deadline))["boolean"]:
                raise self._limits.too_many_rows()
        return self._answer(query, media_type, deadline)

    def close(self) -> None:
        """Each query has its own connection, so nothing is left open."""

    def _answer(self, query: Written, media_type: str, deadline: float) -> bytes:
        """It is parsed, since a server that gives up midway has said 200 already."""
        syntax = RdfFormat.N_TRIPLES if query.gives_triples else QueryResultsFormat.JSON
        try:
            body = self._download(query.text, syntax.media_type, deadline)
            result = parse(body, syntax) if isinstance(syntax, RdfFormat) else parse_query_results(body, syntax)
            return serialised(result, media_type, self._limits.answer_bytes)
        except TooLargeError:
            raise self._limits.too_large() from None
        except QueryError as error:
            raise query.explain(re.sub(".*?refused the query: ", "", str(error))) from None
        except (StoreError, OSError, HTTPException, SyntaxError) as error:
            if time.monotonic() >= deadline:
                raise self._limits.out_of_time() from None
            raise StoreError(f"the store did not answer the query: {error}") from None

    def _download(self, query: str, media_type: str, deadline: float) -> bytes:
        body, seconds = bytearray(), max(math.ceil(deadline - time.monotonic()), 1)
        with self._store.stream(query, media_type, seconds) as answer:
            while chunk := answer.read1(MEGABYTE):
                body += chunk
                if len(body) > self._limits.answer_bytes:
                    raise TooLargeError
                if time.monotonic() >= deadline:
                    raise TimeoutError
        return bytes(body)
