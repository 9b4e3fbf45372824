"""Find the known fact that a mention repeats, if there is one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from kgupdate.graph.state.best_value import is_resolved
from kgupdate.graph.state.derive import Fact, mortal_end
from kgupdate.graph.stored.model import Evidence, Verdict
from kgupdate.graph.working.memory import CROWD, Memory
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.features import Wording
from kgupdate.novelty.likeness import SURE, UNSURE, likeness, resembles_or_repeats
from kgupdate.novelty.phrases import is_narrower
from kgupdate.novelty.places import placed_within
from kgupdate.novelty.values import Match


class Judgement(NamedTuple):
    """A verdict other than "new" comes without a fact where only the user's own triples know of the matter."""

    fact: Fact | None
    verdict: Verdict
    resembles: str | None = None


class Novelty(Protocol):
    """A way to tell a new fact from a known one."""

    name: str | None

    def prefetch(self, claims: Iterable[Claim], memory: Memory) -> None:
        """Fetch at once the evidence that judging such claims will need."""

    def judge(self, item: Evidence, memory: Memory) -> Judgement: ...


class DefaultNovelty:
    name: str | None = None

    def prefetch(self, claims: Iterable[Claim], memory: Memory) -> None:
        needed: list[Fact] = []
        for claim in claims:
            near = memory.facts_near(claim)
            matching = [f for f in near if f.state and compare_claims(claim, f.state.claim) is not Match.DIFFERENT]
            if claim.relation.kind == "entity" and not matching:
                matching = [fact for fact in near if fact.state and resembles_or_repeats(claim, fact.state.claim)]
            needed += matching if claim.relation.kind == "entity" or matching else near[:CROWD]
            needed += (fact for fact in near if fact.rejected or claim.relation.functional)
        memory.recall_evidence(needed)

    def judge(self, item: Evidence, memory: Memory) -> Judgement:
        return judge(item, memory)


def judge(item: Evidence, memory: Memory) -> Judgement:
    """The rules come first. The model weighs what they take for different."""
    claim = item.claim
    near, users = memory.facts_near(claim), memory.users_stance(claim, [item])
    if users.deprecated:  # it must not refine a good fact, and take that with it
        near = [f for f in near if f.state and (f.rejected or compare_claims(claim, f.state.claim) is Match.SAME)]
    by_rule = _by_rule(item, near, memory)
    if users.knows or users.deprecated:
        return Judgement(by_rule.fact if by_rule else None, "known")
    if by_rule and by_rule.fact:
        resumed = by_rule.fact.state and by_rule.fact.state.in_users_data and not users.agrees
        return by_rule._replace(verdict="new") if resumed and memory.users_stance(claim).knows else by_rule
    if users.agrees:
        return Judgement(None, "refines")
    judgement = by_rule or _by_likeness(item, [] if claim.relation.kind == "open" else near[:CROWD], memory)
    if judgement == (None, "new", None) and any(_is_further_role(claim, fact) for fact in near):
        return Judgement(None, "refines")
    rivals = users.rival or any(not fact.rejected for fact in near)
    conflicts = judgement.fact is None and claim.relation.functional and bool(rivals)
    return judgement._replace(verdict="conflicts") if conflicts else judgement


def _is_further_role(claim: Claim, fact: Fact) -> bool:
    """That a chief executive also chairs the board is a post of its own, but no news of who leads the company."""
    if claim.relation.kind != "entity" or fact.state is None or fact.rejected or not fact.state.in_force:
        return False
    return compare_claims(claim._replace(qualifier=None), fact.state.claim) is Match.SAME


def _by_rule(item: Evidence, near: Sequence[Fact], memory: Memory) -> Judgement | None:
    claim, ranked, in_doubt = item.claim, [], None
    for fact in near:
        assert fact.state is not None
        known = fact.state.claim
        match = _against_rejected(claim, fact, memory) if fact.rejected else compare_claims(claim, known)
        if match is Match.DIFFERENT:
            continue
        if fact.rejected and (match is Match.COARSER or (item.decision and claim != known)):
            in_doubt = None if item.decision else fact
            continue
        named = known.qualifier is not None and (claim.qualifier or known.qualifier.text in (item.quote or ""))
        exact = match is Match.SAME and (bool(named) or known.qualifier is None)
        rank = fact.rejected and exact, not fact.rejected, bool(named), exact, fact.state.in_force
        ranked.append((rank, -fact.state.arrival, fact, match))
    if not ranked:
        return Judgement(None, "new", in_doubt.iri) if in_doubt else None
    ranked.sort(key=lambda entry: entry[:2], reverse=True)
    rank, _, fact, match = ranked[0]
    if item.ended and rank[-1] and len(ranked) > 1 and ranked[1][0] == rank and _is_post(fact):
        # It doesn't say which of the two posts is over.
        as_vague = (other for *_, other, _ in ranked if other.state and other.state.claim == claim)
        return Judgement(same, "known") if (same := next(as_vague, None)) else Judgement(None, "new", fact.iri)
    return Judgement(fact, "refines" if match is Match.FINER and not fact.rejected else "known")


def _is_post(fact: Fact) -> bool:
    return fact.state is not None and mortal_end(fact.state.claim) is not None


def _against_rejected(claim: Claim, fact: Fact, memory: Memory) -> Match:
    """A finer value implies the rejected one, and shares its fate. A coarser one may yet be true."""
    assert fact.state is not None
    refused = [fact.state.claim, *(item.claim for item in memory.tally(fact).wordings)]
    matches = {compare_claims(claim, other) for other in refused if is_resolved(other) or not is_resolved(claim)}
    return next((match for match in Match if match in matches), Match.DIFFERENT)


def _by_likeness(item: Evidence, near: Sequence[Fact], memory: Memory) -> Judgement:
    new, scored = _wording(item), []
    for fact in near:
        assert fact.state is not None
        if item.claim.relation.kind == "entity":
            chance = likeness(new, [Wording(fact.state.claim)], len(near))
        elif item.claim.relation.kind == "place":
            chance = any(_one_lies_in_other(item, known) for known in memory.tally(fact).wordings)
        else:
            chance = _phrase_chance(new, fact, len(near), memory)
        scored.append((chance, fact.state.in_force, -fact.state.arrival, fact))
    scored.sort(key=lambda entry: entry[:3], reverse=True)
    if not scored or scored[0][0] < UNSURE or item.decision:
        return Judgement(None, "new")
    chance, *_, fact = scored[0]
    either_post = item.ended and sum(entry[0] >= SURE and entry[1] for entry in scored) > 1
    if chance < SURE or either_post:
        return Judgement(None, "new", fact.iri)
    narrower = fact.state and not fact.rejected and is_narrower(item.claim.value.text, fact.state.claim.value.text)
    return Judgement(fact, "refines" if narrower and item.claim.relation.kind == "phrase" else "known")


def _phrase_chance(new: Wording, fact: Fact, rivals: int, memory: Memory) -> float:
    assert fact.state is not None
    qualifier = fact.state.claim.qualifier
    known = [_wording(item) for item in memory.tally(fact).wordings] or [Wording(fact.state.claim)]
    known = [wording._replace(claim=wording.claim._replace(qualifier=qualifier)) for wording in known]
    chance = likeness(new, known, rivals)
    said_before = any(compare_claims(new.claim, wording.claim) is not Match.DIFFERENT for wording in known)
    return max(chance, SURE) if chance and said_before else chance


def _wording(item: Evidence) -> Wording:
    return Wording(item.claim, item.written, item.quote, item.document, item.document_date)


def _one_lies_in_other(one: Evidence, other: Evidence) -> bool:
    return any(placed_within(a.written, b.written, c.quote) for a, b in ((one, other), (other, one)) for c in (a, b))
