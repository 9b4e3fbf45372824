"""Turn a document's triples into mentions, which the store takes like any others."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from kgupdate.attributes.endings import is_over
from kgupdate.attributes.given import GivenEntities
from kgupdate.attributes.kinds import date_in, is_name, may_be_place, object_type
from kgupdate.attributes.triples import Term, Triple
from kgupdate.entities.countries import country_label
from kgupdate.entities.forms import gather_forms
from kgupdate.entities.japanese import plain_name
from kgupdate.meanings import Meaning, in_singular, label_of, meaning_of
from kgupdate.novelty.phrases import names_role
from kgupdate.ontology import ATTRIBUTE, Relation, relation_named
from kgupdate.quantities import read_quantity, with_hedge
from kgupdate.records import ENTITY_TYPES, THING, VALUE_TYPES, Entity, Mention, Source

_LONGEST_TERM = 200
_PRONOUNS = frozenset("I He She It We They he she it we they him her them 彼 彼女 私 同氏 同社".split())


class _Name(NamedTuple):
    text: str
    type: str


class _Understood(NamedTuple):
    """A triple in the graph's terms, before the names of a document are gathered into entities."""

    triple: Triple
    subject: _Name
    relation: Relation
    value: _Name | None
    """None unless the value is a name."""
    date: str | None


def mentions_of(
    triples: Iterable[Triple], source: Source, model: str | None = None, given: GivenEntities | None = None
) -> list[Mention]:
    """With `given` entities, only those about them."""
    understood = [_understand(_with_hedge(triple), source.date) for triple in triples if _is_usable(triple)]
    entities = _entities([name for one in understood for name in (one.subject, one.value) if name], given)
    mentions = (_mention(one, entities, source, model) for one in understood)
    return [m for m in mentions if m.subject != m.object and (given is None or m.subject.scope != "found")]


def corrected(mention: Mention, value_type: str | None) -> Mention:
    """A reviewer's value is read as a document's would be. `value_type` is that of the value that it replaces."""
    label = relation_named(mention.relation).label
    date = mention.date or date_in(mention.value, meaning_of(label), label, None)
    if date or not value_type or not is_name(mention.value):
        return replace(mention, date=date)
    name = _name(plain_name(mention.value), value_type)
    return replace(mention, object=_entities([name], None)[name])


def _is_usable(triple: Triple) -> bool:
    terms = triple.object.text, triple.attribute.text, triple.value.text
    return _PRONOUNS.isdisjoint(terms) and all(
        len(text) <= _LONGEST_TERM and re.search(r"[^\W_]", text) for text in terms
    )


def _with_hedge(triple: Triple) -> Triple:
    """Of "over 400,000", an extractor may give only the number."""
    offset, value = triple.sentence_start, triple.value
    if triple.sentence[value.start - offset : value.end - offset] != value.text:
        return triple
    start, end = with_hedge(triple.sentence, value.start - offset, value.end - offset)
    return replace(triple, value=Term(triple.sentence[start:end], start + offset, end + offset))


def _understand(triple: Triple, document_date: str | None) -> _Understood:
    written, label = triple.value.text, _label(triple)
    meaning = meaning_of(label)
    owner = plain_name(triple.object.text)
    subject = _name(owner, object_type(owner, triple.object_kind, meaning))
    date = date_in(written, meaning, label, document_date)
    value_type = _value_type(triple, meaning) if date is None else None
    value = _name(plain_name(written), value_type) if value_type else None

    built_in = relation_named(meaning.relation) if meaning.relation else None
    if built_in and _fits(built_in, subject, value_type, date):
        if subject.type == THING and "person" not in built_in.subject_types:
            subject = subject._replace(type="organization")
        return _Understood(triple, subject, built_in, value, date)
    # "Residents" means population only if they are counted.
    shared_label = meaning.label if meaning.value != "number" or read_quantity(written) else None
    return _Understood(triple, subject, relation_named(ATTRIBUTE + (shared_label or label)), value, date)


def _label(triple: Triple) -> str:
    """A plural stays where the value counts them, as in "seats: 70". In "platforms: Xbox" the value is one of them."""
    label, quantity = label_of(triple.attribute.text), read_quantity(triple.value.text)
    return label if quantity and not quantity.unit.symbol else in_singular(label)


def _value_type(triple: Triple, meaning: Meaning) -> str | None:
    """None for a value that names nothing."""
    if meaning.value == "text" or not is_name(triple.value.text):
        return None
    return next((kind for kind in (meaning.value, triple.value_kind) if kind in VALUE_TYPES), None)


def _fits(relation: Relation, subject: _Name, value_type: str | None, date: str | None) -> bool:
    """A country's president is no top member, and "two children" name no child."""
    subject_fits = not may_be_place(subject.text) if subject.type == THING else subject.type in relation.subject_types
    if not subject_fits:
        return False
    if relation.kind in ("entity", "place"):
        return value_type in relation.value_types
    return relation.kind == "phrase" or date is not None


def _name(text: str, kind: str) -> _Name:
    country = country_label(text) if kind == "place" else None
    return _Name(country or text.removeprefix("the "), kind)


def _entities(found: Sequence[_Name], given: GivenEntities | None) -> dict[_Name, Entity]:
    """A name of no known type is what the document elsewhere shows it to be."""
    types = {name.text: name.type for name in found if name.type != THING}
    typed = {name: name._replace(type=types.get(name.text, THING)) if name.type == THING else name for name in found}
    forms = gather_forms(name for name in typed.values() if name.type in ENTITY_TYPES)

    def entity(name: _Name) -> Entity:
        if name.type in ENTITY_TYPES and forms[name.text].type == name.type:
            own = forms[name.text]
        else:
            own = Entity(f"{name.type}/{name.text}", name.type, (name.text,), "found")
        return (given and given.meant_by(own)) or own

    return {name: entity(settled) for name, settled in typed.items()}


def _mention(one: _Understood, entities: dict[_Name, Entity], source: Source, model: str | None) -> Mention:
    triple, relation = one.triple, one.relation
    role = in_singular(plain_name(triple.attribute.text))
    return Mention(
        source=source,
        subject=entities[one.subject],
        relation=relation.name,
        value=triple.value.text,
        object=entities[one.value] if one.value and relation.kind != "place" else None,
        date=one.date,
        ended=relation.can_end and is_over(triple, by_tense=one.value is not None),
        confidence=triple.confidence,
        start=triple.value.start,
        end=triple.value.end,
        sentence=triple.sentence,
        sentence_start=triple.sentence_start,
        model=model,
        qualifier=role if relation.qualified_by and relation.kind == "entity" and names_role(role) else None,
    )
