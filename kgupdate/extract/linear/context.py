"""The context classifier's features, as the paper has them."""

import zlib
from collections.abc import Iterator

from spacy.tokens import Span, Token

MAX_WORDS = 80
"""A sentence is trimmed to this many, so two ends that lie further apart are no pair."""
_LABEL_OF = {"person": "PERSON", "organization": "ORG", "facility": "FAC"}


def are_close(subject: Span, value: Span) -> bool:
    return max(subject.end, value.end) - min(subject.start, value.start) <= MAX_WORDS


def hashed_features(subject: Span, subject_type: str | None, value: Span) -> list[int]:
    return sorted({zlib.crc32(feature.encode()) for feature in features(subject, subject_type, value)})


def features(subject: Span, subject_type: str | None, value: Span) -> Iterator[str]:
    """Both ends are written as their entity type, or else as OBJECT. A star marks the subject."""
    subject_end = _LABEL_OF.get(subject_type or "", "OBJECT") + "*"
    value_end = value.root.ent_type_ or "OBJECT"
    ends = [(subject, subject_end), (value, value_end)]
    (left, left_end), (right, right_end) = sorted(ends, key=lambda end: end[0].start)
    doc = subject.doc

    between = " ".join([left_end, *map(_word, doc[left.end : right.start]), right_end])
    yield between
    for width in (1, 2):
        before, after = doc[max(0, left.start - width) : left.start], doc[right.end : right.end + width]
        yield " ".join([f"{width}:", *map(_word, before), between, *map(_word, after)])

    steps, on_path = _path(subject.root, value.root)
    path = " ".join([subject_end, *steps, value_end])
    yield path
    inside = {*on_path, *range(subject.start, subject.end), *range(value.start, value.end)}
    at_subject, at_value = (list(_attached(end, inside)) for end in (subject, value))
    yield from (f"{node} | {path}" for node in at_subject)
    yield from (f"{path} | {node}" for node in at_value)
    yield from (f"{one} | {path} | {other}" for one in at_subject for other in at_value)


def _word(token: Token) -> str:
    return f"{token.lower_}/{token.tag_}"


def _path(start: Token, end: Token) -> tuple[list[str], set[int]]:
    """The shortest way through the tree: "↑nsubj died ↓prep of ↓pobj"."""
    up, down = [start, *start.ancestors], [end, *end.ancestors]
    while len(up) > 1 and len(down) > 1 and up[-2].i == down[-2].i:
        up.pop()
        down.pop()
    steps = [part for token in up[:-1] for part in (f"↑{token.dep_}", token.head.lower_)]
    steps += [part for token in reversed(down[:-1]) for part in (f"↓{token.dep_}", token.lower_)]
    return steps[:-1], {token.i for token in (*up, *down)}


def _attached(end: Span, taken: set[int]) -> Iterator[str]:
    root = end.root
    yield from (
        f"↓{child.dep_} {child.lower_}" for child in root.children if child.i not in taken and not child.is_punct
    )
    if root.head.i not in taken:
        yield f"↑{root.dep_} {root.head.lower_}"
