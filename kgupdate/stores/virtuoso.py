"""Where Virtuoso departs from SPARQL 1.1."""

import json
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import IO, Any

from pyoxigraph import BlankNode, NamedNode, Quad

TERMS_PER_QUERY = 1_000
ROW_LIMIT, PARTIAL_ANSWER = "X-SPARQL-MaxRows", "X-SQL-State"
"""The headers by which it says that it cut an answer short, for its length or for its time."""
STALE = "Virtuoso STALE Error"
"""How it reports that the guard of `commit-virtuoso.rq` did not hold."""
BEFORE_UPDATE = "DEFINE sql:log-enable 1 DEFINE input:target-fallback-graph-uri <urn:kgupdate:loaded>\n"
"""One transaction for the whole request, and a home for triples without a graph: it has no default graph of its own."""
SYSTEM_GRAPHS = (
    "http://www.openlinksw.com/schemas/",
    "http://www.w3.org/ns/ldp#",
    "http://localuriqaserver/",
    "http://localhost:8890/sparql",
    "http://localhost:8890/DAV",
)
"""How the names of the graphs that a new database has begin."""

_BLANK = "nodeID://"
_BOOLEAN = "http://www.w3.org/2001/XMLSchema#boolean"


def with_numbered_blanks(quads: Iterable[Quad]) -> Iterator[Quad]:
    """It refuses blank nodes in INSERT DATA, but takes them by number."""

    def numbered(term: Any) -> Any:
        if not isinstance(term, BlankNode):
            return term
        return NamedNode(f"{_BLANK}b{int.from_bytes(blake2b(term.value.encode(), digest_size=8).digest()) >> 4}")

    return (Quad(*map(numbered, quad)) for quad in quads)


def write_results(pages: Iterable[IO[bytes]], out: IO[bytes]) -> None:
    """Join its answers into one in the standard's JSON."""
    first = True
    for number, page in enumerate(map(json.load, pages)):
        if "boolean" in page:
            out.write(json.dumps(page).encode())
            return
        if number == 0:
            out.write(f'{{"head": {json.dumps(page["head"])}, "results": {{"bindings": ['.encode())
        for row in page["results"]["bindings"]:
            out.write((("" if first else ",") + json.dumps({name: _term(term) for name, term in row.items()})).encode())
            first = False
    out.write(b"]}}")


def _term(term: dict[str, str]) -> dict[str, str]:
    if term["type"] == "bnode":
        return term | {"value": term["value"].removeprefix(_BLANK)}
    if term.get("datatype") == _BOOLEAN:
        return term | {"value": "true" if term["value"] in ("1", "true") else "false"}
    return term
