"""What reviewers have taught a model: weights that raise or lower its confidence, by the wording of a mention."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from kgupdate.entities.text import fold, singular
from kgupdate.errors import ModelError
from kgupdate.extract.words import Span, Words
from kgupdate.odds import logit, sigmoid
from kgupdate.ontology import relation_named
from kgupdate.records import Mention, digest

LESSONS = "lessons.json"
SLOPE = "slope"
"""The weight of the model's own logit. The other features are present or absent."""

Weights = dict[str, float]

_NEAR = 4
_CODE_LENGTH = 10


def read_lessons(folder: Path) -> dict[str, Weights]:
    """By the version of the model that had them. The folder keeps those of its earlier versions too."""
    if not (folder / LESSONS).exists():
        return {}
    try:
        found = json.loads((folder / LESSONS).read_bytes())
        return {version: {name: float(w) for name, w in weights.items()} for version, weights in found.items()}
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise ModelError(f"{folder / LESSONS} is damaged: {error}") from error


def features(mention: Mention) -> list[str]:
    """From what a store keeps of a mention. They are hashed, so that a model folder shows no text."""
    relation = relation_named(mention.relation)
    ends = [mention.subject.names, mention.object.names if mention.object else (mention.value,)]
    name = min(relation.name, relation.inverse or relation.name)  # both directions of a fact are learnt as one
    words = Words.from_text(mention.sentence or "").forms
    subject, value = (_places(words, names) for names in (ends if name == relation.name else ends[::-1]))
    general = ["any", *_wording(words, subject, value)]
    own = [] if mention.object else [f"value {singular(word)}" for word in fold(mention.value)]
    found = [*general, *(f"{name} {feature}" for feature in (*general, *own))]
    return sorted({digest(feature)[:_CODE_LENGTH] for feature in found})


def _wording(words: list[str], subject: list[Span], value: list[Span]) -> Iterator[str]:
    pairs = [(one, other) for one in subject for other in value if one != other]
    if pairs:
        nearest = min(pairs, key=lambda pair: max(pair).start - min(pair).end)
        between = words[min(nearest).end : max(nearest).start]
        yield f"distance {len(between).bit_length()}"
        yield from (f"between {_shape(word)}" for word in (between if len(between) <= _NEAR else ()))
        subject, value = [nearest[0]], [nearest[1]]
    else:
        yield "apart"
    for role, places in ("subject", subject), ("value", value):
        for start, end in places[:1]:
            yield f"{role} length {min(end - start, _NEAR)}"
            yield from (f"before {role} {_shape(word)}" for word in words[max(start - 1, 0) : start])
            yield from (f"after {role} {_shape(word)}" for word in words[end : end + 1])


def _shape(word: str) -> str:
    return "Name" if word.istitle() or word.isupper() else word


def _places(words: list[str], names: Iterable[str]) -> list[Span]:
    """Of the longest name that is there. A store doesn't keep their order."""
    for wanted in sorted((Words.from_text(name).forms for name in names), key=lambda name: (-len(name), name)):
        if places := [Span(at, at + len(wanted)) for at in range(len(words)) if words[at : at + len(wanted)] == wanted]:
            return places
    return []


def shift(weights: Weights, found: list[str]) -> float:
    return sum(weights.get(feature, 0.0) for feature in found)


def adjusted(score: float, found: list[str], weights: Weights) -> float:
    """Of a logit."""
    return (1 + weights.get(SLOPE, 0)) * score + shift(weights, found)


def taught(mention: Mention, weights: Weights) -> Mention:
    score = adjusted(logit(mention.confidence), features(mention), weights)
    return replace(mention, confidence=round(sigmoid(score), 3))
