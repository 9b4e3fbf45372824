import pytest

from kgupdate import KnowledgeGraph
from tests.helpers import add, asserted, said, verdicts

ADA = "Ada Quist"


@pytest.fixture
def embedded():
    with KnowledgeGraph("kg") as graph:
        yield graph


@pytest.mark.parametrize(
    ("relation", "known", "new", "verdict"),
    [
        ("title", "Pope", "pontiff", "known"),
        ("title", "press secretary", "spokeswoman", "known"),
        ("title", "president", "head of state", "known"),
        ("title", "journalist", "reporter", "refines"),
        ("title", "Canadian Prime Minister", "Canadian Prime Minster", "known"),
        ("title", "actor", "doctor", "new"),
        ("title", "singer", "actor", "new"),
        ("title", "chairman", "CEO", "new"),
        ("title", "majority leader", "minority leader", "new"),
        ("title", "Health Minister", "Defence Minister", "new"),
        ("title", "CEO of Acme", "CEO of Borealis", "new"),
        ("award", "Emmy Award", "Grammy Award", "new"),
        ("award", "Nobel Peace Prize", "Nobel Prize in Physics", "new"),
        ("award", "2019 Booker Prize", "2021 Booker Prize", "new"),
        ("causeOfDeath", "shot", "assassinated", "known"),
        ("causeOfDeath", "cancer", "car crash", "new"),
        ("employeeOf", "Bloc Québécois", "Bloc", "known"),
        ("employeeOf", "TradeMe", "Trade Me", "known"),
        ("employeeOf", "Sony Music", "Sony Pictures", "new"),
        ("employeeOf", "Acme Bank", "Zeta Bank", "new"),
        ("placeOfBirth", "Finland", "Helsinki", "refines"),
        ("placeOfBirth", "Springfield, Missouri", "Springfield, Mo.", "known"),
        ("placeOfBirth", "Oslo", "Bergen", "conflicts"),
        ("spouse", "Khaled Meshaal", "Khaled Mashaal", "known"),
        ("child", "Daniel Quist", "Daniela Quist", "new"),
    ],
)
def test_a_second_wording(embedded, relation, known, new, verdict):
    add(embedded, said(ADA, relation, known))
    [outcome] = add(embedded, said(ADA, relation, new, "d2"))
    assert (outcome.verdict, outcome.status) == (verdict, "proposed" if verdict == "conflicts" else "accepted")


def test_when_unsure_it_proposes_until_the_other_fact_goes(graph):
    physicist, chemist = add(graph, said(ADA, "title", "physicist"), said(ADA, "title", "chemist", "d2"))
    add(graph, said(ADA, "title", "chemist", "d3"))
    [proposal] = graph.proposals()
    assert (chemist.verdict, proposal.fact.iri, proposal.resembles.iri) == ("new", chemist.fact, physicist.fact)
    graph.retract("d1")
    assert asserted(graph) == [(ADA, "title", "chemist")]


def test_a_vague_title_gives_way_and_then_draws_in_no_other(embedded):
    titles = ["head of state", "French president", "Russian president"]
    assert verdicts(embedded, *(said(ADA, "title", title, title) for title in titles)) == ["new", "refines", "new"]
    assert [value for *_, value in asserted(embedded)] == titles[1:]


def test_a_sentence_can_place_a_village(embedded):
    sentence = "She died in Vikfoss, a village in Telemark."
    lines = said(ADA, "placeOfDeath", "Vikfoss", sentence=sentence), said(ADA, "placeOfDeath", "Telemark", "d2")
    assert verdicts(embedded, *lines) == ["new", "known"]


def test_sister_companies_are_two(embedded):
    lines = (said("Alphabet", "subsidiary", name, name) for name in ("Google", "Google Fiber"))
    assert verdicts(embedded, *lines) == ["new", "new"]
