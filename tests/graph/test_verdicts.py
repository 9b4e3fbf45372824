import pytest

from kgupdate.graph.stored.model import Period
from tests.helpers import add, asserted, load_turtle, rows, said, verdicts

ADA = "Ada Quist"


def test_a_known_fact_gains_evidence_and_no_second_graph(graph):
    first, second = add(graph, said(ADA, "title", "chief executive")) + add(graph, said(ADA, "title", "CEO", "d2"))
    assert (first.verdict, second.verdict, second.fact) == ("new", "known", first.fact)
    assert asserted(graph) == [(ADA, "title", "chief executive")]
    assert [citation.document for citation in graph.why(first.fact).evidence] == ["d1", "d2"]


@pytest.mark.parametrize(
    ("relation", "coarse", "fine", "stored"),
    [
        ("dateOfBirth", "1950", "4 May 1950", "1950-05-04"),
        ("causeOfDeath", "cancer", "lung cancer", "lung cancer"),
        ("placeOfBirth", "Ohio", "Dayton, Ohio", "Dayton, Ohio"),
    ],
)
def test_a_finer_value_refines_the_fact_under_the_same_iri(graph, relation, coarse, fine, stored):
    outcomes = [add(graph, said(ADA, relation, value, f"d{n}"))[0] for n, value in enumerate([coarse, fine, coarse])]
    assert [outcome.verdict for outcome in outcomes] == ["new", "refines", "known"]
    assert len({outcome.fact for outcome in outcomes}) == 1
    assert asserted(graph) == [(ADA, relation, stored)]
    assert graph.validate() == []


def test_a_doubtful_refinement_leaves_the_accepted_value(graph):
    add(graph, said(ADA, "causeOfDeath", "cancer"), said(ADA, "causeOfDeath", "lung cancer", "d2", confidence=0.4))
    assert asserted(graph) == [(ADA, "causeOfDeath", "cancer")]


def test_dates_are_typed_by_their_precision(graph):
    add(
        graph,
        *(said(f"{n} Quist", "dateOfBirth", d) for n, d in [("Al", "1950"), ("Bo", "May 1950"), ("Cy", "4 May 1950")]),
    )
    types = rows(
        graph, "SELECT (STRAFTER(STR(DATATYPE(?o)), '#') AS ?t) { GRAPH ?g { ?s kg:dateOfBirth ?o } } ORDER BY ?s"
    )
    assert types == [("gYear",), ("gYearMonth",), ("date",)]


def test_a_second_value_of_a_functional_relation_is_never_asserted(graph):
    add(graph, said(ADA, "dateOfBirth", "1950", date="2020-01-01"))
    outcomes = add(
        graph, *(said(ADA, "dateOfBirth", "1951", f"e{n}", "2019-01-01", sentence=f"s{n}") for n in range(3))
    )
    assert [(o.verdict, o.status) for o in outcomes] == [("conflicts", "proposed")] + [("known", "proposed")] * 2
    assert asserted(graph) == [(ADA, "dateOfBirth", "1950")]
    assert graph.why(outcomes[0].fact).fact.reason == "it conflicts with 1950"


def test_an_unresolved_date_asserts_nothing_and_conflicts_with_nothing(graph):
    [vague] = add(graph, said(ADA, "dateOfDeath", "Thursday"))
    assert (vague.status, asserted(graph)) == ("proposed", [])
    later = said(ADA, "dateOfDeath", "Thursday", "d2", "2016-01-15"), said(ADA, "dateOfDeath", "last week", "d3")
    assert verdicts(graph, *later) == ["refines", "known"]
    assert asserted(graph) == [(ADA, "dateOfDeath", "2016-01-14")]


@pytest.mark.parametrize(("relation", "inverse"), [("child", "parent"), ("spouse", "spouse")])
def test_a_fact_from_both_ends_is_one_fact_asserted_both_ways(graph, relation, inverse):
    one, other = add(graph, said(ADA, relation, "Bo Lind"), said("Bo Lind", inverse, ADA))
    assert (one.verdict, other.verdict, one.fact) == ("new", "new", other.fact)
    assert verdicts(graph, said("Bo Lind", inverse, ADA, "d2")) == ["known"]
    assert asserted(graph) == [(ADA, relation, "Bo Lind"), ("Bo Lind", inverse, ADA)]


def test_one_award_in_two_years_is_two_facts(graph):
    wins = [
        said(ADA, "award", "Vega Medal", f"d{n}", sentence=f"She won the Vega Medal in {y}.")
        for n, y in enumerate([1990, 1994, 1990])
    ]
    assert verdicts(graph, *wins) == ["new", "new", "known"]


def test_a_fact_first_heard_of_as_ended_is_new_and_not_asserted(graph):
    [outcome] = add(graph, said(ADA, "employeeOf", "Acme", ended=True))
    assert (outcome.verdict, outcome.status, asserted(graph)) == ("new", "accepted", [])


def test_a_return_opens_a_second_period_and_an_old_article_does_not(graph):
    [outcome] = add(graph, said(ADA, "employeeOf", "Acme", "d1", "2010-01-01"))
    assert verdicts(graph, said(ADA, "employeeOf", "Acme", "d2", "2012-01-01", ended=True)) == ["ends"]
    add(
        graph,
        said(ADA, "employeeOf", "Acme", "late", "2011-01-01"),
        said(ADA, "employeeOf", "Acme", "next day", "2012-01-02"),
    )
    assert asserted(graph) == []
    add(graph, said(ADA, "employeeOf", "Acme", "d3", "2015-01-01"))
    assert graph.why(outcome.fact).periods == [Period("2010-01-01", "2012-01-01", True), Period("2015-01-01")]
    assert asserted(graph) == [(ADA, "employeeOf", "Acme")]


def test_a_death_ends_posts_and_memberships_but_not_awards_or_kinship(graph):
    held = [
        ("title", "mayor"),
        ("title", "poet"),
        ("memberOf", "Acme Club"),
        ("award", "Vega Medal"),
        ("sibling", "Bo Quist"),
    ]
    add(graph, *(said(ADA, relation, value) for relation, value in held), said("Acme", "topMember", ADA))
    add(graph, said(ADA, "dateOfDeath", "2 May 2020", "d2"))
    assert {fact.value for fact in graph.facts(ADA) if fact.in_force} == {
        "poet",
        "Vega Medal",
        "Bo Quist",
        "2020-05-02",
    }
    assert graph.validate() == []


def test_independent_sources_raise_confidence_and_copies_do_not(graph):
    wire = "Ada Quist, the well-known glassblower, opened a new studio in the old harbour on Monday."
    copies = [
        said(ADA, "title", "glassblower", f"d{n}", confidence=0.75, sentence=f"{'(AP) ' * n}{wire}") for n in range(4)
    ]
    assert {outcome.status for outcome in add(graph, *copies)} == {"proposed"}
    assert graph.facts(ADA)[0].confidence == 0.75
    others = ["The glassblower Quist has a show.", "Critics praised Quist, a glassblower."]
    add(graph, *(said(ADA, "title", "glassblower", text, confidence=0.75, sentence=text) for text in others))
    assert asserted(graph) == [(ADA, "title", "glassblower")]
    assert graph.validate() == []


def test_nothing_is_asserted_to_be_related_to_itself(graph):
    [outcome] = add(graph, said("Acme Corp", "subsidiary", "Acme Ltd"))
    assert (outcome.status, asserted(graph)) == ("proposed", [])


def test_a_better_reading_of_one_document_counts(graph):
    add(graph, said("Ada Quist", "title", "chemist", confidence=0.5, model="old"))
    add(graph, said("Ada Quist", "title", "chemist", confidence=0.99, model="new"))
    assert [(fact.status, fact.confidence) for fact in graph.facts("Ada Quist")] == [("accepted", 0.99)]


def test_sources_that_contradict_each_other_are_not_pooled(graph):
    days = ["1950-03-01", "1950-07-09"]
    add(graph, said("Ada Quist", "dateOfBirth", "1950"))
    add(graph, *(said("Ada Quist", "dateOfBirth", day, day, confidence=0.8) for day in days))
    graph.retract("d1")
    assert [fact.confidence for fact in graph.facts("Ada Quist")] == [0.8, 0.8]


def test_initials_or_a_description_name_no_one(graph):
    outcomes = add(
        graph,
        said("J.K.", "title", "leader"),
        said("power plant", "headquarters", "Leeds", sentence="The power plant in Leeds shut."),
        said("Trust", "headquarters", "Leeds"),
        said("J.K. Rowling", "title", "author"),
        said("acme mills", "headquarters", "leeds", sentence="acme mills of leeds shut."),
    )
    assert [outcome.status for outcome in outcomes] == ["proposed"] * 3 + ["accepted"] * 2


def test_what_the_user_knows_waits_for_no_review_but_its_end_does(graph):
    load_turtle(graph, 'ex:a rdfs:label "Ada Quist" ; kg:title "poet", "mayor" .')
    poet = said("Ada Quist", "title", "poet", confidence=0.6)
    mayor = said("Ada Quist", "title", "mayor", confidence=0.6, ended=True)
    assert [outcome.status for outcome in add(graph, poet, mayor)] == ["accepted", "proposed"]


def test_a_password_in_a_documents_address_is_not_stored(graph):
    [outcome] = add(graph, said("Ada Quist", "title", "poet", document_url="https://kim:pw@news.example/a?token=pw"))
    url = graph.why(outcome.fact).evidence[0].url
    assert url.startswith("https://news.example/a") and "pw" not in url
