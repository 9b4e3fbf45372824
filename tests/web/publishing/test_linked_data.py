import re
from dataclasses import replace

import feedparser
import pytest
import rdflib
from rdflib.compare import isomorphic
from rdflib.namespace import OWL, RDF, RDFS, VOID

from kgupdate import KnowledgeGraph
from kgupdate.ontology import target_relations
from kgupdate.records import Entity
from kgupdate.sources.mentions import mention_from_line
from kgupdate.sources.relations import define_from
from kgupdate.web import census
from kgupdate.web.publishing import descriptions, feed
from kgupdate.web.publishing.negotiation import HTML, JSON_LD, PAGE_TYPES, TURTLE, best_type
from tests.helpers import ROOT, add, rows, said
from tests.web import newsroom
from tests.web.publishing.conftest import BASE, LOGIN, SECRETS, ask, embedded_only, values

KG = rdflib.Namespace("https://w3id.org/kgupdate/ontology#")


def get(client, iri, accept=TURTLE, headers=None):
    return client.get("/" + iri.removeprefix(BASE), headers={"Accept": accept, **(headers or {})})


def triples(response):
    assert response.status_code == 200, response.text
    return rdflib.Graph().parse(data=response.text, format=response.headers["content-type"].partition(";")[0])


def minted(graph, records="?g"):
    found = rows(graph, f"SELECT DISTINCT ?s {{ GRAPH {records} {{ ?s ?p ?o }} }}")
    return {iri for (iri,) in found if iri.startswith(BASE)}


def entity(graph, name):
    return graph.facts(name)[0].subject


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("", HTML),
        ("*/*", HTML),
        ("text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8", HTML),
        ("text/turtle, */*", TURTLE),
        ("TEXT/HTML;q=0.2, Text/Turtle; charset=utf-8; Q=0.5", TURTLE),
        ("text/*, text/html;q=0", TURTLE),
        ('application/ld+json;profile="http://www.w3.org/ns/json-ld#expanded"', JSON_LD),
        ("application/json", JSON_LD),
        ("image/png", None),
    ],
)
def test_negotiation(accept, expected):
    assert best_type(accept, PAGE_TYPES) == expected


@embedded_only
def test_every_minted_iri_dereferences_in_each_format(graph, facts, client_of):
    client = client_of(LOGIN)
    for iri in minted(graph):
        turtle, page = triples(get(client, iri)), get(client, iri, HTML)
        assert (rdflib.URIRef(iri), None, None) in turtle, iri
        assert isomorphic(turtle, triples(get(client, iri, JSON_LD))), iri
        assert (page.status_code, "<b>" in page.text, "Accept" in page.headers["vary"]) == (200, False, True), iri


def test_the_public_gets_the_published_iris_and_no_others(graph, facts, public):
    published = minted(graph, "kg:publishedRecords")
    for iri in {iri.partition("#")[0] for iri in minted(graph)}:
        for response in get(public, iri), get(public, iri, HTML):
            assert response.status_code == (200 if iri in published else 404), iri
            assert not [secret for secret in SECRETS if secret in response.text], iri
    ada = rdflib.URIRef(entity(graph, "Ada Byrne"))
    about = triples(get(public, ada))
    assert [str(title) for title in about.objects(ada, KG.title)] == ["pilot"]
    assert str(about.value(about.value(ada, KG.employeeOf), RDFS.label)) == "Acme"
    assert set(map(str, about.subjects(RDF.subject, ada))) == {facts.employer, facts.title}
    assert (ada, KG.title, None) in triples(get(public, f"{facts.title}?format=jsonld", HTML))
    assert get(public, ada, "image/png").status_code == 406
    assert {get(public, path).status_code for path in ("person/nobody", "%3E%20%7B", "%ff", "fact/", "a%00")} == {404}


@embedded_only
def test_a_merged_entity_redirects_until_that_is_undone(graph, public):
    names = "Ada Byrne", "Adelaide Quist", "Addie Moss"
    first, *_ = add(graph, *(said(name, "title", "pilot", name) for name in names))
    ada, _, addie = (entity(graph, name) for name in names)
    graph.entity_merge(names[0], names[1])
    [merger] = graph.entity_merge(names[1], names[2]).decisions
    for accept in HTML, TURTLE:
        response = get(public, ada, accept)
        assert (response.status_code, BASE + response.headers["location"][1:]) == (301, addie)
    assert (None, KG.title, None) in triples(
        public.get(f"/{first.fact.removeprefix(BASE)}?format=ttl", follow_redirects=True)
    )
    graph.undo(merger.id)
    assert "adelaide" in get(public, ada).headers["location"]
    graph.entity_link(addie, "http://example.org/Q1")
    assert get(public, addie).headers["location"] == "http://example.org/Q1"


def test_a_much_pointed_at_city_links_to_the_rest_of_its_referrers(graph, public, monkeypatch):
    monkeypatch.setattr(descriptions, "MAX_REFERRERS", 2)
    add(graph, *(said(name, "residence", "Oslo", name) for name in ("Ada Byrne", "Bo Lind", "Cy Berg")))
    oslo = rdflib.URIRef(graph.facts("Ada Byrne")[0].object)
    some = triples(get(public, oslo))
    everything = triples(public.get(str(some.value(oslo, RDFS.seeAlso))))
    assert [len(list(found.subjects(RDF.object, oslo))) for found in (some, everything)] == [2, 3]


@embedded_only
def test_an_attribute_in_japanese(graph, public):
    [outcome] = add(graph, said("富士山", "attribute/標高", "3776m"))
    assert (None, RDFS.label, rdflib.Literal("標高")) in triples(get(public, "attribute/標高"))
    assert "標高" in get(public, "attribute/標高", HTML).text
    for accept in TURTLE, JSON_LD, "application/rdf+xml":
        assert (None, rdflib.URIRef(f"{BASE}attribute/標高"), None) in triples(get(public, outcome.fact, accept))


@embedded_only
def test_the_ontology_has_the_users_own_relations(graph, public):
    define_from(ROOT / "examples" / "instruments" / "instrument.ttl")
    [relation] = (relation for relation in target_relations().values() if relation.definition)
    add(graph, said("Ada Byrne", relation.name, "oboe"))
    assert (rdflib.URIRef(relation.iri), RDFS.range, None) in triples(get(public, "ontology"))


class TestUnderABaseWithAPath:
    @pytest.fixture
    def graph(self):
        with KnowledgeGraph("kg", base="https://example.org/data/") as opened:
            yield opened

    def test_with_and_without_it(self, graph, public):
        [outcome] = add(graph, said("Ada Byrne", "title", "pilot"))
        for prefix in "https://example.org/", "https://example.org/data/":
            assert (None, KG.title, None) in triples(get(public, outcome.fact.removeprefix(prefix)))

    def test_programs_are_sent_to_addresses_under_it(self, graph, public):
        assert 'href="/data/static/base.css"' in public.get("/").text
        ada, twin = add(graph, said("Ada Byrne", "title", "pilot"), said("Adele Byrne", "title", "poet", "d2"))
        graph.entity_merge(twin.subject, ada.subject)
        for path, target in (twin.subject.removeprefix("https://example.org"), ada.subject), ("/sparql", "/data/query"):
            moved = public.get(path, headers={"Accept": HTML})
            assert moved.headers["location"] == target.removeprefix("https://example.org")
        text = "".join(get(public, page).text for page in ("data/void", "data/sparql", "feed.atom"))
        assert set(re.findall(r"http://localhost/\w*", text)) == {"http://localhost/data"}
        assert public.get("/data/openapi.json").json()["servers"] == [{"url": "/data"}]


@pytest.mark.parametrize("base", ["https://example.org/données/", "https://example.org/donn%C3%A9es/"])
def test_the_path_of_a_base_may_have_any_letters(base):
    with KnowledgeGraph("kg", base=base) as graph, newsroom.client_of(graph) as client:
        add(graph, said("Ada Byrne", "title", "pilot"))
        link = re.search(r'"(/donn%C3%A9es/fact/\w+)"', client.get("/données/").text)[1]
        assert "pilot" in client.get(link).text


def test_the_ontology_and_void(facts, graph, public, monkeypatch):
    ontology = triples(get(public, "ontology"))
    assert {(KG.Person, RDF.type, OWL.Class), (KG.Fact, RDF.type, OWL.Class)} <= set(ontology)
    assert len(triples(get(public, "ontology", JSON_LD))) == len(ontology)
    assert 'id="employeeOf"' in get(public, "ontology", HTML).text
    assert (None, RDF.type, rdflib.SH.NodeShape) in triples(get(public, "ontology/shapes"))

    def counts():
        void = triples(get(public, ".well-known/void"))
        dataset = void.value(None, RDF.type, VOID.Dataset)
        assert str(void.value(dataset, VOID.sparqlEndpoint)) == "http://localhost/sparql"
        assert all(get(public, example).status_code == 200 for example in void.objects(dataset, VOID.exampleResource))
        return {
            void.value(p, VOID["class"]): int(void.value(p, VOID.entities))
            for p in void.objects(dataset, VOID.classPartition)
        }

    assert (counts()[KG.Fact], counts()[KG.Person]) == (2, 1)
    graph.review(accept=facts.stranger)
    assert (counts()[KG.Fact], counts()[KG.Person]) == (3, 2)
    assert get(public, ".well-known/void", HTML).status_code == 200

    monkeypatch.setattr(census, "_ARRIVALS_COUNTED_AT_ONCE", 0)
    graph.review(accept=facts.proposal)
    assert [counts()[KG.Fact], counts()[KG.Fact]] == [3, 4]
    graph.entity_erase("Ada Byrne")
    assert counts()[KG.Fact] == 4
    assert "byrne" not in get(public, "void").text


def read_feed(client, headers=None):
    entries, address = [], "/feed.atom"
    while address:
        text = client.get(address, headers=headers).text
        parsed = feedparser.parse(text)
        assert (parsed.version, parsed.bozo) == ("atom10", False)
        assert headers or not [secret for secret in SECRETS if secret in text]
        entries += parsed.entries
        address = next((link.href for link in parsed.feed.links if link.rel == "next"), None)
    return entries


def test_the_feed(graph, facts, public, monkeypatch):
    add(graph, said("Ada Byrne", "employeeOf", "Acme", "d9", "2026-09-01", ended=True, sentence="She left <Acme>."))
    entries = read_feed(public)
    assert [entry.tags[0].term for entry in entries] == ["ended", "added", "added"]
    assert ("Acme" in entries[0].title, entries[0].summary) == (True, "She left <Acme>.")
    assert entries[1].link == facts.title.replace(BASE, "http://localhost/")
    assert [link.href for link in entries[2].links if link.rel == "via"] == ["https://news.example/a"]
    everything = [entry.id for entry in read_feed(public, LOGIN)]
    assert len(everything) == 7
    monkeypatch.setattr(feed, "PAGE", 2)
    monkeypatch.setattr(feed, "_REVISIONS_PER_PAGE", 2)
    assert [entry.id for entry in read_feed(public, LOGIN)] == everything
    assert read_feed(public) == entries


@embedded_only
def test_an_empty_store(public):
    assert read_feed(public) == []
    assert (None, VOID.entities, rdflib.Literal(0)) in triples(get(public, "void"))


def test_the_public_sees_only_the_aliases_behind_accepted_facts(graph, public):
    alias = "Ada the Smuggler"

    def aliases():
        in_turtle = get(public, ada.subject).text
        found = [name for (name,) in values(ask(public, "SELECT ?name { ?entity skos:altLabel ?name }"))]
        is_found = "Entities of that name" in get(public, f"?q={alias}", HTML).text
        assert ("Smuggler" in in_turtle) == is_found == (alias in found)
        return found

    def calling_her(name, document, title, confidence):
        subject = Entity("Ada Byrne", "person", ("Ada Byrne", name), "found")
        return replace(
            mention_from_line(said("Ada Byrne", "title", title, document)), subject=subject, confidence=confidence
        )

    ada, first, second = add(
        graph,
        calling_her("Captain Byrne", "d1", "pilot", 1),
        calling_her(alias, "d2", "smuggler", 0.5),
        calling_her(alias, "d3", "pirate", 0.5),
    )
    hidden, shown = ["Captain Byrne"], [alias, "Captain Byrne"]
    assert aliases() == hidden
    graph.review(accept=[first.fact, second.fact])
    assert aliases() == shown
    graph.review(reject=first.fact)
    assert aliases() == shown
    graph.entity_split(ada.subject, documents="d3")
    assert (ada.subject, alias) not in values(ask(public, "SELECT ?entity ?name { ?entity skos:altLabel ?name }"))
    graph.undo(graph.decisions()[-1].id)
    assert aliases() == shown
    graph.retract("d3")
    assert aliases() == hidden
    assert (alias,) in values(ask(public, "SELECT ?name { GRAPH ?g { ?entity skos:altLabel ?name } }", headers=LOGIN))


def test_the_public_sees_only_a_label_that_published_evidence_gives(graph, public):
    full, plain = "Ada Smuggler Byrne", "Ada Byrne"

    def label():
        [(found,)] = values(ask(public, "SELECT DISTINCT ?name { ?s rdfs:label|kg:subjectLabel ?name }"))
        pages = [get(public, address, HTML) for address in (first.subject, "", "feed.atom")]
        text = ask(public, "SELECT * { GRAPH ?g { ?s ?p ?o } }").text + "".join(page.text for page in pages)
        assert ("Smuggler" in text) == (found == full)
        return found, [name for (name,) in values(ask(public, "SELECT ?name { ?s skos:altLabel ?name }"))]

    first, second = add(graph, said(full, "title", "pirate", confidence=0.5), said(plain, "title", "pilot", "d2"))
    assert (first.subject, label()) == (second.subject, (plain, []))
    graph.review(accept=first.fact)
    assert label() == (full, [plain])
    graph.review(reject=first.fact)
    assert label() == (plain, [])
    add(graph, said(full, "title", "poet", "d3"))
    assert label() == (full, [plain])
    graph.retract("d3")
    assert label() == (plain, [])
    assert "refined" not in [entry.tags[0].term for entry in read_feed(public, LOGIN)]


def test_a_redirect_keeps_no_name_in_the_public_view(graph, public):
    twin, ada = add(graph, said("Adele Byrne", "title", "poet"), said("Ada Byrne", "title", "pilot", "d2"))
    graph.entity_merge(twin.subject, ada.subject)
    graph.review(reject=[twin.fact, ada.fact])
    assert values(ask(public, "SELECT ?name { ?entity rdfs:label|skos:altLabel ?name }")) == []
    assert (get(public, twin.subject).status_code, get(public, ada.subject).status_code) == (301, 404)
