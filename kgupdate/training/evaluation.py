"""Score an extractor against labelled documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple, Self, TypeVar

from kgupdate.entities.text import FILLERS, fold, singular
from kgupdate.extract.extractor import Extractor
from kgupdate.extract.parallel import read_all
from kgupdate.ontology import relation_named
from kgupdate.records import Mention
from kgupdate.training.labels import Files, LabelledDocument, LabelledFact, read_labelled

T = TypeVar("T")

_BANDS = 10
_RANKS = frozenset({"vice", "deputy", "assistant", "under"})
_BEFORE_HEAD_ENDS = re.compile(r"[,(]| (?:of|for|in|at|to|on|from) ")


class Score(NamedTuple):
    right: int
    predicted: int
    labelled: int

    @property
    def precision(self) -> float:
        return self.right / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.labelled if self.labelled else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.predicted + self.labelled) if self.right else 0.0


class Judgement(NamedTuple):
    mention: Mention
    fact: LabelledFact | None
    """The labelled fact that the mention states, or None if it is wrong."""


class Band(NamedTuple):
    """Facts of like confidence: its mean, the share that is right, and how many there are."""

    confidence: float
    right: float
    facts: int


@dataclass(frozen=True, slots=True)
class Evaluation:
    candidates: list[tuple[LabelledDocument, list[Judgement]]]
    """Each document with all its mentions, those under the threshold too."""
    threshold: float

    def at(self, threshold: float) -> Self:
        return replace(self, threshold=threshold)

    @property
    def judgements(self) -> list[Judgement]:
        return [j for _, judged in self.candidates for j in judged if j.mention.confidence >= self.threshold]

    @property
    def missed(self) -> list[tuple[LabelledDocument, LabelledFact]]:
        missed = []
        for labelled, judged in self.candidates:
            found = {fact for mention, fact in judged if mention.confidence >= self.threshold}
            missed += [(labelled, fact) for fact in labelled.facts if fact not in found]
        return missed

    def score(self, relation: str | None = None) -> Score:
        """For one relation, or for all."""
        judged = [fact for mention, fact in self.judgements if relation in (None, mention.relation)]
        labelled = sum(relation in (None, fact.relation) for d, _ in self.candidates for fact in d.facts)
        return Score(sum(fact is not None for fact in judged), len(judged), labelled)

    def calibration(self) -> list[Band]:
        bands: dict[int, list[Judgement]] = defaultdict(list)
        for judgement in self.at(0).judgements:
            bands[min(int(judgement.mention.confidence * _BANDS), _BANDS - 1)].append(judgement)
        return [
            Band(fmean(j.mention.confidence for j in band), fmean(j.fact is not None for j in band), len(band))
            for _, band in sorted(bands.items())
        ]

    def by_relation(self) -> dict[str, Score]:
        """The most frequent first."""
        counts = Counter([j.mention.relation for j in self.judgements] + [fact.relation for _, fact in self.missed])
        return {relation: self.score(relation) for relation, _ in counts.most_common()}

    def ended(self) -> Score:
        """Of telling that a fact has ended, among the facts that were found."""
        pairs = [(mention.ended, fact.ended) for mention, fact in self.judgements if fact]
        return Score(sum(map(all, pairs)), sum(said for said, _ in pairs), sum(true for _, true in pairs))

    def date_accuracy(self) -> float | None:
        right = [mention.date == fact.date for mention, fact in self.judgements if fact and fact.date]
        return sum(right) / len(right) if right else None


def evaluate(
    files: Files,
    extractor: Extractor | None = None,
    *,
    find_entities: bool = False,
    workers: int = 1,
    on_document: Callable[[int, int], None] = lambda done, total: None,
) -> Evaluation:
    """Score an extractor. With `find_entities`, it isn't told who is in each document."""
    extractor, documents = extractor or Extractor(), read_labelled(files)
    return score_extractor(extractor, documents, find_entities=find_entities, workers=workers, on_document=on_document)


def score_extractor(
    extractor: Extractor,
    documents: Sequence[LabelledDocument],
    *,
    find_entities: bool = False,
    workers: int = 1,
    on_document: Callable[[int, int], None] = lambda done, total: None,
) -> Evaluation:
    texts = (replace(d.document, entities=None) if find_entities else d.document for d in documents)
    unfiltered = copy(extractor)
    unfiltered.threshold = 0
    evaluation = Evaluation([], extractor.threshold)
    readings = read_all(unfiltered.read, texts, workers)
    for done, (labelled, reading) in enumerate(zip(documents, readings, strict=True), 1):
        evaluation.candidates.append((labelled, list(judge(labelled, reading.mentions))))
        on_document(done, len(documents))
    return evaluation


def judge(labelled: LabelledDocument, mentions: Iterable[Mention]) -> Iterator[Judgement]:
    """Match each mention to a labelled fact. A repeat is neither right nor wrong, and is left out."""
    facts: dict[tuple[str, str], list[LabelledFact]] = defaultdict(list)
    for fact in labelled.facts:
        facts[fact.subject, fact.relation].append(fact)
    entities = {entity.id: entity.names for entity in labelled.document.entities or ()}
    seen: set[object] = set()
    for mention in sorted(mentions, key=lambda mention: -mention.confidence):
        subject = mention.subject.id
        if subject not in entities:
            subject = _closest(mention.subject.name, entities, is_name=True) or subject
        forms = {fact: fact.forms for fact in facts[subject, mention.relation]}
        match = _closest(mention.value, forms, is_name=relation_named(mention.relation).kind == "entity")
        identity = match or (subject, mention.relation, mention.value.casefold())
        is_judged = labelled.judged is None or mention.relation in labelled.judged
        if identity not in seen and is_judged and subject not in labelled.unjudged:
            seen.add(identity)
            yield Judgement(mention, match)


def _closest(said: str, forms: Mapping[T, Iterable[str]], *, is_name: bool) -> T | None:
    likeness = {key: _likeness(said, own, is_name=is_name) for key, own in forms.items()}
    return max(likeness, key=likeness.__getitem__) if any(likeness.values()) else None


def _content(phrase: str) -> set[str]:
    return {singular(word) for word in fold(phrase)} - FILLERS


def _likeness(value: str, forms: Iterable[str], *, is_name: bool) -> float:
    """The Dice overlap with the closest form. A name must be nearly whole; a phrase may be half, with its head."""
    said, best = _content(value), 0.0
    for form in forms:
        wanted = _content(form)
        if said and wanted and (said <= wanted or wanted <= said) and not (said ^ wanted) & _RANKS:
            dice = 2 * len(said & wanted) / (len(said) + len(wanted))
            has_head = singular(fold(_BEFORE_HEAD_ENDS.split(form)[0])[-1]) in said
            if dice >= (0.5 if has_head and not is_name else 0.8):
                best = max(best, dice)
    return best
