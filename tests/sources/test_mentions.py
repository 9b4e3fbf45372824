import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate.errors import InputError
from kgupdate.records import Entity, Mention, Source
from kgupdate.sources.mentions import mention_from_line, mention_line, read_mentions
from tests.helpers import said

LEAST = {"document": "d", "subject": "s", "subject_name": "Ada Byrne", "relation": "title", "value": "pilot"}

word = st.text(min_size=1, max_size=12).map(lambda text: " ".join(text.split())).filter(bool)
names = st.lists(word, min_size=1, max_size=3, unique=True).map(tuple)
people = st.builds(Entity, word, st.just("person"), names, st.sampled_from(["found", "document", "global"]))
sources = st.builds(Source, word, st.none() | word, st.none() | st.sampled_from(["2020", "2020-02-29"]))
mentions = st.builds(
    Mention,
    source=sources,
    subject=people,
    relation=st.just("spouse"),
    value=word,
    object=people,
    ended=st.booleans(),
    confidence=st.floats(0, 1),
    start=st.integers(0, 9),
    end=st.integers(9, 99),
    sentence=st.none() | word,
    id=st.none() | st.integers() | word,
)


@given(mentions)
def test_a_written_line_is_read_back_whole(mention):
    assert mention_from_line(json.loads(json.dumps(mention_line(mention)))) == mention


def test_five_fields_are_enough_and_a_date_is_resolved():
    mention = mention_from_line(LEAST | {"relation": "dateOfDeath", "value": "Monday", "document_date": "2016-01-14"})
    assert (mention.date, mention.confidence, mention.ended) == ("2016-01-11", 1.0, False)


def test_a_flag_written_as_text_keeps_its_meaning():
    assert [mention_from_line(LEAST | {"ended": flag}).ended for flag in ("false", "TRUE", 0)] == [False, True, False]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"value": " "}, "'value' is missing"),
        ({"relation": "job"}, "unknown relation 'job'"),
        ({"confidence": 90}, "a number from 0 to 1"),
        ({"confidence": float("nan")}, "a number from 0 to 1"),
        ({"start": 5}, "must come together"),
        ({"start": -1, "end": 2}, "a whole number from 0"),
        ({"ended": "perhaps"}, "true or false"),
        ({"subject_type": "organization"}, "title can't hold of the organization"),
        ({"value": "x" * 1001}, "limit of 1000"),
    ],
)
def test_a_bad_mention_names_its_number_and_cause(change, cause):
    with pytest.raises(InputError, match=f"mention 2: .*{cause}"):
        list(read_mentions([LEAST, LEAST | change]))


@pytest.mark.parametrize(("given", "kept"), [("/home/kim/models/x", "x"), (r"C:\Users\kim\x", "x"), ("org/x", "org/x")])
def test_a_models_folders_are_not_kept(given, kept):
    assert mention_from_line(said("Ada Byrne", "title", "poet", model=given)).model == kept


def test_an_array_will_do_and_a_file_of_something_else_is_given_up_with_the_good_lines_kept():
    line, errors = said("Ada Quist", "title", "poet"), []
    Path("array.json").write_text(json.dumps([line], indent=2))
    Path("other.jsonl").write_text(json.dumps(line) + "\n" + "{}\n" * 5_000)
    for name in ("array.json", "other.jsonl"):
        assert [mention.value for reading in read_mentions(name, errors.append) for mention in reading.mentions] == [
            "poet"
        ]
    assert (len(errors), str(errors[-1])) == (1_001, "other.jsonl: given up after 1,000 bad records in a row")
