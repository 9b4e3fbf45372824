"""A fact's state, as a pure function of its mentions, the reviewers' decisions and the facts around it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kgupdate.graph.model import Decision, State, Status
from kgupdate.graph.tally import ACCEPTANCE_BAR, Tally, is_resolved
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.phrases import is_office
from kgupdate.novelty.values import Match, Value


@dataclass(slots=True, eq=False)
class Fact:
    iri: str
    recorded_at: str
    state: State | None = None
    """None once its last mention is withdrawn."""
    tally: Tally | None = None
    """None until its mentions are fetched."""
    decisions: list[Decision] = field(default_factory=list)
    """Those not undone."""

    @property
    def ruling(self) -> Status | None:
        return max(self.decisions, key=lambda decision: decision.arrival).outcome if self.decisions else None


def mortal_end(claim: Claim) -> str | None:
    """The person whose death would end this."""
    relation = claim.relation
    if not relation.ends_at_death or (
        relation.kind == "phrase" and not (claim.qualifier or is_office(claim.value.text))
    ):
        return None
    return claim.subject.iri if "person" in relation.subject_types else claim.value.iri


def derive(fact: Fact, rivals: Iterable[Fact], users_claims: Sequence[Claim], death: Sequence[Claim]) -> State | None:
    """`rivals` share its subject and relation. `death` is what is accepted about the death of its `mortal_end`."""
    tally = fact.tally
    if tally is None or not tally.evidence:
        return None
    claim, arrival = tally.claim, tally.evidence[0].arrival
    sources, confidence, periods = tally.sources, tally.confidence, list(tally.periods)
    if death and not periods[-1].ended:
        periods[-1] = periods[-1]._replace(end=max(c.value.date or "" for c in death) or None, ended=True)

    conflict = _conflict(claim, arrival, rivals, users_claims) if claim.relation.functional else None
    reason: str | None
    if not is_resolved(claim):
        reason = "the date can't be resolved"
    elif conflict:
        reason = f"it conflicts with {conflict.date or conflict.text}"
    else:
        reason = sources[0].doubt or ("its confidence is low" if confidence < ACCEPTANCE_BAR else None)
    status: Status = "proposed" if reason else "accepted"
    if fact.ruling == "rejected" or (fact.ruling and is_resolved(claim)):
        status = fact.ruling
    return State(
        claim=claim,
        status=status,
        confidence=confidence,
        in_force=not periods[-1].ended,
        arrival=arrival,
        reason=reason if status == "proposed" else None,
        conflicts_with=conflict,
        in_users_data=any(compare_claims(claim, held) in (Match.SAME, Match.COARSER) for held in users_claims),
        sources=tuple(source.document for source in sources),
        periods=tuple(periods),
    )


def _conflict(claim: Claim, arrival: int, rivals: Iterable[Fact], users_claims: Sequence[Claim]) -> Value | None:
    """The user's own value stands first, then one that a reviewer accepted, then the one that came first."""
    if any(compare_claims(claim, held) is not Match.DIFFERENT for held in users_claims):
        users_claims = []
    standing = [
        rival.state.claim
        for rival in rivals
        if rival.state and (rival.ruling == "accepted" or (rival.ruling is None and rival.state.arrival < arrival))
    ]
    others = (other for other in (*users_claims, *standing) if compare_claims(claim, other) is Match.DIFFERENT)
    return next((other.value for other in others), None)
