"""What the shipped model finds, and yet leaves to a reviewer."""

import pytest

from kgupdate import Document
from kgupdate.graph.stored.model import ACCEPTANCE_BAR


def test_a_fact_with_an_unclear_name_is_reported_and_left_to_a_reviewer(extractor, monkeypatch):
    def confidence():
        [cause] = extractor.extract("Maud Ellery died of pneumonia.")
        return cause.confidence

    assert confidence() > ACCEPTANCE_BAR
    monkeypatch.setattr("kgupdate.extract.windows._CLEAR_EDGES", 2)
    assert confidence() < ACCEPTANCE_BAR


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("Is Maria Santos the president of Acme?", False),
        ("Had Maria Santos been elected mayor of Leeds, things would differ.", False),
        ("Analysts asked whether Maria Santos had become chairman of Acme.", False),
        ("If Acme chairman Maria Santos resigns, shares will fall.", True),
        ("If President Maria Santos resigns, shares will fall.", True),
        ("If Maria Santos, the chairman of Acme, resigns, shares will fall.", True),
    ],
)
def test_what_is_only_asked_or_supposed_is_not_accepted(extractor, text, accepted):
    assert {mention.confidence >= ACCEPTANCE_BAR for mention in extractor.extract(text)} <= {accepted}
    assert extractor.extract(text) or not accepted


def ownership(extractor, text):
    """Norvik Group's, from both ends."""
    mentions = extractor.extract(text)
    return [m for m in mentions if m.object and {m.subject.name, m.object.name} == {"Norvik Group", "Halden Foods"}]


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("Norvik Group has bought Halden Foods.", True),
        ("Norvik Group has agreed to buy rival Halden Foods for $2 billion.", False),
        ("Halden Foods has agreed to be acquired by Norvik Group.", False),
        ("Norvik Group to Acquire Halden Foods\nNorvik Group's purchase of Halden Foods is worth $2 billion.", False),
        ("Norvik Group completed its takeover of Halden Foods. Norvik Group agreed to buy Halden Foods in May.", True),
        ("Norvik Group, the owner of Halden Foods, is to buy a dairy.", True),
        ("Norvik Group bought a 20% stake in Halden Foods.", False),
        ("Norvik Group bought a twenty-five percent stake in Halden Foods.", False),
        ("Halden Foods is 49.9% owned by Norvik Group.", False),
        ("Norvik Group bought a 60.5% stake in Halden Foods.", True),
        ("Norvik Group bought 100% of Halden Foods.", True),
        ("Norvik Group has bought the remaining 20% of Halden Foods.", True),
    ],
)
def test_only_a_completed_deal_for_most_of_a_body_is_accepted(extractor, text, accepted):
    assert [mention.confidence >= ACCEPTANCE_BAR for mention in ownership(extractor, text)] == [accepted, accepted]


@pytest.mark.parametrize(
    ("text", "ended"),
    [
        ("Norvik Group has sold Halden Foods for $400 million.", True),
        ("Norvik Group sells its Halden Foods unit.", True),
        ("Norvik Group will sell its Halden Foods unit.", False),
        ("Norvik Group sells its Halden Foods products to supermarkets. It owns Halden Foods.", False),
    ],
)
def test_a_sale_ends_the_sellers_ownership(extractor, text, ended):
    assert [mention.ended for mention in ownership(extractor, text)] == [ended, ended]


@pytest.mark.parametrize(
    ("text", "in_force"),
    [
        ("In 1998, Norvik Group chief executive Maria Okafor cut 400 jobs.", False),
        ("In 2025, Norvik Group chief executive Maria Okafor cut 400 jobs.", True),
        ("In 1998, Maria Okafor, now chief executive of Norvik Group, was a student.", True),
        ("In 1998, novelist Maria Okafor published her first book.", True),
        ("Maria Okafor, chief executive of Norvik Group at the time, declined to comment.", False),
        ("He is a son of the late Prime Minister Maria Okafor.", False),
        ("They lied to then Secretary of State Maria Okafor.", False),
        ("The list is then presented to Governor Maria Okafor.", True),
    ],
)
def test_a_post_that_was_held_back_then_is_not_asserted_of_today(extractor, text, in_force):
    mentions = extractor.extract(Document("d", text, date="2026-03-01"))
    assert {mention.confidence >= ACCEPTANCE_BAR and not mention.ended for mention in mentions} == {in_force}
