import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import pytest

from kgupdate import Extractor, KnowledgeGraph, ReadOptions
from kgupdate.errors import InputError
from kgupdate.watch import polling
from kgupdate.watch.subscriptions import Subscription, subscriptions
from tests.helpers import asserted, write_lines
from tests.site import eventually
from tests.sources.forms import item, page, rss

ADA, IDA = ("Ada Byrne", "causeOfDeath", "cancer"), ("Ida Burns", "causeOfDeath", "pneumonia")


def story(fact, **more):
    return item(**{"link": f"https://news.example.org/{fact[2]}", "title": "Obituary", "content": text(fact)} | more)


def text(fact):
    return f"<p>{fact[0]} died of {fact[2]}.</p>"


def tagged(body):
    tag = f'"{hash(body)}"'
    return lambda request: (304, {}, b"") if request.headers["If-None-Match"] == tag else (200, {"ETag": tag}, body)


@pytest.fixture
def look(extractor, monkeypatch):
    monkeypatch.setattr(polling, "_SETTLING_SECONDS", 0)

    def watch(graph, *sources, follow_links=False, **more):
        options = ReadOptions(host_delay=0, follow_links=follow_links, allow_private_links=True)
        return graph.watch(sources, **{"extractor": extractor, "options": options, "once": True} | more)

    return watch


@pytest.fixture
def embedded():
    with KnowledgeGraph("kg") as graph:
        yield graph


@contextmanager
def watching(look, graph, *sources, **more):
    stop = threading.Event()
    thread = threading.Thread(target=look, args=(graph, *sources), kwargs={"once": False, "stop": stop, **more})
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def test_it_resumes_from_the_store_and_an_edited_article_replaces_its_earlier_version(store, site, look):
    feed = site.url("/feed", tagged(rss(story(ADA))))
    for _ in range(2):
        with KnowledgeGraph(store) as graph:
            assert look(graph, feed) == 0
            assert asserted(graph) == [ADA]
    assert [bool(request.headers["If-None-Match"]) for request in site.asked("/feed")] == [False, True]

    site.url("/feed", tagged(rss(story(ADA, content=text(IDA)))))
    with KnowledgeGraph(store) as graph:
        look(graph, feed)
        assert asserted(graph) == [IDA]
        assert graph.validate() == []


def test_a_page_is_fetched_once_and_again_if_it_failed_or_its_entry_changed(embedded, site, look):
    def serve(fact, **more):
        site.url("/a", (200, {"Content-Type": "text/html"}, page(text(fact))) if fact else (500, {}, b""))
        feed = site.url("/feed", tagged(rss(story(ADA, link="/a", content=None, **more))))
        return look(embedded, feed, follow_links=True), asserted(embedded), len(site.asked("/a"))

    assert serve(None) == (1, [], 1)
    assert serve(ADA) == (0, [ADA], 2)
    assert serve(IDA, more="<category>Deaths</category>") == (0, [ADA], 2)
    assert serve(IDA, more="<updated>2026-03-13T10:00:00Z</updated>") == (0, [IDA], 3)


def test_an_edit_may_change_the_link_and_may_be_taken_back(embedded, site, look):
    for fact in (ADA, IDA, ADA):
        look(embedded, site.url("/feed", rss(story(fact, more='<guid isPermaLink="false">17</guid>'))))
        assert asserted(embedded) == [fact]
    embedded.retract("https://news.example.org/cancer")
    assert asserted(embedded) == []


def test_a_feed_that_turns_into_a_page_has_failed(embedded, site, look):
    assert [look(embedded, site.url("/feed", answer)) for answer in (rss(), page("<p>Please sign in.</p>"))] == [0, 1]


def test_a_retracted_article_stays_out_while_it_is_in_the_feed(embedded, site, look):
    look(embedded, site.url("/feed", rss(story(ADA))))
    embedded.retract("https://news.example.org/cancer")
    look(embedded, site.url("/feed", rss(story(ADA), story(IDA))))
    assert asserted(embedded) == [IDA]


def test_a_retracted_article_stays_out_of_a_saved_feed_until_it_is_run(embedded, look):
    Path("feed.xml").write_bytes(rss(story(ADA)))
    look(embedded, "feed.xml")
    embedded.retract("https://news.example.org/cancer")
    Path("feed.xml").write_bytes(rss(story(ADA), story(IDA)))
    assert (look(embedded, "feed.xml"), asserted(embedded)) == (0, [IDA])
    embedded.run("feed.xml")
    assert asserted(embedded) == [ADA, IDA]


def test_an_edit_that_named_someone_tracked_may_be_taken_back(embedded, site, look):
    tracking = Extractor(track=[ADA[0]])
    for fact, expected in [(IDA, []), (ADA, [ADA]), (IDA, [])]:
        look(embedded, site.url("/feed", rss(story(ADA, content=text(fact)))), extractor=tracking)
        assert asserted(embedded) == expected


def test_a_folder_gives_its_new_and_changed_files_and_reports_a_bad_one_once(embedded, look):
    Path("inbox").mkdir()
    Path("inbox/bad.jsonl").write_text("{")
    Path("inbox/a.txt").write_text("Ada Byrne died of cancer.")
    assert (look(embedded, "inbox"), asserted(embedded)) == (1, [ADA])
    Path("inbox/a.txt").write_text("Ida Burns died of pneumonia.")
    assert (look(embedded, "inbox"), asserted(embedded)) == (0, [IDA])
    embedded.retract("inbox/a.txt")
    assert asserted(embedded) == []


def test_a_failing_feed_backs_off_and_a_hanging_one_holds_up_no_other(embedded, site, look):
    released = threading.Event()
    sources = site.url("/hangs", lambda _: released.wait(60) and ""), site.url("/fails", (500, {}, b""))
    with watching(look, embedded, *sources, site.url("/feed", rss()), interval=0.05):
        eventually(lambda: len(site.asked("/fails")) >= 4)
        site.url("/feed", rss(story(ADA)))
        eventually(lambda: asserted(embedded))
    released.set()
    assert len(site.asked("/hangs")) == 1
    pauses = [later.time - earlier.time for earlier, later in pairwise(site.asked("/fails"))]
    assert all(pause >= least for pause, least in zip(pauses, [0.1, 0.2, 0.4], strict=False))


def test_robots_txt_is_obeyed_and_retry_after_outlasts_a_restart(embedded, site, look):
    site.url("/robots.txt", "User-agent: kgupdate\nDisallow: /private")
    sources = site.url("/private", rss()), site.url("/busy", (429, {"Retry-After": "600"}, b""))
    assert [look(embedded, *sources) for _ in range(2)] == [2, 2]
    assert (len(site.asked("/private")), len(site.asked("/busy"))) == (0, 1)


def test_the_webhook_gets_each_new_fact_even_if_it_was_down(embedded, site, look):
    hook, feed = site.url("/hook", (500, {}, b"")), site.url("/feed", rss(story(ADA)))
    assert look(embedded, feed, webhook=hook) == 1
    site.url("/hook", "")
    site.url("/feed", rss(story(ADA), story(ADA, link="https://other.example.org/1")))
    assert [look(embedded, feed, webhook=hook) for _ in range(2)] == [0, 0]
    [refused], [fact] = (json.loads(request.body)["facts"] for request in site.asked("/hook"))
    assert (fact["change"], fact["subject_name"], fact["value"], fact["iri"]) == (
        "added",
        "Ada Byrne",
        "cancer",
        refused["iri"],
    )
    assert fact["source"]["url"] == "https://news.example.org/cancer"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_command_watches_what_the_settings_list_logs_json_and_stops_cleanly(site, stop):
    Path("inbox").mkdir()
    write_lines("inbox/a.jsonl", [{"text": "Ida Burns died of pneumonia."}])
    feed = site.url("/feed", rss(story(ADA)))
    Path("feeds.opml").write_text(
        f'<opml><body><outline text="Q & A"><outline xmlUrl="{feed}"/></outline></body></opml>'
    )
    Path("kgupdate.toml").write_text('host_delay = 0\nsources = ["feeds.opml", {path = "inbox", interval = 0.1}]')
    with subprocess.Popen(
        [sys.executable, "-m", "kgupdate", "watch"], stderr=subprocess.PIPE, env=os.environ
    ) as process:
        try:
            lines = [json.loads(process.stderr.readline()) for _ in range(3)]
        finally:
            process.send_signal(stop)
        lines += map(json.loads, process.stderr)
    assert process.returncode == 0
    assert [line["event"] for line in lines if line["event"] != "stopping"] == ["started", "read", "read", "stopped"]
    assert lines[1]["changes"] == {"added": 1}
    with KnowledgeGraph("kg") as graph:
        assert asserted(graph) == [ADA, IDA]


def test_each_source_may_have_its_own_settings():
    sources = ["https://a.example/feed", {"url": "https://b.example/feed", "interval": 60, "follow_links": True}, "."]
    assert subscriptions(sources, None, False) == [
        Subscription("https://a.example/feed", 300, False),
        Subscription("https://b.example/feed", 60, True),
        Subscription(str(Path.cwd()), 5, False),
    ]


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        ([], "nothing to watch"),
        (["gone"], "source 1: gone: no such file"),
        ([".", {"path": ".", "interval": "soon"}], "source 2: the interval must be a number"),
        ([{"path": ".", "every": 5}], "unknown setting 'every'"),
        (["local.opml"], "local.opml, line 1: /etc: only http"),
    ],
)
def test_a_wrong_source_is_refused_at_the_start(sources, cause):
    Path("local.opml").write_text('<opml><outline xmlUrl="/etc"/></opml>')
    with pytest.raises(InputError, match=cause):
        subscriptions(sources, None, False)
