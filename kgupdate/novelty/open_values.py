"""Compare the values of an open attribute, which may be of any kind."""

import re
import unicodedata
from decimal import Decimal

from kgupdate.entities.body_names import body_words
from kgupdate.entities.text import fold
from kgupdate.novelty.values import Match, Value, by_containment, compare_dates, compare_entities
from kgupdate.ontology import Relation
from kgupdate.quantities import Quantity, read_quantity, units

REPORTED = "reported "
"""Opens the qualifier of a number whose text gives it no date."""

SortKey = tuple[str, Decimal, str]

_MOST_ROUNDING = Decimal("0.01")
_MOST_APPROXIMATION = Decimal("0.1")
_KILOS = {"km/h": "速", "kg": "重|量", "km": "長|距離|高|幅|径|深"}
"""The attribute tells which is meant."""
_DOLLARS = frozenset("$ USD CAD AUD NZD HKD SGD TWD".split())


def open_value(written: str, relation: Relation) -> Value:
    """A quantity if it is one, unless the attribute takes names or codes."""
    quantity = None if relation.value_types == {"string"} else read_quantity(written)
    if quantity and quantity.unit.symbol == "キロ":
        meant = (unit for unit, signs in _KILOS.items() if re.search(signs, relation.label))
        quantity = quantity._replace(unit=units()[next(meant, "キロ")])
    return Value(str(quantity or " ".join(unicodedata.normalize("NFKC", written).split())), quantity=quantity)


def time_of(qualifier: str) -> Value:
    return Value(qualifier, date=qualifier if re.fullmatch(r"\d{4}(-\d\d){0,2}", qualifier) else None)


def sort_key(value: Value, time: Value | None) -> SortKey:
    """Puts values that may match side by side. Text sorts from its end, so that "Jobs" is next to "Steve Jobs"."""
    if value.quantity:
        return "quantity", value.quantity.stored_amount, time.text if time else ""
    if value.date:
        return "date", Decimal(), value.date
    return "text", Decimal(), "".join(body_words(value.text))[::-1]


def compare_open(new: Value, new_time: Value | None, known: Value, known_time: Value | None) -> Match:
    if new.quantity and known.quantity:
        if new_time and known_time and compare_dates(new_time, known_time) is Match.DIFFERENT:
            return Match.DIFFERENT
        # This year's 31,200 is not last year's "about 30,000" said more precisely.
        may_have_changed = new.quantity.unit.kind != "measure" and _year(new_time) != _year(known_time)
        if may_have_changed and new.quantity.stored_amount != known.quantity.stored_amount:
            return Match.DIFFERENT
        return compare_quantities(new.quantity, known.quantity)
    if new.date and known.date:
        return compare_dates(new, known)
    if new.iri and known.iri:
        same = any(compare_entities(new, known, kind) is Match.SAME for kind in ("person", None))
        return Match.SAME if same else Match.DIFFERENT
    if _letters(new.text) != _letters(known.text):
        return Match.DIFFERENT
    return by_containment(known.iri is None, new.iri is None)


def compare_quantities(new: Quantity, known: Quantity) -> Match:
    """One is finer if it lies within what the other's rounding or hedge leaves open."""
    gap = new.stored_amount - known.stored_amount
    if not _comparable(new.unit.stored_as, known.unit.stored_as) or (gap and _is_exact(new) and _is_exact(known)):
        return Match.DIFFERENT
    slacks = _slack(new), _slack(known)
    if gap == 0:
        if {new.approximation, known.approximation} == {"over", "under"}:
            return Match.DIFFERENT
        exact = new.approximation is None, known.approximation is None
        return by_containment(exact[0] >= exact[1], exact[0] <= exact[1])
    # 12,388 ft is 3,776 m, converted and rounded.
    converted = new.unit != known.unit and new.approximation == known.approximation
    if converted and max(slacks) < 10 * min(slacks) and abs(gap) < max(slacks):
        return Match.SAME
    return by_containment(slacks[0] < slacks[1] and _allows(known, gap), slacks[1] < slacks[0] and _allows(new, -gap))


def _comparable(one: str, other: str) -> bool:
    """A unit may go without saying, and so may the country of a dollar."""
    return one == other or "" in (one, other) or ("$" in (one, other) and {one, other} <= _DOLLARS)


def _is_exact(quantity: Quantity) -> bool:
    return quantity.approximation is None and quantity.unit.kind != "measure"


def _slack(quantity: Quantity) -> Decimal:
    """How far off it may be, in the stored unit. Its closing zeros are taken for rounding."""
    step = Decimal(10) ** int(quantity.amount.normalize().as_tuple().exponent)
    share = _MOST_APPROXIMATION if quantity.approximation else 0 if _is_exact(quantity) else _MOST_ROUNDING
    one_sided = quantity.approximation in ("over", "under")
    return min(step if one_sided else step / 2, abs(quantity.amount) * share) * quantity.unit.factor


def _allows(quantity: Quantity, gap: Decimal) -> bool:
    return abs(gap) < _slack(quantity) and quantity.approximation != ("under" if gap > 0 else "over")


def _year(time: Value | None) -> str | None:
    return time and time.text.removeprefix(REPORTED)[:4]


def _letters(text: str) -> str:
    """Where there are digits, signs and points matter: "3-1" is not "31"."""
    return "".join(text.casefold().split() if re.search(r"[\d+#]", text) else fold(text))
