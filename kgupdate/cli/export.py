"""The command that gives the graph back."""

import csv
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli.settings import with_graph
from kgupdate.cli.terminal import plural, progress, say
from kgupdate.export.cells import inert

if TYPE_CHECKING:
    from kgupdate.export.job import Unmatched
    from kgupdate.knowledge_graph import KnowledgeGraph

_FORMATS = "trig, nquads, turtle, ntriples, jsonld, nanopub, quickstatements, sparql-update or csv."
_MOST_SHOWN = 100


@with_graph()
def export(
    graph: "KnowledgeGraph",
    form: Annotated[str | None, typer.Option("--format", "-f", metavar="F", help=_FORMATS)] = None,
    out: Annotated[
        str, typer.Option("--out", "--output", "-o", metavar="FILE", help="Its suffix can name format and compression.")
    ] = "-",
    vocabulary: Annotated[
        str | None,
        typer.Option("--vocabulary", metavar="NAME", help="wikidata, dbpedia, schema.org, ..."),
    ] = None,
    status: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="accepted (the default), proposed, rejected or all.")
    ] = None,
    relation: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only facts of this relation.")] = None,
    entity: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only facts with it at either end.")] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only facts reported from then on. For sparql-update, --changed-since."),
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Only facts reported up to then.")] = None,
    at: Annotated[str | None, typer.Option(metavar="DATE", help="The accepted facts that held then.")] = None,
    changed_since: Annotated[
        str | None,
        typer.Option(
            "--changed-since", "--since-revision", metavar="REVISION|DATE", help="Only what the store changed after it."
        ),
    ] = None,
    unmatched: Annotated[
        str | None, typer.Option(metavar="FILE", help="A CSV file for the facts that have no item or property.")
    ] = None,
) -> None:
    """Write the graph out: a backup, the facts, or the changes."""
    live = out != "-" or not sys.stdout.isatty()
    with progress(live=live) as tell, _listing(unmatched) as on_unmatched:
        done = graph.export(
            sys.stdout.buffer if out == "-" else out,
            format=form,
            vocabulary=vocabulary,
            status=status or (),
            relation=relation or (),
            entity=entity or (),
            since=since,
            until=until,
            at=at,
            changed_since=changed_since,
            on_unmatched=on_unmatched,
            on_progress=lambda written: tell(f"Exported {written:,}"),
        )
    what = plural(done.quads, "quad") if done.quads else plural(done.facts, "fact")
    left = f" Left out {plural(done.unmatched, 'fact')}{f', listed in {unmatched}' if unmatched else ''}."
    say(f"Exported {what} at revision {done.revision}.{left if done.unmatched else ''}", style="dim")


@contextmanager
def _listing(path: str | None) -> "Iterator[Callable[[Unmatched], None]]":
    from kgupdate.export.job import Unmatched
    from kgupdate.export.output import written

    if path is None:
        numbers = count(1)

        def show(fact: Unmatched) -> None:
            if (number := next(numbers)) <= _MOST_SHOWN:
                say(f"left out: {fact.statement}: {fact.reason}", style="yellow")
            elif number == _MOST_SHOWN + 1:
                say("left out: more; --unmatched FILE lists them all", style="yellow")

        yield show
        return
    with written(path) as stream, io.TextIOWrapper(stream, "utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(Unmatched._fields)
        yield lambda fact: writer.writerow(map(inert, fact))
