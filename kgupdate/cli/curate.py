"""The commands that correct the graph: review, entity and retract."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from kgupdate.cli import reports, reviewing
from kgupdate.cli.settings import AsJson, Reviewer, with_graph
from kgupdate.cli.terminal import show
from kgupdate.errors import InputError

if TYPE_CHECKING:
    from kgupdate.graph.looking.summary import Summary
    from kgupdate.knowledge_graph import KnowledgeGraph

Entity = Annotated[str, typer.Argument(help="A name, id or IRI.")]
Documents = Annotated[list[str] | None, typer.Option("--document", metavar="ID", help="A document's id. Repeatable.")]

entity = typer.Typer(help="Correct who is who.", no_args_is_help=True)


@with_graph()
def review(
    graph: "KnowledgeGraph",
    accept: Annotated[list[str] | None, typer.Option(metavar="FACT", help="Accept a fact. Repeatable.")] = None,
    reject: Annotated[list[str] | None, typer.Option(metavar="FACT", help="Reject a fact. Repeatable.")] = None,
    correct: Annotated[
        str | None, typer.Option(metavar="FACT", help="Correct a fact, with --value, --relation or --ended.")
    ] = None,
    value: Annotated[str | None, typer.Option(help="The right value: text, a date, a name or an IRI.")] = None,
    relation: Annotated[str | None, typer.Option(help="The right relation.")] = None,
    ended: Annotated[bool | None, typer.Option("--ended/--in-force", help="Whether the fact is over.")] = None,
    file: Annotated[
        str | None,
        typer.Option("--file", metavar="FILE", help="Decisions, as CSV or JSON Lines; - for standard input."),
    ] = None,
    undo: Annotated[
        str | None, typer.Option(metavar="ID", help="Undo a decision, by its number or by its fact's id.")
    ] = None,
    as_list: Annotated[bool, typer.Option("--list", help="Only list the proposals.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="List them as CSV, to fill in and give to --file.")] = False,
    as_json: AsJson = False,
    history: Annotated[bool, typer.Option("--history", help="List the decisions that were made.")] = False,
    about: Annotated[str | None, typer.Option("--entity", help="Only the proposals about this entity.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only so many.")] = None,
    reviewer: Reviewer = None,
) -> None:
    """Accept, reject or correct facts. In a terminal, without flags, it asks about each proposal."""
    correction = {"new_value": value, "new_relation": relation, "new_ended": ended}
    if correct is None and any(part is not None for part in correction.values()):
        raise InputError("say which fact is to be corrected, with --correct FACT")
    deciding = bool(accept or reject or correct is not None)
    if deciding + (file is not None) + (undo is not None) + history + (as_list or as_csv) > 1:
        raise InputError("one thing at a time: decide by flags, or give one of --file, --undo, --history and --list")
    if undo is not None:
        _report(graph, graph.undo(undo), as_json)
    elif deciding or file is not None:
        corrections = [] if correct is None else [{"fact": correct, "decision": "correct", **correction}]
        summary = graph.review(file or corrections, accept=accept or (), reject=reject or (), reviewer=reviewer)
        _report(graph, summary, as_json)
    elif history:
        reviewing.list_decisions(graph.decisions(limit=limit), as_json)
    elif as_list or as_csv or as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        write = reviewing.list_as_csv if as_csv else reviewing.list_as_json if as_json else reviewing.list_proposals
        write(graph.proposals(about, limit=limit))
    else:
        reviewing.ask(graph, about, limit, reviewer)


@with_graph()
def retract(
    graph: "KnowledgeGraph", document: Annotated[str, typer.Option(metavar="ID", help="The document's id or URL.")]
) -> None:
    """Take back all that one document said."""
    summary = graph.retract(document)
    reports.show_run(graph, summary, f"By retracting {document}")
    show(f"Retracted {document}. {reports.describe_changes(summary)}")


@entity.command()
@with_graph()
def merge(
    graph: "KnowledgeGraph",
    duplicate: Entity,
    into: Annotated[str, typer.Argument(help="The entity that stays.")],
    reviewer: Reviewer = None,
) -> None:
    """Make two entities one. The first leaves a redirect."""
    _report(graph, graph.entity_merge(duplicate, into, reviewer=reviewer))


@entity.command()
@with_graph()
def split(
    graph: "KnowledgeGraph",
    entity: Entity,
    documents: Documents = None,
    names: Annotated[
        list[str] | None, typer.Option("--name", help="The documents that use this as the fullest name. Repeatable.")
    ] = None,
    reviewer: Reviewer = None,
) -> None:
    """Give what some documents say to a new entity, a namesake."""
    _report(graph, graph.entity_split(entity, documents=documents or (), names=names or (), reviewer=reviewer))


@entity.command()
@with_graph()
def link(
    graph: "KnowledgeGraph",
    entity: Entity,
    to: Annotated[str, typer.Argument(help="Whom it means: a name, an id, or any IRI.")],
    documents: Documents = None,
    reviewer: Reviewer = None,
) -> None:
    """Say whom a name means, in all documents or in some."""
    _report(graph, graph.entity_link(entity, to, documents=documents or (), reviewer=reviewer))


@entity.command()
@with_graph()
def erase(graph: "KnowledgeGraph", entity: Entity, reviewer: Reviewer = None) -> None:
    """Remove a person and the quotes about them for good, and keep them from being added again."""
    summary = graph.entity_erase(entity, reviewer=reviewer)
    show(f"Erased, as decision {summary.decisions[0].id}. {reports.describe_changes(summary)}")


def _report(graph: "KnowledgeGraph", summary: "Summary", as_json: bool = False) -> None:
    if as_json:
        reviewing.list_decisions(summary.decisions, as_json)
        return
    reports.show_run(graph, summary)
    for decision in summary.decisions[-reports.CHANGES_SHOWN :]:
        show(reports.describe_decision(decision))
    show(reports.describe_changes(summary))
