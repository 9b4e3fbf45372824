"""Fit the weights of the likeness model, on mentions whose `class` says which of them are one fact."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from kgupdate.graph.linking.statements import statements_of
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.features import Features, Wording
from kgupdate.novelty.likeness_model import LikenessModel, Weights
from kgupdate.novelty.values import Match, Value
from kgupdate.ontology import relation_named
from kgupdate.sources.files import FilePath
from kgupdate.sources.json_records import read_json_lines
from kgupdate.sources.mentions import read_mentions

Slot = list[tuple[Wording, int]]
"""The mentions of one subject and relation, in order, each with the number of its fact."""


class Career(NamedTuple):
    """The facts of one imagined subject and relation, each in several wordings."""

    relation: str
    facts: list[list[str]]

    def numbered(self) -> list[tuple[int, str]]:
        return [(number, wording) for number, fact in enumerate(self.facts) for wording in fact]

    def as_slot(self) -> Slot:
        subject, relation = Value("", "urn:subject"), relation_named(self.relation)
        return [(Wording(Claim(subject, relation, Value(text))), number) for number, text in self.numbered()]


def read_careers(path: FilePath) -> list[Career]:
    return list(read_json_lines(path, lambda record: Career(**record)))


def split_careers(careers: Sequence[Career]) -> tuple[list[Career], list[Slot]]:
    """Those for the vectors, and others for the weights: real mentions give too few near misses, awards and causes."""
    kept_back = [number % (30 if career.relation == "title" else 4) == 0 for number, career in enumerate(careers)]
    pairs = list(zip(careers, kept_back, strict=True))
    return [career for career, back in pairs if not back], [career.as_slot() for career, back in pairs if back]


def read_slots(path: FilePath) -> dict[tuple[str, str], Slot]:
    classes = dict(read_json_lines(path, lambda line: (line["id"], line["class"])))
    slots = defaultdict(list)
    for statement in (statement for reading in read_mentions(path) for statement in statements_of(reading)):
        said = statement.mention
        linked = {statement.subject: Value(said.subject.name, said.subject.id)}
        if statement.value:
            linked[statement.value] = Value(statement.value.name, statement.value.name)
        wording = Wording(statement.claim(linked), said.value, said.sentence, said.source.id, said.source.date)
        slots[said.subject.id, said.relation].append((wording, classes[said.id]))
    return dict(slots)


def fit_weights(model: LikenessModel, slots: Iterable[Slot]) -> Weights:
    by_kind: dict[str, list[tuple[Features, bool]]] = defaultdict(list)
    for slot in slots:
        by_kind[slot[0][0].claim.relation.kind] += _examples(model, slot)
    return {kind: _fitted(examples) for kind, examples in by_kind.items() if examples}


def _examples(model: LikenessModel, slot: Slot) -> Iterator[tuple[Features, bool]]:
    """The pairs that the rules leave to the model."""
    known: dict[Claim, tuple[Wording, int]] = {}
    for wording, fact in slot:
        if all(compare_claims(wording.claim, claim) is Match.DIFFERENT for claim in known):
            rivals = len({other_fact for _, other_fact in known.values()})
            for other, other_fact in known.values():
                if features := model.features(wording, other, rivals):
                    yield features, fact == other_fact
        known.setdefault(wording.claim, (wording, fact))


def _fitted(examples: Sequence[tuple[Features, bool]]) -> dict[str, float]:
    table = DictVectorizer()
    rows = table.fit_transform([features for features, _ in examples])
    fitted = LogisticRegression(C=3, fit_intercept=False, max_iter=1_000).fit(rows, [same for _, same in examples])
    return {name: round(float(weight), 3) for name, weight in zip(table.feature_names_, fitted.coef_[0], strict=True)}
