"""Turn the head's scores for each word into facts with spans."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from kgupdate.extract.candidate import Candidate
from kgupdate.extract.edges import mend_value
from kgupdate.extract.features import Floats, Subject, head_input
from kgupdate.extract.model import Model
from kgupdate.extract.naming import Named
from kgupdate.extract.windows import Window, runs
from kgupdate.extract.words import LINE_BREAK, Span, Words
from kgupdate.ontology import Relation, target_relations
from kgupdate.records import Entity

_FLOOR = 0.07
_SEPARATORS = frozenset({",", ";", "/", "-", "&", "(", "and", "or", "turned", LINE_BREAK})
_SUBJECTS_AT_ONCE = 16
_NAMES_AROUND = 8


def decode_window(window: Window, words: Words, named: Sequence[Named], model: Model) -> Iterator[Candidate]:
    present = _names_in(window, named)
    places: dict[Entity, list[Span]] = {}
    for span, entity in present:
        places.setdefault(entity, []).append(span)
    subjects = {entity: Subject(entity.type or "organization", spans) for entity, spans in places.items()}
    sentence_numbers = np.array([*map(words.sentence_number, window.positions.tolist())])
    relations = [target_relations().get(name) for name in (*model.manifest.relations, *model.manifest.added)]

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
            values = (
                _other_names(subject, relation, present)
                if relation.kind == "entity"
                else [(s, None) for s in _phrases(inside, begins, window, words) if Named(s, subject) not in present]
            )
            for (start, end), value in values:
                # The edges of a phrase are less sure than the fact, so its best word counts too.
                of_words = inside[start:end].tolist()
                score = (sum(of_words) / len(of_words) + max(of_words)) / 2
                if score <= _FLOOR:
                    continue
                span = Span(int(window.positions[start]), int(window.positions[start]) + end - start)
                if mended := span if value else mend_value(span, words):
                    over = float(ended[start:end].mean()) if relation.can_end else 0.0
                    yield Candidate(subject, relation, mended, value, score, over, _next_naming(subject, span, named))


def _next_naming(subject: Entity, value: Span, named: Sequence[Named]) -> Span | None:
    """Where the subject is named after its value, unless it is named nearer before."""
    at = bisect_left(named, value.start, key=lambda name: name.span.start)
    near = (name.span for name in named[max(0, at - _NAMES_AROUND) : at + _NAMES_AROUND] if name.entity == subject)
    nearest = min(near, key=value.gap, default=None)
    return nearest if nearest and nearest > value else None


def _other_names(subject: Entity, relation: Relation, present: Sequence[Named]) -> list[tuple[Span, Entity | None]]:
    """A value that is an entity is one of the names found, and never the subject's own."""
    return [name for name in present if name.entity != subject and name.entity.type in relation.value_types]


def _names_in(window: Window, named: Sequence[Named]) -> list[Named]:
    """The names that lie wholly in the window, with spans that count in it."""
    local = {word: position for position, word in enumerate(window.positions.tolist())}
    first, last = (bisect_left(named, word, key=lambda name: name.span.start) for word in (min(local), max(local) + 1))
    return [
        Named(Span(local[start], local[end - 1] + 1), entity)
        for (start, end), entity in named[first:last]
        if start in local and end - 1 in local
    ]


def _phrases(inside: Floats, begins: Floats, window: Window, words: Words) -> list[Span]:
    """One value follows another only after a separator, as in "singer and actor"."""
    cuts = begins > 0.5
    for position in np.flatnonzero(cuts).tolist():
        cuts[position] = words.forms[window.positions[position] - 1] in _SEPARATORS
    return runs(inside > _FLOOR, cuts)
