"""Tell namesakes apart by their facts, and bring them together again when those facts are withdrawn."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import ACCEPTANCE_BAR, KnownEntity, Link
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.graph.working.memory import Memory
from kgupdate.graph.working.pending import Pending
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.incompatibility import are_incompatible
from kgupdate.ontology import relation_named


class Said(NamedTuple):
    claim: Claim
    confidence: float
    ended: bool


def rule_out(said: Sequence[Said], day: str | None, known: KnownEntity, memory: Memory) -> bool:
    """Whether a document of that day, which says this of its subject, can't be speaking of `known`."""
    credible = [one for one in said if one.confidence >= ACCEPTANCE_BAR]
    posts = (one for one in credible if one.claim.relation.ends_at_death and one.claim.relation.kind == "entity")
    at_work = known.type == "person" and any(not post.ended for post in posts)

    def held(relation: str) -> list[Claim]:
        facts = memory.facts_of(known.iri, relation_named(relation))
        return [fact.accepted_claim for fact in facts if fact.accepted_claim]

    return are_incompatible([one.claim for one in credible], held, day if at_work else None)


def reunited(
    thinned: Collection[KnownEntity], memory: Memory, pending: Pending
) -> Iterator[tuple[KnownEntity, KnownEntity]]:
    """Each entity that was told apart from one of `thinned` by facts that have gone, with that one."""
    by_iri = {known.iri: known for known in thinned}
    memory.recall_links(lookup.pointing_at(memory.store, KG.distinctFrom, by_iri))
    apart = [link for link in memory.links.values() if link.distinct_from and by_iri.keys() & link.distinct_from]
    for other in sorted(thinned, key=lambda known: known.iri) if apart else ():
        reasons = [link for link in apart if other.iri in link.distinct_from]
        lapsed = [link for link in reasons if not _still_rules_out(link, other, memory)]
        for link in lapsed:
            link.distinct_from = tuple(iri for iri in link.distinct_from if iri != other.iri)
            pending.rewrite(link)
        still_apart = {link.entity for link in reasons if link not in lapsed}
        for namesake in dict.fromkeys(link.entity for link in lapsed if link.introduces):
            if other.names and namesake is not other and namesake not in still_apart:
                yield namesake, other


def _still_rules_out(link: Link, other: KnownEntity, memory: Memory) -> bool:
    memory.recall_mentions(lookup.pointing_at(memory.store, KG.subjectLink, [link.iri]))
    evidence = [item for item in memory.mentions.values() if item.subject is link]
    said = [Said(item.claim._replace(subject=other.value), item.confidence, item.ended) for item in evidence]
    return bool(evidence) and rule_out(said, evidence[0].document_date, other, memory)
