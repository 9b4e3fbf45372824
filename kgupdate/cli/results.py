"""Print the result of a SPARQL query."""

import csv
import sys
from typing import Any

from pyoxigraph import BlankNode, Literal, QueryBoolean, QueryResultsFormat, QuerySolutions, RdfFormat, serialize

from kgupdate.cli.terminal import plural, say, show, show_table
from kgupdate.export.cells import inert
from kgupdate.graph.stored.vocabulary import PREFIXES
from kgupdate.stores.base import QueryResult


def show_result(result: QueryResult, form: str, *, if_empty: str = "") -> None:
    if not isinstance(result, QuerySolutions | QueryBoolean):
        serialize(result, sys.stdout.buffer, RdfFormat.JSON_LD if form == "json" else RdfFormat.N_TRIPLES)
    elif form == "json":
        result.serialize(sys.stdout.buffer, QueryResultsFormat.JSON)
        sys.stdout.buffer.write(b"\n")
    elif isinstance(result, QueryBoolean):
        show(str(bool(result)).lower())
    elif form == "csv":
        writer = csv.writer(sys.stdout)
        writer.writerow(variable.value for variable in result.variables)
        writer.writerows([inert(_text(term)) for term in solution] for solution in result)
    else:
        header = [variable.value for variable in result.variables]
        rows = [[_abbreviated(term) for term in solution] for solution in result]
        show_table(header, rows)
        say(plural(len(rows), "row") + ("" if rows else if_empty), style="dim")


def _text(term: Any) -> str:
    return "" if term is None else str(term if isinstance(term, BlankNode) else getattr(term, "value", term))


def _abbreviated(term: Any) -> str:
    text = _text(term)
    for prefix, namespace in () if isinstance(term, Literal) else PREFIXES.items():
        if text.startswith(namespace.iri):
            return f"{prefix}:{text.removeprefix(namespace.iri)}"
    return text
