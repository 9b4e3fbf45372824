"""`--novelty wmd`: compare a mention with every known one of its subject and relation."""

from collections.abc import Iterable, Iterator

from kgupdate.graph.judging.matching import Judgement
from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored.model import Evidence
from kgupdate.graph.working.memory import Memory
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value
from kgupdate.novelty.wmd import CONTAINED, THRESHOLD, Said, WordMover
from kgupdate.ontology import Relation


class WmdNovelty:
    name: str | None = "wmd"

    def __init__(self, mover: WordMover) -> None:
        self._mover = mover

    def prefetch(self, claims: Iterable[Claim], memory: Memory) -> None:
        slots = {(end, claim.relation) for claim in claims for end in claim.entities}
        memory.recall_evidence((fact for slot in slots for fact in memory.facts_of(*slot)), whole=True)

    def judge(self, item: Evidence, memory: Memory) -> Judgement:
        """A triple of the user's counts as a mention without a sentence."""
        new, subject, relation = Said(item.written, item.quote), item.subject.entity.iri, item.claim.relation
        known: dict[Said, Fact | None] = {}
        for said, fact in _known(subject, item.relation, relation, memory):
            known.setdefault(said, fact)
        best, best_similarity = None, -float("inf")
        # The cheap steps outrank any distance, so none is worked out where one of them applies.
        for without_sentence in (True, False):
            for said in known if best_similarity < THRESHOLD else ():
                similarity = self._mover.similarity(new._replace(sentence=None) if without_sentence else new, said)
                if similarity > best_similarity or (similarity == CONTAINED and _is_closer(new, said, best)):
                    best, best_similarity = said, similarity
        if best is not None and best_similarity >= THRESHOLD:
            return Judgement(known[best], "known")
        rivals = any(fact is None or not fact.rejected for fact in known.values())
        return Judgement(None, "conflicts" if relation.functional and rivals else "new")


def _is_closer(new: Said, said: Said, best: Said | None) -> bool:
    return said.phrase == new.phrase and not (best and best.phrase == new.phrase)


def _known(subject: str, stated: Relation, recorded: Relation, memory: Memory) -> Iterator[tuple[Said, Fact | None]]:
    def value_of(claim: Claim) -> Value | None:
        """The other end, if the subject stands in the stated relation to it."""
        if claim.subject.iri == subject and stated is recorded:
            return claim.value
        return claim.subject if claim.value.iri == subject and stated.name == recorded.inverse else None

    for fact in sorted(memory.facts_of(subject, recorded), key=lambda fact: fact.state.arrival if fact.state else 0):
        for item in memory.tally(fact, whole=True).evidence:
            if value := value_of(item.claim):
                yield Said(item.written if item.subject.entity.iri == subject else value.text, item.quote), fact
        if fact.rejected and fact.state and (value := value_of(fact.state.claim)):
            yield Said(value.text, None), fact
    for value in filter(None, map(value_of, memory.users_claims(subject, recorded))):
        yield Said(value.text, None), None
