"""What held when."""

import pytest

from kgupdate.graph.stored.model import Period
from tests.helpers import add, asserted, load_turtle, rows, said, verdicts

ADA = "Ada Quist"


@pytest.mark.parametrize(
    ("day", "held"),
    [
        ("1949", []),
        ("2000-12-31", ["1950"]),
        ("1 January 2001", ["1950", "Acme"]),
        ("2003-06-01", ["1950", "Booker Prize"]),
        ("2005", ["1950", "Acme", "Booker Prize"]),
        ("2009-05-02", ["1950", "2009-05-02", "Booker Prize"]),
    ],
)
def test_facts_and_the_query_agree_on_what_held_on_a_day(graph, day, held):
    add(
        graph,
        said(ADA, "employeeOf", "Acme", "joins", "2001-01-01"),
        said(ADA, "title", "spy", "joins", "2001-01-01", confidence=0.5),
        said(ADA, "title", "pilot", "joins", "2001-01-01", ended=True),
        said(ADA, "employeeOf", "Acme", "leaves", "2003-01-01", ended=True),
        said(ADA, "award", "Booker Prize", "leaves", "2003-01-01"),
        said(ADA, "employeeOf", "Acme", "returns", "2005-06-01"),
        said(ADA, "dateOfDeath", "2 May 2009", "obituary", "2009-05-04"),
        said(ADA, "dateOfBirth", "1950", "obituary", "2009-05-04"),
        said("Bo Lind", "title", "poet", "other", "1940"),
    )
    assert sorted(fact.value for fact in graph.facts(ADA, at=day)) == held
    assert sorted(row[2] for row in rows(graph, "facts-at", at=day, entity=ADA.lower())) == held


def post(company, document, title="CEO", **more):
    return said(ADA, "title", title, document, sentence=f"Ada Quist, {title} of {company}, spoke.", **more)


def test_an_ending_that_fits_two_posts_ends_neither(graph):
    assert verdicts(graph, post("Acme", "d1"), post("Borealis", "d2")) == ["new", "new"]
    vague, again = add(graph, *(said(ADA, "title", "CEO", document, ended=True) for document in ("d3", "d4")))
    assert (vague.status, again.fact, len(asserted(graph))) == ("proposed", vague.fact, 2)


def test_stepping_down_as_chair_leaves_the_chief_executive(graph):
    add(graph, post("Acme", "d1", "chairman"), post("Acme", "d2"), post("Acme", "d3", "boss"))
    assert verdicts(graph, post("Acme", "d4", "chair", ended=True)) == ["ends"]
    assert asserted(graph) == [(ADA, "title", "CEO")]


def test_a_late_ending_is_placed_among_mentions_that_were_not_at_hand(graph):
    years = range(2001, 2013)
    [outcome, *_] = add(graph, *(said(ADA, "employeeOf", "Acme", f"d{year}", f"{year}-01-01") for year in years))
    add(graph, said(ADA, "employeeOf", "Acme", "late", "2008-06-01", ended=True))
    assert graph.why(outcome.fact).periods == [Period("2001-01-01", "2008-06-01", True), Period("2009-01-01")]


def test_a_death_in_the_users_data_ends_posts_too(graph):
    load_turtle(graph, f'ex:ada rdfs:label "{ADA}" ; kg:dateOfDeath "1999"^^xsd:gYear .')
    add(graph, said(ADA, "employeeOf", "Acme", date="2001-01-01"))
    assert asserted(graph) == []


@pytest.mark.parametrize(
    ("sentence", "periods"),
    [
        ("Ada Quist of Acme signed the deal in 1999.", 1),
        ("Ada Quist, then at Acme, signed it.", 1),
        ("Ada Quist, who left in 2001, has rejoined Acme.", 2),
        ("Ada Quist of Acme spoke.", 2),
    ],
)
def test_a_story_about_the_past_is_no_return(graph, sentence, periods):
    add(graph, said(ADA, "employeeOf", "Acme", date="2001-01-01", ended=True))
    [outcome] = add(graph, said(ADA, "employeeOf", "Acme", "d2", "2005-01-01", sentence=sentence))
    assert len(graph.why(outcome.fact).periods) == periods


@pytest.mark.parametrize(
    ("sentence", "in_force"),
    [
        ("The plant was scrapped by President Ada Quist.", False),
        ("Was President Ada Quist right?", False),
        ("Voters turned against President Ada Quist.", False),
        ("President Ada Quist opened the plant.", True),
        ("On Monday, President Ada Quist said no.", True),
        ("Voters have re-elected President Ada Quist.", True),
    ],
)
def test_an_old_title_in_passing_reopens_no_post(graph, sentence, in_force):
    [_, later] = add(
        graph,
        said(ADA, "title", "President", "d1", "2001-01-01", ended=True, sentence="Former President Ada Quist spoke."),
        said(ADA, "title", "President", "d2", "2005-01-01", sentence=sentence),
    )
    assert graph.why(later.fact).fact.in_force == in_force


@pytest.mark.parametrize(
    ("left", "employer", "ends"),
    [
        (" of the charity on Monday", None, False),
        (" of the bank", None, True),
        (" of the company", None, True),
        ("", None, True),
        ("", "Oxfam", False),
        (" of the lender", "Acme Bank", True),
    ],
)
def test_leaving_a_chair_elsewhere_leaves_the_known_one(graph, left, employer, ends):
    [chair] = add(graph, post("Acme Bank", "d1", "chairman"))
    leaving = said(ADA, "title", "chairman", "d2", ended=True, sentence=f"She stepped down as chairman{left}.")
    add(graph, leaving, *([said(ADA, "employeeOf", employer, "d2", ended=True)] if employer else []))
    assert graph.why(chair.fact).fact.in_force != ends


def test_leaving_the_army_leaves_the_presidency(graph):
    add(graph, said(ADA, "title", "President", sentence="President Ada Quist of Pakistan spoke."))
    add(graph, said(ADA, "title", "army chief", "d2", ended=True, sentence="Ada Quist quit as army chief in Pakistan."))
    assert asserted(graph) == [(ADA, "title", "President")]


def at_acme(title, document, date, **more):
    more |= {"sentence": f"Ada Quist, {title} of Acme, spoke."}
    facts = (ADA, "employeeOf", "Acme"), (ADA, "title", title), ("Acme", "topMember", ADA)
    return [said(*fact, document, date, **more) for fact in facts]


def test_leaving_ends_the_posts_there_but_leaving_one_post_ends_no_more(graph):
    add(graph, *at_acme("chairman", "d1", "2001-01-01"), *at_acme("CEO", "d2", "2001-01-01"))
    add(graph, *at_acme("chairman", "d3", "2002-01-01", ended=True))
    one_post = [("Acme", "topMember", ADA), (ADA, "employeeOf", "Acme"), (ADA, "title", "CEO")]
    assert asserted(graph) == one_post
    graph.retract("d3")
    assert verdicts(graph, said(ADA, "employeeOf", "Acme", "d4", "2003-01-01", ended=True)) == ["ends"]
    assert asserted(graph) == []
    graph.retract("d4")
    assert len(asserted(graph)) == 5


def test_a_death_without_a_date_ends_a_post_when_it_is_reported(graph):
    add(graph, said(ADA, "employeeOf", "Acme", date="2001-01-01"), said(ADA, "causeOfDeath", "flu", "d2", "2003-01-01"))
    assert [[fact.value for fact in graph.facts(ADA, at=year)] for year in ("2002", "2003")] == [["Acme"], ["flu"]]
