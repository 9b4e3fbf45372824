"""Extract by the published method: match the patterns, filter by score, and settle roles (steps 5 and 6)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from kgupdate.attributes.patterns.model import PatternModel
from kgupdate.attributes.patterns.scores import Counts, suitability
from kgupdate.attributes.patterns.trees import Tree
from kgupdate.attributes.triples import Term, Triple

TOP_N = 5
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
        self._counts = Counts(model.objects.pairs), Counts(model.values.pairs)

    def triples(self, trees: Sequence[Tree]) -> list[Triple]:
        return [match.triple for match in settled(filtered(self.matches(trees)))]

    def matches(self, trees: Sequence[Tree]) -> Iterator[Match]:
        """The paper extracts from the corpus that it counted, so the document's own pairs count too."""
        own = [Counts(pairs) for pairs in self.model.pairs(trees)]

        @cache
        def suited(side: int, phrase: str, kind: str) -> dict[str, float]:
            return suitability(phrase, kind, self._counts[side], own[side])

        for tree in trees:
            for attribute in tree.attributes(self.model.attributes):
                owners = [name for name in tree.names if tree.path(name, attribute) in self.model.objects.patterns]
                values = [value for value in tree.entities if tree.path(value, attribute) in self.model.values.patterns]
                for owner, value in product(owners, values):
                    if tree.pattern(owner, attribute, value) not in self.model.patterns:
                        continue
                    for_object, for_value = suited(0, owner.key, owner.type), suited(1, value.key, value.type)
                    scores = {name: score * for_value.get(name, 0) for name, score in for_object.items()}
                    score = scores.get(attribute.key, 0)
                    rank = 1 + sum(other > score for other in scores.values())
                    terms, quote = (owner.term, attribute.term, value.term), tree.sentence
                    kinds = owner.kind, value.kind or "other"
                    yield Match(Triple(*terms, _CONFIDENCE, quote.text, quote.start, *kinds), score, rank)


def filtered(matches: Iterable[Match]) -> list[Match]:
    return [match for match in matches if match.score and match.rank <= TOP_N]


def settled(matches: Iterable[Match]) -> list[Match]:
    """Of the matches around an attribute that give the same words different roles, those with the higher score."""
    kept, roles = [], dict[tuple[Term, Term], int]()
    for match in sorted(matches, key=lambda match: -match.score):
        own = {(match.triple.attribute, term): role for role, term in enumerate(match.triple.terms)}
        if all(roles.get(words, role) == role for words, role in own.items()):
            roles |= own
            kept.append(match)
    return kept
