import shutil
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate import KnowledgeGraph
from kgupdate.dates import last_day
from kgupdate.graph.browsing import news, queue, upkeep
from kgupdate.graph.browsing.cache import catalogue_path
from kgupdate.graph.browsing.calendar import covering, day_after, first_day
from kgupdate.graph.browsing.catalogue import Catalogue
from kgupdate.graph.browsing.filters import Filters
from kgupdate.graph.browsing.library import Library
from kgupdate.graph.browsing.quoting import cut, spans
from tests.helpers import add, said, snapshot
from tests.web.newsroom import ADA, BO, stock


def shown(library):
    def look(reader):
        searches = Filters(), Filters(status="rejected"), Filters("quist"), Filters(since="2025")
        found = [(news.latest(reader, filters, 100), news.overview(reader, filters)) for filters in searches]
        return (
            found,
            queue.waiting(reader, Filters(), None, 100),
            queue.doubts(reader, Filters()),
            queue.history(reader, 100),
        )

    return library.read(False, look)


def test_a_catalogue_that_is_kept_up_equals_a_new_one(monkeypatch):
    monkeypatch.setattr(upkeep, "_ARRIVALS_A_STEP", 4)
    monkeypatch.setattr("kgupdate.graph.browsing.library._SECONDS_TO_WAIT", None)
    monkeypatch.setattr("kgupdate.graph.browsing.library._SECONDS_TO_YIELD", 0)
    with KnowledgeGraph("kg") as graph, closing(Library(graph.store)) as kept:
        facts = stock(graph)
        changes = [
            lambda: add(
                graph, said(BO, "title", "judge", "i", "2025-06", confidence=0.8, sentence="Lindqvist judges.")
            ),
            lambda: graph.review([{"fact": facts.pilot, "new_value": "cook"}], accept=facts.clash, reject=facts.home),
            lambda: graph.entity_merge(graph.why(facts.vague).fact.subject, ADA),
            lambda: graph.undo(*(decision.id for decision in graph.decisions())),
            lambda: graph.retract("c"),
            lambda: graph.retract("i"),
        ]
        for change in changes:
            before = shown(kept)
            change()
            with closing(Library(graph.store)) as new:  # it can't share the file
                assert before != shown(kept) == shown(new)


def test_the_catalogue_is_kept_but_not_for_another_store_nor_if_damaged():
    def values(folder):
        with KnowledgeGraph(folder) as graph, closing(Library(graph.store)) as library:
            return [card.fact.value for card in library.read(False, news.latest, Filters(), 9).cards]

    for title in ("poet", "pilot"):
        with KnowledgeGraph(title) as graph:
            add(graph, said(ADA, "title", title))
    assert values("poet") == values("poet") == ["poet"]
    shutil.copy("poet/catalogue.sqlite", "pilot")
    assert values("pilot") == ["pilot"]
    Path("pilot/catalogue.sqlite").write_text("torn" * 1000)
    assert values("pilot") == ["pilot"]


def test_a_servers_catalogue_is_kept_between_starts_and_serves_one_process(empty_fuseki, monkeypatch):
    def count(library):
        return library.read(False, news.overview, Filters()).matches

    with KnowledgeGraph(empty_fuseki.login_url) as graph:
        add(graph, said(ADA, "title", "poet"))
        with closing(Library(graph.store)) as first, closing(Library(graph.store)) as second:
            assert count(first) == count(second) == 1
        add(graph, said(BO, "title", "pilot", "d2"))
        monkeypatch.delattr(Catalogue, "clear")
        with closing(Library(graph.store)) as restarted:
            assert count(restarted) == 2


def test_an_erasure_leaves_nothing_in_the_catalogue(graph):
    def is_on_disk():
        return any(b"lindqvist" in file.read_bytes() for file in catalogue_path(graph.store).parent.glob("catalogue*"))

    with closing(Library(graph.store)) as library:
        stock(graph)
        shown(library)
        assert is_on_disk()
        graph.entity_erase(BO)
        assert not is_on_disk()
        assert library.read(False, news.overview, Filters("lindqvist")).matches == 0
        assert library.read(False, news.overview, Filters("poet")).matches == 1


def test_undoing_many_at_once_is_like_undoing_each(graph):
    facts = stock(graph)
    before = snapshot(graph, without=["arrival"])
    graph.review([{"fact": fact, "new_value": "cook"} for fact in (facts.pilot, facts.judge)], accept=facts.clash)
    graph.review(reject=[facts.clash, facts.job])
    graph.undo(*(decision.id for decision in graph.decisions()))
    assert snapshot(graph, without=["arrival"]) == before


@given(st.dates(date(1990, 1, 1), date(2030, 1, 1)), st.integers(0, 2_000), st.sampled_from([4, 7, 10]))
def test_periods_cover_a_range_exactly(first, days, grain):
    last = (first + timedelta(days)).isoformat()
    periods = list(covering(first.isoformat(), last, grain))
    assert [first_day(period) for period in periods] == [first.isoformat(), *map(day_after, periods[:-1])]
    assert (last_day(periods[-1]), min(map(len, periods)) >= grain) == (last, True)


@given(st.text("ab .(é"), st.lists(st.text("ab .(é", max_size=3)), st.text("ab é", max_size=3), st.integers(-2, 9))
def test_highlighting_never_changes_the_sentence(sentence, names, value, offset):
    subject, at = spans(sentence, names, value, offset, "person")
    pieces = list(cut(sentence, {"subject": subject, "value": at}))
    assert "".join(piece.text for piece in pieces) == sentence
    assert [piece.text for piece in pieces if piece.role == "value"] == [value] * bool(value and value in sentence)


@pytest.mark.parametrize(
    ("sentence", "offset", "marked"),
    [
        ("A poet met the poet Ada Quist.", 15, "A poet met the [poet] [Ada Quist]."),
        ("Quistgaard met Quist, a poet.", 0, "Quistgaard met [Quist], a [poet]."),
        ("In her view she is a poet.", 21, "In her view [she] is a [poet]."),
    ],
)
def test_what_is_highlighted(sentence, offset, marked):
    pieces = cut(
        sentence, dict(zip(("subject", "value"), spans(sentence, [ADA], "poet", offset, "person"), strict=True))
    )
    assert "".join(f"[{text}]" if role else text for text, role in pieces) == marked
