"""Stream quads out of a store, and into RDF syntaxes."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO

from pyoxigraph import Literal, Quad, RdfFormat, Triple, parse, serialize

from kgupdate.errors import StoreError
from kgupdate.graph.loading.backups import deletable
from kgupdate.graph.stored.vocabulary import PREFIXES, XSD
from kgupdate.stores.base import Store, in_groups
from kgupdate.stores.sparql import Fragment, fill, term_text

LINES_AT_ONCE = 5_000
OUR_PREFIXES = {prefix: namespace.iri for prefix, namespace in PREFIXES.items()}
_DECIMAL = f"^^{XSD.decimal}"


def solutions(store: Store, query: str) -> Iterator[Any]:
    """Each is indexed by the place of its variables. A server's answer is parsed as it is read."""
    try:
        yield from store.query(query)  # type: ignore[misc]
    except SyntaxError:
        raise StoreError(f"the answer of {store.location} broke off; does the server limit a query's time?") from None


def all_quads(store: Store) -> Iterator[Any]:
    others = fill("all-quads-of-others", apart=Literal(bool(store.query(fill("default-graph-apart")))))
    rows = solutions(store, fill("all-quads", more=Fragment(others)))
    return (row for row in rows if (graph := row[3]) is None or not store.is_system_graph(graph.value))


def our_quads(store: Store, base: str) -> Iterator[Any]:
    facts = fill("all-quads-of-facts", facts=Literal(f"{base}fact/"))
    return solutions(store, fill("all-quads", more=Fragment(facts)))


def line(subject: Any, predicate: Any, value: Any, graph: Any = None) -> str:
    """N-Quads, or without a graph N-Triples."""
    text = term_text(value) if isinstance(value, Triple) else str(value)
    if graph is None:
        return f"{subject} {predicate} {text} .\n"
    return f"{subject} {predicate} {deletable(value) if text.endswith(_DECIMAL) else text} {graph} .\n"


def parsed(lines: Iterable[str]) -> Iterator[Quad]:
    """Far quicker than making each `Quad` in Python."""
    for group in in_groups(lines, LINES_AT_ONCE):
        yield from parse("".join(group), RdfFormat.N_QUADS, lenient=True)


def write_lines(lines: Iterable[str], out: BinaryIO, syntax: RdfFormat, prefixes: Mapping[str, str]) -> None:
    if syntax in (RdfFormat.N_QUADS, RdfFormat.N_TRIPLES):
        out.writelines("".join(group).encode() for group in in_groups(lines, LINES_AT_ONCE))
    else:
        serialize(parsed(lines), out, syntax, prefixes=dict(prefixes))
