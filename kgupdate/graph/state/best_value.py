"""Choose, among the wordings of one fact, the one that it is stored by."""

from collections.abc import Sequence

from kgupdate.entities.names import is_distinctive
from kgupdate.graph.stored.model import Evidence
from kgupdate.novelty.claims import Claim, compare_claims, sole_type
from kgupdate.novelty.phrases import is_narrower, is_provisional, read_phrase
from kgupdate.novelty.values import Match


def best_claim(wordings: Sequence[Evidence], panel: Sequence[Evidence]) -> Claim:
    """`wordings` are in document order. A fact that has many sources gives its surest ones as the `panel`."""
    corrections = [item for item in wordings if item.decision]
    reports = [item for item in wordings if not item.decision]
    relation = wordings[0].claim.relation
    if relation.kind == "phrase" and relation.qualified_by:
        reports = _lasting(_borne_out(reports, panel))
    best = max(corrections, key=lambda item: item.arrival) if corrections else reports[0]
    for item in reports:
        if _is_better(item, best):
            best = item
    qualifiers = [item.claim.qualifier for item in wordings if item.claim.qualifier]
    # The date that a text gives a number says more than the year of a report.
    return best.claim._replace(qualifier=min(qualifiers, key=lambda one: one.date is None, default=None))


def _borne_out(titles: list[Evidence], panel: Sequence[Evidence]) -> list[Evidence]:
    """Of a hundred reports, the one with the longest title is likely to be a slip. Any may add the country, though."""
    said = [read_phrase(item.claim.value.text).words for item in panel]
    return [item for item in titles if any(read_phrase(item.claim.value.text).words <= one for one in said)] or titles


def _lasting(titles: list[Evidence]) -> list[Evidence]:
    """A "president-elect" or an "acting president" gives way to another document's "president"."""
    plain = [item for item in titles if not is_provisional(item.claim.value.text)]
    confirming = {item.document for item in plain if item.is_strong}
    return [item for item in titles if item in plain or confirming <= {item.document}]


def is_resolved(claim: Claim) -> bool:
    return claim.relation.kind != "date" or claim.value.date is not None


def standing(item: Evidence) -> tuple[bool, bool]:
    return is_resolved(item.claim), item.doubt is None


def weight(item: Evidence) -> tuple[tuple[bool, bool], float]:
    return standing(item), item.confidence


def _is_better(item: Evidence, best: Evidence) -> bool:
    """A finer value wins only if it could be accepted on its own."""
    if best.decision and not (item.is_strong and item.arrival > best.arrival):
        return False
    if standing(item) != standing(best) or not (item.is_strong and best.is_strong):
        return weight(item) > weight(best)
    if item.claim == best.claim:
        return False
    if item.claim.relation.kind == "entity":
        return _full_names(item.claim) > _full_names(best.claim)
    if item.claim.relation.kind == "open" and item.claim.value.iri and best.claim.value.iri:
        return is_distinctive(item.claim.value.text, "person") > is_distinctive(best.claim.value.text, "person")
    narrower = item.claim.relation.kind == "phrase" and is_narrower(item.claim.value.text, best.claim.value.text)
    return narrower or compare_claims(item.claim, best.claim) is Match.FINER


def _full_names(claim: Claim) -> int:
    ends = (claim.subject, claim.relation.subject_types), (claim.value, claim.relation.value_types)
    return sum(is_distinctive(end.text, sole_type(types)) for end, types in ends)
