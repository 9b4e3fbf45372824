"""When mentions go or their links move, judge those around them again, in the order in which they arrived."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from kgupdate.graph.judging.assignment import Assigner
from kgupdate.graph.judging.matching import Judgement, judge
from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored.model import Decision, Evidence, Link
from kgupdate.graph.working.memory import Memory
from kgupdate.graph.working.pending import Pending
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.likeness import resembles_or_repeats
from kgupdate.novelty.values import Match


class Regrouping:
    """Facts keep their IRIs and decisions where they can. `absorbed` maps those that didn't to where they went."""

    def __init__(self, memory: Memory, pending: Pending, assigner: Assigner) -> None:
        self._memory, self._pending, self._assigner = memory, pending, assigner
        self.absorbed: dict[Fact, Fact] = {}

    def run(self, facts: Collection[Fact], moved_links: Collection[Link], *, decisions_follow: bool) -> None:
        """With `decisions_follow`, a decision stays with its fact's first mention even if others keep the IRI."""
        memory = self._memory
        self._follow_links(facts)
        neighbours = self._neighbours(facts)
        self._follow_links(neighbours)
        members = {
            fact: [item for item in memory.tally(fact).evidence if item.iri not in memory.withdrawn]
            for fact in sorted({*facts, *neighbours}, key=lambda fact: fact.iri)
        }
        former_claims = {fact: fact.state.claim for fact in members if fact.state}
        heirs = _Heirs(members, former_claims, moved_links)
        for fact, evidence in members.items():
            state = fact.state
            self._assigner.dissolve(fact)
            if not evidence and fact.ruling and fact.ruling.action == "rejected":
                fact.state = state  # a rejection outlives its evidence
                self._assigner.settle(fact)
        self._replay(members, heirs)
        self._move_decisions(members, decisions_follow)
        for claim in former_claims.values():
            self._assigner.settle_dependents(claim)
        self._assigner.forget_causes()

    def _follow_links(self, facts: Collection[Fact]) -> None:
        self._memory.recall_evidence(facts, whole=True)
        for fact in facts:
            for item in self._memory.tally(fact).evidence:
                item.follow_links()

    def _neighbours(self, facts: Collection[Fact]) -> set[Fact]:
        """The facts whose mentions might have been judged otherwise."""
        claims = {item.claim for fact in facts for item in self._memory.tally(fact).evidence}
        claims.update(fact.state.claim for fact in facts if fact.state)
        self._memory.recall_facts_about(end for claim in claims for end in claim.entities)
        return {
            fact
            for claim in claims
            for fact in self._memory.facts_near(claim)
            if fact.state and (claim.relation.kind != "entity" or resembles_or_repeats(claim, fact.state.claim))
        }.difference(facts)

    def _replay(self, members: dict[Fact, list[Evidence]], heirs: "_Heirs") -> None:
        """Assign each mention again. `members` has them under the facts that they belonged to."""
        hosts: dict[tuple[Fact, bool], Fact] = {}  # where the first of a fact's moved, or unmoved, mentions went
        everything = ((item, fact) for fact, evidence in members.items() for item in evidence)
        for item, former in sorted(everything, key=lambda pair: pair[0].arrival):
            before, has_moved = (item.fact, item.verdict, item.resembles), item in heirs.moved
            # What a reviewer has ruled on stays together, and so does what another method has joined.
            if (former, has_moved) in hosts and (former.ruling or item.method):
                judgement = Judgement(hosts[former, has_moved], item.verdict)
            elif item.method and not has_moved:
                judgement = Judgement(None, item.verdict if item.verdict == "conflicts" else "new")
            else:
                judgement = judge(item, self._memory)
            if judgement.fact is None:
                fact = heirs.find(item, former) or self._assigner.new_fact(item.claim, heirs.unclaimed)
                heirs.unclaimed.discard(fact)
                judgement = judgement._replace(fact=fact)
            hosts.setdefault((former, has_moved), self._assigner.assign(item, judgement))
            if (item.fact, item.verdict, item.resembles) != before and item not in self._pending.mentions:
                self._pending.reassigned[item] = None
        self.absorbed = {fact: self._memory.facts[members[fact][0].fact] for fact in members if fact in heirs.unclaimed}

    def _move_decisions(self, facts: Iterable[Fact], follow: bool) -> None:
        moves: list[tuple[Decision, Fact, Fact]] = []
        for fact in facts:
            for decision in fact.decisions:
                anchor = self._memory.mentions.get(decision.anchor or "") if follow else None
                host = self._memory.facts[anchor.fact] if anchor else self.absorbed.get(fact, fact)
                if host is not fact:
                    moves.append((decision, fact, host))
        for decision, fact, host in moves:
            fact.decisions.remove(decision)
            host.decisions.append(decision)
            decision.about = host.iri
            self._pending.rewrite(decision)
            self._assigner.settle(fact)
            self._assigner.settle(host)


class _Heirs:
    """Which dissolved fact hands its IRI and decisions on to a mention that is judged new."""

    def __init__(self, members: dict[Fact, list[Evidence]], claims: dict[Fact, Claim], links: Collection[Link]) -> None:
        self.moved = {
            item for items in members.values() for item in items if item.subject in links or item.value in links
        }
        self.unclaimed = {fact for fact, evidence in members.items() if evidence}
        self._claims = claims
        self._staying = {fact for fact, evidence in members.items() if not self.moved.issuperset(evidence)}
        self._staying_by_slot = defaultdict(list)
        for fact in filter(self._staying.__contains__, claims):
            self._staying_by_slot[_slot(claims[fact])].append(fact)

    def find(self, item: Evidence, former: Fact) -> Fact | None:
        """A moved mention takes the IRI of the fact that it joins, and leaves its own to any mentions that stay."""
        candidates = [former]
        if item in self.moved:
            alike = self._staying_by_slot[_slot(item.claim)]
            joined = [fact for fact in alike if compare_claims(item.claim, self._claims[fact]) != Match.DIFFERENT]
            candidates = joined if former in self._staying else [*joined, former]
        return next((fact for fact in candidates if fact in self.unclaimed), None)


def _slot(claim: Claim) -> tuple[object, ...]:
    return claim.relation, *claim.entities
