"""Put proposals before a reviewer: as a list, or one at a time in the terminal."""

import csv
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from string import digits
from typing import TYPE_CHECKING, Any

from kgupdate.cli import reports
from kgupdate.cli.terminal import plural, say, show, show_table, write_json
from kgupdate.errors import InputError, NotFoundError
from kgupdate.export.cells import inert

if TYPE_CHECKING:
    from kgupdate.graph.browsing.sketching import DoubtfulName, Sketch
    from kgupdate.graph.proposals import Proposal
    from kgupdate.graph.views import DecisionView
    from kgupdate.knowledge_graph import KnowledgeGraph

_PAGE = 20
_COLUMNS = (
    "decision new_value fact subject relation value qualifier ended confidence reason sentence document url".split()
)


def list_proposals(proposals: Sequence["Proposal"], form: str) -> None:
    if form == "json":
        write_json(map(_record, proposals))
    elif form == "csv":
        sys.stdout.write("\ufeff")  # or Excel takes it for another encoding
        writer = csv.writer(sys.stdout)
        writer.writerow(_COLUMNS)
        for record in map(_record, proposals):
            writer.writerow(inert("" if record[name] is None else str(record[name])) for name in _COLUMNS)
    else:
        rows = [
            [reports.short_id(p.fact), reports.statement(p.fact), f"{p.fact.confidence:.2f}", _reason(p)]
            for p in proposals
        ]
        if rows:
            show_table(["fact", "statement", "confidence", "proposed because"], rows)
        say(plural(len(rows), "proposal"), style="dim")


def _reason(proposal: "Proposal") -> str:
    others = (f"{one.name} <{one.iri}>" for name, one in _choices(proposal) if one.iri != name.entity)
    return ": ".join(filter(None, [proposal.fact.reason, ", ".join(others)]))


def _choices(proposal: "Proposal") -> "list[tuple[DoubtfulName, Sketch]]":
    return [(name, candidate) for name in proposal.names for candidate in name.candidates]


def _record(proposal: "Proposal") -> dict[str, Any]:
    """The fact goes by its whole IRI, since a spreadsheet would take some short ids for numbers."""
    fact, source = proposal.fact, proposal.evidence
    said = [fact.iri, fact.subject_name, fact.relation, fact.value, fact.qualifier, not fact.in_force]
    values = [None, None, *said, fact.confidence, fact.reason, source.sentence, source.document, source.url]
    doubts = {"candidates": proposal.candidates, "doubtful_names": list(map(asdict, proposal.names))}
    return dict(zip(_COLUMNS, values, strict=True)) | doubts


def list_decisions(decisions: Sequence["DecisionView"], as_json: bool) -> None:
    if as_json:
        write_json(map(asdict, decisions))
        return
    rows = [
        [str(d.id), d.time, d.reviewer or "", d.action + (", undone" if d.undone_at else ""), d.statement]
        for d in decisions
    ]
    show_table(["decision", "time", "reviewer", "what", "about"], rows)


def ask(graph: "KnowledgeGraph", entity: str | None, limit: int | None, reviewer: str | None) -> None:
    """Each answer is stored at once, so the reviewer can stop at any time."""
    waiting, made = islice(_unseen(graph, entity), limit), list[tuple[int, "Proposal"]]()
    again: list[Proposal] = []
    while proposal := again.pop() if again else next(waiting, None):
        _show(proposal)
        choices = {str(number): choice for number, choice in enumerate(_choices(proposal), 1)}
        try:
            answer = input("accept, reject, correct, skip, undo or quit? [a/r/c/s/u/q] ").strip().lower()
            answer = answer if answer in choices else answer[:1].strip(digits)
            value = input("the right value: ") if answer == "c" else None
        except EOFError:
            answer = "q"
        if answer == "q":
            break
        if answer in ("a", "r", "c", *choices):
            try:
                if answer in choices:
                    name, meant = choices[answer]
                    summary = graph.entity_link(name.entity, meant.iri, documents=name.documents, reviewer=reviewer)
                else:
                    ruling = {"fact": proposal.fact.iri, "decision": answer, "new_value": value}
                    summary = graph.review([ruling], reviewer=reviewer)
                made += ((decision.id, proposal) for decision in summary.decisions)
            except (InputError, NotFoundError) as error:
                say(str(error), style="red")
                again.append(proposal)
        elif answer == "u" and made:
            number, earlier = made.pop()
            graph.undo(number)
            again += [proposal, earlier]
        elif answer != "s":
            again.append(proposal)
    show(f"{plural(len(made), 'decision')} made.", "" if proposal else " No more proposals.")


def _unseen(graph: "KnowledgeGraph", entity: str | None) -> Iterator["Proposal"]:
    seen: set[str | None] = set()
    while page := [p for p in graph.proposals(entity, limit=len(seen) + _PAGE) if p.fact.iri not in seen][:_PAGE]:
        seen.update(proposal.fact.iri for proposal in page)
        yield from page


def _show(proposal: "Proposal") -> None:
    fact = proposal.fact
    show()
    show((reports.statement(fact), "bold"), (f"  {reports.short_id(fact)}", "dim"))
    show((f"Proposed because {fact.reason} (confidence {fact.confidence:.2f}).", "yellow"))
    if proposal.resembles:
        show(f"That fact is: {reports.statement(proposal.resembles)}")
    reports.show_citation(proposal.evidence)
    for number, (name, candidate) in enumerate(_choices(proposal), 1):
        show(f"Answer {number} if “{name.name}” means {candidate.name}", (f"  {candidate.iri}", "dim"))
        show((f"  {'; '.join(candidate.facts)}", "dim"))
