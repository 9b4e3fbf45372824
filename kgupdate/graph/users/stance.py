"""How a claim stands to what the user's graph states."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from kgupdate.dates import last_day
from kgupdate.entities.names import key
from kgupdate.graph.stored.model import Evidence
from kgupdate.graph.timing.returns import shows_return
from kgupdate.graph.users.held import Held
from kgupdate.novelty.claims import Claim, compare_claims, qualifiers_differ
from kgupdate.novelty.features import Wording
from kgupdate.novelty.likeness import SURE, likeness
from kgupdate.novelty.phrases import is_narrower, is_office
from kgupdate.novelty.places import countries_of
from kgupdate.novelty.values import Match, Value

_GRACE_DAYS = 30
"""For so long the news may go on using a title that has ended."""
_PARTNER = re.compile(r"partner|girlfriend|boyfriend|fianc|companion|lover|couple|dating|engaged", re.IGNORECASE)
_MARRIAGE = re.compile(r"\b(marr[iy]\w*|wed(s|ded|ding)?|wife|husband|widow\w*|spouse|divorc\w+)\b", re.IGNORECASE)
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
        """The graph has the claim, or a finer one."""
        return self.match in _STATED

    @property
    def agrees(self) -> bool:
        """The graph has the claim, or a finer or a coarser one."""
        return self.match is not Match.DIFFERENT

    @property
    def over(self) -> bool:
        """The graph has the claim as ended."""
        return self.knows and self.held is not None and self.held.ended

    @property
    def unmarried(self) -> bool:
        """The graph has the claim's spouses only as partners."""
        return self.held is not None and self.held.unmarried


def stance(claim: Claim, statements: Sequence[Held], theirs: Collection[str]) -> Stance:
    """`theirs` are those of the claim's ends that are the user's own things."""
    matches = {held: _match(claim, held, theirs, len(statements)) for held in statements}
    live = {held: match for held, match in matches.items() if not held.deprecated}
    others = [held for held, match in live.items() if match is Match.DIFFERENT]
    agreeing = [held for held, match in live.items() if match is not Match.DIFFERENT]
    if claim.relation.functional:
        # DBpedia gives the year beside the day. Another day of that year refines nothing.
        agreeing = [held for held in agreeing if live[held] is not Match.FINER or not _is_refined_by_any(held, others)]
    best = min(agreeing, key=lambda held: _rank(live[held], held), default=None)
    if best and live[best] in _STATED:
        return Stance(live[best], best)
    # A deprecated date that can't be resolved rules out no date that can.
    refused = {m for held, m in matches.items() if held.deprecated and (held.claim.value.date or not claim.value.date)}
    if Match.SAME in refused or (Match.FINER in refused and not best):
        return Stance(deprecated=True)
    return Stance(live[best], best) if best else _against_others(claim, others, theirs)


def tells_of_marriage(quote: str | None) -> bool:
    """Whether a report of a spouse means more than a partner. Without a quote, the relation's name is all there is."""
    return not quote or not _PARTNER.search(quote) or bool(_MARRIAGE.search(quote))


def resumes(item: Evidence, held: Held) -> bool:
    """Whether a mention has it in force well after the user's statement ended."""
    if item.ended or item.document_date is None or held.end is None or not shows_return(item):
        return False
    reported, end = (date.fromisoformat(last_day(day)) for day in (item.document_date, held.end))
    return (reported - end).days > _GRACE_DAYS


def _against_others(claim: Claim, others: Sequence[Held], theirs: Collection[str]) -> Stance:
    """Of statements that don't match, one may contradict the claim, and one without a label may be the same."""
    functional = claim.relation.functional
    rival = next((held.claim.value for held in others if functional and not held.unnamed), None)
    # One of the user's labelled things is none of their unlabelled ones, though it may lie in one.
    if not functional and {claim.subject.iri, claim.value.iri} <= set(theirs):
        return Stance(rival=rival)
    ends = (end for held in others if held.unnamed for end in (held.claim.subject, held.claim.value))
    return Stance(rival=rival, unnamed=next((end.iri for end in ends if _is_unnamed(end, claim)), None))


def _is_unnamed(end: Value, claim: Claim) -> bool:
    return end.text == end.iri and end.iri not in claim.entities


def _rank(match: Match, held: Held) -> tuple[int, ...]:
    """The lower the better. Of statements that have ended, the best is the one that ended last."""
    end = int((held.end or "0").replace("-", "").ljust(8, "0"))
    return match not in _STATED, held.ended, held.unmarried, -end, _BEST_FIRST.index(match)


def _is_refined_by_any(held: Held, others: Sequence[Held]) -> bool:
    return any(compare_claims(other.claim, held.claim) is Match.FINER for other in others)


def _match(claim: Claim, held: Held, theirs: Collection[str], rivals: int) -> Match:
    """`rivals` is how many statements the claim is compared with. Among many, a likeness counts for less."""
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
