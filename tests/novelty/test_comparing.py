import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate.novelty.phrases import compare_phrases
from kgupdate.novelty.places import compare_places
from kgupdate.novelty.values import Match, Value, compare_dates, compare_entities

SAME, FINER, COARSER, DIFFERENT = Match
MIRROR = {SAME: SAME, FINER: COARSER, COARSER: FINER, DIFFERENT: DIFFERENT}


@pytest.mark.parametrize(
    ("new", "known", "match"),
    [
        ("CEO", "chief executive", SAME),
        ("a wonderful actor", "English actor", SAME),
        ("spokeswoman", "Spokesman", SAME),
        ("former U.S. President", "President of the United States", SAME),
        ("pancreatic cancer", "cancer", FINER),
        ("Governor of Ohio", "governor", FINER),
        ("vice president", "President", DIFFERENT),
        ("adviser to the president", "president", DIFFERENT),
        ("French president", "Russian president", DIFFERENT),
        ("general manager", "general", DIFFERENT),
        ("Oscar for Best Supporting Actress", "Academy Award for Best Actress", DIFFERENT),
        ("lung cancer", "pancreatic cancer", DIFFERENT),
        ("Nobel Peace Prize", "Nobel Prize in Physics", DIFFERENT),
    ],
)
def test_phrases(new, known, match):
    assert (compare_phrases(new, known), compare_phrases(known, new)) == (match, MIRROR[match])


@pytest.mark.parametrize(
    ("new", "known", "match"),
    [
        ("British", "the United Kingdom", SAME),
        ("Canadians", "Canada", SAME),
        ("Paris, France", "Paris", FINER),
        ("Austin, Texas", "Texas", FINER),
        ("east London", "London", FINER),
        ("California", "United States", FINER),
        ("Paris, Texas", "Paris, France", DIFFERENT),
        ("West Virginia", "Virginia", DIFFERENT),
        ("South Sudan", "Sudan", DIFFERENT),
        ("Northern Ireland", "Ireland", DIFFERENT),
        ("New York", "York", DIFFERENT),
    ],
)
def test_places(new, known, match):
    new, known = Value(new), Value(known)
    assert (compare_places(new, known), compare_places(known, new)) == (match, MIRROR[match])


@pytest.mark.parametrize(
    ("new", "known", "match"),
    [("2016-01-14", "2016", FINER), ("2016", None, FINER), ("2016-01", "2016-02-01", DIFFERENT)],
)
def test_dates(new, known, match):
    new, known = Value("", date=new), Value("", date=known)
    assert (compare_dates(new, known), compare_dates(known, new)) == (match, MIRROR[match])


@pytest.mark.parametrize(
    ("one", "other", "kind", "match"),
    [
        ("Astros", "Houston Astros", "organization", SAME),
        ("Labour", "Labour Party", "organization", SAME),
        ("Senate", "US Senate", "organization", SAME),
        ("Google", "Google Fiber", "organization", DIFFERENT),
        ("York University", "New York University", "organization", DIFFERENT),
        ("Canada", "Team Canada", "organization", SAME),
        ("Canada", "Air Canada", "organization", DIFFERENT),
        ("UK", "Green Party (United Kingdom)", "organization", DIFFERENT),
        ("Ford", "Henry Ford", "person", SAME),
        ("Henry Ford", "Henry Ford II", "person", DIFFERENT),
    ],
)
def test_entities_by_name(one, other, kind, match):
    assert compare_entities(Value(one), Value(other), kind) is compare_entities(Value(other), Value(one), kind) is match


words = st.sampled_from("vice president of the French , ( chief executive former actor — US".split())
phrases = st.lists(words, min_size=1, max_size=5).map(" ".join) | st.text(min_size=1, max_size=10)


@given(phrases, phrases)
def test_any_phrase_is_itself_and_the_order_only_mirrors_the_match(one, other):
    assert compare_phrases(one, one) is SAME
    assert compare_phrases(one, other) is MIRROR[compare_phrases(other, one)]
