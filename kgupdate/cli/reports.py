"""Facts, changes and summaries, as people read them."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from kgupdate.cli.terminal import Cell, plural, show, show_table

if TYPE_CHECKING:
    from kgupdate.graph.looking.history import Change
    from kgupdate.graph.looking.summary import Summary
    from kgupdate.graph.looking.views import Citation, DecisionView, Explanation, FactView
    from kgupdate.graph.stored.model import Period
    from kgupdate.knowledge_graph import KnowledgeGraph

CHANGES_SHOWN = 60
_KIND_STYLES = {"added": "green", "proposed": "yellow", "conflict": "red", "withdrawn": "red", "rejected": "red"}
_KIND_WORDS = {"conflict": "in conflict", "confirmed": "already in your data"}
_STATEMENT_WIDTH = 72
_NO_SOURCE = "By a decision or a retraction"


def short_id(fact: "FactView") -> str:
    return fact.iri.rpartition("/")[2] if fact.iri else ""


def statement(fact: "FactView") -> str:
    qualifier = f" ({fact.qualifier})" if fact.qualifier else ""
    return f"{fact.subject_name}: {fact.relation_label} {fact.value}{qualifier}{'' if fact.in_force else ', ended'}"


def _standing(fact: "FactView") -> str:
    if fact.iri is None:
        return "your data"
    return fact.status if fact.in_force else f"{fact.status}, ended"


def _source(citation: "Citation") -> list[Cell]:
    where = "  ".join(filter(None, [citation.date, citation.url]))
    return [(citation.title or citation.document, "bold"), (f"  {where}", "dim")]


def show_changes(changes: Sequence["Change"], cause: str = _NO_SOURCE) -> None:
    """Under the document that caused them, or else under `cause`."""
    width = min(max((len(change.statement) for change in changes), default=0), _STATEMENT_WIDTH)
    for source, group in groupby(changes, key=lambda change: _source(change.cause) if change.cause else None):
        show(*source or [(cause, "bold")])
        for change in group:
            fact = change.fact
            note = (fact.reason or "") if fact and change.kind in ("proposed", "conflict") else ""
            show(
                (f"  {change.kind:<10}", _KIND_STYLES.get(change.kind, "cyan")),
                f"{change.statement:<{width}}",
                (f"  {short_id(fact) if fact else ''}  {note}", "dim"),
            )
        show()


def show_run(graph: "KnowledgeGraph", summary: "Summary", cause: str = _NO_SOURCE) -> None:
    if summary.changes:
        show_changes(graph.changes(run=summary.run, limit=CHANGES_SHOWN), cause)
    if summary.changes.total() > CHANGES_SHOWN:
        show((f"These are the last {CHANGES_SHOWN} changes; `kgupdate changes` lists all.", "dim"))


def describe_decision(decision: "DecisionView") -> str:
    by = f" by {decision.reviewer}" if decision.reviewer else ""
    about = f": {decision.statement}" if decision.statement else ""
    new_entity = f", and is now {decision.about}" if decision.action == "split" else ""
    return (
        f"Decision {decision.id}{' (undone)' if decision.undone_at else ''}, {decision.action}{by}{about}{new_entity}"
    )


def describe(summary: "Summary") -> str:
    known = f" ({summary.verdicts['known']:,} known)" if summary.verdicts["known"] else ""
    others = {
        "read before": summary.already_read,
        "in place of an earlier version": summary.replaced,
        "naming no one tracked": summary.untracked,
        "skipped as not English": summary.other_language,
        "skipped as unreadable": summary.skipped,
    }
    read = [plural(summary.documents, "document"), plural(summary.verdicts.total(), "mention") + known]
    return ", ".join([*read, *(f"{count:,} {cause}" for cause, count in others.items() if count)])


def describe_changes(summary: "Summary") -> str:
    counts = [f"{count:,} {_KIND_WORDS.get(kind, kind)}" for kind, count in summary.changes.most_common()]
    return f"Facts: {', '.join(counts)}." if counts else "No fact changed."


def show_facts(facts: Sequence["FactView"]) -> None:
    rows: list[list[Cell]] = [
        [
            fact.subject_name,
            fact.relation_label,
            f"{fact.value} ({fact.qualifier})" if fact.qualifier else fact.value,
            (_standing(fact), "" if fact.status == "accepted" and fact.in_force else "yellow"),
            "" if fact.confidence is None else f"{fact.confidence:.2f}",
            (short_id(fact), "dim"),
        ]
        for fact in facts
    ]
    show_table(["subject", "relation", "value", "status", "confidence", "fact"], rows)


def show_explanation(explanation: "Explanation") -> None:
    fact = explanation.fact
    show((statement(fact), "bold"))
    show((fact.iri or "", "dim"))
    show(f"{_standing(fact)}, confidence {fact.confidence:.2f}", f": {fact.reason}" if fact.reason else "")
    for dates in filter(None, map(_dates, explanation.periods)):
        show(dates)
    for decision in explanation.decisions:
        show(describe_decision(decision))
    for citation in explanation.evidence:
        show()
        show_citation(citation)


def _dates(period: "Period") -> str:
    parts = [f"first reported {period.start}"] if period.start else []
    if period.end:
        parts.append(f"ended at some time before {period.end}" if period.ended_earlier else f"ended by {period.end}")
    elif period.ended:
        parts.append("ended")
    return ", ".join(parts)


def show_citation(citation: "Citation") -> None:
    show(*_source(citation))
    before, value, after = (citation.sentence or citation.value).partition(citation.value)
    show("  “", before, (value, "underline"), after, "”")
    notes = [
        citation.verdict,
        "says that it ended" if citation.ended else None,
        f"confidence {citation.confidence:.2f}",
    ]
    show(("  " + ", ".join(filter(None, [*notes, citation.model, f"document {citation.document}"])), "dim"))
