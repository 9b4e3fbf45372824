"""Vary the few labelled passages, so that a network learns their structure and not who is who."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from kgupdate.training.attributes.material import Lexicon, Passage

_ATTRIBUTE = 1
_SWAPPED_SHARES = (0.5, 0.25, 0.5)
"""Of objects, attributes and values."""
_CUT_SHARE = 0.5
_MARGINS = (4, 24)

Likeness = tuple[int, ...]


class Varier:
    """Keeps a stock of the passages' terms, by what a stand-in must have in common with the term it replaces."""

    def __init__(self, lexicon: Lexicon, passages: Sequence[Passage]) -> None:
        self._shapes = lexicon.features[:, -1]
        self._stock: defaultdict[Likeness, list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)
        for passage in passages:
            for _, first, last, likeness in self._terms(passage):
                self._stock[likeness].append((passage.words[first : last + 1], passage.kinds[first : last + 1]))

    def __call__(self, passage: Passage, random: np.random.Generator) -> Passage:
        """With some terms replaced by like ones from other passages, and perhaps cut down to its triples."""
        if not len(passage.spans):
            return passage
        for role, first, last, likeness in sorted(self._terms(passage), key=lambda term: -term[1]):
            if (stock := self._stock[likeness]) and random.random() < _SWAPPED_SHARES[role]:
                passage = _replaced(passage, first, last, *stock[random.integers(len(stock))])
        if random.random() < _CUT_SHARE:
            before, after = random.integers(*_MARGINS, 2)
            start, end = max(passage.spans.min() - before, 0), passage.spans.max() + after
            passage = Passage(passage.words[start:end], passage.kinds[start:end], passage.spans - start, passage.truth)
        return passage

    def _terms(self, passage: Passage) -> Iterator[tuple[int, int, int, Likeness]]:
        """Those that overlap no other and that the passage doesn't repeat, each with what a stand-in must share."""
        spans = {(first, last) for first, last in passage.spans.reshape(-1, 2).tolist()}
        free = {
            (first, last)
            for first, last in spans
            if sum(first <= end and start <= last for start, end in spans) == 1
            and (passage.words == passage.words[last]).sum() == 1
        }
        for triple in passage.spans.tolist():
            owner, attribute, value = (last for _, last in triple)
            for role, (first, last) in enumerate(triple):
                if (first, last) not in free:
                    continue
                free.remove((first, last))
                kind = passage.kinds[last]
                if role == _ATTRIBUTE:
                    fit = passage.kinds[owner], passage.kinds[value], self._shapes[passage.words[value]]
                else:  # a name suits any attribute; a number, or a title of a work, only its own
                    fit = kind, 0, 0 if kind else passage.words[attribute]
                yield role, first, last, (role, self._shapes[passage.words[first]] % 2, *fit)


def _replaced(passage: Passage, first: int, last: int, words: np.ndarray, kinds: np.ndarray) -> Passage:
    moved = passage.spans + (len(words) - (last + 1 - first)) * (passage.spans >= [last + 1, last])
    pairs = (passage.words, words), (passage.kinds, kinds)
    words, kinds = (np.concatenate([whole[:first], part, whole[last + 1 :]]) for whole, part in pairs)
    return Passage(words, kinds, moved, passage.truth)
