"""The readers of numbers, units and Japanese dates."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate.japanese_dates import resolve_japanese
from kgupdate.novelty.open_values import compare_quantities
from kgupdate.novelty.values import Match
from kgupdate.quantities import Quantity, read_quantity, units

WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
DIGITS = "\u3007一二三四五六七八九"

quantities = st.builds(
    Quantity,
    st.decimals(-(10**8), 10**8, places=3).map(lambda amount: amount + 0),
    st.sampled_from(sorted({unit for unit in units().values() if unit.symbol != "銭"})),
    st.sampled_from([None, "about", "over", "under"]),
)


def in_kanji(number):
    for size, letter in zip((10**12, 10**8, 10**4, 1000, 100, 10), "兆億万千百十", strict=True):
        if number >= size:
            count, rest = divmod(number, size)
            return ("" if count == 1 and size < 10**4 else in_kanji(count)) + letter + in_kanji(rest)
    return DIGITS[number] if number else ""


@pytest.mark.parametrize(
    ("written", "amount", "unit", "approximation"),
    [
        ("3,776 m", 3776, "m", None),
        ("3776メートル".translate(WIDE), 3776, "m", None),
        ("3.776 km", 3776, "m", None),
        ("約3万人", 30_000, "", "about"),
        ("2万4千人", 24_000, "", None),
        ("1.5億円", 150_000_000, "JPY", None),
        ("9,521万6,000ドル", 95_216_000, "$", None),
        ("23円20銭", "23.2", "JPY", None),
        ("30万人以上", 300_000, "", "over"),
        ("時速160km", 160, "km/h", None),
        ("60 miles per hour", "96.56064", "km/h", None),
        ("10,150平方キロメートル", 10_150_000_000, "m2", None),
        ("12 km²", 12_000_000, "m2", None),
        ("4時間44分54秒", 17_094, "s", None),
        ("2分7秒51", "127.51", "s", None),
        ("5 ft 11 in", "1.8034", "m", None),
        ("56,000-acre", "226623959.6544", "m2", None),
        ("just over one million", 1_000_000, "", "over"),
        ("two hundred and twenty-five", 225, "", None),
        ("seventeen", 17, "", None),
        ("more than US$12,000,000", 12_000_000, "USD", "over"),
        ("$5m", 5_000_000, "$", None),
        ("$2.5 billion CAD", 2_500_000_000, "CAD", None),
        ("ISK 11,000 million", 11_000_000_000, "ISK", None),
        ("1 234 567", 1_234_567, "", None),
        ("\u22124.5 per cent", "-4.5", "%", None),
        ("3割", 30, "%", None),
    ],
)
def test_quantities(written, amount, unit, approximation):
    read = read_quantity(written)
    assert (read.stored_amount, read.unit.stored_as, read.approximation) == (Decimal(amount), unit, approximation)


@pytest.mark.parametrize(
    "written",
    f"17-19|1,200-1,500人|007|3,77|Seven|九条|三本|万|3万2億|5 m 3 kg|A318|15 km east|1.2.3|1e9||{10**30}".split("|"),
)
def test_what_is_not_wholly_understood_is_no_quantity(written):
    assert read_quantity(written) is None


@given(quantities)
def test_a_quantity_reads_back_from_its_label(quantity):
    assert read_quantity(str(quantity)) == quantity


@given(st.integers(11, 10**15))
def test_every_way_of_writing_a_number_gives_that_number(number):
    mixed = f"{number // 10**4:,}万{number % 10**4 or ''}" if number >= 10**4 else str(number)
    positional = "".join(DIGITS[int(digit)] for digit in str(number))
    for written in (f"{number:,}", str(number).translate(WIDE), in_kanji(number), mixed, positional):
        assert read_quantity(f"{written}メートル") == read_quantity(f"{number} m") == (number, units()["m"], None)


@given(
    st.text() | st.text("0123456789.,-$ mkh/万億千十一二約円秒分") | st.from_regex(r"\d{1,25}\.\d{1,25} ?(km2|mL|銭)")
)
def test_any_text_gives_nothing_or_a_quantity_that_can_be_stored(text):
    resolve_japanese(text, "2020-01-01")
    if quantity := read_quantity(text):
        assert abs(quantity.stored_amount) < 10**18
        assert read_quantity(str(quantity)) == quantity


@given(quantities, st.decimals("0.9", "1.1", places=3), st.sampled_from([None, "about", "over", "under"]))
def test_comparing_gives_the_same_from_either_side(one, ratio, approximation):
    other = Quantity(round(one.amount * ratio), one.unit, approximation)
    other = other._replace(amount=Decimal(other.amount))
    turned = {Match.FINER: Match.COARSER, Match.COARSER: Match.FINER}
    match = compare_quantities(one, other)
    assert compare_quantities(other, one) is turned.get(match, match)
    assert compare_quantities(one, one) is Match.SAME


@pytest.mark.parametrize(
    ("new", "known", "match"),
    [
        ("12,388 ft", "3,776 m", "same"),
        ("3,776.24 m", "3,776 m", "finer"),
        ("3.8 km", "3,776 m", "coarser"),
        ("3,777 m", "3,776 m", "different"),
        ("3,776 kg", "3,776 m", "different"),
        ("30,512", "約3万人", "finer"),
        ("34,000", "約3万人", "different"),
        ("30,100", "30,000", "different"),
        ("412,000", "over 400,000", "finer"),
        ("398,000", "over 400,000", "different"),
        ("$5 million", "US$5m", "same"),
        ("£5 million", "$5 million", "different"),
    ],
)
def test_comparing(new, known, match):
    assert compare_quantities(read_quantity(new), read_quantity(known)).value == match


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("平成16年", "2004"),
        ("令和元年5月1日", "2019-05-01"),
        ("昭和六十四年一月七日", "1989-01-07"),
        ("2004年(平成16年)4月", "2004-04"),
        ("平成16(2004)年", "2004"),
        ("2004年04月01日".translate(WIDE), "2004-04-01"),
        ("2004年度", "2004"),
        ("昨年12月", "2019-12"),
        ("3月14日", "2020-03-14"),
        ("710年", "0710"),
        ("16年", None),
        ("紀元前660年", None),
        ("2004年2月30日", None),
        ("2004年13月", None),
        ("2004年から2006年", None),
    ],
)
def test_japanese_dates(written, iso):
    assert resolve_japanese(written, "2020-03-20") == iso


@given(st.dates().filter(lambda day: day.year >= 100) | st.dates().map(lambda d: d.replace(1990 + d.year % 29, day=1)))
def test_a_day_reads_the_same_in_digits_in_kanji_and_by_its_era(day):
    years = [str(day.year), in_kanji(day.year), *([f"平成{day.year - 1988}"] if 1989 <= day.year < 2019 else [])]
    for year in years:
        assert resolve_japanese(f"{year}年{in_kanji(day.month)}月{day.day}日", None) == day.isoformat()
