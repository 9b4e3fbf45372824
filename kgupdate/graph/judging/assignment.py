"""Assign mentions to facts, and keep every fact's state equal to what its evidence derives."""

from collections.abc import Collection
from itertools import count

from kgupdate.graph.judging import succession, workplace
from kgupdate.graph.judging.matching import Judgement
from kgupdate.graph.state.derive import Fact, derive, mortal_end
from kgupdate.graph.state.tally import Tally
from kgupdate.graph.stored.model import Evidence, State
from kgupdate.graph.users.held import Held
from kgupdate.graph.users.stance import Stance
from kgupdate.graph.working.memory import Memory
from kgupdate.graph.working.pending import FactChange, Pending
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.values import Match


class Assigner:
    def __init__(self, memory: Memory, pending: Pending, now: str) -> None:
        self._memory, self._pending, self._now = memory, pending, now
        self._before: dict[Fact, State | None] = {}
        self._causes: dict[Fact, str] = {}

    def assign(self, item: Evidence, judgement: Judgement) -> Fact:
        fact = judgement.fact or self.new_fact(item.claim)
        was_in_force = self._memory.tally(fact).ending is None
        item.fact, item.verdict, item.resembles = fact.iri, judgement.verdict, judgement.resembles
        if not self._memory.tally(fact).add(item):
            self._memory.tally(fact, whole=True)
        self.settle(fact, cause=item.iri)
        over = fact.state is not None and not fact.state.in_force
        if item.verdict in ("known", "refines") and item.ended and was_in_force and over:
            item.verdict = item.verdict if self._is_over_in_users_data(fact) else "ends"
        return fact

    def new_fact(self, claim: Claim, reserved: Collection[Fact] = ()) -> Fact:
        """One that lost its last mention in this batch comes back under the same IRI."""
        for attempt in count():
            iri = self._memory.minter.fact(claim, attempt)
            fact = self._memory.facts.setdefault(iri, Fact(iri, self._now, tally=Tally()))
            if fact.state is None and fact not in reserved:
                break
        return fact

    def dissolve(self, fact: Fact) -> None:
        """Take all its mentions from it, so that they can be assigned anew."""
        self._note(fact)
        fact.state, fact.tally = None, Tally()

    def settle(self, fact: Fact, cause: str | None = None) -> None:
        """Derive a fact's state, and then that of the facts that depend on it."""
        old = fact.state
        if cause:
            self._causes.setdefault(fact, cause)
        self._derive(fact)
        if either := fact.state or old:
            changed = _change_kind(old, fact.state) or either.claim.relation.states_death
            changed = changed and not (old is None and self._yields_to_all_rivals(fact, either))
            self.settle_dependents(either.claim, self._causes.get(fact), only_workplace=not changed)

    def settle_dependents(self, claim: Claim, cause: str | None = None, *, only_workplace: bool = False) -> None:
        """Its rivals, its office's holders, all that a death ends, and its workplace's facts if any has ended."""
        subject, relation = claim.subject.iri or "", claim.relation
        dependents = self._memory.facts_of(subject, relation) if relation.functional and not only_workplace else []
        dependents += succession.holders_of(claim, self._memory)
        at_work = workplace.facts_at(claim, self._memory)
        if len(at_work) > 1 or not only_workplace:
            dependents += workplace.in_order(at_work)
        if relation.states_death:
            dependents += [
                f for f in self._memory.facts_of(subject) if f.state and mortal_end(f.state.claim) == subject
            ]
        self._memory.recall_evidence(dependents)
        for dependent in dependents:
            self._derive(dependent)
            if cause:
                self._causes.setdefault(dependent, cause)

    def log_changes(self) -> None:
        """Of all that has happened since the last call, only the net effect."""
        for fact, old in self._before.items():
            if (kind := _change_kind(old, fact.state)) and (either := fact.state or old):
                moved = old and kind == "refined" and old.claim.entities != either.claim.entities
                kind = "moved" if moved and fact not in self._causes else kind
                kind = "confirmed" if kind == "ended" and not old and self._is_over_in_users_data(fact) else kind
                kind = "merged" if fact.iri in self._pending.redirects else kind
                over = ", ended" if not either.in_force and kind in ("added", "proposed") else ""
                self._pending.changes.append(
                    FactChange(kind, fact.iri, f"{either.claim}{over}", self._causes.get(fact))
                )
        self._before, self._causes = {}, {}

    def forget_causes(self) -> None:
        self._causes = {}

    def _yields_to_all_rivals(self, fact: Fact, state: State) -> bool:
        """Then its coming changes none of them."""
        if fact.ruling or not state.claim.relation.functional:
            return False
        rivals = self._memory.facts_of(state.claim.entities[0], state.claim.relation)
        return all(rival.state and rival.state.arrival <= state.arrival for rival in rivals)

    def _note(self, fact: Fact) -> None:
        self._pending.facts.setdefault(fact, fact.state)
        self._before.setdefault(fact, fact.state)

    def _derive(self, fact: Fact) -> None:
        self._note(fact)
        memory, tally = self._memory, self._memory.tally(fact)
        if not tally.evidence:
            fact.state = derive(fact, [], (), Stance(), ())
            return
        claim = tally.claim
        rivals = memory.facts_of(claim.entities[0], claim.relation) if claim.relation.functional else []
        others = (rival for rival in rivals if rival is not fact)
        periods = succession.ended_by_successor(fact, workplace.periods_of(fact, memory), memory)
        death = self._death_of(mortal_end(claim))
        fact.state = derive(fact, periods, others, self._users_stance(fact), death)
        memory.index(fact)

    def _users_stance(self, fact: Fact) -> Stance:
        tally = self._memory.tally(fact)
        found = self._memory.users_stance(tally.claim)
        if found == Stance():
            return self._stance_of_absent_reference(fact)
        return self._memory.users_stance(tally.claim, tally.key_mentions) if found.over or found.unmarried else found

    def _stance_of_absent_reference(self, fact: Fact) -> Stance:
        """A command without --reference must not assert what that graph was found to hold, or to deprecate."""
        memory, stored = self._memory, self._pending.facts.get(fact)
        if stored is None or memory.store.reference or not (stored.in_users_data or stored.status == "rejected"):
            return Stance()
        tally = memory.tally(fact)
        ends, match = list(map(memory.entity, tally.claim.entities)), compare_claims(tally.claim, stored.claim)
        if any(end.users for end in ends) or all(end.iri.startswith(memory.minter.base) for end in ends):
            return Stance()
        if stored.in_users_data:
            over = not stored.in_force and tally.ending is None
            return Stance(match, Held(stored.claim, (), ended=over))
        reviewed = fact.ruling or any(decision.about == fact.iri for decision in self._pending.decisions)
        return Stance(deprecated=not reviewed and match is Match.SAME)

    def _is_over_in_users_data(self, fact: Fact) -> bool:
        """Then its end is no news."""
        if fact.state is None or not fact.state.in_users_data:
            return False
        person = mortal_end(fact.state.claim)
        dead = person and any(claim.relation.states_death for claim in self._memory.users_claims(person))
        return bool(dead) or self._users_stance(fact).over

    def _death_of(self, person: str | None) -> list[str | None]:
        """The dates of their death. Failing those, the first day on which it was reported."""
        if person is None:
            return []
        accepted = {fact: claim for fact in self._memory.death_facts(person) if (claim := fact.accepted_claim)}
        users = (claim for claim in self._memory.users_claims(person) if claim.relation.states_death)
        dates = [claim.value.date for claim in (*accepted.values(), *users)]
        if any(dates) or not accepted:
            return dates
        return [min(self._memory.tally(fact).periods[0].start or "" for fact in accepted) or None]


def _change_kind(old: State | None, new: State | None) -> str | None:
    if new is None:
        return "withdrawn" if old else None
    if old is None and new.in_users_data:
        return "confirmed" if new.in_force else "ended"
    if old is None or old.status != new.status:
        return {"accepted": "added", "proposed": "conflict" if new.conflicts_with else "proposed"}.get(
            new.status, "rejected"
        )
    if old.in_force != new.in_force:
        return "reopened" if new.in_force else "ended"
    ends = (old.claim.subject, new.claim.subject), (old.claim.value, new.claim.value)
    return "refined" if any((was.iri or was) != (now.iri or now) for was, now in ends) else None
