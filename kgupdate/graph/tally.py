"""Add up a fact's mentions, in document order, to its best value, confidence and periods."""

import math
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from kgupdate.dates import last_day
from kgupdate.entities.names import is_distinctive
from kgupdate.entities.text import fold
from kgupdate.graph.model import Evidence, Period
from kgupdate.novelty.claims import Claim, compare_claims, sole_type
from kgupdate.novelty.values import Match, Value

ACCEPTANCE_BAR = 0.86
_ENDING_BAR = 0.5
"""Lower, because a fact that wrongly stays in force costs more than one that is wrongly ended."""
_MAX_SOURCES = 5
_FURTHER_SOURCE_WEIGHT = 0.5
"""One model reads them all and repeats its mistakes, so further sources count for less than the best."""
_COPY_OVERLAP = 0.7
_GRACE_DAYS = 3
"""Reports just after an ending often still use the old title."""

_Position = tuple[str, int, int]


class Tally:
    """The result depends only on the set of mentions. One that comes last in order costs a single step."""

    def __init__(self, evidence: Iterable[Evidence] = ()) -> None:
        self.evidence: list[Evidence] = []
        """In order of arrival."""
        self._positions: list[_Position] = []
        self._latest_date = ""
        self._last: _Position
        for item in sorted(evidence, key=lambda item: item.arrival):
            self._place(item)
        self._recount()

    def add(self, item: Evidence) -> None:
        position = self._place(item)
        if position > self._last:
            self._count(item)
            self._last = position
        else:
            self._recount()

    @property
    def claim(self) -> Claim:
        assert self._best is not None
        return self._best.claim._replace(qualifier=self._qualifier)

    @property
    def sources(self) -> list[Evidence]:
        """The independent mentions that count, the most confident first."""
        first, *others = self._sources
        best = self.claim
        agreeing = (source for source in others if compare_claims(source.claim, best) is not Match.DIFFERENT)
        return [first, *(source for source in agreeing if _standing(source) == _standing(first))]

    @property
    def confidence(self) -> float:
        best, *others = (source.confidence for source in self.sources)
        return round(1 - (1 - best) * math.prod(1 - _FURTHER_SOURCE_WEIGHT * other for other in others), 3)

    def _place(self, item: Evidence) -> _Position:
        """Of one day's reports the endings come last. An undated one follows all that arrived before it."""
        self._latest_date = max(self._latest_date, item.document_date or "")
        day, rank = (item.document_date, int(item.ended)) if item.document_date else (self._latest_date, 2)
        self.evidence.append(item)
        self._positions.append((day, rank, item.arrival))
        return self._positions[-1]

    def _recount(self) -> None:
        self._best: Evidence | None = None
        self._qualifier: Value | None = None
        self._sources: list[Evidence] = []
        self._ending: Evidence | None = None
        self.periods: list[Period] = []
        self._last = max(self._positions, default=("", -1, -1))
        for _, item in sorted(zip(self._positions, self.evidence, strict=True), key=lambda pair: pair[0]):
            self._count(item)

    def _count(self, item: Evidence) -> None:
        self._follow_periods(item)
        if self._best is None or _is_better(item, self._best):
            self._best = item
        self._qualifier = self._qualifier or item.claim.qualifier
        if len(self._sources) < _MAX_SOURCES or _weight(item) > _weight(self._sources[-1]):
            copies = [source for source in self._sources if _is_copy(item, source)]
            if all(_weight(item) > _weight(copy) for copy in copies):
                kept = [source for source in self._sources if source not in copies]
                self._sources = sorted([*kept, item], key=_weight, reverse=True)[:_MAX_SOURCES]

    def _follow_periods(self, item: Evidence) -> None:
        if not self.periods:
            self.periods.append(Period(None if item.ended else item.document_date))
        if self._ending is None:
            credible = item.confidence >= _ENDING_BAR and not item.doubt
            if item.ended and (credible or not self._sources or _weight(item) >= _weight(self._sources[0])):
                self.periods[-1] = self.periods[-1]._replace(end=item.document_date, ended=True)
                self._ending = item
        elif not item.ended and _is_strong(item) and _comes_well_after(item, self._ending):
            self.periods.append(Period(item.document_date))
            self._ending = None


def is_resolved(claim: Claim) -> bool:
    return claim.relation.kind != "date" or claim.value.date is not None


def _standing(item: Evidence) -> tuple[bool, bool]:
    return is_resolved(item.claim), item.doubt is None


def _weight(item: Evidence) -> tuple[tuple[bool, bool], float]:
    return _standing(item), item.confidence


def _is_strong(item: Evidence) -> bool:
    return item.confidence >= ACCEPTANCE_BAR and item.doubt is None


def _is_better(item: Evidence, best: Evidence) -> bool:
    """A finer value wins only if it could be accepted on its own."""
    if _standing(item) != _standing(best) or not (_is_strong(item) and _is_strong(best)):
        return _weight(item) > _weight(best)
    if item.claim == best.claim:
        return False
    if item.claim.relation.kind == "entity":
        return _full_names(item.claim) > _full_names(best.claim)
    return compare_claims(item.claim, best.claim) is Match.FINER


def _full_names(claim: Claim) -> int:
    ends = (claim.subject, claim.relation.subject_types), (claim.value, claim.relation.value_types)
    return sum(is_distinctive(end.text, sole_type(types)) for end, types in ends)


@lru_cache(maxsize=10_000)
def _word_pairs(quote: str) -> frozenset[tuple[str, str]]:
    words = fold.__wrapped__(quote)
    return frozenset(zip(words, (*words[1:], ""), strict=True))


def _is_copy(one: Evidence, other: Evidence) -> bool:
    """From the same document, or in nearly the same words, as a syndicated story is."""
    if one.document == other.document:
        return True
    if not (one.quote and other.quote):
        return False
    a, b = _word_pairs(one.quote), _word_pairs(other.quote)
    return len(a & b) >= _COPY_OVERLAP * min(len(a), len(b))


def _comes_well_after(item: Evidence, ending: Evidence) -> bool:
    if item.document_date is None or ending.document_date is None:
        return item.document != ending.document
    later, earlier = (date.fromisoformat(last_day(day)) for day in (item.document_date, ending.document_date))
    return (later - earlier).days > _GRACE_DAYS
