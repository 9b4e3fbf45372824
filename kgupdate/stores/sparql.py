"""Fill the queries of `queries/`. This is the one place where terms become SPARQL text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from string import Template
from typing import NamedTuple

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad, Triple

from kgupdate.errors import InputError
from kgupdate.resources import bundled

Term = NamedNode | Literal | BlankNode | Triple | tuple[NamedNode, NamedNode | Literal]
"""A pair is a row of VALUES."""

_TRIPLES_PER_BLOCK = 200
"""Some parsers recurse once for each triple in a block."""
_ESCAPED_BACKSLASH = re.compile(r"\\\\([uU]?)")
_COMMENT = re.compile(r"^#.*\n", re.MULTILINE)
_PARAMETER = re.compile(r"VALUES\s+\?(\w+)\s*\{\s*UNDEF\s*\}")
_PROLOGUE_THEN_WORD = re.compile(r"(?:\s|#[^\n]*+|BASE\s*<[^>]*>|PREFIX\s*[^\s:]*:\s*<[^>]*>)*+(\w*)", re.IGNORECASE)


class PlainQuad(NamedTuple):
    """Several times quicker to make and to take apart than pyoxigraph's, and a batch has tens of thousands."""

    subject: NamedNode
    predicate: NamedNode
    object: NamedNode | Literal
    graph_name: NamedNode


class Fragment(str):
    """SPARQL text that was made here, and so is safe to insert as it is."""

    __slots__ = ()


def term_text(term: Term) -> str:
    if isinstance(term, tuple):
        return f"({term[0]} {term_text(term[1])})"
    if isinstance(term, Triple):
        return f"<<( {' '.join(map(term_text, term))} )>>"
    text = str(term)
    if "\\\\" not in text:
        return text
    # SPARQL lets a parser expand \u before it reads strings. Hide any "u" that follows a literal backslash.
    return _ESCAPED_BACKSLASH.sub(lambda found: "\\\\" + (f"\\u{ord(found[1]):04X}" if found[1] else ""), text)


def terms(items: Iterable[Term], separator: str = " ") -> Fragment:
    return Fragment(separator.join(map(term_text, items)))


def quad_blocks(quads: Iterable[Quad | PlainQuad]) -> Fragment:
    by_graph: dict[object, list[str]] = defaultdict(list)
    for quad in quads:
        by_graph[quad.graph_name].append(f"{quad.subject!s} {quad.predicate!s} {term_text(quad.object)} .")
    blocks = []
    for graph, lines in by_graph.items():
        for start in range(0, len(lines), _TRIPLES_PER_BLOCK):
            block = "\n".join(lines[start : start + _TRIPLES_PER_BLOCK])
            blocks.append(block if isinstance(graph, DefaultGraph) else f"GRAPH {graph} {{\n{block}\n}}")
    return Fragment("\n".join(blocks))


@cache
def _template(name: str) -> Template:
    return Template(_COMMENT.sub("", (bundled("queries") / "internal" / f"{name}.rq").read_text(encoding="utf-8")))


def fill(name: str, /, **values: Term | Fragment) -> str:
    """A query of `queries/internal/`, with its `$placeholders` replaced."""
    texts = {key: value if isinstance(value, Fragment) else term_text(value) for key, value in values.items()}
    return _template(name).substitute(texts)


def bind(query: str, parameters: Mapping[str, Term]) -> str:
    """Set the parameters of a user's query. It declares one as `VALUES ?name { UNDEF }`."""
    declared = _PARAMETER.findall(query)
    if unknown := sorted(set(parameters) - set(declared)):
        raise InputError(f"the query has no parameter {unknown[0]!r}; it has: {', '.join(declared) or 'none'}")
    return _PARAMETER.sub(
        lambda found: (
            f"VALUES ?{found[1]} {{ {term_text(parameters[found[1]])} }}" if found[1] in parameters else found[0]
        ),
        query,
    )


def page_of(text: str, limit: int, offset: int) -> str:
    """A SELECT query for some of the solutions of another."""
    found = _PROLOGUE_THEN_WORD.match(text)
    start = found.start(1) if found else 0
    parts = {"prologue": text[:start], "query": text[start:], "limit": limit, "offset": offset}
    return fill("page", **{name: Fragment(part) for name, part in parts.items()})


def query_form(text: str) -> str:
    """The first keyword after the prologue, in capitals: SELECT, ASK, INSERT and so on."""
    found = _PROLOGUE_THEN_WORD.match(text)
    return found[1].upper() if found else ""
