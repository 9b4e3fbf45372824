"""Put proposals before a reviewer: as a list, or one at a time in the terminal."""

import csv
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

from kgupdate.cli import reports
from kgupdate.cli.terminal import plural, say, show, show_table, write_json
from kgupdate.errors import InputError, NotFoundError
from kgupdate.export.cells import inert

if TYPE_CHECKING:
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
        facts = (proposal.fact for proposal in proposals)
        rows = [[reports.short_id(f), reports.statement(f), f"{f.confidence:.2f}", f.reason or ""] for f in facts]
        show_table(["fact", "statement", "confidence", "proposed because"], rows)
        say(plural(len(rows), "proposal"), style="dim")


def _record(proposal: "Proposal") -> dict[str, Any]:
    """The fact goes by its whole IRI, since a spreadsheet would take some short ids for numbers."""
    fact, source = proposal.fact, proposal.evidence
    said = [fact.iri, fact.subject_name, fact.relation, fact.value, fact.qualifier, not fact.in_force]
    values = [None, None, *said, fact.confidence, fact.reason, source.sentence, source.document, source.url]
    return dict(zip(_COLUMNS, values, strict=True)) | {"candidates": proposal.candidates}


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
        try:
            answer = input("accept, reject, correct, skip, undo or quit? [a/r/c/s/u/q] ").strip().lower()[:1]
            value = input("the right value: ") if answer == "c" else None
        except EOFError:
            answer = "q"
        if answer == "q":
            break
        if answer in ("a", "r", "c"):
            try:
                ruling = {"fact": proposal.fact.iri, "decision": answer, "new_value": value}
                made += ((decision.id, proposal) for decision in graph.review([ruling], reviewer=reviewer).decisions)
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
    for candidate in proposal.candidates:
        show(f"The name may mean {candidate}")
    reports.show_citation(proposal.evidence)
