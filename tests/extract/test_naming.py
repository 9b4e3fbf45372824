import numpy as np
import pytest

from kgupdate.extract.features import TAG_COUNT
from kgupdate.extract.naming import name_entities, unclearly_named
from kgupdate.extract.windows import Tagged, tagged_names
from kgupdate.extract.words import Span, Words

OUTSIDE, BEGIN, INSIDE = 0, 1, 2


@pytest.mark.parametrize(("doubt", "clear"), [(0.01, True), (0.3, False)])
def test_a_name_is_unclear_if_the_next_word_might_belong_to_it(doubt, clear):
    chances = np.full((3, TAG_COUNT), 1e-6)
    chances[0, BEGIN] = chances[1, INSIDE] = 1
    chances[2, [OUTSIDE, INSIDE]] = 1 - doubt, doubt
    assert list(tagged_names(np.log(chances), [0, 1, 2])) == [Tagged(Span(0, 2), "person", clear)]


def unclear(text, *tagged):
    words = Words.from_text(text)
    return {entity.name for entity in unclearly_named(name_entities(words, [], tagged), tagged, words)}


def test_one_clear_naming_settles_a_name():
    first, second = Tagged(Span(0, 1), "organization", False), Tagged(Span(3, 4), "organization", True)
    assert unclear("Acme grew and Acme fell", first) == {"Acme"}
    assert unclear("Acme grew and Acme fell", first, second) == set()


def test_honours_are_no_part_of_a_name():
    [(_, entity)] = name_entities(Words.from_text("Ada Quist OBE spoke"), [], [Tagged(Span(0, 3), "person")])
    assert entity.names == ("Ada Quist",)
