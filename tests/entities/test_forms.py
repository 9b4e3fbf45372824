import pytest

from kgupdate import Entity
from kgupdate.entities.finder import NameFinder
from kgupdate.entities.forms import gather_forms


def groups(kind, *names):
    return sorted({entity.names for entity in gather_forms((name, kind) for name in names).values()})


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("person", ["Oona Castellan", "Castellan", "Oona"]),
        ("person", ["William H. Renwick", "Bill Renwick"]),
        ("person", ["José Núñez", "JOSE NUNEZ"]),
        ("organization", ["Acme Inc.", "Acme"]),
        ("organization", ["World Health Organization", "WHO"]),
        ("organization", ["Labour Party", "Labour"]),
        ("organization", ["Good Foods Market", "Good Foods"]),
        ("organization", ["Kroner", "Kroner's"]),
        ("organization", ["Woodland Heritage Trust", "Trust"]),
    ],
)
def test_the_forms_of_one_name_are_one_entity_under_the_fullest(kind, names):
    assert groups(kind, *reversed(names))[0][0] == names[0]
    assert len(groups(kind, *names)) == 1


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("person", ["Ingrid Solvang", "Liv Solvang"]),
        ("person", ["George W. Bush", "George H. W. Bush"]),
        ("person", ["Tobias Renwick", "Tobias Renwick Jr."]),
        ("organization", ["Sony", "Sony Pictures"]),
        ("organization", ["Sony", "Sony Australia"]),
        ("organization", ["Manchester United", "Manchester City"]),
        ("organization", ["UN Radio", "UN"]),
    ],
)
def test_near_names_stay_apart(kind, names):
    assert len(groups(kind, *names)) == 2


def test_a_bare_surname_goes_to_the_first_named():
    assert ("Ingrid Solvang", "Solvang") in groups("person", "Ingrid Solvang", "Solvang", "Liv Solvang")


def test_a_relative_with_a_longer_name_takes_no_earlier_name():
    found = [(name, "person") for name in ("Liv Solvang", "Solvang", "Liv Marie Solvang")]
    assert gather_forms(found)["Solvang"].name == "Liv Marie Solvang"
    assert gather_forms(found, relatives={"Liv Marie Solvang"})["Solvang"].name == "Liv Solvang"


def found(text, *names):
    finder = NameFinder(Entity(name, None, (name,)) for name in names)
    return [text[start:end] for start, end, _ in finder.find(text)]


def test_given_names_match_whole_words_and_the_longest_wins():
    assert found("Acme Labs left Acmeville to Acme's heirs.", "Acme", "Acme Labs") == ["Acme Labs", "Acme"]


def test_one_word_must_keep_its_capitals():
    assert found("Who hid in a bush? BUSH, says the WHO.", "Bush", "WHO") == ["BUSH", "WHO"]


def test_offsets_hold_after_letters_that_grow_in_lower_case():
    assert found("İİ 🙂 Sinéad O\u2019Neill", "Sinéad O'Neill") == ["Sinéad O\u2019Neill"]
