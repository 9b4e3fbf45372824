"""Vary labelled documents, so that the model learns from the wording and not from who is who."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from kgupdate.training.labels import LabelledDocument

_RENAMED_SHARE = 0.3
_ONE_CASE_SHARE = 0.015
_NAME_PART = re.compile(r"\b[A-Z][a-z]{2,}\b")


class Augmenter:
    def __init__(self, documents: Sequence[LabelledDocument]) -> None:
        names = [parts for labelled in documents for parts in _name_parts(labelled) if len(parts) > 1]
        self._given_names = sorted({parts[0] for parts in names})
        self._surnames = sorted({parts[-1] for parts in names})

    def vary(self, labelled: LabelledDocument, random: Random) -> LabelledDocument:
        if self._surnames and random.random() < _RENAMED_SHARE:
            labelled = self._rename(labelled, random)
        if random.random() < 2 * _ONE_CASE_SHARE:
            labelled = _rewrite(labelled, random.choice([str.lower, str.upper]))
        return labelled

    def _rename(self, labelled: LabelledDocument, random: Random) -> LabelledDocument:
        swaps = {}
        for parts in _name_parts(labelled):
            if len(parts) > 1:
                swaps[parts[-1]] = random.choice(self._surnames)
                # Most given names stay, because they tell whom "she" can mean.
                if random.random() < _RENAMED_SHARE:
                    swaps[parts[0]] = random.choice(self._given_names)
        return _rewrite(labelled, lambda text: _NAME_PART.sub(lambda part: swaps.get(part[0], part[0]), text))


def _name_parts(labelled: LabelledDocument) -> list[list[str]]:
    entities = labelled.document.entities or ()
    return [_NAME_PART.findall(entity.name) for entity in entities if entity.type == "person"]


def _rewrite(labelled: LabelledDocument, change: Callable[[str], str]) -> LabelledDocument:
    document = labelled.document
    entities = tuple(replace(entity, names=tuple(map(change, entity.names))) for entity in document.entities or ())
    return replace(
        labelled,
        document=replace(document, title=None, text=change(document.content), entities=entities),
        facts=tuple(replace(fact, forms=tuple(map(change, fact.forms))) for fact in labelled.facts),
    )
