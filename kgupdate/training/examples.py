"""Turn labels without offsets into a target for every word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from kgupdate.entities.finder import NameFinder
from kgupdate.extract.features import EncoderInput, Floats, HeadInput, Integers, Subject, Vocabulary, head_input
from kgupdate.extract.windows import split_words
from kgupdate.extract.words import Span, Words
from kgupdate.ontology import Relation
from kgupdate.records import ENTITY_TYPES
from kgupdate.training.labels import LabelledDocument, LabelledFact, find_forms

MAX_PIECES = 350
_MAX_SUBJECTS = 10
_MAX_UNJUDGED = 1
_UNJUDGED_WEIGHT = 0.2
"""Of an entity whose facts are not known, any one word is still unlikely to be a value."""
_ADJACENT = 2
_SENTENCE_PENALTY = 15
"""In words: a value in the subject's own sentence beats a slightly closer one in the next."""


class Example(NamedTuple):
    encoder: EncoderInput
    tags: Integers
    head: HeadInput | None
    targets: Floats
    """[subject, word, output]: inside for each relation, begin for each relation, then ended."""
    counted: Floats
    """1 where a target is known."""


def split_long(labelled: LabelledDocument, vocabulary: Vocabulary) -> Iterator[LabelledDocument]:
    """Cut a document into passages that the encoder can take. Each keeps the facts whose ends it holds."""
    words = Words.from_text(labelled.document.content)
    for span in split_words(words, vocabulary.running_totals(words), MAX_PIECES):
        yield replace(labelled, document=replace(labelled.document, title=None, text=words.written(span)))


def build_example(
    labelled: LabelledDocument, vocabulary: Vocabulary, relations: Sequence[Relation], random: Random
) -> Example:
    words = Words.from_text(labelled.document.content)
    named: dict[str, Subject] = {}
    tags = np.zeros(len(words), dtype=np.int64)
    for start, end, entities in NameFinder(labelled.document.entities or ()).find(words.text):
        span = words.covering(start, end)
        for entity in entities:
            earlier = named.get(entity.id, Subject(entity.type or ENTITY_TYPES[0], ()))
            named[entity.id] = Subject(earlier.type, (*earlier.spans, span))
            tags[span.start : span.end] = 2 + 2 * ENTITY_TYPES.index(earlier.type)
            tags[span.start] -= 1

    fitting = [id_ for id_ in sorted(named) if any(named[id_].type in r.subject_types for r in relations)]
    chosen = random.sample(fitting, min(len(fitting), _MAX_SUBJECTS))
    spare = [id_ for id_ in chosen if id_ in labelled.unjudged][_MAX_UNJUDGED:]
    chosen = [id_ for id_ in chosen if id_ not in spare]
    sentence_numbers = np.array([words.sentence_number(word) for word in range(len(words))])
    subjects = [named[subject] for subject in chosen]
    head = head_input(subjects, list(named.values()), sentence_numbers) if subjects else None
    targets, counted = _targets(labelled, words, named, chosen, relations)
    return Example(vocabulary.encode(words.forms), tags, head, targets, counted)


def _targets(
    labelled: LabelledDocument,
    words: Words,
    named: dict[str, Subject],
    chosen: list[str],
    relations: Sequence[Relation],
) -> tuple[Floats, Floats]:
    targets = np.zeros((len(chosen), len(words), 2 * len(relations) + 1), dtype=np.float32)
    counted = np.zeros_like(targets)
    columns = {relation.name: column for column, relation in enumerate(relations)}
    for row, subject in enumerate(chosen):
        for column, relation in enumerate(relations):
            judged = labelled.judged is None or relation.name in labelled.judged
            weight = _UNJUDGED_WEIGHT if subject in labelled.unjudged else 1
            counted[row, :, column] = weight * (judged and named[subject].type in relation.subject_types)

    placed = []
    claimed: dict[str, set[Span]] = defaultdict(set)
    for fact in labelled.facts:
        if fact.subject in named and fact.relation in columns:
            occurrences = _occurrences(fact, words, named)
            stated = _nearest(occurrences, named[fact.subject].spans, words)
            if fact.object is None:
                claimed[fact.relation].update(stated)
            if fact.subject in chosen:
                placed.append((fact, chosen.index(fact.subject), columns[fact.relation], occurrences, stated))

    # Other occurrences may or may not state the fact, unless they state it of someone else.
    for fact, row, column, occurrences, _ in placed:
        for span in set(occurrences) - claimed[fact.relation]:
            counted[row, span.start : span.end, column] = 0
    for fact, row, column, _, stated in placed:
        begin = len(relations) + column
        for start, end in stated:
            # Whatever else may hold of the others, this is said of the subject.
            counted[[other for other, id_ in enumerate(chosen) if id_ in labelled.unjudged], start:end, column] = 1
            targets[row, start:end, column] = targets[row, start, begin] = 1
            counted[row, start:end, [column, begin]] = 1
            if relations[column].can_end:
                targets[row, start:end, -1] = fact.ended
                counted[row, start:end, -1] = 1 / (end - start)
    return targets, counted


def _occurrences(fact: LabelledFact, words: Words, named: dict[str, Subject]) -> list[Span]:
    if fact.object in named:
        return [span for span in named[fact.object].spans if span not in named[fact.subject].spans]
    return find_forms(fact.forms, words)


def _nearest(occurrences: list[Span], names: Sequence[Span], words: Words) -> list[Span]:
    def distance(value: Span) -> int:
        sentence = words.sentence_number(value.start)
        return min(
            value.gap(name) + _SENTENCE_PENALTY * (words.sentence_number(name.start) != sentence) for name in names
        )

    least = min(map(distance, occurrences), default=0)
    return [span for span in occurrences if distance(span) <= max(least, _ADJACENT)]
