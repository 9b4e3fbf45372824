"""What reviewers have taught a model: weights that raise or lower its confidence, by the wording of a mention."""

import json
import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from kgupdate.entities.text import fold, singular
from kgupdate.errors import ModelError
from kgupdate.extract.manifest import logit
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
    """From what a store keeps of a mention. They are hashed, so that a model folder names nobody."""
    relation = relation_named(mention.relation)
    name = min(relation.name, relation.inverse or relation.name)  # both directions of a fact get the same features
    sentence = fold(mention.sentence or "")
    subject = _places(sentence, mention.subject.names)
    value = _places(sentence, mention.object.names if mention.object else [mention.value])
    found = ["any", name]
    if not mention.object:
        words = fold(mention.value)
        found += [f"{name} value {singular(word)}" for word in words] + [f"{name} length {min(len(words), _NEAR)}"]
    pairs = [sorted([one, other]) for one in subject for other in value if one != other]
    if pairs:
        (start, gap), (resumes, end) = min(pairs, key=lambda pair: pair[1][0] - pair[0][1])
        between = sentence[gap:resumes]
        distance = f"distance {len(between).bit_length()}"
        found += [distance, f"{name} {distance}"]
        found += [f"{name} between {word}" for word in (between if len(between) <= _NEAR else ())]
        found += [f"{name} before {word}" for word in sentence[max(start - 1, 0) : start]]
        found += [f"{name} after {word}" for word in sentence[end : end + 1]]
    else:
        found += ["apart", f"{name} apart"]
    return sorted({digest(feature)[:_CODE_LENGTH] for feature in found})


def _places(sentence: tuple[str, ...], names: Iterable[str]) -> list[tuple[int, int]]:
    spans = ((at, at + len(name), name) for name in map(fold, names) for at in range(len(sentence)))
    return [(start, end) for start, end, name in spans if sentence[start:end] == name]


def shift(weights: Weights, found: list[str]) -> float:
    return sum(weights.get(feature, 0.0) for feature in found)


def adjusted(score: float, found: list[str], weights: Weights) -> float:
    """Of a logit."""
    return (1 + weights.get(SLOPE, 0)) * score + shift(weights, found)


def sigmoid(score: float) -> float:
    return (1 + math.tanh(score / 2)) / 2


def taught(mention: Mention, weights: Weights) -> Mention:
    score = adjusted(logit(mention.confidence), features(mention), weights)
    return replace(mention, confidence=round(sigmoid(score), 3))
