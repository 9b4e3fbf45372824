import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import CSV, GET, JSON, JSONLD, POST, POSTDIRECTLY, TURTLE, URLENCODED, XML, SPARQLWrapper

from kgupdate.graph.stored.vocabulary import KG
from tests.helpers import add, said, snapshot
from tests.site import eventually
from tests.web import newsroom
from tests.web.publishing.conftest import LOGIN, ask, embedded_only, values

TITLES = "SELECT ?title { GRAPH ?fact { ?person kg:title ?title } }"
ENDLESS = " ".join(f"VALUES ?v{number} {{ 0 1 2 3 4 5 6 7 8 9 }}" for number in range(4)) + " ".join(
    f"GRAPH ?g{number} {{ ?s{number} ?p{number} ?o{number} }}" for number in range(5)
)


def test_sparqlwrapper_and_rdflib_as_clients(facts, url):
    def answer(query, syntax, method=GET, sending=URLENCODED):
        client = SPARQLWrapper(f"{url}/sparql", returnFormat=syntax)
        client.setQuery(query)
        client.setMethod(method)
        client.setRequestMethod(sending)
        return client.queryAndConvert()

    for way in (GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY):
        assert answer(TITLES, JSON, *way)["results"]["bindings"] == [{"title": {"type": "literal", "value": "pilot"}}]
    assert answer(TITLES, CSV).split() == [b"title", b"pilot"]
    assert answer("ASK { ?s a kg:Fact }", XML).getElementsByTagName("boolean")[0].firstChild.data == "true"
    titles = "CONSTRUCT { ?s kg:title ?o } WHERE { GRAPH ?g { ?s kg:title ?o } }"
    assert b'"pilot"' in answer(titles, TURTLE)
    for syntax in XML, JSONLD:
        assert [str(title) for title in answer(titles, syntax).objects()] == ["pilot"]

    store = SPARQLStore(f"{url}/sparql")
    assert [str(row.title) for row in rdflib.Dataset(store).query(TITLES)] == ["pilot"]
    assert [
        str(row.title) for row in rdflib.Graph(store).query("SELECT ?title { ?d dct:title ?title; dct:issued ?on }")
    ] == ["Ada <b>joins</b>\ufffd"]
    assert [str(title) for title in rdflib.Graph(store, rdflib.URIRef(facts.title)).objects()] == ["pilot"]


@embedded_only
def test_requests_that_the_protocol_does_not_allow(graph, facts, public):
    before, update = snapshot(graph), "DROP ALL"

    def post(body, media_type):
        return public.post("/sparql", content=body, headers={"Content-Type": media_type, **LOGIN}).status_code

    assert public.get("/sparql").status_code == 400
    assert public.get("/sparql?query=ASK{}&query=ASK{}").status_code == 400
    assert public.get("/sparql?query=ASK{FILTER('%ff')}").status_code == 400
    assert public.put("/sparql?query=ASK{}").status_code == 405
    assert post("ASK {}", "text/plain") == 415
    assert post("ASK {}".encode("utf-16"), "application/sparql-query") == 400
    assert post(update, "application/sparql-update") == post(update, "application/sparql-query") == 400
    assert post(f"update={update}", "application/x-www-form-urlencoded") == 400
    assert ask(public, "ASK {}", "image/png").status_code == 406
    assert ask(public, "ASK {}" + " " * 100_000).status_code == 413
    assert "in full" in ask(public, f"PREFIX : <urn:{'a' * 50_000}> ASK {{ ?s ?p {':b, ' * 10_000} 1 }}").text
    assert "name is longer" in ask(public, f"ASK {{ GRAPH ?{'g' * 300} {{}} }}").text
    assert "nested deeper" in ask(public, "ASK " + "{" * 5000 + "}" * 5000).text
    assert public.get("/sparql", headers={"Accept": "text/html"}).headers["location"] == "/query"
    assert "SPARQL11Query" in public.get("/sparql", headers={"Accept": "text/turtle"}).text
    assert snapshot(graph) == before


def test_errors_name_the_place_in_the_users_own_text(facts, public):
    for query, place in {
        "SELECT * {\n  ?s nope:p ?o }": "line 2, column 6",
        "SELECT * {\n  ?s ?p ?o }\n LIMIT ?o": "line 3, column 8",
        "SELECT * { ?s ?p 'open }": "line 1, column 18",
        "SELECT * { ?s ?p ?o": "line 1, column 10",
    }.items():
        response = ask(public, query)
        assert (response.status_code, place in response.text) == (400, True), response.text


def test_it_sees_what_was_written_since(graph, public):
    assert values(ask(public, "ASK {}")) is True
    assert values(ask(public, TITLES)) == []
    [outcome] = add(graph, said("Ada Byrne", "title", "pilot"))
    assert values(ask(public, TITLES)) == [("pilot",)]
    graph.review(reject=outcome.fact)
    assert values(ask(public, TITLES)) == []


def test_datasets_of_the_protocol_come_before_those_of_the_query(facts, public):
    query = f"SELECT ?p FROM <{facts.title}> {{ ?s ?p ?o }}"
    for headers in None, LOGIN:
        assert values(ask(public, query, headers=headers)) == [(KG.title.value,)]
        chosen = ask(public, query, headers=headers, **{"default-graph-uri": facts.employer})
        assert values(chosen) == [(KG.employeeOf.value,)]
        named = ask(public, "SELECT ?g { GRAPH ?g { ?s ?p ?o } }", headers=headers, **{"named-graph-uri": facts.title})
        assert values(named) == [(facts.title,)]
    assert ask(public, query, **{"default-graph-uri": "x> SERVICE <y"}).status_code == 400


@pytest.fixture
def listener():
    """A server of our own on loopback, which counts who calls."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            calls.append(self.path)
            self.send_error(404)

        do_POST = do_GET  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/", calls
        server.shutdown()


def test_no_spelling_makes_the_store_fetch(graph, facts, public, listener):
    address, calls = listener
    prologue, rest = f"PREFIX : <{address}> PREFIX x: <{address}>", "{ ?a ?b ?c }"
    list(graph.query(f"SELECT * {{ SERVICE SILENT <{address}> {rest} }}"))
    assert calls, "the store itself does fetch"
    calls.clear()
    for pattern in [
        f"SERVICE <{address}> {rest}",
        f"sErViCe#\nsilent<{address}>{rest}",
        f"SERVICE:a {rest}",
        f"SERVICEx:a {rest}",
        f"SERVICESILENT:a {rest}",
        f"\\u0053ERVICE :a {rest}",
        f"SERV\\U00000049CE :a {rest}",
        f"BIND (:a AS ?at) SERVICE?at {rest}",
        f"OPTIONAL {{ ?s ?p trueSERVICE:a {rest} }}",
        f"OPTIONAL {{ ?s ?p 1SERVICE:a {rest} }}",
        f"OPTIONAL {{ ?s ?p :b.SERVICE:a {rest} }}",
        f"FILTER (1<2)SERVICE:a#>\n{rest}",
        f"FILTER (1<2||'>'='')SERVICE:a {rest} #'\n",
        f"BIND ('\\u0027 AS ?x) SERVICE :a {rest} #' AS ?x)\n",
        f"BIND (:a\\# AS ?x) SERVICE :a {rest}",
        f"# \\u000a SERVICE :a {rest}\n",
        f"#\rSERVICE :a {rest}",
        f"FILTER EXISTS {{ {{ SELECT * {{ SERVICE :a {rest} }} }} }}",
    ]:
        for headers in None, LOGIN:
            assert ask(public, f"{prologue} SELECT * {{ {pattern} }}", headers=headers).status_code in (200, 400)
    for query in f"SELECT * FROM :a FROM NAMED :b {rest}", "DESCRIBE :a", "LOAD :a", f"ASK {{ GRAPH :a {rest} }}":
        assert ask(public, f"{prologue} {query}", headers=LOGIN).status_code in (200, 400)
    assert values(ask(public, f"SELECT * {rest}", headers=LOGIN, **{"default-graph-uri": address})) == []
    assert calls == []


@embedded_only
def test_extensions_are_refused_and_the_word_service_is_not(public):
    for pattern in (
        "FILTER <urn:f>(1)",
        "BIND (STR(<urn:f>(1)) AS ?x)",
        "{ SELECT (<urn:f>(1) AS ?x) {} }",
        "?s <java:a.B> ?o",
    ):
        assert "only the functions" in ask(public, f"ASK {{ {pattern} }}").text
    harmless = """PREFIX service: <urn:service:> SELECT ?service { # SERVICE <urn:x> {}
        BIND (CONCAT("Secret SERVICE {", xsd:string(service:a)) AS ?service)
        OPTIONAL { ?s service:p (service:a (1)) } }"""
    assert values(ask(public, harmless)) == [("Secret SERVICE {urn:service:a",)]


def test_the_time_limit_stops_the_work(store, facts, client_of, request):
    client = client_of(LOGIN, seconds=1)
    response = ask(client, f"SELECT (COUNT(*) AS ?n) {{ {ENDLESS} }}")
    assert (response.status_code, "timed out" in response.text) == (503, True)
    if "://" in store:
        log = request.getfixturevalue("fuseki")._folder / "server.log"
        assert eventually(
            lambda: "503 Service Unavailable" in log.read_text(), seconds=300
        )  # it answers, and then logs
    else:
        assert not [one for one in psutil.process_iter(["cmdline"]) if store in " ".join(one.info["cmdline"] or ())]
        assert list(Path(store, "snapshots").iterdir()) == []
    assert values(ask(client_of(), TITLES)) == [("pilot",)]


def test_a_regular_expression_cannot_outrun_the_limit(store, public):
    text = f"'{'a' * 60}!'"
    for pattern in "'^(.*a){25}$'", f"'{'.*a' * 25}$'", "CONCAT('^(.*a)', '{25}$')", "'^(.*a) {25}$', 'x'":
        response = ask(public, f"ASK {{ FILTER (REGEX({text}, {pattern})) }}")
        assert "costly regular expression" in response.text if "://" in store else values(response) is False
    assert values(ask(public, f"ASK {{ FILTER (REGEX({text}, '^(A|b).*!$', 'i')) }}")) is True


@pytest.mark.parametrize("store", ["fuseki"], indirect=True)
def test_a_server_is_not_asked_for_a_huge_string(public):
    def length(step, times):
        steps = " ".join(f"BIND ({step.replace('?v', f'?v{n}')} AS ?v{n + 1})" for n in range(times))
        return ask(public, f"SELECT (STRLEN(?v{times}) AS ?n) {{ VALUES ?v0 {{ 'aa' }} {steps} }}")

    for step, times in ("CONCAT(?v, ?v)", 30), ("REPLACE(?v, 'a', 'aaaa')", 15), ("REPLACE(?v, 'a', ?v)", 5):
        assert "growing huge" in length(step, times).text
    assert values(length("CONCAT(?v, ' ', ?v)", 3)) == [("23",)]
    assert values(length("CONCAT('(', REPLACE(?v, 'a', 'b'), ')')", 30)) == [("62",)]


@pytest.mark.parametrize("store", ["fuseki"], indirect=True)
def test_a_server_is_not_asked_to_gather_more_rows_than_fit_in_memory(facts, client_of):
    client, many = client_of(memory_megabytes=1), "{ ?a ?b ?c . ?d ?e ?f }"
    for query in [
        f"SELECT ?c {many} ORDER BY ?f",
        f"SELECT ?c {many} ORDER BY ?f LIMIT 1 OFFSET 1000",
        f"ASK {{ {{ SELECT ?c {many} ORDER BY ?f }} }}",
        f"SELECT (GROUP_CONCAT(?c) AS ?all) FROM kg:publishedRecords WHERE {many}",
        f"SELECT (COUNT(*) AS ?n) {many} GROUP BY ?a ?c STR(?f)",
        f"CONSTRUCT {{ [] ?b ?f }} {many}",
    ]:
        assert "1,000 rows in memory" in ask(client, query).text, query
    for query in [
        f"SELECT ?c {many}",
        f"SELECT ?c {many} ORDER BY ?f LIMIT 10",
        f"SELECT ?c {many} ORDER BY ?f VALUES (?b ?e) {{ (kg:status kg:status) }}",
        f"SELECT (COUNT(?a) AS ?n) {many} GROUP BY ?b ORDER BY ?n",
        f"CONSTRUCT {{ [] ?b ?f }} {many} LIMIT 1000",
    ]:
        assert ask(client, query).status_code == 200, query


def test_the_size_limit_stops_an_endless_answer(facts, client_of):
    client = client_of(megabytes=0.1)
    assert ask(client, f"SELECT * {{ {ENDLESS} }}").status_code == 413
    assert ask(client, f"CONSTRUCT {{ [] ?p0 ?o1 }} {{ {ENDLESS} }} LIMIT 5000").status_code == 413
    assert values(ask(client, TITLES)) == [("pilot",)]


@embedded_only
def test_the_memory_limit_ends_only_the_query(facts, client_of):
    client = client_of(memory_megabytes=300)
    growing = " ".join(f"BIND (CONCAT({', '.join([f'?v{n}'] * 10)}) AS ?v{n + 1})" for n in range(9))
    assert "memory" in ask(client, f"SELECT (STRLEN(?v9) AS ?n) {{ VALUES ?v0 {{ 'a' }} {growing} }}").text
    assert values(ask(client, TITLES)) == [("pilot",)]


@embedded_only
def test_a_store_on_a_read_only_disk_is_queried_and_left_whole(graph, facts, monkeypatch):
    graph.store._store.flush()
    monkeypatch.setattr(graph.store, "_unwritable", "Read-only file system")
    folder = Path(graph.store.location)
    with newsroom.client_of(graph) as client:
        assert values(ask(client, TITLES)) == [("pilot",)]
    assert ((folder / "snapshots").exists(), (folder / "CURRENT").exists()) == (False, True)


@embedded_only
def test_fifty_clients_at_once(facts, public):
    with ThreadPoolExecutor(50) as clients:
        assert list(clients.map(lambda _: values(ask(public, TITLES)), range(50))) == [[("pilot",)]] * 50
