"""How a claim stands to what the user's graph states."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from kgupdate.dates import last_day
from kgupdate.entities.names import key
from kgupdate.graph.model import Evidence
from kgupdate.graph.tally import shows_return
from kgupdate.graph.users.held import Held
from kgupdate.novelty.claims import Claim, compare_claims, qualifiers_differ
from kgupdate.novelty.features import Wording
from kgupdate.novelty.likeness import SURE, likeness
from kgupdate.novelty.phrases import is_narrower, is_office
from kgupdate.novelty.places import countries_of
from kgupdate.novelty.values import Match, Value

_GRACE_DAYS = 30
"""For so long the news may go on using a title that has ended."""
_STATED = Match.SAME, Match.COARSER
_BEST_FIRST = [*_STATED, Match.FINER, Match.DIFFERENT]


class Stance(NamedTuple):
    match: Match = Match.DIFFERENT
    """Of the claim to `held`."""
    held: Held | None = None
    """The statement that it matches best. If that has ended, so have all the others that match as well."""
    deprecated: bool = False
    rival: Value | None = None
    """The other value of a relation that has only one."""
    unnamed: str | None = None
    """A value without a label, which may be the claim's."""

    @property
    def knows(self) -> bool:
        return self.match in _STATED

    @property
    def agrees(self) -> bool:
        return self.match is not Match.DIFFERENT

    @property
    def over(self) -> bool:
        return self.knows and self.held is not None and self.held.ended


def stance(claim: Claim, statements: Sequence[Held], theirs: Collection[str]) -> Stance:
    """`theirs` are those of the claim's ends that are the user's own things."""
    matches = {held: _match(claim, held, theirs, len(statements)) for held in statements}
    live = {held: match for held, match in matches.items() if not held.deprecated}
    others = [held for held, match in live.items() if match is Match.DIFFERENT]
    if claim.relation.functional:
        # DBpedia gives the year beside the day. Another day of that year refines nothing.
        live = {h: m for h, m in live.items() if m is not Match.FINER or not _is_refined_by_any(h, others)}
    agreeing = [held for held, match in live.items() if match is not Match.DIFFERENT]
    best = min(agreeing, key=lambda held: _rank(live[held], held), default=None)
    found = Stance(live[best], best) if best else Stance()
    refused = {
        match for held, match in matches.items() if held.deprecated and (held.claim.value.date or not claim.value.date)
    }
    if not found.knows and (Match.SAME in refused or (Match.FINER in refused and not best)):
        return Stance(deprecated=True)
    if best:
        return found
    named = (held.claim.value for held in others if not held.unnamed and claim.relation.functional)
    unnamed = (end.iri for held in others if held.unnamed for end in held.claim[:3:2] if _is_unnamed(end, claim))
    # One of the user's labelled things is none of their unlabelled ones, though it may lie in one.
    identified = {claim.subject.iri, claim.value.iri} <= set(theirs) and not claim.relation.functional
    doubt = None if identified else next(unnamed, None)
    return Stance(rival=next(named, None), unnamed=doubt)


def resumes(item: Evidence, held: Held) -> bool:
    """Whether a mention has it in force well after the user's statement ended."""
    if item.ended or item.document_date is None or held.end is None or not shows_return(item):
        return False
    reported, end = (date.fromisoformat(last_day(day)) for day in (item.document_date, held.end))
    return (reported - end).days > _GRACE_DAYS


def _is_unnamed(end: Value, claim: Claim) -> bool:
    return end.text == end.iri and end.iri not in claim.entities


def _rank(match: Match, held: Held) -> tuple[bool, bool, int, int]:
    """Of statements that have ended, the one that ended last."""
    end = int((held.end or "0").replace("-", "").ljust(8, "0"))
    return match not in _STATED, held.ended, -end, _BEST_FIRST.index(match)


def _is_refined_by_any(held: Held, others: Sequence[Held]) -> bool:
    return any(compare_claims(other.claim, held.claim) is Match.FINER for other in others)


def _match(claim: Claim, held: Held, theirs: Collection[str], rivals: int) -> Match:
    if held.unnamed:
        same = {claim.subject.iri, claim.value.iri} == {held.claim.subject.iri, held.claim.value.iri}
        return compare_claims(claim, held.claim) if same else Match.DIFFERENT
    if held.years and claim.value.date and int(claim.value.date[:4]) not in held.years:
        return Match.DIFFERENT
    if claim.relation.kind == "place":
        own, other = countries_of(claim.value.text), countries_of(held.wordings[-1].value.text)
        if own and other and own.isdisjoint(other) and claim.value.iri != held.claim.value.iri:
            return Match.DIFFERENT
    match = min((_compare(claim, wording, theirs) for wording in held.wordings), key=_BEST_FIRST.index)
    if match is Match.DIFFERENT and claim.relation.kind == "phrase" and claim.subject.iri == held.claim.subject.iri:
        return _in_other_words(claim, held.claim, rivals)
    return match


def _compare(claim: Claim, known: Claim, theirs: Collection[str]) -> Match:
    if claim.relation.kind == "entity" and not set(claim.entities) <= set(theirs):
        # The user's thing and one of ours with its name are no namesakes: nothing has told them apart.
        subject, value = (end if end.iri in claim.entities else Value(end.text) for end in (known.subject, known.value))
        return compare_claims(claim, known._replace(subject=subject, value=value))
    match = compare_claims(claim, known)
    if match is Match.FINER and claim.relation.kind == "place" and known.value.iri:
        # "Cambridge, England" adds nothing to the item for Cambridge.
        own, other = (key(value.text.partition(",")[0], "place") for value in (claim.value, known.value))
        return Match.SAME if own == other else match
    return match


def _in_other_words(claim: Claim, known: Claim, rivals: int) -> Match:
    new, old = claim.value.text, known.value.text
    if qualifiers_differ(claim.qualifier, known.qualifier):
        return Match.DIFFERENT
    if is_narrower(old, new):
        return Match.COARSER
    if is_office(new) != is_office(old) or likeness(Wording(claim), [Wording(known)], rivals) < SURE:
        return Match.DIFFERENT
    return Match.FINER if is_narrower(new, old) else Match.SAME
