"""Which wording a title is stored by, and at which organisation it is held."""

import pytest

from tests.helpers import add, asserted, said, verdicts

ADA = "Ada Quist"


def post(title, employer, document, date=None, **more):
    more["sentence"] = f"{ADA}, {title} of {employer}, spoke."
    return [
        said(ADA, relation, value, document, date, **more)
        for relation, value in [("title", title), ("employeeOf", employer)]
    ]


def titles(graph):
    return {(fact.value, fact.qualifier) for fact in graph.facts(ADA) if fact.relation == "title"}


def test_one_title_at_two_companies_is_two_facts_and_ends_apart(graph):
    assert verdicts(graph, *post("chair", "Acme", "d1"), *post("chair", "Borealis", "d2")) == ["new"] * 4
    assert verdicts(graph, *post("chairwoman", "Acme Inc.", "d3", ended=True)) == ["ends"] * 2
    posts = {(fact.qualifier, fact.in_force) for fact in graph.facts(ADA) if fact.relation == "title"}
    assert posts == {("Acme", False), ("Borealis", True)}


def test_leaving_a_post_elsewhere_ends_none_here(graph):
    here = {"sentence": "Ada Quist, CEO of Acme, spoke."}
    add(graph, said(ADA, "title", "CEO", **here), said(ADA, "employeeOf", "Acme", **here))

    def left(company):
        return said(ADA, "title", "CEO", company, ended=True, sentence=f"Quist, former CEO of {company}, spoke.")

    assert verdicts(graph, left("Globex"), left("Acme")) == ["new", "ends"]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("chess players", "chess player"),
        ("Senators for Ohio", "Senator for Ohio"),
        ("Lt. Gen", "Lieutenant General"),
        ("deputies", "deputy"),
        ("spokeswomen for health", "spokeswoman for health"),
        ("Coaches", "Coach"),
        ("Justices", "Justice"),
        ("leader Senator", "leader"),
        ("Supreme Leader Ayatollah", "Supreme Leader"),
        ("Chief Constable", "Chief Constable"),
        ("Secretary General", "Secretary General"),
        ("polling expert Professor", "polling expert"),
        ("associate Professor", "associate Professor"),
        ("professor of physics", "professor of physics"),
        ("head of operators", "head of operators"),
    ],
)
def test_a_title_is_stored_as_it_holds_of_one_person(graph, written, value):
    add(graph, said(ADA, "title", written))
    assert asserted(graph) == [(ADA, "title", value)]


def test_leading_a_part_is_not_leading_the_whole(graph):
    there = {"sentence": "Ada Quist, former head of Acme's research unit, spoke.", "ended": True}
    add(graph, said(ADA, "title", "head", **there), said(ADA, "employeeOf", "Acme", **there))
    assert [fact.qualifier for fact in graph.facts(ADA)] == [None, None]


def test_a_rank_before_the_name_is_no_part_of_the_post(graph):
    add(graph, said(ADA, "title", "spokesman Lt. Colonel"), said("Bo Lind", "title", "attorney General"))
    assert [value for *_, value in asserted(graph)] == ["spokesman", "attorney General"]


def test_an_appointment_is_at_the_employer_and_an_occupation_is_not(graph):
    appointed, worked = "Acme has appointed Ada Quist as its chief executive.", "The novelist and poet worked for Acme."
    add(
        graph,
        said(ADA, "title", "chief executive", sentence=appointed),
        said(ADA, "employeeOf", "Acme", sentence=appointed),
        said(ADA, "title", "novelist", sentence=worked),
    )
    assert titles(graph) == {("chief executive", "Acme"), ("novelist", None)}


@pytest.mark.parametrize(
    ("title", "qualifier"), [("president", "Acme"), ("hotel owner", None), ("Mayor of Bergen", None)]
)
def test_a_title_shares_the_employer_of_the_next_only_if_it_is_a_post_at_a_body(graph, title, qualifier):
    there = {"sentence": f"Ada Quist, {title} and chair of Acme, spoke."}
    add(graph, said(ADA, "title", title, **there), said(ADA, "employeeOf", "Acme", **there))
    assert titles(graph) == {(title, qualifier)}


@pytest.mark.parametrize(
    ("rest", "qualifier"),
    [
        ("the British House of Commons, spoke.", "British House of Commons"),
        ("the U.S. branch of Amnesty International, spoke.", "U.S. branch of Amnesty International"),
        ("the Institute for Conflict Management said so.", "Institute for Conflict Management"),
        ("Globex Ada Quist said so.", "Globex"),
        ("Venezuela Ada Quist said so.", None),
    ],
)
def test_a_body_that_was_not_extracted_is_named_whole(graph, rest, qualifier):
    add(graph, said(ADA, "title", "president", sentence=f"The president of {rest}"))
    assert titles(graph) == {("president", qualifier)}


def test_a_title_with_a_body_of_its_own_is_not_at_the_one_before_it(graph):
    there = {"sentence": "Ada Quist, a Home Office minister and chairman of FAIR, spoke."}
    add(graph, said(ADA, "title", "chairman", **there), said(ADA, "employeeOf", "Home Office", **there))
    assert titles(graph) == {("chairman", "FAIR")}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("office", "title", "body"), [("president of Norway", "president", "G8"), ("Prime Minister", "leader", "Labour")]
)
def test_a_public_office_takes_no_organisation_from_another_post(graph, office, title, body, order):
    for lines in [[said(ADA, "title", office)], post(title, body, "d2")][::order]:
        add(graph, *lines)
    assert titles(graph) == {(office, None), (title, body)}


def test_the_government_of_a_country_is_no_other_organisation(graph):
    add(graph, said(ADA, "title", "Norwegian president"), *post("president", "Government of Norway", "d2"))
    assert [value for value, _ in titles(graph)] == ["Norwegian president"]


def reported(graph, *wordings):
    """Each from a source of its own, and less sure than the one before."""
    for number, wording in enumerate(wordings):
        add(graph, said(ADA, "title", wording, f"d{number}", confidence=0.99 - number / 100))
    [(title, _)] = titles(graph)
    return title


@pytest.mark.parametrize(
    ("wordings", "stored"),
    [
        (["president-elect"], "president-elect"),
        (["president-elect", "president"], "president"),
        (["Prime Minister", "acting Prime Minister"], "Prime Minister"),
        (["mayor"] * 4 + ["Lord mayor"], "Lord mayor"),
        (["mayor"] * 5 + ["Lord mayor"], "mayor"),
        (["president"] * 5 + ["president of Norway"], "president of Norway"),
    ],
)
def test_a_passing_or_stray_wording_does_not_become_the_title(graph, wordings, stored):
    assert reported(graph, *wordings) == stored
    assert graph.validate() == []


def test_a_headline_does_not_confirm_an_interim_post(graph):
    add(graph, said(ADA, "title", "CEO"), said(ADA, "title", "interim CEO"))
    assert titles(graph) == {("interim CEO", None)}
