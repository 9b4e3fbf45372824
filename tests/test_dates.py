from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate.dates import last_day, parse_date, resolve
from kgupdate.errors import InputError

THURSDAY = "2016-01-14"
days = st.dates(date(1000, 1, 1), date(2999, 12, 31))


@pytest.mark.parametrize(
    ("phrase", "meant"),
    [
        ("14 January 2016", "2016-01-14"),
        ("Feb. 21, 1946", "1946-02-21"),
        ("the 3rd of May 1999", "1999-05-03"),
        ("March 1974", "1974-03"),
        ("1941", "1941"),
        ("today", "2016-01-14"),
        ("last night", "2016-01-13"),
        ("Thursday", "2016-01-14"),
        ("last Thursday", "2016-01-07"),
        ("early Sunday morning", "2016-01-10"),
        ("Friday", "2016-01-08"),
        ("January 10", "2016-01-10"),
        ("December 28", "2015-12-28"),
        ("Christmas Day", "2015-12-25"),
        ("in November", "2015-11"),
        ("last year", "2015"),
        ("last month", "2015-12"),
        ("last week", "2016-01"),
        ("over the weekend", "2016-01"),
        ("three days ago", "2016-01-11"),
        ("two years ago", "2014"),
        ("two days later", None),
        ("March 3 of that year", None),
        ("the following March", None),
        ("Dec 31, '99", None),
        ("31 Dec 99", None),
        ("25 December 800", None),
        ("twenty five years ago", None),
        ("January 10 10:30", "2016-01-10"),
        ("about 1900", None),
        ("Good Friday", None),
        ("February 30, 2001", None),
        ("recently", None),
    ],
)
def test_a_phrase_is_resolved_against_the_documents_date(phrase, meant):
    assert resolve(phrase, THURSDAY) == meant


@pytest.mark.parametrize("document_date", [None, "2016", "2016-01"])
def test_without_the_documents_day_only_a_full_date_is_resolved(document_date):
    assert resolve("yesterday", document_date) is None
    assert resolve("January 10", document_date) is None
    assert resolve("January 10, 2016", document_date) == "2016-01-10"


def test_a_birthday_without_a_year_is_not_put_in_this_one():
    assert resolve("March 3", THURSDAY, recent_only=True) is None
    assert resolve("January 12", THURSDAY, recent_only=True) == "2016-01-12"


@pytest.mark.parametrize(
    "written",
    [
        "2016-01-14",
        "2016-01-14T23:30:00-05:00",
        "2016/1/14",
        "20160114",
        "14/01/2016",
        "1/14/2016",
        "14.01.2016",
        "14-Jan-2016",
        "14-Jan-16",
        "14/Jan/2016",
        "14/01/16",
        "1/14/2016 10:00 AM",
        "14. 1. 2016",
        "2016 Jan 14",
        "14 janvier 2016",
        "14. Januar 2016",
        "Qui, 14 Jan 2016 19:42:40 -0300",
        "2016年1月14日",
        "1452729600",
        "1452729600000",
        "42383",
        "1452729600.0",
        "2016-W02-4",
        "20160114103000",
        " JANUARY 14,  2016 ",
        "Thu, 14 Jan 2016 10:00:00 GMT",
        "Thu Jan 14 10:00:00 2016",
    ],
)
def test_a_date_field_may_be_spelled_in_many_ways(written):
    assert parse_date(written) == THURSDAY


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("01/02/2016", "day or the month first"),
        ("2016-13-01", "not a date"),
        ("14527296", "not a date"),
        ("01/02/16", "day or the month first"),
        ("3 April", "not a date"),
        ("yesterday", "not a date"),
    ],
)
def test_a_date_field_is_never_guessed(written, cause):
    with pytest.raises(InputError, match=cause):
        parse_date(written)


@given(days, st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%d.%m.%Y"]))
def test_any_day_is_read_back(day, spelling):
    assert parse_date(day.strftime(spelling)) == resolve(day.strftime(spelling), None) == day.isoformat()


words = st.sampled_from("last this year years month months days week ago 999 0 two 29 february friday on the".split())


@given(st.lists(words, max_size=4).map(" ".join) | st.text(max_size=20), st.dates())
def test_any_phrase_gives_a_real_date_or_none(phrase, day):
    meant = resolve(phrase, day.isoformat())
    assert meant is None or last_day(meant).startswith(meant)


@pytest.mark.parametrize("document_date", ["0001-01-01", "9999-12-31"])
def test_the_ends_of_the_calendar_resolve_nothing(document_date):
    assert resolve("yesterday", document_date) is resolve("March 3", document_date) is None
