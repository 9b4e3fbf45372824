"""Run the encoder over a text of any length, a few sentences at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kgupdate.extract.features import Floats, Integers
from kgupdate.extract.language import is_english_prose
from kgupdate.extract.model import Model
from kgupdate.extract.words import Span, Words
from kgupdate.records import ENTITY_TYPES

_OWN_PIECES = 190
_CONTEXT_PIECES = 70


class Tagged(NamedTuple):
    span: Span
    type: str


class Window(NamedTuple):
    own: Span
    """The words that are read here for the first time. Earlier ones come before them, as context."""
    positions: Integers
    vectors: Floats
    names: list[Tagged]


def read_windows(words: Words, model: Model) -> Iterator[Window]:
    """Each window opens with the last sentence that named a person, so that "she" keeps her referent."""
    totals = model.vocabulary.running_totals(words)
    last_named: dict[bool, Span] = {}
    for own in split_words(words, totals, _OWN_PIECES):
        if not is_english_prose(words.forms[own.start : own.end]):
            continue
        context = _context(words, totals, own, last_named.get(True) or last_named.get(False))
        positions = np.concatenate([np.arange(*span) for span in (*context, own)])
        vectors, scores = model.encode(model.vocabulary.encode([words.forms[i] for i in positions]))
        names = list(_tagged(scores[own.start - own.end :], own.start))
        last_named |= {name.type == "person": name.span for name in names}
        yield Window(own, positions, vectors, names)


def split_words(words: Words, totals: Integers, limit: int) -> Iterator[Span]:
    """Runs of whole sentences with at most `limit` pieces."""
    start = 0
    while start < len(words):
        end = int(np.searchsorted(totals, totals[start] + limit, side="right")) - 1
        if end < len(words) and (opening := words.sentence(words.sentence_number(end)).start) > start:
            end = opening
        yield Span(start, end)
        start = end


def _context(words: Words, totals: Integers, own: Span, name: Span | None) -> list[Span]:
    if own.start == 0:
        return []
    previous = words.sentence(words.sentence_number(own.start - 1))
    earliest = int(np.searchsorted(totals, totals[own.start] - _CONTEXT_PIECES))
    before = Span(max(previous.start, earliest), own.start)
    if name is None or name.start >= before.start:
        return [before]
    named = words.sentence(words.sentence_number(name.start))
    start = max(named.start, int(np.searchsorted(totals, totals[name.start] - _CONTEXT_PIECES // 2)))
    end = int(np.searchsorted(totals, totals[start] + _CONTEXT_PIECES, side="right")) - 1
    return [Span(start, min(named.end, end, before.start)), before]


def _tagged(scores: Floats, offset: int) -> Iterator[Tagged]:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    begins, insides = weights[:, 1::2], weights[:, 2::2]
    in_name = (begins + insides).sum(axis=1) > weights[:, 0]
    for start, end in runs(in_name, begins.sum(axis=1) > insides.sum(axis=1)):
        kind = ENTITY_TYPES[int((begins + insides)[start:end].sum(axis=0).argmax())]
        yield Tagged(Span(offset + start, offset + end), kind)


def runs(inside: np.ndarray, begins: np.ndarray) -> list[Span]:
    """The stretches where `inside` holds, cut wherever `begins` does."""
    spans: list[Span] = []
    for word in np.flatnonzero(inside).tolist():
        if spans and spans[-1].end == word and not begins[word]:
            spans[-1] = Span(spans[-1].start, word + 1)
        else:
            spans.append(Span(word, word + 1))
    return spans
