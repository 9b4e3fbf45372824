"""A fact's state, as a pure function of its mentions, the reviewers' decisions and the facts around it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from kgupdate.dates import last_day
from kgupdate.graph.state.best_value import is_resolved
from kgupdate.graph.state.tally import Tally, pooled_confidence
from kgupdate.graph.stored.model import ACCEPTANCE_BAR, Decision, Period, State, Status, is_accepted
from kgupdate.graph.users.stance import Stance
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.phrases import is_office
from kgupdate.novelty.values import Match, Value

FEW_MENTIONS = 6
"""With more, a fact's record lists its key mentions, so that adding one more needn't fetch them all."""


@dataclass(slots=True, eq=False)
class Fact:
    iri: str
    recorded_at: str
    state: State | None = None
    """None once its last mention is withdrawn."""
    tally: Tally | None = None
    """None until its mentions are fetched."""
    decisions: list[Decision] = field(default_factory=list)
    """The acceptances and rejections that have not been undone."""
    stored_keys: tuple[str, ...] = ()
    stored_leading: tuple[str, ...] = ()
    stored_periods: tuple[str, ...] = ()

    @property
    def ruling(self) -> Decision | None:
        if not self.decisions:
            return None
        return max(self.decisions, key=lambda decision: decision.arrival)

    def note_stored_form(self) -> None:
        """Call this when its record is about to be written."""
        count = len(self.state.periods) if self.state else 0
        self.stored_periods = tuple(f"{self.iri}#period-{number}" for number in range(1, count + 1))
        self.stored_keys = self.stored_leading = ()
        if self.tally and (not self.tally.whole or len(self.tally.evidence) > FEW_MENTIONS):
            self.stored_keys = tuple(sorted(item.iri for item in self.tally.key_mentions))
            self.stored_leading = tuple(item.iri for item in self.tally.leading)

    @property
    def accepted_claim(self) -> Claim | None:
        return self.state.claim if self.state and is_accepted(self.state) else None

    @property
    def rejected(self) -> bool:
        return self.state is not None and self.state.status == "rejected"


def mortal_end(claim: Claim) -> str | None:
    """The person whose death would end this."""
    relation = claim.relation
    if not relation.ends_at_death or (
        relation.kind == "phrase" and not (claim.qualifier or is_office(claim.value.text))
    ):
        return None
    return claim.subject.iri if "person" in relation.subject_types else claim.value.iri


def derive(
    fact: Fact,
    periods: list[Period],
    rivals: Iterable[Fact],
    users: Stance,
    death: Sequence[str | None],
) -> State | None:
    """`rivals` share its subject and relation. `death` has a date, or None, for each report of its `mortal_end`'s."""
    tally, ruled = fact.tally, fact.ruling and fact.ruling.action
    if tally is None or not tally.evidence:
        # A rejection outlives its evidence, or the next source would bring the fact back.
        if fact.state and ruled == "rejected":
            return replace(
                fact.state, status="rejected", confidence=0, reason=None, sources=(), periods=(Period(None),)
            )
        return None
    claim, first, sources = tally.claim, tally.evidence[0], tally.sources
    if users.over and users.held and not periods[-1].ended:
        periods[-1] = _cut_short(periods[-1], users.held.end)
    if death and not periods[-1].ended:
        periods[-1] = _cut_short(periods[-1], max(day or "" for day in death) or None)

    confidence = pooled_confidence(sources)
    conflict = _conflict(fact, claim, first.arrival, rivals, users.rival) if claim.relation.functional else None
    reason: str | None = None
    if not is_resolved(claim):
        reason = "the date can't be resolved"
    elif conflict:
        reason = f"it conflicts with {conflict.date or conflict.text}"
    elif not ruled and first.resembles:
        reason = f"it may repeat {first.resembles.rpartition('/')[2]}"
    elif not ruled and users.knows and (users.over or not tally.ending):
        reason = sources[0].doubt  # what the user's data says already needs no review
    elif not ruled and users.unnamed:
        reason = f"it may repeat {users.unnamed}, which has no label in your data"
    elif not ruled:
        reason = sources[0].doubt or ("its confidence is low" if confidence < ACCEPTANCE_BAR else None)
    refused = ruled == "rejected" or (users.deprecated and not ruled)
    status: Status = "rejected" if refused else "proposed" if reason else "accepted"
    return State(
        claim=claim,
        status=status,
        confidence=confidence,
        in_force=not periods[-1].ended,
        arrival=first.arrival,
        reason=reason if status == "proposed" else None,
        conflicts_with=conflict if status == "proposed" else None,
        resembles=first.resembles if status == "proposed" else None,
        in_users_data=users.knows,
        sources=tuple(source.document for source in sources),
        periods=tuple(periods),
    )


def _cut_short(period: Period, died: str | None) -> Period:
    """An obituary may be the first report of a post, and then nothing says when that began."""
    return Period(None if died and (period.start or "") > last_day(died) else period.start, died, ended=True)


def _conflict(
    fact: Fact, claim: Claim, arrival: int, rivals: Iterable[Fact], users_value: Value | None
) -> Value | None:
    """The value that a reviewer accepted last stands first, then the user's own, then the one that came first."""
    if users_value and not fact.ruling:
        return users_value
    own = _seniority(fact, arrival)
    senior = [
        rival.state
        for rival in rivals
        if rival.state
        and (rival.ruling.action == "accepted" if rival.ruling else not rival.rejected)
        and _seniority(rival, rival.state.arrival) > own
    ]
    standing = (state.claim for state in sorted(senior, key=lambda state: state.arrival))
    others = (other for other in standing if compare_claims(claim, other) is Match.DIFFERENT)
    return next((other.value for other in others), None)


def _seniority(fact: Fact, arrival: int) -> int:
    return fact.ruling.arrival if fact.ruling else -arrival
