from itertools import permutations

import pytest

from kgupdate import KnowledgeGraph
from tests.helpers import add, rows, said

HOLDERS = "SELECT ?name { GRAPH ?fact { ?s ?p ?o } GRAPH ?g { ?p a kg:Attribute . ?o rdfs:label ?name } }"
ADA, BO = "Ada Quist", "Bo Lind"


def report(holder, date, sentence=None, office="mayor", **more):
    sentence = sentence and sentence.format(holder)
    more |= {"subject_type": "place", "object_type": "person", "sentence": sentence}
    return said("Bergen", f"attribute/{office}", holder, f"{holder} {date}", date, **more)


def holders(graph):
    return sorted(name for (name,) in rows(graph, HOLDERS))


def test_a_successor_ends_the_last_holder_while_the_evidence_says_so(graph):
    [ada] = add(graph, report(ADA, "2019-05-01"))
    add(graph, report(BO, "2021-01-10"))
    assert holders(graph) == [ADA, BO]
    add(graph, report(BO, "2021-03-01"))
    assert holders(graph) == [BO]
    assert [(fact.value, fact.in_force) for fact in graph.facts("Bergen", at="2020-01-01")] == [(ADA, False)]
    assert graph.validate() == []
    graph.retract(f"{BO} 2021-03-01")
    assert holders(graph) == [ADA, BO]
    add(graph, report(BO, "2021-04-01"))
    graph.review([{"fact": ada.fact, "new_ended": False}])
    assert holders(graph) == [ADA, BO]


def test_the_order_of_arrival_makes_no_difference():
    reports = report(ADA, "2019-05-01"), report(BO, "2021-01-10", "{} was sworn in."), report(ADA, "2018-02-01")
    for number, ordered in enumerate(permutations(reports)):
        with KnowledgeGraph(f"kg{number}") as graph:
            for one in ordered:
                add(graph, one)
            assert holders(graph) == [BO]


@pytest.mark.parametrize(
    "others",
    [
        [report(BO, "2021-01-10"), report(BO, "2021-03-01"), report(ADA, "2021-06-01")],
        [report(BO, "2021-01-10", "{} will be sworn in.")],
        [report(BO, "2021-01-10", "{} was sworn in in 1950.")],
        [report(BO, "2021-01-10", "{} was sworn in.", confidence=0.6)],
        [report(BO, None, "{} was sworn in.")],
        [report(BO, "2021-01-10", "Mayor {} spoke today."), report(BO, "2021-01-11", "Mayor {} spoke today.")],
        [report("Adah Quist", "2021-01-10", "{} was sworn in.")],
    ],
    ids=["heard of again", "not yet", "long ago", "doubtful", "undated", "a copy", "another spelling"],
)
def test_what_shows_no_succession(others):
    with KnowledgeGraph() as graph:
        [ada, *_] = add(graph, report(ADA, "2019-05-01"), *others)
        assert graph.why(ada.fact).fact.in_force


def test_an_office_with_several_holders_keeps_them():
    with KnowledgeGraph() as graph:
        office = "deputy prime minister"
        add(graph, report(ADA, "2019-05-01", office=office), report(BO, "2021-01-10", "{} was sworn in.", office))
        assert holders(graph) == [ADA, BO]
