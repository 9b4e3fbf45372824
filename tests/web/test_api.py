import json
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen

from tests.helpers import EXAMPLE, add, json_lines, said
from tests.web.newsroom import ADA, client_of, path, served, status, stock


def test_extracting_trying_and_adding(embedded, extractor):
    documents = json_lines(EXAMPLE.read_text(encoding="utf-8"))
    with client_of(embedded, extractor=extractor) as client:
        mentions = client.post("/api/extract", json=documents[1]).json()
        content = f"{documents[1]['title']}\n{documents[1]['text']}"
        assert "causeOfDeath" in {mention["relation"] for mention in mentions}
        assert all(content[mention["start"] : mention["end"]] == mention["value"] for mention in mentions)
        assert client.post("/api/documents", json=documents[:2]).json()["documents"] == 2
        foreseen = client.post("/api/try", json=documents[2]).json()
        assert "refines" in {mention["verdict"] for mention in foreseen}
        assert client.post("/api/documents", json=documents[2]).json()["mentions"] == foreseen
        assert client.post("/api/documents", json=documents[2]).json()["already_read"] == 1


def test_reviewing(embedded):
    facts = stock(embedded)
    with client_of(embedded) as client:
        conflict, *_, vague = client.get("/api/proposals").json()
        assert [rival["evidence"]["sentence"] for rival in conflict["rivals"]] == ["Quist was born in 1950."]
        [name] = vague["names"]
        link = {"entity": name["entity"], "to": name["candidates"][0]["iri"], "documents": name["documents"]}
        assert client.post("/api/entities/link", json=link).status_code == 200
        assert client.get("/api/facts?q=nansen").json()["facts"][0]["fact"]["subject_name"] == ADA

        rulings = [{"fact": facts.pilot, "decision": "accept"}, {"fact": "nothing", "decision": "reject"}]
        assert (client.post("/api/review", json=rulings).status_code, status(embedded, facts.pilot)) == (
            404,
            "proposed",
        )
        rulings[1] = {"fact": facts.judge, "decision": "correct", "new_value": "farmer"}
        made = [decision["id"] for decision in client.post("/api/review", json=rulings).json()["decisions"]]
        assert [d["action"] for d in client.get("/api/decisions").json()] == ["corrected", "accepted", "linked"]
        assert client.get(f"/api/facts/{facts.judge[-16:]}").json()["fact"]["status"] == "rejected"
        client.post("/api/undo", json={"decisions": made})
        assert [status(embedded, fact) for fact in (facts.pilot, facts.judge)] == ["proposed", "proposed"]
        assert client.get("/api/facts?q=farmer").json()["facts"] == []


def test_bad_requests_are_told_why(embedded):
    cases = [
        ("/api/documents", json.dumps(str(EXAMPLE)), 422, "valid"),
        ("/api/documents", json.dumps([str(EXAMPLE)]), 422, "valid"),
        ("/api/documents", '[{"text": "Ada Quist is a poet."}, {"text": "", "date": "soon"}]', 400, "document 2"),
        ("/api/extract", '{"title": "x"}', 422, "text: Field required"),
        ("/api/extract", '{"text": ', 422, "not valid JSON, at character 9"),
        ("/api/extract", "[" * 100_000, 400, "parsing"),
        ("/api/extract", iter([b" " * 6_000_000] * 2), 413, "10,000,000 bytes"),
        ("/api/review", '{"fact": "\\ud83d", "decision": "accept"}', 404, "no fact"),
        ("/api/review", json.dumps([{"fact": "a", "decision": "accept"}] * 1001), 422, "at most 1000"),
        ("/api/review", '{"fact": "a", "decision": "correct"}', 400, "needs a new value"),
        ("/api/undo", '{"decisions": [7]}', 404, "no decision"),
    ]
    with client_of(embedded) as client:
        for url, body, code, cause in cases:
            response = client.post(url, content=body, headers={"Content-Type": "application/json"})
            assert (response.status_code, cause in response.json()["detail"]) == (code, True), response.text
        assert "Content-Type" in client.post("/api/documents", content='{"text": "a"}').json()["detail"]
        assert client.get("/api/facts").json()["facts"] == []


def test_the_page_about_the_api_has_every_operation(embedded):
    with client_of(embedded) as client:
        paths, page = client.get("/openapi.json").json()["paths"], client.get("/api").text
    assert {"/api/extract", "/api/documents", "/api/review"} <= paths.keys()
    assert all(f"<code>{name}</code>" in page for name in paths if name.startswith("/api/"))


def test_fifty_clients_at_once_lose_nothing(embedded):
    """Two reviewers decide on each fact, while others read and another writer adds."""
    graph = embedded
    ada = stock(graph).ada
    contested = [
        o.fact for o in add(graph, *(said(f"Kim Number{n}", "title", "cook", confidence=0.6) for n in range(8)))
    ]

    with served(graph) as url, ThreadPoolExecutor(51) as clients:

        def send(address, body=None):
            headers = {"Content-Type": "application/json", "Accept": "text/html"}
            with urlopen(Request(url + address, body and json.dumps(body).encode(), headers)) as response:
                return json.load(response) if body else response.read()

        adding = clients.submit(lambda: [add(graph, said(ADA, "award", f"Prize {n}", f"p{n}")) for n in range(3)])
        rulings = [{"fact": fact, "decision": decision} for fact in contested for decision in ("accept", "reject")]
        answers = [clients.submit(send, "/api/review", ruling) for ruling in rulings]
        pages = ["/", "/review", "/?q=cook", path(ada), path(contested[0]), "/history"]
        assert all(b"</html>" in page for page in clients.map(send, (pages * 6)[:34]))
        assert sum(len(answer.result()["overruled"]) for answer in answers) == len(contested)
        assert len(adding.result()) == 3

    for explanation in map(graph.why, contested):
        assert sorted(decision.action for decision in explanation.decisions) == ["accepted", "rejected"]
        assert explanation.fact.status == explanation.decisions[-1].action
    assert graph.validate() == []
