"""An office that has one holder at a time is over for whoever was last reported in it before another was."""

import re

from kgupdate.entities.text import fold, is_slip
from kgupdate.graph.state.derive import Fact
from kgupdate.graph.state.tally import Tally
from kgupdate.graph.stored.model import Evidence, Period
from kgupdate.graph.timing.departures import looks_back
from kgupdate.graph.timing.returns import comes_well_after
from kgupdate.graph.working.memory import Memory
from kgupdate.meanings import meaning_of
from kgupdate.novelty.claims import Claim

_TAKES_OFFICE = re.compile(
    r"(?<!be )\b(?:sworn in|inaugurated|t(?:ook|akes|aken) office)\b"
    r"|\bnew (?i:president|prime minister|mayor|governor)\b|就任した|新(?:大統領|首相|知事|[市町村]長)"
)


def holders_of(claim: Claim, memory: Memory) -> list[Fact]:
    """All who have held the claim's office, if it is one of a place and has one holder."""
    if claim.relation.kind != "open" or not meaning_of(claim.relation.label).one_holder:
        return []
    place = memory.entity(claim.entities[0])
    facts = memory.facts_of(place.iri, claim.relation) if place.type == "place" else []
    return [fact for fact in facts if fact.state and fact.state.claim.value.iri not in (None, place.iri)]


def ended_by_successor(fact: Fact, periods: list[Period], memory: Memory) -> list[Period]:
    tally = memory.tally(fact)
    if periods[-1].ended or not tally.claim.value.iri:
        return periods
    holders = holders_of(tally.claim, memory)
    others = [other for other in holders if other is not fact and other.accepted_claim]
    memory.recall_evidence(others)
    days = [day for other in others if (day := _succeeded_by(tally, memory.tally(other)))]
    return [*periods[:-1], Period(periods[-1].start, min(days), ended=True, ended_earlier=True)] if days else periods


def _succeeded_by(holder: Tally, other: Tally) -> str | None:
    """The day by which it had happened. A story may name any past president in passing, so one report seldom does."""
    if is_slip(fold(holder.claim.value.text)[-1], fold(other.claim.value.text)[-1]):  # one person, spelt two ways
        return None
    own = holder.key_mentions
    later = [report for report in other.leading if _is_current(report) and all(_follows(report, one) for one in own)]
    is_shown = len(later) > 1 or any(_TAKES_OFFICE.search(report.quote or "") for report in later)
    return min(report.document_date or "" for report in later) if is_shown else None


def _is_current(report: Evidence) -> bool:
    day = report.document_date
    return day is not None and report.is_strong and not (report.ended or looks_back(report.quote or "", day))


def _follows(report: Evidence, other: Evidence) -> bool:
    """A reviewer's correction overrules the reports that had arrived by then."""
    overruled = other.decision and other.arrival > report.arrival
    return other.document_date is not None and not overruled and comes_well_after(report, other)
