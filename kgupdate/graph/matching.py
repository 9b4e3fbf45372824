"""Find the known fact that a claim repeats, if there is one."""

from kgupdate.graph.derive import Fact
from kgupdate.graph.memory import Memory
from kgupdate.graph.model import Verdict
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.values import Match
from kgupdate.records import Mention


def judge(claim: Claim, mention: Mention, memory: Memory) -> tuple[Fact | None, Verdict]:
    """A verdict other than "new" comes without a fact where only the user's own triples know of the matter."""
    memory.recall_facts_about(claim.entities)
    ranked, rivals = [], False
    for fact in {fact for end in claim.entities for fact in memory.facts_of(end, claim.relation)}:
        assert fact.state is not None
        known, rejected = fact.state.claim, fact.state.status == "rejected"
        match = compare_claims(claim, known)
        rivals |= not rejected
        # Rejecting a value says nothing against a finer or coarser one.
        if match is Match.SAME or (match is not Match.DIFFERENT and not rejected):
            named = known.qualifier is not None and (
                claim.qualifier or known.qualifier.text in (mention.sentence or "")
            )
            rank = claim[:3] == known[:3] and rejected, bool(named), match is Match.SAME, fact.state.in_force
            ranked.append(((*rank, -fact.state.arrival), fact, match))
    if ranked:
        _, fact, match = max(ranked, key=lambda entry: entry[0])
        return fact, "refines" if match is Match.FINER else "known"

    matches = {compare_claims(claim, held) for held in memory.users_claims_like(claim)}
    if matches & {Match.SAME, Match.COARSER}:
        return None, "known"
    if Match.FINER in matches:
        return None, "refines"
    return None, "conflicts" if claim.relation.functional and (rivals or matches) else "new"
