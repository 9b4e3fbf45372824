"""A read-only endpoint, asked as Wikidata's query service wishes: in batches, one at a time, and nothing twice."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from hashlib import blake2b
from urllib.parse import urlsplit

from pyoxigraph import QueryResultsFormat, parse_query_results

from kgupdate import __version__
from kgupdate.errors import StoreError
from kgupdate.stores.answer_cache import AnswerCache
from kgupdate.stores.base import Row, rows_of
from kgupdate.stores.failures import BusyError
from kgupdate.stores.remote import RemoteStore
from kgupdate.stores.sparql import Term, fill, term_text

_TERMS_PER_QUERY = 500
_TIMEOUT = 65
"""The public service gives up after 60 seconds, and should be the one to say so."""
_WIKIMEDIA = (".wikidata.org", ".wikimedia.org")
_COLUMNS = ("s", "p", "o", "node", "q", "precision")
"""The variables of the `users-*.rq` patterns. A cached row is a line of SPARQL's TSV with these columns."""
_ONE_AT_A_TIME = threading.Lock()


class Reference:
    """It has no way to write. `contact` is an address at which the endpoint's operators can reach the user."""

    def __init__(self, url: str, *, contact: str | None = None) -> None:
        if contact and not (contact.isascii() and contact.isprintable()):
            raise StoreError("--contact must be an email address or URL, in ASCII")
        agent = f"kgupdate-bot/{__version__}" + (f" ({contact})" if contact else "")
        self._endpoint = RemoteStore(url, timeout=_TIMEOUT, agent=agent, flag="--reference")
        self._endpoint.terms_per_query = _TERMS_PER_QUERY
        if f".{urlsplit(url).hostname}".endswith(_WIKIMEDIA) and not contact:
            raise StoreError("Wikimedia asks every client for an email address or URL: give --contact")
        self._cache = AnswerCache(url)

    @cached_property
    def has_graphs(self) -> bool:
        """Wikidata's service holds triples alone, and refuses a query with GRAPH."""
        query = fill("any-named-graph")
        if (known := self._cache.get([query]).get(query)) is None:
            try:
                known = "yes" if self._select(query) else ""
            except BusyError:
                raise
            except StoreError:
                self._select(fill("any-triple"))  # so that a server that is down doesn't pass for one without graphs
                known = ""
            self._cache.put({query: known})
        return bool(known)

    def select_cached(self, query: str) -> list[Row]:
        if (lines := self._cache.get([query]).get(query)) is None:
            lines = "".join(map(_line, self._select(query)))
            self._cache.put({query: lines})
        return _parsed(lines)

    def select_each(
        self, query: Callable[[Sequence[Term]], str], keys: Sequence[str], items: Sequence[Term]
    ) -> list[Row]:
        """The rows of a `query` for many items. Each item's are cached apart, so that only new items are asked for.

        `keys` are the variables that tell which item a row is for.
        """
        form = blake2b(query([]).encode()).hexdigest()
        questions = {item: f"{form} {term_text(item)}" for item in items}
        found = self._cache.get(list(questions.values()))
        for chunk in self._endpoint.chunks(item for item in items if questions[item] not in found):
            lines: dict[Term, list[str]] = {item: [] for item in chunk}
            for row in self._select(query(chunk)):
                item = (row[keys[0]], row[keys[1]]) if len(keys) > 1 else row[keys[0]]
                lines.get(item, []).append(_line(row))
            self._cache.put(fetched := {questions[item]: "".join(some) for item, some in lines.items()})
            found |= fetched
        return _parsed("".join(found.values()))

    def _select(self, query: str) -> list[Row]:
        with _ONE_AT_A_TIME:
            return self._endpoint.select(query)


def _line(row: Row) -> str:
    return "\t".join(str(row.get(column, "")) for column in _COLUMNS) + "\n"


def _parsed(lines: str) -> list[Row]:
    header = "\t".join(f"?{column}" for column in _COLUMNS)
    return rows_of(parse_query_results(f"{header}\n{lines}", QueryResultsFormat.TSV))
