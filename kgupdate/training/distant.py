"""Distant supervision: a passage that holds both ends of a known fact is taken to state it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Self

from kgupdate.dates import resolve
from kgupdate.entities import names
from kgupdate.entities.finder import NameFinder
from kgupdate.entities.text import fold
from kgupdate.records import Document, Entity
from kgupdate.training.labels import LabelledDocument, LabelledFact

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(rf"\b(?:\d{{4}}-\d\d-\d\d|(?:{_DAY} (?:of )?{_MONTH},? |{_MONTH} (?:{_DAY},? )?)?\d{{4}})\b")


class KnownValue(NamedTuple):
    relation: str
    forms: tuple[str, ...]
    """Its spellings, or for a date its ISO form alone."""
    kind: str
    type: str | None = None
    """Of an entity."""

    def may_be_in(self, lower_text: str) -> bool:
        """A cheap test, before any parsing."""
        return any((form[:4] if self.kind == "date" else form.lower()) in lower_text for form in self.forms)


class KnownSubject(NamedTuple):
    entity: Entity
    values: tuple[KnownValue, ...]

    def as_record(self) -> list[Any]:
        return [self.entity.id, self.entity.type, self.entity.names, self.values]

    @classmethod
    def from_record(cls, record: list[Any]) -> Self:
        id_, kind, all_names, values = record
        known = (KnownValue(relation, tuple(forms), *rest) for relation, forms, *rest in values)
        return cls(Entity(id_, kind, tuple(all_names)), tuple(known))

    def also_named(self, *more: str) -> Self:
        return self._replace(entity=replace(self.entity, names=tuple(dict.fromkeys([*self.entity.names, *more]))))

    def with_surname(self) -> Self:
        """For a text that is known to speak of them."""
        if self.entity.type != "person":
            return self
        surname, words = names.surname(self.entity.name), self.entity.name.replace(",", "").split()
        return self.also_named(*[word for word in words if surname in fold(word)][-1:])


def written_dates(text: str) -> Iterator[tuple[str, str]]:
    """Each as it is written, and in ISO form."""
    return ((found[0], iso) for found in _DATE.finditer(text) if (iso := resolve(found[0], None)))


def label(passage: Document, subjects: Iterable[KnownSubject], judged: frozenset[str]) -> LabelledDocument | None:
    """None if it names none of the subjects. Of any other entity in it, nothing is known either way."""
    by_entity = {subject.entity: subject for subject in subjects}
    named = dict.fromkeys(e for span in NameFinder(by_entity).find(passage.text) for e in span.entities)
    if not named:
        return None
    facts, lower_text = [], passage.text.lower()
    named_by_name = {entity.name: entity for entity in reversed(named)}
    others: dict[str, Entity] = {}  # those that are only values
    for subject in named:
        for value in by_entity[subject].values:
            if not (value.may_be_in(lower_text) and (forms := _forms_in(passage.text, value, subject))):
                continue
            target = None
            if value.kind == "entity":
                target = named_by_name.get(value.forms[0]) or Entity(value.forms[0], value.type, forms)
                if all(target.id != entity.id for entity in named):
                    others[target.id] = target
            facts.append(LabelledFact(subject.id, value.relation, forms, object=target.id if target else None))
    document = replace(passage, entities=(*named, *others.values()))
    return LabelledDocument(document, tuple(facts), judged, unjudged=frozenset(others))


def _forms_in(text: str, value: KnownValue, subject: Entity) -> tuple[str, ...]:
    if value.kind == "date":
        return tuple(dict.fromkeys(written for written, iso in written_dates(text) if iso == value.forms[0]))
    flags = re.IGNORECASE if value.kind == "phrase" else re.NOFLAG
    patterns = (rf"(?<![\w-]){re.escape(form)}(?![\w-])" for form in value.forms if form not in subject.names)
    return tuple(dict.fromkeys(found[0] for pattern in patterns if (found := re.search(pattern, text, flags))))
