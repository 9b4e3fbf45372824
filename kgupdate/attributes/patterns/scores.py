"""How well an attribute suits an object or a value, from counts of pairs (step 4)."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import log2
from typing import NamedTuple

_ALPHA = 0.7
"""The weight of a phrase's own counts, against those of its class."""


class Pair(NamedTuple):
    phrase: str
    type: str
    attribute: str


class Counts:
    """The counts of pairs, summed in each way that the score needs."""

    def __init__(self, pairs: Mapping[Pair, int]) -> None:
        self.total = sum(pairs.values())
        self.attributes: Counter[str] = Counter()
        self.of_phrase: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.of_type: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.typed: Counter[tuple[str, str]] = Counter()
        for (phrase, kind, attribute), count in pairs.items():
            self.attributes[attribute] += count
            self.of_phrase[phrase][attribute] += count
            if kind:
                self.of_type[kind][attribute] += count
                self.typed[phrase, kind] += count


def suitability(phrase: str, kind: str, *parts: Counts) -> dict[str, float]:
    """S(x, a) for every attribute where it is positive, over the sum of the counts.

    Negative ones are left out, since two of them would multiply to a high score.
    """
    total = sum(part.total for part in parts)
    own = sum((part.of_phrase.get(phrase, Counter()) for part in parts), Counter[str]())
    of_type = sum((part.of_type.get(kind, Counter()) for part in parts), Counter[str]())
    if not own:
        return {}
    share_of_type = sum(part.typed[phrase, kind] for part in parts) / max(of_type.total(), 1)
    scores = {}
    for attribute in own.keys() | of_type.keys():
        smoothed = (_ALPHA * own[attribute] + (1 - _ALPHA) * of_type[attribute] * share_of_type) / total
        by_chance = own.total() * sum(part.attributes[attribute] for part in parts) / total**2
        if smoothed > by_chance:
            scores[attribute] = smoothed * log2(smoothed / by_chance)
    return scores
