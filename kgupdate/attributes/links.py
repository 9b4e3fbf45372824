"""Read triples off the tagger's scores.

A term is known by its last word. The tagger scores every pair of words in six ways: three link the terms to each
other, and three lead from the last word of a term to its first.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kgupdate.extract.features import Floats
from kgupdate.extract.words import Span
from kgupdate.odds import sigmoid

ATTRIBUTE_TO_VALUE, ATTRIBUTE_TO_OBJECT, VALUE_TO_OBJECT, OBJECT_START, ATTRIBUTE_START, VALUE_START = range(6)
SCORE_COUNT = 6
LONGEST_TERM = 32
"""Words."""
_LEAST_LOGIT = -3.5


class Link(NamedTuple):
    object: Span
    attribute: Span
    value: Span
    stated: float
    """The probability that the attribute has this value, for some object."""
    owned: float
    """If so, the probability that this is such an object."""

    @property
    def probability(self) -> float:
        return self.stated * self.owned


def links(scores: Floats) -> Iterator[Link]:
    """Every triple that is not out of the question. `scores` are logits by kind, word and word."""
    for attribute, value in np.argwhere(scores[ATTRIBUTE_TO_VALUE] > _LEAST_LOGIT).tolist():
        stated = sigmoid(scores[ATTRIBUTE_TO_VALUE, attribute, value])
        pair = _span(scores[ATTRIBUTE_START], attribute), _span(scores[VALUE_START], value)
        owners = scores[ATTRIBUTE_TO_OBJECT, attribute] + scores[VALUE_TO_OBJECT, value]
        for owner in np.flatnonzero(owners > _LEAST_LOGIT).tolist():
            yield Link(_span(scores[OBJECT_START], owner), *pair, stated, sigmoid(owners[owner]))


def _span(starts: Floats, last: int) -> Span:
    earliest = max(0, last + 1 - LONGEST_TERM)
    return Span(earliest + int(starts[last, earliest : last + 1].argmax()), last + 1)
