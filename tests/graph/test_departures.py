"""Someone who left long ago must not seem to have left on the day of the report."""

import pytest

from kgupdate.graph.timing.departures import is_news
from tests.helpers import add, rows, said


@pytest.mark.parametrize(
    ("sentence", "news"),
    [
        ("Ada Quist resigns as head of Acme", True),
        ("Former minister Ada Quist has stepped down as head of Acme.", True),
        ("Ada Quist, who joined Acme in 1998, was fired on Tuesday.", True),
        ("On March 2, Ada Quist resigned from Acme.", True),
        ("Acme's former chairman Ada Quist said on Tuesday that sales would fall.", False),
        ("Ada Quist, who resigned in 2019, said on Tuesday that sales would fall.", False),
        ("Ada Quist resigned from Acme in July.", False),
        ("Ada Quist quit Acme two years ago.", False),
        ("Ada Quist was the chairman of Acme.", False),
    ],
)
def test_only_a_departure_that_is_news_has_the_date_of_its_report(sentence, news):
    assert is_news(sentence, "2026-03-05") is news


def test_a_former_leader_is_not_listed_as_leaving(graph):
    def leads(person, date, sentence, **more):
        return said("Acme", "topMember", person, date, date, sentence=sentence, **more)

    _, former, _ = add(
        graph,
        leads("Ada Quist", "2010-01-01", "Ada Quist leads Acme."),
        leads("Ada Quist", "2026-03-05", "Ada Quist, once at the helm of Acme, has a new book.", ended=True),
        leads("Bo Lind", "2026-04-01", "Bo Lind has quit Acme.", ended=True),
    )
    assert rows(graph, "leadership-changes", since="2026") == [("2026-04-01", "Acme", "left", "Bo Lind", None)]
    assert graph.why(former.fact).periods == [("2010-01-01", "2026-03-05", True, True)]
    assert [fact.value for fact in graph.facts("Acme", at="2010")] == ["Ada Quist"]
    assert [row[2] for row in rows(graph, "facts-at", at="2010")] == ["Ada Quist"]
    assert graph.validate() == []
