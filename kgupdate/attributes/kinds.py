"""Tell what kind of thing a triple's object and value are."""

import re
from calendar import month_abbr, month_name

from kgupdate.dates import resolve
from kgupdate.entities import japanese
from kgupdate.entities.countries import country_named
from kgupdate.japanese_dates import resolve_japanese
from kgupdate.meanings import Meaning, in_singular
from kgupdate.novelty.places import is_in_gazetteer
from kgupdate.quantities import read_quantity
from kgupdate.records import THING, VALUE_TYPES

_MONTH = "|".join([*month_name[1:], *month_abbr[1:], "Sept"])
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d|20)\d\d"
_ENGLISH_DATE = re.compile(
    rf"(?=.*\d)(?:{_DAY} (?:of )?)?(?:{_MONTH})\.?(?: {_DAY})?(?:,? {_YEAR})?"
    rf"|{_YEAR}-\d\d-\d\d|(?:early|mid|late)[- ]{_YEAR}"
)
_TERRITORY = re.compile(
    r"(?:Republic|Kingdom|State|Province) of | (?:Republic|Province|County|Region|Islands)$|^\w+(?:[ie]an|ese)$"
)
_COUNTED = re.compile(r"\d+[^\W\d]{0,2}$|数[十百千万人名社]")


def object_type(name: str, recognised: str | None, meaning: Meaning) -> str:
    """The attribute goes before the extractor's guess: what has a population is a place."""
    if country_named(name) and "person" not in (meaning.object, recognised):
        return "place"
    return meaning.object or (recognised if recognised in VALUE_TYPES else THING)


def may_be_place(name: str) -> bool:
    """Too weak a sign to give it that type: Toyota and Kennedy are towns too."""
    return japanese.looks_like_place(name) or is_in_gazetteer(name) or _TERRITORY.search(name) is not None


def is_name(value: str) -> bool:
    if read_quantity(value) or _COUNTED.match(value):
        return False
    return japanese.is_japanese(value) or not value.islower()


def date_in(value: str, meaning: Meaning, label: str, document_date: str | None) -> str | None:
    """The date that the whole value is. A bare "1924" is a year unless the attribute counts or measures."""
    if meaning.value == "text":
        return None
    if japanese.is_japanese(value):
        date = resolve_japanese(value, document_date, recent_only=True)
        # 111年 is far likelier a span of time than a year.
        is_duration = date and date < "1000" and value.endswith("年") and meaning.value != "date"
        return None if is_duration else date
    counts = meaning.value == "number" or in_singular(label) != label
    is_date = _ENGLISH_DATE.fullmatch(value) or (re.fullmatch(_YEAR, value) and not counts)
    return resolve(value, document_date, recent_only=True) if is_date or meaning.value == "date" else None
