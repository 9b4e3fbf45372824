"""Run the encoder over a text of any length, a few sentences at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kgupdate.extract.features import Floats, Integers
from kgupdate.extract.language import is_english_prose
from kgupdate.extract.model import Model
from kgupdate.extract.skim import worth_reading
from kgupdate.extract.words import Span, Words
from kgupdate.records import ENTITY_TYPES

_OWN_PIECES = 190
_CONTEXT_PIECES = 70
_CLEAR_EDGES = 0.95
"""Of the names that are tagged less surely than this, about half are cut short or run on. Above it, hardly any are."""


class Tagged(NamedTuple):
    span: Span
    type: str
    clear: bool = True
    """Whether the tagger is sure where the name begins and ends."""


class Window(NamedTuple):
    positions: Integers
    """The words read. Those that only give context come first."""
    vectors: Floats
    names: list[Tagged]


def read_windows(words: Words, model: Model) -> Iterator[Window]:
    """Each window opens with the last sentence that named a person, so that "she" keeps her referent."""
    if not words:
        return
    wanted = worth_reading(words, model)
    totals = model.vocabulary.running_totals(words, wanted)
    last_named: dict[bool, Span] = {}

    def wanted_in(*spans: Span) -> list[int]:
        return [word for span in spans for word in (span.start + np.flatnonzero(wanted[slice(*span)])).tolist()]

    for span in split_words(words, totals, _OWN_PIECES):
        own = wanted_in(span)
        if not is_english_prose(words, own, model.vocabulary):
            continue
        context = wanted_in(*_context(words, totals, span, last_named.get(True) or last_named.get(False)))
        vectors, scores = model.encode(model.vocabulary.encode([words.forms[word] for word in context + own]))
        names = list(tagged_names(scores[len(context) :], own))
        last_named |= {name.type == "person": name.span for name in names}
        yield Window(np.array(context + own), vectors, names)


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


def tagged_names(scores: Floats, positions: list[int]) -> Iterator[Tagged]:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances = weights / weights.sum(axis=1, keepdims=True)
    of_type = chances[:, 1::2] + chances[:, 2::2]
    begins, continues = chances[:, 1::2].sum(axis=1), chances[:, 2::2].sum(axis=1)
    for start, end in runs(begins + continues > 0.5, begins > continues):
        kind = ENTITY_TYPES[int(of_type[start:end].sum(axis=0).argmax())]
        weakest = min([begins[start], *continues[start + 1 : end], *(1 - continues[end : end + 1])])
        yield Tagged(Span(positions[start], positions[start] + end - start), kind, bool(weakest >= _CLEAR_EDGES))


def runs(inside: np.ndarray, begins: np.ndarray) -> list[Span]:
    """The stretches where `inside` holds, cut wherever `begins` does."""
    spans: list[Span] = []
    for word in np.flatnonzero(inside).tolist():
        if spans and spans[-1].end == word and not begins[word]:
            spans[-1] = Span(spans[-1].start, word + 1)
        else:
            spans.append(Span(word, word + 1))
    return spans
