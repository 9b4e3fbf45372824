"""Run a user's query: one of `queries/`, a file, or SPARQL text."""

import re
from collections.abc import Mapping
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from kgupdate.dates import last_day, parse_date
from kgupdate.errors import InputError, QueryError
from kgupdate.graph.stored.lookup import read_head
from kgupdate.graph.stored.minting import Minter
from kgupdate.graph.stored.vocabulary import PREFIXES, as_iri
from kgupdate.resources import bundled
from kgupdate.sources import files
from kgupdate.stores.base import QueryResult, Store
from kgupdate.stores.sparql import bind, query_form

_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH"}
_QUERIES = {"SELECT", "ASK", "CONSTRUCT", "DESCRIBE"}


def named_queries() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("queries").glob("*.rq"))}


def run_query(store: Store, query: str, parameters: Mapping[str, str]) -> QueryResult:
    if "fact" in parameters and (head := read_head(store)):  # its id will do, as reports show it
        parameters = {**parameters, "fact": Minter(head.base).expand("fact", parameters["fact"])}
    return store.query(_prepared(query, parameters))


def _prepared(query: str, parameters: Mapping[str, str]) -> str:
    text = _text_of(query)
    if query_form(text) in _UPDATES:
        raise QueryError("that is an update, and `query` only reads; `kgupdate load` adds triples")
    text = bind(text, {name: _term(name, value) for name, value in parameters.items()})
    # On the first line, so that errors keep their line numbers. The query's own prefixes come later, and win.
    return "".join(f"PREFIX {prefix}: <{ns.iri}> " for prefix, ns in PREFIXES.items() if f"{prefix}:" in text) + text


def _term(parameter: str, value: str) -> NamedNode | Literal:
    """`since` and `at` are dates in any spelling. At a year or month means at its end."""
    if parameter == "since":
        return Literal(parse_date(value))
    if parameter == "at":
        return Literal(last_day(parse_date(value)))
    return as_iri(value) or Literal(value)


def _text_of(query: str) -> str:
    if "{" in query or (query_form(query) in _QUERIES | _UPDATES and re.search(r"[<?*]", query)):
        return query
    path = query if query == files.STDIN or Path(query).is_file() else named_queries().get(query.removesuffix(".rq"))
    if path is None:
        raise InputError(f"{query!r} is no SPARQL, file or named query; the names are {', '.join(named_queries())}")
    return files.read_text(path)
