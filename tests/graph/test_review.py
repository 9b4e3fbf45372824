import pytest

from kgupdate.errors import InputError, NotFoundError
from kgupdate.graph.stored.model import Period
from tests.helpers import add, asserted, rows, said, snapshot

ADA = "Ada Quist"


def propose(graph, relation="title", value="poet", **more):
    [outcome] = add(graph, said(ADA, relation, value, confidence=0.5, **more))
    return outcome.fact


def statuses(graph):
    return [(fact.value, fact.status) for fact in graph.facts(ADA)]


def test_an_accepted_proposal_is_asserted_and_published_without_its_reviewer(graph):
    fact = propose(graph, sentence="Ada Quist may be a poet.")
    [proposal] = graph.proposals()
    assert (proposal.fact.iri, proposal.evidence.sentence) == (fact, "Ada Quist may be a poet.")
    assert graph.review(accept=fact, reviewer="Kim").changes == {"added": 1}
    public = str(rows(graph, "SELECT * { GRAPH kg:publishedRecords { ?s ?p ?o } }"))
    assert ("may be a poet" in public, "Kim" in public) == (True, False)
    assert (asserted(graph), graph.proposals(), graph.validate()) == ([(ADA, "title", "poet")], [], [])
    assert graph.review(accept=fact).decisions == []


@pytest.mark.parametrize("again", ["chief executive", "CEO", "interim CEO"])
def test_what_was_rejected_is_not_proposed_again(graph, again):
    fact = propose(graph, value="chief executive")
    graph.review(reject=fact)
    [outcome] = add(graph, said(ADA, "title", again, "d2"))
    assert (outcome.fact, outcome.verdict, outcome.status) == (fact, "known", "rejected")


def test_a_vaguer_form_of_a_rejected_fact_waits_for_review(graph):
    graph.review(reject=propose(graph, "dateOfDeath", "3 March 2020"))
    assert add(graph, said(ADA, "dateOfDeath", "2020", "d2"))[0].status == "proposed"


def test_a_rejection_outlives_its_source(graph):
    fact = propose(graph)
    graph.review(reject=fact)
    graph.retract("d1")
    assert graph.validate() == []
    assert add(graph, said(ADA, "title", "poet", "d2"))[0].status == "rejected"
    graph.undo(fact)
    assert asserted(graph) == [(ADA, "title", "poet")]


def test_an_acceptance_goes_with_its_source_but_survives_an_edit(graph):
    fact = propose(graph, document_version="1")
    graph.review(accept=fact)
    propose(graph, document_version="2")
    assert statuses(graph) == [("poet", "accepted")]
    graph.retract("d1")
    assert (asserted(graph), [bool(made.undone_at) for made in graph.decisions()]) == ([], [True])


def test_rejecting_a_death_reopens_the_posts_that_it_ended(graph):
    _, death = add(graph, said(ADA, "employeeOf", "Acme"), said(ADA, "dateOfDeath", "2020", "hoax"))
    assert graph.review(reject=death.fact).changes == {"rejected": 1, "reopened": 1}
    assert asserted(graph) == [(ADA, "employeeOf", "Acme")]


def test_the_value_accepted_last_wins_a_conflict(graph):
    first, second = add(graph, said(ADA, "dateOfBirth", "1950"), said(ADA, "dateOfBirth", "1951", "d2"))
    for outcome, year in ((second, "1951"), (first, "1950"), (second, "1951")):
        graph.review(accept=outcome.fact)
        assert asserted(graph) == [(ADA, "dateOfBirth", year)]


@pytest.mark.parametrize(
    ("relation", "value", "correction", "expected"),
    [
        ("title", "poet", {"new_value": "pilot"}, [("pilot", "accepted"), ("poet", "rejected")]),
        ("title", "CEO", {"new_value": "Chief Executive"}, [("Chief Executive", "accepted")]),
        ("causeOfDeath", "lung cancer", {"new_value": "cancer"}, [("cancer", "accepted"), ("lung cancer", "rejected")]),
        ("dateOfDeath", "Tuesday", {"new_value": "3 March 2020"}, [("2020-03-03", "accepted")]),
        ("employeeOf", "Acme", {"new_value": "Borealis"}, [("Acme", "rejected"), ("Borealis", "accepted")]),
        ("employeeOf", "Acme", {"new_relation": "memberOf"}, [("Acme", "rejected"), ("Acme", "accepted")]),
        ("residence", "Oslo", {"new_value": "Bergen"}, [("Bergen", "accepted"), ("Oslo", "rejected")]),
    ],
)
def test_a_correction_is_made_once_and_can_be_undone(graph, relation, value, correction, expected):
    fact = propose(graph, relation, value)
    before, ruling = snapshot(graph), {"fact": fact.rpartition("/")[2], **correction}
    [decision] = graph.review([ruling]).decisions
    assert graph.review([ruling]).decisions == []
    assert (statuses(graph), graph.validate()) == (expected, [])
    graph.undo(decision.id)
    assert snapshot(graph) == before


def test_a_reviewer_can_end_a_fact_and_put_it_back_in_force(graph):
    [outcome] = add(graph, said(ADA, "employeeOf", "Acme", date="2001-01-01"))
    assert graph.review([{"fact": outcome.fact, "new_ended": True}]).changes == {"ended": 1}
    assert graph.review([{"fact": outcome.fact, "new_ended": False}]).changes == {"reopened": 1}
    assert graph.why(outcome.fact).periods == [Period("2001-01-01")]
    assert add(graph, said(ADA, "employeeOf", "Acme", "d2", "2005-01-01", ended=True))[0].verdict == "ends"


def test_correcting_a_value_back_revives_its_fact(graph):
    first = propose(graph, "dateOfBirth", "1950")
    graph.review([{"fact": first, "new_value": "1951"}])
    graph.review([{"fact": graph.facts(ADA)[1].iri, "new_value": "1950"}])
    assert statuses(graph) == [("1950", "accepted"), ("1951", "rejected")]


def test_one_bad_ruling_stops_them_all(graph):
    fact, vague = propose(graph), propose(graph, "dateOfDeath", "Tuesday")
    before = snapshot(graph)
    with pytest.raises(NotFoundError, match="no fact 'f00'"):
        graph.review(accept=[fact, "f00"])
    with pytest.raises(InputError, match="correct it instead"):
        graph.review(accept=[fact, vague])
    with pytest.raises(InputError, match="'soon' is no date"):
        graph.review([{"fact": vague, "new_value": "soon"}])
    assert snapshot(graph) == before


def test_a_decision_is_undone_only_once(graph):
    [decision] = graph.review(accept=propose(graph)).decisions
    graph.undo(decision.id)
    with pytest.raises(InputError, match="was undone"):
        graph.undo(decision.id)
    with pytest.raises(NotFoundError, match="no decision"):
        graph.undo("two words")
