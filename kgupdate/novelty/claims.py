"""A claim is a fact's content. Comparing two says whether they are one fact."""

from typing import NamedTuple, Self

from kgupdate.entities.countries import split_countries
from kgupdate.entities.text import FILLERS, fold
from kgupdate.novelty.open_values import compare_open, open_value, time_of
from kgupdate.novelty.phrases import as_value, compare_phrases, is_public_office
from kgupdate.novelty.places import compare_places
from kgupdate.novelty.values import Match, Value, compare_dates, compare_entities
from kgupdate.ontology import Relation, relation_named
from kgupdate.records import THING

_OF_A_STATE = FILLERS | {"government", "authority", "republic", "federation", "national"}


class Claim(NamedTuple):
    subject: Value
    relation: Relation
    value: Value
    qualifier: Value | None = None

    @classmethod
    def stated(cls, subject: Value, relation: Relation, value: Value, qualifier: Value | None = None) -> Self:
        """Turned the one way in which it is recorded, from whichever end it was stated."""
        if relation.kind == "open" and qualifier:
            qualifier = time_of(qualifier.text)
        turned = relation.recorded_as_inverse or (relation.symmetric and (value.iri or "~") < (subject.iri or "~"))
        if turned and relation.inverse:
            return cls(value, relation_named(relation.inverse), subject, qualifier)
        return cls(subject, relation, value, qualifier)

    def __str__(self) -> str:
        qualifier = f" ({self.qualifier.text})" if self.qualifier else ""
        return f"{self.subject.text}: {self.relation.label} {self.value.date or self.value.text}{qualifier}"

    @property
    def entities(self) -> list[str]:
        ends = (self.subject, self.value) if self.relation.kind == "entity" else (self.subject,)
        return [end.iri for end in ends if end.iri]


def plain_value(written: str, date: str | None, relation: Relation) -> Value:
    """What a value that names nothing stands for."""
    if date:
        return Value(date, date=date)
    return open_value(written, relation) if relation.kind == "open" else Value(as_value(written))


def sole_type(types: frozenset[str]) -> str | None:
    """The type that a relation's end must have. A body is taken for an organisation."""
    if THING in types:
        return THING
    if "person" in types:
        return "person" if len(types) == 1 else None
    return "place" if "place" in types else "organization"


def compare_claims(new: Claim, known: Claim) -> Match:
    relation = new.relation
    if relation is known.relation and relation.kind == "open" and new.subject.iri == known.subject.iri:
        return compare_open(new.value, new.qualifier, known.value, known.qualifier)
    if relation is not known.relation or qualifiers_differ(new.qualifier, known.qualifier):
        return Match.DIFFERENT
    if relation.kind == "entity":
        same = _same_ends(new, known.subject, known.value) or (
            relation.symmetric and _same_ends(new, known.value, known.subject)
        )
        return Match.SAME if same else Match.DIFFERENT
    if new.subject.iri != known.subject.iri:
        return Match.DIFFERENT
    if relation.kind == "phrase":
        return Match.DIFFERENT if are_office_and_post(new, known) else compare_phrases(new.value.text, known.value.text)
    return (compare_dates if relation.kind == "date" else compare_places)(new.value, known.value)


def _same_ends(new: Claim, subject: Value, value: Value) -> bool:
    """One end must be the very same entity. That makes it safe to go by names at the other."""
    if new.subject.iri == subject.iri:
        return compare_entities(new.value, value, sole_type(new.relation.value_types)) is Match.SAME
    if new.value.iri == value.iri:
        return compare_entities(new.subject, subject, sole_type(new.relation.subject_types)) is Match.SAME
    return False


def qualifiers_differ(new: Value | None, known: Value | None) -> bool:
    if new is None or known is None:
        return False
    if new.iri or known.iri:
        return compare_entities(new, known, None) is Match.DIFFERENT
    return compare_phrases(new.text, known.text) is Match.DIFFERENT


def are_office_and_post(one: Claim, other: Claim) -> bool:
    """The "president of Russia" and the "president" of the G8 hold two posts, even where they are one person."""
    return any(
        office.qualifier is None and post.qualifier is not None and _is_apart_from(post.qualifier, office)
        for office, post in ((one, other), (other, one))
    )


def _is_apart_from(body: Value, office: Claim) -> bool:
    if office.relation.qualified_by is None or not is_public_office(office.value.text):
        return False
    return not _OF_A_STATE.issuperset(split_countries(fold(body.text))[1])
