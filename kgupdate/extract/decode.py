"""Turn the head's scores for each word into facts with spans."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kgupdate.entities.text import fold
from kgupdate.extract.features import Floats, Subject, head_input
from kgupdate.extract.model import Model
from kgupdate.extract.naming import Named, clean, tidy
from kgupdate.extract.windows import Window, runs
from kgupdate.extract.words import Span, Words
from kgupdate.ontology import Relation, target_relations
from kgupdate.records import Entity

_FLOOR = 0.1
_EDGE_SHARE = 0.5
"""A value reaches as far as its words score this share of its best word."""
_SUBJECTS_AT_ONCE = 16


class Candidate(NamedTuple):
    subject: Entity
    relation: Relation
    span: Span
    object: Entity | None
    score: float
    ended: float


def decode_window(window: Window, words: Words, named: Sequence[Named], model: Model) -> Iterator[Candidate]:
    present = _names_in(window, named)
    places: dict[Entity, list[Span]] = {}
    for span, entity in present:
        places.setdefault(entity, []).append(span)
    subjects = {entity: Subject(entity.type or "organization", spans) for entity, spans in places.items()}
    sentence_numbers = np.array([words.sentence_number(word) for word in window.positions.tolist()])
    relations = [target_relations().get(name) for name in model.manifest.relations]

    entities = list(subjects)
    for first in range(0, len(entities), _SUBJECTS_AT_ONCE):
        group = entities[first : first + _SUBJECTS_AT_ONCE]
        inputs = head_input([subjects[entity] for entity in group], list(subjects.values()), sentence_numbers)
        scores = model.relate(window.vectors, inputs)
        for row, column in np.argwhere(scores[:, :, : len(relations)].max(axis=1) > _FLOOR).tolist():
            subject, relation = group[row], relations[column]
            if relation is None or subject.type not in relation.subject_types:
                continue
            inside, begins, ended = scores[row][:, [column, len(relations) + column, -1]].T
            for (start, end), value in _values(subject, relation, present, inside, begins):
                score = float(inside[start:end].mean())
                in_text = Span(int(window.positions[start]), int(window.positions[start]) + end - start)
                if score > _FLOOR and (tidied := in_text if value else tidy(in_text, words)):
                    over = float(ended[start:end].mean()) if relation.can_end else 0.0
                    yield Candidate(subject, relation, tidied, value, score, over)


def _values(
    subject: Entity, relation: Relation, present: Sequence[Named], inside: Floats, begins: Floats
) -> list[tuple[Span, Entity | None]]:
    """A value that is an entity is one of the names found, and never the subject's own."""
    if relation.kind == "entity":
        return [name for name in present if name.entity != subject and name.entity.type in relation.value_types]
    return [(span, None) for span in _phrases(inside, begins) if Named(span, subject) not in present]


def _names_in(window: Window, named: Sequence[Named]) -> list[Named]:
    """The names that lie wholly in the window, with spans that count in it."""
    local = {word: position for position, word in enumerate(window.positions.tolist())}
    present = []
    for word, position in local.items():
        at = bisect_left(named, word, key=lambda name: name.span.start)
        if at < len(named) and named[at].span.start == word and named[at].span.end - 1 in local:
            present.append(Named(Span(position, local[named[at].span.end - 1] + 1), named[at].entity))
    return present


def _phrases(inside: Floats, begins: Floats) -> Iterator[Span]:
    never = np.zeros_like(inside, dtype=bool)
    for start, end in runs(inside > _FLOOR, never):
        strong = inside[start:end] > _EDGE_SHARE * inside[start:end].max()
        for span in runs(strong, begins[start:end] > 0.5):
            yield Span(start + span.start, start + span.end)


def best_of_each_fact(candidates: Iterable[Candidate], words: Words) -> list[Candidate]:
    """One candidate for each subject, relation and value. The two directions of a fact share their scores."""
    best: dict[tuple[Entity, str | None, object], Candidate] = {}
    for candidate in candidates:
        value = candidate.object or fold(clean(words.written(candidate.span)))
        key = candidate.subject, candidate.relation.name, value
        if key not in best or candidate.score > best[key].score:
            best[key] = candidate

    merged = []
    for candidate in best.values():
        if candidate.object and candidate.relation.inverse:
            reverse = best.get((candidate.object, candidate.relation.inverse, candidate.subject))
            score = (candidate.score + (reverse.score if reverse else 0)) / 2
            ended = (candidate.ended + (reverse or candidate).ended) / 2
            merged.append(candidate._replace(score=score, ended=ended))
        else:
            merged.append(candidate)
    return sorted(merged, key=lambda candidate: (candidate.span, candidate.relation.name, candidate.subject.id))
