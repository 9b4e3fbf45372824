"""Servers that are wrong, down, slow or shared. Each fault is put between kgupdate and a real Fuseki."""

import socket
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError

import pytest

from kgupdate import KnowledgeGraph
from kgupdate.errors import StoreError
from tests.fuseki import PASSWORD, Fuseki
from tests.helpers import add, asserted, rows, said, snapshot, verdicts
from tests.servers import free_port, on_every_server, on_every_store
from tests.stores.clock import Clock

POET = said("Ada Quist", "title", "poet")


@contextmanager
def faulty(fuseki, fault):
    """`fault(is_update, forward)` gives a status and headers to answer with, or None to pass the request on."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))

            def forward():
                request = urllib.request.Request(fuseki.url, body, dict(self.headers))
                try:
                    response = urllib.request.urlopen(request)
                except HTTPError as error:
                    response = error
                with response:
                    return response.status, dict(response.headers), response.read()

            is_update = "update" in self.headers["Content-Type"] and "Authorization" in self.headers
            status, headers, answer = fault(is_update, forward) or forward()
            self.send_response(status)
            for name in {"Content-Type", "WWW-Authenticate", "Retry-After", "Location"} & set(headers):
                self.send_header(name, headers[name])
            self.end_headers()
            self.wfile.write(answer)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield fuseki.login_url.replace(str(fuseki.port), str(server.server_port))
        finally:
            server.shutdown()


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again(empty_fuseki, status):
    refusals = [(status, {"Retry-After": "0"}, b"")] * 2
    with faulty(empty_fuseki, lambda is_update, _: is_update and refusals and refusals.pop()) as url:
        graph = KnowledgeGraph(url)
        assert verdicts(graph, POET) == ["new"]
        assert (refusals, len(asserted(graph))) == ([], 1)


def test_a_timeout_after_committing_writes_once(empty_fuseki, monkeypatch):
    send, updates = urllib.request.OpenerDirector.open, []

    def answer_too_late(opener, request, **options):
        response = send(opener, request, **options)
        if "update" in request.get_header("Content-type") and not updates:
            updates.append(response.read())
            raise TimeoutError
        return response

    monkeypatch.setattr(urllib.request.OpenerDirector, "open", answer_too_late)
    graph = KnowledgeGraph(empty_fuseki.login_url)
    assert verdicts(graph, POET) == ["new"]
    assert rows(graph, "SELECT ?r { GRAPH ?g { kg:store kg:revision ?r } }") == [("1",)]
    assert updates


def test_a_server_that_never_answers_is_given_up_on():
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(StoreError, match="see --timeout"):
        KnowledgeGraph(f"http://127.0.0.1:{silent.getsockname()[1]}/kg", timeout=0.05, retries=0).query("ASK {}")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((200, {"Content-Type": "text/html"}, b"<html>"), "not a SPARQL endpoint"),
        ((301, {"Location": "/elsewhere"}, b""), "has moved to /elsewhere"),
        ((500, {}, b"disk full"), "HTTP 500: disk full"),
    ],
)
def test_a_wrong_answer_names_its_cause(fuseki, answer, message):
    with faulty(fuseki, lambda *_: answer) as url, pytest.raises(StoreError, match=message):
        add(KnowledgeGraph(url), POET)


def test_a_server_that_dies_midway_keeps_the_finished_batches(jar, tmp_path, monkeypatch):
    monkeypatch.setattr("kgupdate.graph.writing.writer._BATCH_MENTIONS", 3)
    lines = [said(f"Ada Quist{n % 4}", "title", "poet", f"d{n}") for n in range(9)]
    server = Fuseki.as_shipped(jar, tmp_path)
    with server, pytest.raises(StoreError, match="can't reach"):
        KnowledgeGraph(server.login_url, retries=0).add(lines, on_batch=lambda *_: server.__exit__())
    with server, KnowledgeGraph(server.login_url) as resumed, KnowledgeGraph(tmp_path / "clean") as clean:
        assert len(asserted(resumed)) == 3
        add(resumed, *lines)
        add(clean, *lines)
        assert snapshot(resumed) == snapshot(clean)


def test_a_server_that_has_answered_is_awaited_for_a_minute_and_one_that_has_not_for_seconds(fuseki, monkeypatch):
    clock = Clock(monkeypatch)
    with faulty(fuseki, lambda *_: 1 <= clock.now < 55 and (503, {}, b"")) as url:
        graph = KnowledgeGraph(url)
        assert graph.query("ASK {}")
        clock.now = 1
        assert graph.query("ASK {}")
    for stopped, seconds in ((graph, 64), (KnowledgeGraph(url), 4)):
        start = clock.now
        with pytest.raises(StoreError, match="can't reach"):
            stopped.query("ASK {}")
        assert round(clock.now - start) == seconds


@pytest.mark.parametrize("committed", [False, True])
@on_every_store
def test_a_write_that_fails_before_or_after_its_commit_is_made_good_by_the_next_run(graph, monkeypatch, committed):
    update = graph.store.update

    def failing(text):
        if committed:
            update(text)
        raise StoreError("cut off")

    monkeypatch.setattr(graph.store, "update", failing)
    with pytest.raises(StoreError):
        add(graph, POET)
    monkeypatch.undo()
    assert (verdicts(graph, POET), len(asserted(graph))) == (["known" if committed else "new"], 1)


def test_a_batch_costs_the_same_few_requests_whatever_its_size_and_fetches_only_key_mentions(graph, monkeypatch):
    def news(people, document):
        facts = ("title", "poet"), ("employeeOf", "Acme"), ("dateOfBirth", "1950"), ("spouse", "Bo Lind")
        return [said(f"Ada Quist{n}", *fact, f"{document}-{n}") for n in range(people) for fact in facts]

    def requests(lines):
        sent, query = [], graph.store.query
        with monkeypatch.context() as patch:
            patch.setattr(graph.store, "query", lambda text: sent.append(text) or query(text))
            add(graph, *lines)
        return sent

    add(graph, *news(30, "first"), *(line for n in range(40) for line in news(1, f"more{n}")))
    few, many = requests(news(2, "few")), requests(news(30, "many"))
    assert len(few) == len(many) < 30
    assert "".join(few).count("/mention/") < 40


def test_an_update_that_is_swallowed_is_noticed(empty_fuseki):
    with (
        faulty(empty_fuseki, lambda is_update, _: is_update and (200, {}, b"")) as url,
        pytest.raises(StoreError, match="doesn't show it"),
    ):
        add(KnowledgeGraph(url), POET)


def test_a_wrong_url_password_or_port_names_its_cause_and_not_the_password(fuseki):
    cases = {
        fuseki.url: "needs a user and password",
        fuseki.url.replace("//", "//kgupdate:hunter2@"): "refused the user or password",
        fuseki.login_url + "-typo": "check the dataset's name",
        f"http://me:hunter2@127.0.0.1:{free_port()}/kg": "Connection refused",
        "http://me:hunter2@127.0.0.1:port/kg": "not valid",
        "localhost:3030/kg": "looks like a server",
    }
    for url, message in cases.items():
        with pytest.raises(StoreError, match=message) as caught:
            add(KnowledgeGraph(url, retries=0), POET)
        assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("service", ["/sparql", "/query", "/"])
def test_the_update_service_is_found_from_the_query_service(empty_fuseki, service):
    assert verdicts(KnowledgeGraph(empty_fuseki.url + service, user="kgupdate", password=PASSWORD), POET) == ["new"]


def test_digest_authentication(jar, tmp_path):
    (tmp_path / "passwd").write_text("me: secret\n")
    with Fuseki.with_arguments(jar, tmp_path, "--passwd=passwd", "--mem", "/kg") as server:
        assert verdicts(KnowledgeGraph(server.url, user="me", password="secret"), POET) == ["new"]
        with pytest.raises(StoreError, match="refused the user or password"):
            add(KnowledgeGraph(server.url, user="me", password="wrong"), POET)


@pytest.mark.parametrize("store", ["embedded", "fuseki", "oxigraph"], indirect=True)  # Virtuoso rolls nothing back
def test_a_batch_is_written_whole_or_not_at_all(graph, monkeypatch):
    add(graph, POET)
    before, update = snapshot(graph), graph.store.update
    monkeypatch.setattr(graph.store, "update", lambda text: update(text + "; LOAD <urn:nothing>"))
    with pytest.raises(StoreError):
        add(graph, said("Ada Quist", "title", "lyric poet", "d2"), said("Bo Lind", "title", "cook", "d2"))
    assert snapshot(graph) == before


@on_every_store
def test_a_batch_decided_on_a_stale_view_is_decided_again(graph, monkeypatch):
    update = graph.store.update

    def overtaken(text):
        monkeypatch.undo()
        add(graph, said("Ada Quist", "title", "poet", "rival"))
        update(text)

    monkeypatch.setattr(graph.store, "update", overtaken)
    assert verdicts(graph, POET) == ["known"]
    assert graph.validate() == []


@on_every_server
def test_two_writers_at_once_give_no_duplicate(store, monkeypatch):
    monkeypatch.setattr("kgupdate.graph.writing.writer._BATCH_MENTIONS", 2)

    def write(writer):
        lines = [said(f"Ada Quist{n}", "title", "poet", f"{writer}{n}") for n in range(12)]
        return verdicts(KnowledgeGraph(store), *lines)

    with ThreadPoolExecutor(2) as pool:
        assert [sorted(pair) for pair in zip(*pool.map(write, "ab"), strict=True)] == [["known", "new"]] * 12
    assert KnowledgeGraph(store).validate() == []
