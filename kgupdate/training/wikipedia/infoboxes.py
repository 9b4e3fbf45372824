"""Read an article's subject and its facts from its infobox."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, Self

from mwparserfromhell.wikicode import Wikicode

from kgupdate.errors import InputError
from kgupdate.novelty.claims import sole_type
from kgupdate.novelty.phrases import is_company_post
from kgupdate.ontology import Relation, all_relations
from kgupdate.records import Entity
from kgupdate.resources import table
from kgupdate.training.distant import KnownSubject, KnownValue, written_dates
from kgupdate.training.wikipedia import markup

MAPPINGS = ("extended", "paper")
_ASIDE = re.compile(r"\([^()]*\)")
_NO_VALUE = re.compile(r"(?i)none|unknown|n/?a|various|see .*|list|other|independent|incumbent|.*\d{4}\W.*\d.*|\W*")
_SEPARATOR = r"[\n;•·/:]"
_SEPARATOR_OR_COMMA = rf"{_SEPARATOR}|,(?! (?:Jr|Sr|Inc|Ltd))| and (?=[a-z])"
_MAX_WORDS = 10


class Mapping(NamedTuple):
    """The relations that each attribute may state."""

    relations: dict[str, list[Relation]]

    @classmethod
    def of(cls, name: str | None, own: Iterable[Relation] = ()) -> Self:
        """One of `ontology/infoboxes-*.tsv`, or none; and, ahead of it, the attributes of a user's own relations."""
        if name not in (*MAPPINGS, None):
            raise InputError(f"the mapping must be 'extended' or 'paper', not {name!r}")
        rows = [(relation, relation.infobox_attributes) for relation in own]
        if name:
            rows += [(all_relations()[row[0]], tuple(row[1].split("|"))) for row in table(f"infoboxes-{name}.tsv")]
        found = defaultdict(list)
        for relation, attributes in rows:
            for attribute in attributes:
                found[_key(attribute)].append(relation)
        return cls(dict(found))

    @property
    def names(self) -> frozenset[str]:
        return frozenset(relation.name for found in self.relations.values() for relation in found)


def bare_title(title: str) -> str:
    """Without what tells it from its namesakes: "Mercury (singer)"."""
    return re.sub(r" \([^()]*\)$", "", title)


def read_subject(title: str, infoboxes: str, mapping: Mapping) -> KnownSubject | None:
    """None unless it is about a person, an organisation or a facility."""
    attributes = [
        (_key(str(part.name)), part.value)
        for template in markup.parse(infoboxes).filter_templates()
        if markup.template_name(template).startswith("infobox")
        for part in template.params
    ]
    keys = {key for key, _ in attributes}
    kind = next((kind for kind, telling in _subject_types() if keys & telling), None)
    if kind is None or any(key.startswith("population") for key in keys):
        return None
    values: list[KnownValue] = []
    for key, code in attributes:
        if fitting := [relation for relation in mapping.relations.get(key, ()) if kind in relation.subject_types]:
            values += _values(code, fitting[0])
    given = (item for key, code in attributes if key in ("name", "companyname") for item in _items(code, commas=False))
    names = [bare_title(title), *(name for name in given if name[0].isupper())][:2]
    return KnownSubject(Entity(title, kind, tuple(dict.fromkeys(names))), tuple(dict.fromkeys(values)))


def _key(attribute: str) -> str:
    return re.sub(r"[\s_\d]", "", attribute.lower())


@cache
def _subject_types() -> list[tuple[str, set[str]]]:
    return [(kind, set(map(_key, attributes.split("|")))) for kind, attributes in table("infobox-subjects.tsv")]


def _values(code: Wikicode, relation: Relation) -> Iterator[KnownValue]:
    name, kind = relation.name, relation.kind
    if kind == "date":
        yield from [KnownValue(name, (iso,), kind) for _, iso in written_dates(markup.plain_text(code))][:1]
        return
    links = {markup.plain_text(link.text or link.title).strip(): str(link.title) for link in code.filter_wikilinks()}
    for item in _items(code, commas=kind != "place", whole=[text for text in links if "," in text]):
        if kind == "place":
            yield KnownValue(name, tuple(dict.fromkeys([item, item.partition(",")[0]])), kind)
        elif kind == "phrase":
            yield KnownValue(name, (re.sub(r"^\d+(st|nd|rd|th) ", "", item),), kind)
        elif item[0].isupper():
            yield from _entity_value(item, links, relation)


def _entity_value(item: str, links: dict[str, str], relation: Relation) -> Iterator[KnownValue]:
    """`links` has the targets by their text. In "[[Tim Cook]] CEO" the name is the link, and "Chairman" is none."""
    name = max((text for text in links if text and item.startswith(text)), key=len, default=item)
    entity_type = sole_type(relation.value_types)
    if entity_type != "person" or (" " in name and not is_company_post(name)):
        forms = dict.fromkeys([name, bare_title(links.get(name, name)).strip()])
        yield KnownValue(relation.name, tuple(filter(None, forms)), relation.kind, entity_type or "person")


def _items(code: Wikicode, *, commas: bool, whole: Iterable[str] = ()) -> Iterator[str]:
    """The parts of a list, without dates and other asides. Commas don't cut what is to stay `whole`."""
    text = markup.plain_text(code)
    for name in whole:
        text = text.replace(name, name.replace(",", "\0"))
    for item in re.split(_SEPARATOR_OR_COMMA if commas else _SEPARATOR, _ASIDE.sub("", text)):
        item = " ".join(item.replace("\0", ",").split()).strip(" ,*").removeprefix("and ")
        if len(item) > 1 and len(item.split()) <= _MAX_WORDS and not (_NO_VALUE.fullmatch(item) or item.isdigit()):
            yield item
