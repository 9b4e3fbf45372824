"""Turn reviewers' decisions into examples: what a model said of a mention, and whether that was right."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from pyoxigraph import Literal

from kgupdate.errors import ModelError
from kgupdate.extract.lessons import SLOPE, Weights, features, shift
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.model import ACCEPTANCE_BAR
from kgupdate.graph.stored.vocabulary import KG, PROV, decimal
from kgupdate.odds import logit, sigmoid
from kgupdate.ontology import relation_at
from kgupdate.records import Entity, Mention, Source, digest
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import Fragment, fill, terms
from kgupdate.training.model_folder import REVIEWS

_MOST_TAKEN_AS_RIGHT = 50_000


class Example(NamedTuple):
    fact: str
    """A hash of its IRI. So is `document`."""
    document: str
    score: float
    """The logit of the model's confidence, before any lessons."""
    features: list[str]
    right: float
    """The chance that it is: 1 or 0, if a reviewer has decided."""
    decided: bool = True
    """Otherwise it was accepted without review, and nobody has objected."""

    @property
    def was_proposed(self) -> bool:
        return self.score < logit(ACCEPTANCE_BAR)


def read_examples(folder: Path) -> list[Example]:
    if not (folder / REVIEWS).exists():
        return []
    try:
        return [Example(**json.loads(line)) for line in (folder / REVIEWS).read_bytes().splitlines()]
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"{folder / REVIEWS} is damaged: {error}") from error


def rulings_in_force(store: Store) -> dict[str, bool]:
    """Whether each decided fact is right. The latest decision holds."""
    rows = sorted(store.select(fill("rulings")), key=lambda row: int(row["arrival"].value))
    return {row["fact"].value: row["outcome"].value == "accepted" for row in rows}


def examples_of(
    store: Store, rulings: Mapping[str, bool], versions: Mapping[str, Weights], earlier: Iterable[Example]
) -> list[Example]:
    """One for each fact that one of these `versions` of the model found.

    A taught model no longer finds what it was taught is wrong, so an `earlier` example stands while its decision does.
    """
    kept = {example.fact: example for example in earlier if example.decided}
    known = [kept[digest(fact)]._replace(right=right) for fact, right in rulings.items() if digest(fact) in kept]
    decided = known + _found(store, {f: right for f, right in rulings.items() if digest(f) not in kept}, versions)
    return decided + _implied(store, decided, rulings, versions)


def _implied(
    store: Store, decided: list[Example], rulings: Mapping[str, bool], versions: Mapping[str, Weights]
) -> list[Example]:
    """Facts that were accepted without review. Decisions alone would mislead about those, in two ways.

    People reject an accepted fact that is wrong, but seldom confirm one that is right. So as many count as right as
    the reviewers must have read to find those errors. And proposals say nothing of high confidences, so as many again
    as there are decisions count as just as likely as the model said.
    """
    confident = [example for example in decided if not example.was_proposed]
    errors = sum(not example.right for example in confident)
    must_have_read = round(errors / fmean(1 - sigmoid(example.score) for example in confident)) if errors else 0
    taken_as_right = min(max(must_have_read - len(confident), 0), _MOST_TAKEN_AS_RIGHT)
    wanted = taken_as_right + len(decided)
    models, limit = terms(map(Literal, versions), ", "), Fragment(wanted + len(rulings))
    rows = store.select(fill("confident-facts", models=models, bar=decimal(ACCEPTANCE_BAR), limit=limit))
    undecided = [row["fact"].value for row in rows if row["fact"].value not in rulings][:wanted]
    return [
        example._replace(decided=False, right=1 if number < taken_as_right else round(sigmoid(example.score), 3))
        for number, example in enumerate(_found(store, dict.fromkeys(undecided, True), versions))
    ]


def _found(store: Store, facts: Mapping[str, bool], versions: Mapping[str, Weights]) -> list[Example]:
    """A decision is about a fact, and says most about its most confident mention."""
    mentions = (m for m in lookup.fetch_referrers(store, KG.supports, facts).values() if m.get(KG.model) in versions)
    best = {m[KG.supports]: m for m in sorted(mentions, key=lambda mention: float(mention[KG.confidence]))}
    ends = (link for end in (KG.subjectLink, KG.valueLink) for link in lookup.all_values(best.values(), end))
    links = lookup.fetch_records(store, ends)
    examples = []
    for fact, record in sorted(best.items()):
        found, weights = features(_mention(record, links)), versions[record[KG.model]]
        # Undo the lessons that the model had when it gave this confidence.
        score = (logit(float(record[KG.confidence])) - shift(weights, found)) / (1 + weights.get(SLOPE, 0))
        examples.append(Example(digest(fact), digest(record[PROV.wasDerivedFrom]), round(score, 3), found, facts[fact]))
    return examples


def _mention(record: Record, links: Mapping[str, Record]) -> Mention:
    def entity(link: str) -> Entity:
        return Entity(link, None, (links[link][KG.name], *links[link].all(KG.otherName)))

    relation = relation_at(record[KG.relation])
    value = entity(record[KG.valueLink]) if relation.kind == "entity" else None
    subject = entity(record[KG.subjectLink])
    return Mention(Source(""), subject, relation.name, record[KG.valueText], value, sentence=record.get(KG.quote))
