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
    from kgupdate.graph.browsing.proposals import Proposal
    from kgupdate.graph.browsing.sketching import DoubtfulName, Sketch
    from kgupdate.graph.looking.summary import Summary
    from kgupdate.graph.looking.views import DecisionView
    from kgupdate.knowledge_graph import KnowledgeGraph

_PAGE = 20
_COLUMNS = (
    "decision new_value fact subject relation value qualifier ended confidence reason sentence document url".split()
)


def list_proposals(proposals: Sequence["Proposal"]) -> None:
    rows = [
        [reports.short_id(one.fact), reports.statement(one.fact), f"{one.fact.confidence:.2f}", _reason(one)]
        for one in proposals
    ]
    if rows:
        show_table(["fact", "statement", "confidence", "proposed because"], rows)
    say(plural(len(rows), "proposal"), style="dim")


def list_as_json(proposals: Sequence["Proposal"]) -> None:
    write_json(map(_record, proposals))


def list_as_csv(proposals: Sequence["Proposal"]) -> None:
    sys.stdout.write("\ufeff")  # or Excel takes it for another encoding
    writer = csv.writer(sys.stdout)
    writer.writerow(_COLUMNS)
    for record in map(_record, proposals):
        writer.writerow(inert("" if record[name] is None else str(record[name])) for name in _COLUMNS)


def _reason(proposal: "Proposal") -> str:
    others = (f"{one.name} <{one.iri}>" for name, one in _choices(proposal) if one.iri != name.entity)
    return ": ".join(filter(None, [proposal.fact.reason, ", ".join(others)]))


def _choices(proposal: "Proposal") -> "list[tuple[DoubtfulName, Sketch]]":
    return [(name, candidate) for name in proposal.names for candidate in name.candidates]


def _record(proposal: "Proposal") -> dict[str, Any]:
    """The fact goes by its whole IRI, since a spreadsheet would take some short ids for numbers."""
    fact, source = proposal.fact, proposal.evidence
    return {
        "decision": None,
        "new_value": None,
        "fact": fact.iri,
        "subject": fact.subject_name,
        "relation": fact.relation,
        "value": fact.value,
        "qualifier": fact.qualifier,
        "ended": not fact.in_force,
        "confidence": fact.confidence,
        "reason": fact.reason,
        "sentence": source.sentence,
        "document": source.document,
        "url": source.url,
        "candidates": proposal.candidates,
        "doubtful_names": list(map(asdict, proposal.names)),
    }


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
    session = _Session(graph, reviewer, islice(_unseen(graph, entity), limit))
    try:
        while proposal := session.next_proposal():
            _show(proposal)
            answer = input("accept, reject, correct, skip, undo or quit? [a/r/c/s/u/q] ").strip().lower()
            if answer.startswith("q"):
                return
            session.take(proposal, answer)
        show("No more proposals.")
    except EOFError:
        show()
    finally:
        show(f"{plural(len(session.made), 'decision')} made.")


class _Session:
    def __init__(self, graph: "KnowledgeGraph", reviewer: str | None, waiting: Iterator["Proposal"]) -> None:
        self._graph, self._reviewer, self._waiting = graph, reviewer, waiting
        self._again: list[Proposal] = []
        self.made: list[tuple[int, Proposal]] = []
        """Each decision's number, with what it was about."""

    def next_proposal(self) -> "Proposal | None":
        return self._again.pop() if self._again else next(self._waiting, None)

    def take(self, proposal: "Proposal", answer: str) -> None:
        """The proposal comes up again, unless the answer settles or skips it."""
        if answer.startswith("s"):
            return
        try:
            summary = self._decide(proposal, answer)
        except (InputError, NotFoundError) as error:
            say(str(error), style="red")
            summary = None
        if summary:
            self.made += ((decision.id, proposal) for decision in summary.decisions)
            return
        self._again.append(proposal)
        if answer.startswith("u") and self.made:
            number, earlier = self.made[-1]
            self._graph.undo(number)
            self.made.pop()
            self._again.append(earlier)

    def _decide(self, proposal: "Proposal", answer: str) -> "Summary | None":
        for number, (name, meant) in enumerate(_choices(proposal), 1):
            if answer == str(number):
                return self._graph.entity_link(
                    name.entity, meant.iri, documents=name.documents, reviewer=self._reviewer
                )
        if not answer.startswith(("a", "r", "c")):
            return None
        value = input("the right value: ") if answer.startswith("c") else None
        ruling = {"fact": proposal.fact.iri, "decision": answer[0], "new_value": value}
        return self._graph.review([ruling], reviewer=self._reviewer)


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
