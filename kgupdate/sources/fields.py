"""Read the fields of a JSON record, and say what is wrong with one."""

import datetime
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from kgupdate.dates import DateOrder, parse_date
from kgupdate.errors import InputError
from kgupdate.records import ENTITY_TYPES, Entity, Scope

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_PLACEHOLDERS = frozenset("- -- \u2013 \u2014 ? n/a #n/a n.a. na nan nat null none unknown undated n.d.".split())
_TYPE_SPELLINGS = dict.fromkeys(["organisation", "org", "company"], "organization") | {"per": "person"}


def storable(text: str) -> str:
    """Half of an emoji, left by a careless cut, can't be stored. Its stand-in keeps the offsets."""
    try:
        text.encode()  # many times quicker than a search
    except UnicodeEncodeError:
        return _LONE_SURROGATE.sub("\ufffd", text)
    return text


@lru_cache(maxsize=1_000)
def field_name(written: str) -> str:
    """ "Published At" and "publishedAt" are both "published_at"."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written).lower()))


def type_named(written: str, allowed: tuple[str, ...] = ENTITY_TYPES) -> str | None:
    kind = _TYPE_SPELLINGS.get(written.lower(), written.lower())
    return kind if kind in allowed else None


class Fields:
    """Field names may come in any letter case, and with spaces. A null or blank field counts as absent."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self._values = {field_name(name): value for name, value in record.items()} | dict(record)

    def raw(self, name: str) -> Any:
        value = self._values.get(name)
        return None if isinstance(value, str) and (not value or value.isspace()) else value

    def has(self, name: str) -> bool:
        return self._values.get(name) is not None

    def first(self, names: Sequence[str]) -> str:
        """The first of these fields that is filled, or else the first that is there, or else the first."""
        there = None
        for name in filter(self._values.__contains__, names):
            if self.raw(name) is not None:
                return name
            there = there or name
        return there or names[0]

    def text(self, name: str) -> str | None:
        value = self.raw(name)
        if value is None or isinstance(value, str):
            return value and storable(value)
        if isinstance(value, float) and value.is_integer():  # as data frames write whole numbers
            value = int(value)
        if isinstance(value, bool) or not isinstance(value, int):
            raise self._wrong(name, "text")
        return str(value)

    def word(self, name: str) -> str | None:
        """Text without the spaces around it."""
        return text.strip() if (text := self.text(name)) else None

    def given(self, name: str) -> str | None:
        """A word, unless it is one that people write for "none"."""
        word = self.word(name)
        return None if word and word.lower() in _PLACEHOLDERS else word

    def required(self, name: str) -> str:
        if (text := self.word(name)) is None:
            raise InputError(f"the field {name!r} is missing or empty")
        return text

    def texts(self, name: str) -> tuple[str, ...]:
        value = self.raw(name) or []
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
            raise self._wrong(name, "a list of names")
        return tuple(dict.fromkeys(" ".join(storable(item).split()) for item in items if item.strip()))

    def date(self, name: str, order: DateOrder | None = None) -> str | None:
        value = self.raw(name)
        text = value.isoformat() if isinstance(value, datetime.date) else self.given(name)
        return parse_date(text, order) if text else None

    def offset(self, name: str) -> int | None:
        text = self.word(name)
        if text is not None and not (text.isascii() and text.isdigit() and len(text) < 16):
            raise self._wrong(name, "a whole number from 0")
        return None if text is None else int(text)

    def share(self, name: str, default: float) -> float:
        try:
            value = default if self.raw(name) is None else float(self.raw(name))
        except (TypeError, ValueError, OverflowError):
            value = -1
        if not 0 <= value <= 1:
            raise self._wrong(name, "a number from 0 to 1")
        return value

    def flag(self, name: str) -> bool:
        written = str(self.raw(name)).strip().lower()
        if written not in ("true", "yes", "1", "false", "no", "0", "none"):
            raise self._wrong(name, "true or false")
        return written in ("true", "yes", "1")

    def records(self, name: str) -> list["Fields"]:
        value = self.raw(name) or []
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise self._wrong(name, "a list of objects")
        return [Fields(item) for item in value]

    def entity_type(self, name: str, allowed: tuple[str, ...] = ENTITY_TYPES) -> str | None:
        written = self.word(name)
        kind = type_named(written or "", allowed)
        if written and not kind:
            raise self._wrong(name, f"one of {', '.join(allowed)}")
        return kind

    def as_entity(self, scope: Scope) -> Entity:
        names = tuple(dict.fromkeys(self.texts("name") + self.texts("names") + self.texts("aliases")))
        if not names:
            raise InputError("an entity needs 'names'")
        return Entity(self.word("id") or names[0], self.entity_type("type"), names, scope)

    def _wrong(self, name: str, expected: str) -> InputError:
        return InputError(f"the field {name!r} must be {expected}, not {repr(self.raw(name))[:60]}")
