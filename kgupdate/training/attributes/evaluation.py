"""Judge triples against labelled texts."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgupdate.attributes.triples import Triple
from kgupdate.training.attributes.labels import LabelledText, Statement

_TELLING = re.compile(r"\d+|副|vice|deputy")


class Accuracy(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def matched(triple: Triple, statements: Sequence[Statement]) -> Statement | None:
    said = [term.text for term in triple.terms]
    return next((statement for statement in statements if all(map(_nearly_same, said, statement))), None)


def accuracy(texts: Sequence[LabelledText], found: Iterable[Sequence[Triple]]) -> Accuracy:
    """`found` has the triples of each text. What is said twice counts once."""
    right = wrong = 0
    for text, triples in zip(texts, found, strict=True):
        outcomes = {tuple(term.text for term in triple.terms): matched(triple, text.statements) for triple in triples}
        right += len(set(outcomes.values()) - {None})
        wrong += list(outcomes.values()).count(None)
    return Accuracy(right / (right + wrong or 1), right / (sum(len(text.statements) for text in texts) or 1))


def _nearly_same(said: str, labelled: str) -> bool:
    """One is at least half of the other, with the same numbers and the same rank."""
    said, labelled = said.casefold(), labelled.casefold()
    part, whole = (said, labelled) if len(said) < len(labelled) else (labelled, said)
    return part in whole and len(whole) <= 2 * len(part) and _TELLING.findall(part) == _TELLING.findall(whole)
