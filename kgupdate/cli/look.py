"""The commands that only read the store: query, facts, changes, why and validate."""

from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli import reports
from kgupdate.cli.settings import AsJson, with_graph
from kgupdate.cli.terminal import plural, progress, say, show, write_json
from kgupdate.errors import InputError

if TYPE_CHECKING:
    from kgupdate.knowledge_graph import KnowledgeGraph

_ADVICE_ON_GRAPHS = ". Each fact is in a graph of its own: put the pattern inside GRAPH ?fact { ... }"


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@with_graph()
def query(
    graph: "KnowledgeGraph",
    query: Annotated[str, typer.Argument(metavar="NAME|FILE|TEXT", help="A query of queries/, a file, or SPARQL.")],
    parameters: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="Set a parameter of the query.")
    ] = None,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.table,
) -> None:
    """Run a SPARQL query."""
    from kgupdate.cli.results import show_result

    pairs = [parameter.partition("=") for parameter in parameters or ()]
    if not all(equals for _, equals, _ in pairs):
        raise InputError("write a parameter as --param NAME=VALUE")
    result = graph.query(query, {name: value for name, _, value in pairs})
    misses_graphs = "{" in query and "kg:" in query and "GRAPH" not in query.upper()
    show_result(result, form, if_empty=_ADVICE_ON_GRAPHS if misses_graphs else "")


@with_graph()
def facts(
    graph: "KnowledgeGraph",
    entity: Annotated[str, typer.Argument(help="A name, id or IRI.")],
    at: Annotated[str | None, typer.Option(metavar="DATE", help="Only the accepted facts that held then.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what is known about an entity."""
    found = graph.facts(entity, at=at)
    if as_json:
        write_json(map(asdict, found))
    else:
        reports.show_facts(found)


@with_graph()
def changes(
    graph: "KnowledgeGraph",
    since: Annotated[str | None, typer.Option(metavar="DATE", help="All runs from this day (UTC) on.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the latest so many.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what the last run changed."""
    found = graph.changes(since=since, limit=limit)
    if as_json:
        write_json(map(asdict, found))
    else:
        reports.show_changes(found)
        say(plural(len(found), "change"), style="dim")


@with_graph()
def why(
    graph: "KnowledgeGraph",
    fact: Annotated[str, typer.Argument(help="A fact's IRI, or its id as `facts` and `changes` show it.")],
    as_json: AsJson = False,
) -> None:
    """Show the evidence for a fact."""
    explanation = graph.why(fact)
    if as_json:
        write_json([asdict(explanation) | {"periods": [period._asdict() for period in explanation.periods]}])
    else:
        reports.show_explanation(explanation)


@with_graph()
def validate(graph: "KnowledgeGraph") -> None:
    """Check kgupdate's records against the SHACL shapes and one another."""
    with progress() as tell:
        problems = graph.validate(lambda done, total: tell(f"Checked {done:,} of {total:,} records", done, total))
    for record, message in problems:
        show((record, "bold"), f"  {message}")
    show(f"The store {graph.store.location} ", f"has {plural(len(problems), 'problem')}." if problems else "is valid.")
    if problems:
        raise typer.Exit(1)
