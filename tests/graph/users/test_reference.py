"""`--reference`, against a local server that behaves as Wikidata's query service does."""

import threading
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate import KnowledgeGraph
from kgupdate.errors import StoreError
from kgupdate.stores import reference
from tests.graph.users.graphs import ADA, WD, WIKIDATA, judged, subject
from tests.helpers import TURTLE_PREFIXES, add, asserted, json_lines, kgupdate, load_turtle, said, snapshot, write_lines
from tests.servers import on_every_server
from tests.stores.clock import Clock


class QueryService(BaseHTTPRequestHandler):
    """It has no named graphs, and first gives the answers in `server.refusals`."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        query = parse_qs(body)["query"][0] if "form" in self.headers["Content-Type"] else body
        self.server.asked.append(dict(self.headers))
        status, headers, answer = 400, {}, b"no quads here"
        if self.server.refusals:
            status, headers = self.server.refusals.pop(0)
        elif "GRAPH" not in query:
            status, headers = 200, {"Content-Type": "application/sparql-results+json"}
            answer = self.server.triples.query(query).serialize(format=pyoxigraph.QueryResultsFormat.JSON)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), QueryService) as server:
        server.url, server.asked, server.refusals = f"http://127.0.0.1:{server.server_port}/sparql", [], []
        server.triples = pyoxigraph.Store()
        server.triples.load(TURTLE_PREFIXES + WIKIDATA, pyoxigraph.RdfFormat.TURTLE)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def test_it_is_consulted_and_told_who_asks(service):
    lines = write_lines("lines.jsonl", [said(ADA, "title", title) for title in ("novelist", "cook")])
    options = "--reference", service.url, "--contact", "me@example.org", "--json"
    printed = json_lines(kgupdate("add", lines, *options, KGUPDATE_TOKEN="for the store").stdout)
    assert [(line["subject"], line["verdict"]) for line in printed] == [(f"{WD}Q901001", v) for v in ("known", "new")]
    for headers in service.asked:
        assert "me@example.org" in headers["User-Agent"]
        assert "Authorization" not in headers
    with KnowledgeGraph() as alone:
        assert (asserted(alone), alone.validate()) == ([(ADA, "title", "cook")], [])


def test_a_retraction_takes_the_copied_label_with_it(service):
    with KnowledgeGraph(reference=service.url) as graph:
        add(graph, said("Bo Lind", "title", "poet", "kept"))
        before = snapshot(graph)
        add(graph, said(ADA, "employeeOf", "Initech", "one"), said("Adelheid Quist", "title", "cook", "two"))
        graph.retract("one")
        assert asserted(graph) == [(ADA, "title", "cook"), ("Bo Lind", "title", "poet")]
        graph.retract("two")
        assert snapshot(graph) == before


def test_names_are_asked_for_together_and_once(service, monkeypatch):
    def requests(store):
        service.asked.clear()
        with KnowledgeGraph(store, reference=service.url) as graph:
            add(graph, said(ADA, "title", "cook"), *(said(f"Bo Lind{n}", "title", "poet", f"b{n}") for n in range(80)))
        return len(service.asked)

    clock = Clock(monkeypatch)
    assert requests("first") < 30
    assert requests("second") == 0
    clock.sleep(3_601)
    assert requests("later") > 0


@pytest.mark.parametrize("as_date", [False, True])
def test_it_waits_as_long_as_it_is_asked_to(service, monkeypatch, as_date):
    clock = Clock(monkeypatch)
    service.refusals.append((429, {"Retry-After": formatdate(30, usegmt=True) if as_date else "30"}))
    with KnowledgeGraph(reference=service.url) as graph:
        assert subject(graph, ADA, ("title", "cook")) == f"{WD}Q901001"
    assert clock.now == 30


def test_a_long_wait_stops_the_run_with_nothing_written_and_nothing_more_asked(service):
    service.refusals.append((429, {"Retry-After": "3600"}))
    with KnowledgeGraph(reference=service.url) as graph:
        for _ in range(2):
            with pytest.raises(StoreError, match="left alone"):
                subject(graph, ADA, ("title", "cook"))
        assert (len(service.asked), snapshot(graph)) == (1, set())


@on_every_server
def test_a_real_server_is_read_and_left_as_it_was(store):
    with KnowledgeGraph(store) as theirs, KnowledgeGraph(reference=store) as graph:
        load_turtle(theirs, WIKIDATA)
        before = snapshot(theirs)
        statements = ("employeeOf", "Auntie Acme"), ("award", "Golden Quill"), ("dateOfBirth", "4 May 1950")
        assert judged(graph, ADA, *statements) == ["known accepted", "known rejected", "refines accepted"]
        assert snapshot(theirs) == before


def test_an_item_that_the_user_says_is_their_own_is_no_namesake_and_lends_its_statements(service):
    with KnowledgeGraph(reference=service.url) as graph:
        same = "<http://www.w3.org/2002/07/owl#sameAs>"
        load_turtle(graph, f'ex:ada a foaf:Person ; rdfs:label "Ada Quist" ; {same} <{WD}Q901001> .')
        load_turtle(graph, f'ex:globex rdfs:label "Globex" ; {same} <{WD}Q901005> .')
        assert subject(graph, "Adelheid Quist", ("title", "cook")) == "http://example.org/ada"
        assert judged(graph, ADA, ("title", "novelist"), ("employeeOf", "Globex")) == ["known accepted"] * 2


@given(st.lists(st.builds(pyoxigraph.Literal, st.text(), language=st.sampled_from([None, "en", "mul"])), max_size=5))
def test_any_text_comes_back_from_the_cache_unchanged(values):
    answer = [{"s": pyoxigraph.BlankNode(), "o": value} for value in values]
    assert reference._parsed("".join(map(reference._line, answer))) == answer


def test_a_host_that_wants_a_contact_is_not_asked_without_one(service, monkeypatch):
    monkeypatch.setattr(reference, "_WIKIMEDIA", (".127.0.0.1",))
    with pytest.raises(StoreError, match="--contact"):
        KnowledgeGraph(reference=service.url)
    assert service.asked == []


def test_what_it_holds_or_deprecates_is_not_asserted_by_a_command_without_it(service):
    def lines(document):
        return said(ADA, "title", "novelist", document), said(ADA, "award", "Golden Quill", document)

    with KnowledgeGraph(reference=service.url) as graph:
        add(graph, *lines("one"), *lines("two"))
    with KnowledgeGraph() as alone:
        alone.retract("one")
        assert [outcome.verdict for outcome in add(alone, *lines("three"))] == ["known", "known"]
        assert (asserted(alone), alone.proposals()) == ([], [])
