import pytest

from tests.helpers import add, said

ADA, BO = "Ada Quist", "Bo Lind"


def report(name, relation, value, document, date, **more):
    sentence = f"{name} and {value} were in the news."
    more = {"sentence": sentence, "document_url": f"https://news.example.org/{document}"} | more
    return said(name, relation, value, document, date, **more)


@pytest.fixture
def news(graph):
    """Facts that hold, that have ended, that are proposed and that are rejected."""
    outcomes = add(
        graph,
        report(ADA, "title", "poet", "d1", "2019-03-04"),
        report(ADA, "employeeOf", "Acme", "d2", "2019-05-06"),
        report(ADA, "child", BO, "d3", "2020-07-08"),
        report(ADA, "dateOfBirth", "1970", "d3", "2020-07-08"),
        report(ADA, "employeeOf", "Acme", "d4", "2021-09-10", ended=True, sentence="Ada Quist has left Acme."),
        report(BO, "title", "spy", "d5", "2022-01-02", confidence=0.4),
        report("Cy Berg", "title", "thief", "d6", "2022-03-04"),
    )
    graph.review(reject=outcomes[-1].fact, reviewer="Rita Reviewer")
    return graph
