import re
from html import unescape

from kgupdate.errors import StoreError
from tests.helpers import add, load_turtle, said, snapshot
from tests.servers import on_every_store
from tests.web.newsroom import ADA, BO, HTML, client_of, path, reported, status, stock


def text_of(response, status=200):
    assert response.status_code == status, response.text
    return " ".join(unescape(re.sub(r"<[^>]*>", "", response.text.partition("<main")[2])).split())


def headings(response):
    return [
        re.sub(r"<[^>]*>", "", found)
        for found in re.findall(r"<h2[^>]*>(<span class=.statement.*)</h2>", response.text)
    ]


@on_every_store
def test_every_kind_of_page_on_every_store(graph):
    with client_of(graph) as client:
        client.headers.update(HTML)
        assert "No facts yet" in text_of(client.get("/"))
        assert "Nothing waits" in text_of(client.get("/review"))
        facts = stock(graph)

        front = client.get("/?q=acme")
        assert '<mark class="subject">She</mark> left <mark class="value">Acme Shipping</mark>.' in front.text
        assert "Report c example.org 1 March 2025" in text_of(front)

        review = client.get("/review")
        assert [heading.split()[-1] for heading in headings(review)] == ["1951", "pilot", "judge", "Tromsø", "Medal"]
        assert re.search("born 1951, wrote.*Against accepted.*Quist was born in 1950", text_of(review))
        assert re.search("Who is meant by “Quist”.*Ada Quist title poet", text_of(review))

        entity = text_of(client.get(path(facts.ada)))
        assert re.search(
            "1 March 2025 Ended employee of Acme.*5 January 2024 Began employee of Acme.*1950 Date", entity
        )
        assert re.search("Neighbours Acme Shipping", entity)
        assert re.search("conflict.*nearest known fact.*birth 1950", text_of(client.get(path(facts.clash))))
        assert re.search("works for Acme.*She left.*No earlier fact", text_of(client.get(path(facts.job))))

        assert "Rejected Ada Quist" in text_of(client.post("/review", data={"fact": facts.clash, "decision": "reject"}))
        assert "rejected Ada Quist: date of birth 1951" in text_of(client.get("/history"))
        assert "recent-deaths" in text_of(client.get("/query"))


def test_filters_and_paging(embedded):
    facts = stock(embedded)
    add(embedded, *(said(f"Person Number{n}", "title", "cook", f"n{n}", "2020-06-01") for n in range(25)))
    with client_of(embedded) as client:

        def values(query):
            return [heading.split()[-1] for heading in headings(client.get(f"/?{query}"))]

        assert values("q=TROMSO") == values("q=lindq+troms") == values("relation=residence") == ["Tromsø"]
        assert values("news=ends") == ["Shipping"]
        assert values("since=2024&until=February+2024") == ["poet", "1950"]
        assert values(f"entity={facts.ada}&status=proposed") == ["1951"]
        assert len(values("site=https://WWW.example.org/")) == 8
        assert values("q=%22*()+OR") == values("q=-") == values("since=2030") == values("relation=x") == []
        first = client.get("/?q=cook")
        second = client.get(unescape(re.search(r'rel="next" href="([^"]*)', first.text)[1]))
        assert (len(headings(first)), len({*headings(first), *headings(second)})) == (20, 25)
        assert "2020: 25 facts" in text_of(client.get("/"))
        assert "3 April 2025: 1 fact" in text_of(client.get("/?since=2025-04&until=2025-04"))
        assert "soon" in text_of(client.get("/?since=soon", headers=HTML), 400)


def test_merging_splitting_and_undoing_both(embedded):
    facts = stock(embedded)
    [twin] = add(embedded, said("Adelaide Quist", "title", "drummer", "z"))
    with client_of(embedded) as client:
        client.headers.update(HTML)
        assert "Adelaide Quist title drummer" in text_of(client.get("/entity/merge", params={"iri": facts.ada}))
        assert "drummer" in text_of(client.post("/entity/merge", data={"duplicate": twin.subject, "into": facts.ada}))
        assert client.get("/entity", params={"iri": twin.subject}).url.path == path(facts.ada)
        assert "Report b" in text_of(client.get("/entity/split", params={"iri": facts.ada}))
        assert "poet" not in text_of(client.post("/entity/split", data={"entity": facts.ada, "document": "b"}))
        numbers = [decision.id for decision in embedded.decisions()]
        restored = text_of(client.post("/undo", data={"decision": numbers, "back": path(facts.ada)}))
        assert ("poet" in restored, "drummer" in restored) == (True, False)


def test_the_later_of_two_reviewers_learns_whom_they_overrule(embedded):
    facts = stock(embedded)
    embedded.review(reject=facts.pilot, reviewer="Kim")
    with client_of(embedded, reviewer="Lee") as client:
        accept = {"fact": facts.pilot, "decision": "accept"}
        assert f"overrules Kim, who rejected “{BO}: title pilot”" in text_of(client.post("/review", data=accept))
        assert "Nothing changed" in text_of(client.post("/review", data=accept))
        client.post("/undo", data={"decision": embedded.decisions()[-1].id})
    assert status(embedded, facts.pilot) == "rejected"


def test_trying_a_text_writes_nothing_until_it_is_added(embedded, extractor):
    stock(embedded)
    before, form = snapshot(embedded), {"text": f"{ADA}, a poet, lives in Bergen.", "date": "", "title": "", "url": ""}
    with client_of(embedded, extractor=extractor) as client:
        assert re.search("title poet known.*residence Bergen new", text_of(client.post("/try", data=form)))
        assert "Bergen" in text_of(client.post("/try", data=form | {"date": "whenever"}), 400)
        assert snapshot(embedded) == before
        assert f"{ADA} residence Bergen" in headings(client.post("/try/add", data=form))


def test_the_users_own_data_and_open_attributes(embedded):
    load_turtle(embedded, 'ex:eve a foaf:Person ; rdfs:label "Eve Marsh" ; kg:dateOfBirth "1970"^^xsd:gYear .')
    add(
        embedded,
        reported("http://example.org/eve", "dateOfBirth", "1971", "Born 1971.", "a", None, subject_scope="global"),
    )
    add(embedded, said("富士山", "attribute/標高", "3776 m", "b"))
    add(embedded, said("International Business Machines", "inception", "1911", "c", subject_names=["IBM"]))
    with client_of(embedded) as client:
        assert "International Business Machines" in text_of(client.get("/?q=ibm"))
        assert re.search("Against your data.*1970", text_of(client.get("/review")))
        assert 'href="/entity?iri=http%3A%2F%2Fexample.org%2Feve">Eve Marsh' in client.get("/?q=Eve+Marsh").text
        assert "1970 your data" in text_of(client.get("/entity", params={"iri": "http://example.org/eve"}))
        for query in ("q=富士", "q=士山", "q=山", "relation=attribute/標高"):
            assert headings(client.get(f"/?{query}")) == ["富士山 標高 3776 m"]


def test_a_statement_of_the_users_that_a_fact_echoes_is_shown_once(embedded):
    load_turtle(embedded, 'ex:eve a foaf:Person ; rdfs:label "Eve Marsh" ; kg:title ex:p . ex:p rdfs:label "Poet" .')
    add(embedded, said("Eve Marsh", "title", "poet"))
    assert [fact.value.lower() for fact in embedded.facts("Eve Marsh")] == ["poet"]
    with client_of(embedded) as client:
        assert "your data" not in text_of(client.get("/entity", params={"iri": "http://example.org/eve"}))


def test_a_failing_store_is_explained_to_maintainers_only(embedded, monkeypatch):
    def fail(text):
        raise StoreError("the store /srv/kg failed")

    with client_of(embedded, password="sesame") as client:
        monkeypatch.setattr(embedded.store, "query", fail)
        assert "/srv/kg" not in text_of(client.get("/", headers=HTML), 503)
        assert "/srv/kg" in text_of(client.get("/", headers=HTML, auth=("kim", "sesame")), 503)
