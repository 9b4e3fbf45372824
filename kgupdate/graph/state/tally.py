"""Add up a fact's mentions, in document order, to its best value, confidence and periods."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from kgupdate.entities.text import fold
from kgupdate.graph.state.best_value import best_claim, standing, weight
from kgupdate.graph.stored.model import Evidence, Period
from kgupdate.graph.timing.departures import closed_by
from kgupdate.graph.timing.returns import comes_well_after, reopens
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.values import Match

_ENDING_BAR = 0.5
"""Lower than for acceptance, because a fact that wrongly stays in force costs more than one that is wrongly ended."""
_MAX_SOURCES = 5
_FURTHER_SOURCE_WEIGHT = 0.5
"""One model reads them all and repeats its mistakes, so further sources count for less than the best."""
_COPY_OVERLAP = 0.7

_Position = tuple[str, int, int]


class Tally:
    """The result depends only on the set of mentions, and a few `key_mentions` are enough to go on from.

    To go on from those, give the IRIs of the `leading` ones among them too.
    """

    def __init__(self, evidence: Iterable[Evidence] = (), leading: Collection[str] | None = None) -> None:
        self.whole = leading is None
        self.evidence: list[Evidence] = []
        """In order of arrival. Unless the tally is `whole`, there is more in the store."""
        self.leading: list[Evidence] = []
        """The most confident mentions that are no copies of one another."""
        self._positions: dict[Evidence, _Position] = {}
        self._dated_by: dict[Evidence, Evidence] = {}
        self._latest: Evidence | None = None
        self._last: Evidence | None = None
        self._wordings: dict[object, Evidence] = {}
        self._claim: Claim | None = None
        for item in sorted(evidence, key=lambda item: item.arrival):
            self._take(item)
        if leading is not None:
            self.leading = sorted((item for item in self.evidence if item.iri in leading), key=weight, reverse=True)
        self._turns = self._find_turns(self.evidence)

    def add(self, item: Evidence) -> bool:
        """False if it moves an ending or a return, and the mentions that would settle that are not at hand."""
        self._take(item)
        before, self._turns = self._turns, self._find_turns([*self._turns, item])
        only_starts_earlier = bool(before) and self._turns[1:] == before[1:] and not (item.ended or before[0].ended)
        extends = item is self._last and self._turns == [*before, item]
        if self._turns == before or only_starts_earlier or extends:
            return True
        self._turns = self._find_turns(self.evidence)
        return self.whole

    @property
    def key_mentions(self) -> set[Evidence]:
        keys = {*self.evidence[:1], *self._wordings.values(), *self.leading, *self._turns, *filter(None, [self._last])}
        return keys | {self._dated_by[item] for item in keys if item in self._dated_by}

    @property
    def wordings(self) -> list[Evidence]:
        """One or two mentions for each form that the claim has taken, in document order."""
        return sorted(self._wordings.values(), key=self._positions.__getitem__)

    @property
    def claim(self) -> Claim:
        if self._claim is None:
            self._claim = best_claim(self.wordings, self.leading if len(self.leading) == _MAX_SOURCES else ())
        return self._claim

    @property
    def sources(self) -> list[Evidence]:
        """The independent mentions that count, the most confident first."""
        first, *others = self.leading
        best = self.claim
        agreeing = (source for source in others if compare_claims(source.claim, best) is not Match.DIFFERENT)
        return [first, *(source for source in agreeing if standing(source) == standing(first))]

    @property
    def periods(self) -> list[Period]:
        periods: list[Period] = []
        for turn in self._turns:
            if turn.ended:
                periods[-1:] = [closed_by(turn, periods[-1].start if periods else None)]
            else:
                periods.append(Period(turn.document_date))
        return periods

    @property
    def ending(self) -> Evidence | None:
        """The mention that ended its last period."""
        return self._turns[-1] if self._turns and self._turns[-1].ended else None

    def is_heard_after(self, ending: Evidence) -> bool:
        """Whether it was still reported after another fact's ending."""
        last = self._last
        if last is None or not (last.document_date and ending.document_date):
            return last is not None and last.arrival > ending.arrival and last.document != ending.document
        return comes_well_after(last, ending)

    def _take(self, item: Evidence) -> None:
        self._place(item)
        form = item.claim, standing(item), item.is_strong, item.decision
        if form not in self._wordings or self._precedence(item) < self._precedence(self._wordings[form]):
            self._wordings[form], self._claim = item, None
        if len(self.leading) < _MAX_SOURCES or weight(item) > weight(self.leading[-1]):
            copies = [source for source in self.leading if _is_copy(item, source)]
            if all(weight(item) > weight(copy) for copy in copies):
                kept = [source for source in self.leading if source not in copies]
                self.leading = sorted([*kept, item], key=weight, reverse=True)[:_MAX_SOURCES]
                self._claim = None

    def _place(self, item: Evidence) -> None:
        """Of one day's reports the endings come last. An undated one follows all that arrived before it."""
        latest_date = (self._latest and self._latest.document_date) or ""
        if item.document_date:
            self._positions[item] = item.document_date, 2 if item.decision else int(item.ended), item.arrival
            self._latest = item if item.document_date > latest_date else self._latest
        else:
            self._positions[item] = latest_date, 2, item.arrival
            self._dated_by |= {item: self._latest} if self._latest else {}
        self.evidence.append(item)
        if self._last is None or self._positions[item] > self._positions[self._last]:
            self._last = item

    def _precedence(self, item: Evidence) -> tuple[float, _Position]:
        return 0 if item.is_strong else -item.confidence, self._positions[item]

    def _find_turns(self, items: Iterable[Evidence]) -> list[Evidence]:
        """The mentions that open and close the periods."""
        turns: list[Evidence] = []
        in_force = [item for item in self._wordings.values() if item.decision and not item.ended]

        def overruled(ending: Evidence) -> bool:
            day = self._positions[ending][0]
            return any(said.arrival > ending.arrival and (said.document_date or "") <= day for said in in_force)

        for item in sorted(items, key=self._positions.__getitem__):
            over = bool(turns) and turns[-1].ended
            if item.ended:
                credible = item.confidence >= _ENDING_BAR and not item.doubt
                counts = not over and (credible or weight(item) >= weight(self.leading[0])) and not overruled(item)
            else:
                counts = not turns or (over and reopens(item, turns[-1]))
            if counts:
                turns.append(item)
        return turns


def pooled_confidence(sources: Sequence[Evidence]) -> float:
    best, *others = (source.confidence for source in sources)
    return round(1 - (1 - best) * math.prod(1 - _FURTHER_SOURCE_WEIGHT * other for other in others), 3)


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
