"""Extract by the published method: match the patterns, filter by score, and settle roles (steps 5 and 6)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from kgupdate.attributes.patterns.model import PatternModel
from kgupdate.attributes.patterns.scores import Counts, suitability
from kgupdate.attributes.patterns.trees import Phrase, Tree
from kgupdate.attributes.triples import Term, Triple

_TOP_N = 5
_CONFIDENCE = 0.5
"""The method gives no probability, and about half of what it finds is right."""


class Match(NamedTuple):
    triple: Triple
    score: float
    rank: int
    """Of its attribute, among all attributes for its object and value."""


class Matcher:
    def __init__(self, model: PatternModel) -> None:
        self.model = model
        self._objects, self._values = Counts(model.objects.pairs), Counts(model.values.pairs)

    def triples(self, trees: Sequence[Tree]) -> list[Triple]:
        return [match.triple for match in settled(filtered(self.matches(trees)))]

    def matches(self, trees: Sequence[Tree]) -> Iterator[Match]:
        """The paper extracts from the corpus that it counted, so the document's own pairs count too."""
        own_objects, own_values = map(Counts, self.model.pairs(trees))
        suits_object = cache(lambda key, kind: suitability(key, kind, self._objects, own_objects))
        suits_value = cache(lambda key, kind: suitability(key, kind, self._values, own_values))
        for tree in trees:
            for owner, attribute, value in self._matching_phrases(tree):
                for_object, for_value = suits_object(owner.key, owner.type), suits_value(value.key, value.type)
                scores = {name: score * for_value.get(name, 0) for name, score in for_object.items()}
                score = scores.get(attribute.key, 0)
                triple = Triple(
                    object=owner.term,
                    attribute=attribute.term,
                    value=value.term,
                    confidence=_CONFIDENCE,
                    sentence=tree.sentence.text,
                    sentence_start=tree.sentence.start,
                    object_kind=owner.kind,
                    value_kind=value.kind or "other",
                )
                yield Match(triple, score, rank=1 + sum(other > score for other in scores.values()))

    def _matching_phrases(self, tree: Tree) -> Iterator[tuple[Phrase, Phrase, Phrase]]:
        model = self.model
        for attribute in tree.attributes(model.attributes):
            owners = model.objects.joined_to(attribute, tree.names, tree)
            values = model.values.joined_to(attribute, tree.entities, tree)
            for owner, value in product(owners, values):
                if tree.pattern(owner, attribute, value) in model.patterns:
                    yield owner, attribute, value


def filtered(matches: Iterable[Match]) -> list[Match]:
    return [match for match in matches if match.score and match.rank <= _TOP_N]


def settled(matches: Iterable[Match]) -> list[Match]:
    """Of the matches around an attribute that give the same words different roles, those with the higher score."""
    kept, roles = [], dict[tuple[Term, Term], int]()
    for match in sorted(matches, key=lambda match: -match.score):
        own = {(match.triple.attribute, term): role for role, term in enumerate(match.triple.terms)}
        if all(roles.get(words, role) == role for words, role in own.items()):
            roles |= own
            kept.append(match)
    return kept
