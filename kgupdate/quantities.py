"""Read a number with its unit, in English or Japanese: "about 3,776 m", "US$8 billion", "約64億6400万円"."""

import re
import unicodedata
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from kgupdate.numerals import NUMERAL, read_numeral
from kgupdate.resources import table

Approximation = Literal["about", "over", "under"]

_LONGEST = 80
_LARGEST, _FINEST = Decimal(10) ** 18, Decimal(10) ** -9
"""Stores keep numbers within these exactly."""
_HEDGES: dict[Approximation, tuple[str, str]] = {
    "over": ("over|more than|above|at least|upwards of|in excess of|>", r"以上|超|あまり|余り?|強|\+|or more"),
    "under": ("under|less than|fewer than|below|at most|up to|nearly|almost|<", "以下|未満|に満たない|弱|近く|足らず"),
    "about": (
        r"about|around|approximately|approx\.?|roughly|some|(?:an )?estimated|circa|ca?\.|~"
        "|(?<![契条公予節要])約|およそ|ほぼ|推定",
        "前後|程度|ほど|くらい|ぐらい|or so",
    ),
}
"""The words that may stand before a number, and after it."""
_HEDGED = {
    name: re.compile(rf"^(?:just |well )?(?:{before}) ?| ?(?:{after})$", re.IGNORECASE)
    for name, (before, after) in _HEDGES.items()
}
_HEDGE_BEFORE = re.compile(rf"(?<![a-z])(?:{'|'.join(before for before, _ in _HEDGES.values())}) ?$")
_HEDGE_AFTER = re.compile(rf" ?(?:{'|'.join(after for _, after in _HEDGES.values())})(?![a-z\u4e00-\u9fff])")
_PER = {"時速": "/h", "毎時": "/h", "秒速": "/s", "毎秒": "/s"}
_OPENING = re.compile(rf"(?P<per>{'|'.join(_PER)})?(?P<minus>[-\u2212▲]|マイナス|minus )?\+?")
_PART = re.compile(rf"(?P<numeral>{NUMERAL})[- ]?(?P<unit>(?:(?<=m|t|i)[23]\b|[^0-9])*)")
_CURRENCY_FIRST = re.compile(rf"(?P<unit>[^0-9]{{1,7}}?) ?(?P<numeral>{NUMERAL})(?P<scale>[kKmMbB])?(?: [A-Z]{{3}})?")
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_MAY_BE_A_NAME = re.compile("[一二三四五六七八九十百千].?")
"""八戸 is a city, and not eight households."""


class Unit(NamedTuple):
    symbol: str
    """Empty for a count."""
    kind: str
    """A `measure` is taken to be rounded, while `money` and the `other` kinds are exact."""
    stored_as: str
    factor: Decimal


class Quantity(NamedTuple):
    """In the unit that it was stated in. `read_quantity` reads its `str` back."""

    amount: Decimal
    unit: Unit
    approximation: Approximation | None = None

    @property
    def stored_amount(self) -> Decimal:
        return (self.amount * self.unit.factor).quantize(_FINEST) + 0  # adding turns -0 into 0

    def __str__(self) -> str:
        said = " ".join(filter(None, [self.approximation, f"{self.amount.normalize():f}", self.unit.symbol]))
        return said.replace(" %", "%")


@cache
def units() -> dict[str, Unit]:
    """By every spelling, in lower case."""
    return {
        spelling.lower().replace(" ", ""): Unit(symbol, kind, stored_as, Decimal(factor))
        for symbol, kind, stored_as, factor, spellings in table("units.tsv")
        for spelling in (symbol, *filter(None, spellings.split("|")))
    }


@lru_cache(maxsize=20_000)
def read_quantity(written: str) -> Quantity | None:
    """None unless all of it is understood. A range is no quantity."""
    text = " ".join(unicodedata.normalize("NFKC", written).split())
    if len(text) > _LONGEST or _MAY_BE_A_NAME.fullmatch(text):
        return None
    approximation = next((name for name, hedge in _HEDGED.items() if hedge.search(text)), None)
    for hedge in _HEDGED.values():
        text = hedge.sub("", text)
    opening = _OPENING.match(text)
    assert opening is not None
    text = text[opening.end() :] + _PER.get(opening["per"], "")
    text = re.sub("秒([0-9]+)$", r".\1秒", text)  # 9秒58 is 9.58 seconds
    found = _with_unit_after(text) or _with_currency_first(text)
    if found is None:
        return None
    amount, unit = found
    if not _can_be_stored(amount, unit):
        return None
    return Quantity(-amount if opening["minus"] else amount, unit, approximation)


def with_hedge(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of a quantity, widened to take in a word like "about" that stands beside it."""
    if (quantity := read_quantity(text[start:end])) is None or quantity.approximation:
        return start, end
    before, after = _HEDGE_BEFORE.search(text[:start]), _HEDGE_AFTER.match(text, end)
    return before.start() if before else start, after.end() if after else end


def _can_be_stored(amount: Decimal, unit: Unit) -> bool:
    stored = amount * unit.factor
    return max(amount, stored) < _LARGEST and not amount % _FINEST and not 0 < stored < _FINEST


def _unit(written: str) -> Unit | None:
    spelling = re.sub(" (?:per|an|a) (?:(h)our|(s)econd)$", r"/\1\2", written.lower().strip(" ."))
    length, per, time = spelling.replace(" ", "").replace("-", "").partition("/")
    unit = units().get(length)
    return units().get(f"{unit.symbol.lower()}/{time}") if unit and per else unit


def _with_unit_after(text: str) -> tuple[Decimal, Unit] | None:
    """Also in several units, each smaller than the last: "5 ft 11 in", "4時間44分54秒"."""
    total, last, position = Decimal(), None, 0
    while part := _PART.match(text, position):
        amount, unit = read_numeral(part["numeral"]), _unit(part["unit"])
        if amount is None or unit is None:
            return None
        if last and (unit.stored_as != last.stored_as or unit.factor >= last.factor):
            return None
        total, last, position = total + amount * unit.factor, unit, part.end()
    if last is None or position < len(text):
        return None
    unit = units()[last.stored_as.lower()] if last.stored_as == "JPY" else last  # 110円25銭 is in yen
    return total / unit.factor, unit


def _with_currency_first(text: str) -> tuple[Decimal, Unit] | None:
    found = _CURRENCY_FIRST.fullmatch(text)
    if not found or not (found["unit"].isupper() or not found["unit"].isalpha()):
        return None
    amount, unit = read_numeral(found["numeral"]), _unit(found["unit"])
    if code := re.search("(?<= )[A-Z]{3}$", text):
        unit = unit and _unit(code[0])
    if amount is None or unit is None or unit.kind != "money":
        return None
    return amount * _SHORT_SCALES.get((found["scale"] or "").lower(), 1), unit
