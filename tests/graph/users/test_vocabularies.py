import pytest

from kgupdate import KnowledgeGraph
from kgupdate.graph.looking.views import memory_of
from tests.graph.users.graphs import ADA, PREFIXES, WD, WIKIDATA, judged, own_wikibase, subject
from tests.helpers import add, asserted, load_turtle, rows, said
from tests.servers import on_every_store

ENDED = {"ended": True}
KNOWN, NEW = "known accepted", "new accepted"


@pytest.fixture
def embedded():
    with KnowledgeGraph() as graph:
        yield graph


@pytest.mark.parametrize("turtle", [WIKIDATA, own_wikibase()], ids=["wikidata", "own numbers"])
@on_every_store
def test_only_what_a_wikibase_lacks_is_new(graph, turtle):
    load_turtle(graph, turtle)
    cases = {
        ("title", "romancer"): KNOWN,
        ("title", "writer"): KNOWN,
        ("title", "cook"): NEW,
        ("employeeOf", "Auntie Acme"): KNOWN,
        ("employeeOf", "Initech"): NEW,
        ("award", "Borealis Prize"): KNOWN,
        ("award", "Golden Quill"): "known rejected",
        ("placeOfBirth", "Tarn, Norway"): KNOWN,
        ("dateOfBirth", "4 May 1950"): "refines accepted",
    }
    assert dict(zip(cases, judged(graph, ADA, *cases), strict=True)) == cases
    assert judged(graph, "Globex", ("topMember", ADA)) == [KNOWN]
    assert asserted(graph) == [
        (ADA, "dateOfBirth", "1950-05-04"),
        (ADA, "employeeOf", "Initech"),
        (ADA, "title", "cook"),
    ]
    [(employee,)] = rows(graph, "SELECT ?s { GRAPH ?g { ?s kg:employeeOf ?o } }")
    assert employee.endswith("/entity/Q901001")
    assert graph.validate() == []


@pytest.mark.parametrize(
    ("statement", "date", "expected"),
    [
        (("title", "Mayor of Tarn", ENDED), "2020", KNOWN),
        (("title", "Mayor of Tarn"), "2004-12-20", KNOWN),
        (("title", "Mayor of Tarn"), None, KNOWN),
        (("title", "Mayor of Tarn"), "2020", NEW),
        (("title", "Mayor of Tarn", {"sentence": "In 2001 the Mayor of Tarn said no."}), "2020", KNOWN),
        (("employeeOf", "Globex", ENDED), "2020", "ends accepted"),
        (("award", "Borealis Prize", {"sentence": "She won the Borealis Prize in 2010."}), None, KNOWN),
        (("award", "Borealis Prize", {"sentence": "She won the Borealis Prize in 2019."}), None, NEW),
        (("placeOfBirth", "Norway"), None, KNOWN),
        (("placeOfBirth", "Tarn, France"), None, "conflicts proposed"),
        (("dateOfBirth", "1951"), None, "conflicts proposed"),
    ],
)
def test_periods_qualifiers_and_places(embedded, statement, date, expected):
    load_turtle(embedded, WIKIDATA)
    assert judged(embedded, ADA, statement, date=date) == [expected]
    assert bool(asserted(embedded)) == (expected == NEW)


def test_a_post_that_had_ended_and_is_held_again_is_news(embedded):
    load_turtle(embedded, WIKIDATA)
    assert [judged(embedded, ADA, ("title", "Mayor of Tarn"), date=year) for year in ("2001", "2020", "2021")] == [
        [KNOWN],
        [NEW],
        [KNOWN],
    ]
    assert asserted(embedded) == [(ADA, "title", "Mayor of Tarn")]


def test_a_deprecated_value_spoils_no_good_one_and_a_reviewer_may_accept_it(embedded):
    load_turtle(embedded, WIKIDATA)
    days = ("1950", "9 June 1950", "4 May 1950")
    year, misprint, day = (add(embedded, said(ADA, "dateOfBirth", day, day))[0] for day in days)
    assert (year.status, misprint.status, day.status) == ("accepted", "rejected", "accepted")
    assert (embedded.proposals(), asserted(embedded)) == ([], [(ADA, "dateOfBirth", "1950-05-04")])
    [rumour] = add(embedded, said(ADA, "award", "Golden Quill"))
    embedded.review(accept=rumour.fact)
    assert (ADA, "award", "Golden Quill") in asserted(embedded)


def test_a_finer_wording_of_what_we_echoed_is_known_if_the_user_has_it(embedded):
    load_turtle(embedded, 'ex:a rdfs:label "Ada Quist" ; kg:dateOfBirth "1950-05-04"^^xsd:date .')
    assert [judged(embedded, ADA, ("dateOfBirth", day)) for day in ("1950", "4 May 1950")] == [[KNOWN], [KNOWN]]


@pytest.mark.parametrize(
    ("stored", "day", "expected"),
    [
        ("1950-01-01", "4 May 1950", "refines"),
        ("1950-01-01", "1 January 1950", "known"),
        ("1950-05-01", "4 May 1950", "refines"),
        ("1950-05-02", "4 May 1950", "conflicts"),
        ("-0068-10-01", "1950", "conflicts"),
    ],
)
def test_a_direct_triple_may_stand_for_a_year_or_month(embedded, stored, day, expected):
    load_turtle(embedded, f'{PREFIXES} wd:Q1 rdfs:label "Ada Quist"@en ; wdt:P569 "{stored}T00:00:00Z"^^xsd:dateTime .')
    assert judged(embedded, ADA, ("dateOfBirth", day))[0].startswith(expected)


@on_every_store
def test_labels_in_the_english_of_any_region_link(graph):
    load_turtle(graph, 'ex:a rdfs:label "Ada Quist"@en-AU ; kg:title "poet"@en-NG . ex:b rdfs:label "Bo Lind"@fr .')
    assert judged(graph, ADA, ("title", "poet")) == [KNOWN]
    assert subject(graph, "Bo Lind", ("title", "poet")) != "http://example.org/b"


def test_labels_beyond_the_sample_of_languages_link_in_the_usual_ones(embedded, monkeypatch):
    monkeypatch.setattr("kgupdate.graph.users.triples._SAMPLE_SIZE", 1)
    load_turtle(embedded, 'ex:a rdfs:label "Ada Quist"@en-GB . ex:b rdfs:label "Bo Lind" . ex:c rdfs:label "Cy"@fr .')
    assert [subject(embedded, name, ("title", "poet"))[-2:] for name in (ADA, "Bo Lind")] == ["/a", "/b"]


def test_a_wedding_is_news_where_the_graph_has_unmarried_partners(embedded):
    load_turtle(embedded, f'{WIKIDATA} wd:Q901001 wdt:P451 wd:Q2 . wd:Q2 rdfs:label "Bo Lind"@en .')
    assert judged(embedded, ADA, ("spouse", "Bo Lind", {"sentence": "Her partner is Bo Lind."})) == [KNOWN]
    assert asserted(embedded) == []
    assert judged(embedded, ADA, ("spouse", "Bo Lind", {"sentence": "She wed her partner Bo Lind."})) == [NEW]
    assert [relation for _, relation, _ in asserted(embedded)] == ["spouse", "spouse"]


def test_what_may_repeat_an_unlabelled_value_is_only_proposed(embedded):
    facts = "wdt:P106 wd:Q49757 ; wdt:P69 wd:Q901020 ; wdt:P19 wd:Q901021"
    load_turtle(embedded, f'{PREFIXES} wd:Q1 rdfs:label "Ada Quist"@en ; {facts} .')
    statements = ("title", "poet"), ("title", "cook"), ("educatedAt", "Tarn College"), ("placeOfBirth", "Tarn")
    assert judged(embedded, ADA, *statements) == [KNOWN, NEW, "new proposed", "new proposed"]


@on_every_store
def test_dbpedia_names_its_values_by_their_iris(graph):
    load_turtle(
        graph,
        f"""{PREFIXES} <http://dbpedia.org/resource/Ada_Quist_(poet)> rdfs:label "Ada Quist (poet)"@en ; a dbo:Person ;
        foaf:name "Ada Quist"@en ; dbo:birthYear "1950"^^xsd:gYear ; dbo:birthDate "1950-05-04"^^xsd:date ;
        dbo:party <http://dbpedia.org/resource/Tarn_Party_(Norway)> ; dbo:almaMater dbr:Borealis_College .""",
    )
    statements = ("memberOf", "Tarn Party"), ("educatedAt", "Borealis College"), ("dateOfBirth", "5 May 1950")
    assert [one.split()[0] for one in judged(graph, ADA, *statements)] == ["known", "known", "conflicts"]
    add(graph, said("Bo Lind", "employeeOf", "Borealis College"))
    employers = rows(graph, "SELECT ?o { GRAPH ?g { ?s kg:employeeOf ?o } }")
    assert employers == [("http://dbpedia.org/resource/Borealis_College",)]


@pytest.mark.parametrize("scheme", ["http", "https"])
@on_every_store
def test_schema_org_with_its_blank_nodes_and_roles(graph, scheme):
    load_turtle(
        graph,
        f"""@prefix s: <{scheme}://schema.org/> .
        ex:ada a s:Person ; s:name "Ada Quist" ; s:jobTitle "poet" ;
            s:birthDate "1950-05-04" ; s:address "Tarn" ;
            s:worksFor [ s:name "Acme" ], [ a s:Role ; s:worksFor ex:globex ; s:endDate "2004" ] .
        ex:globex s:name "Globex" ; s:address [ s:addressLocality "Tarn" ] .
        ex:club foaf:name "Quill Club" ; foaf:member ex:ada .""",
    )
    statements = [("title", "poet"), ("dateOfBirth", "1950"), ("employeeOf", "Acme"), ("employeeOf", "Globex", ENDED)]
    assert judged(graph, ADA, *statements, ("memberOf", "Quill Club"), ("residence", "Tarn")) == [KNOWN] * 6
    assert judged(graph, "Globex", ("headquarters", "Tarn")) == [KNOWN]


def test_a_user_adds_a_mapping_by_loading_it(embedded):
    load_turtle(
        embedded,
        f"""{PREFIXES} @prefix my: <https://base.example.org/prop/direct/> .
        ex:called rdfs:subPropertyOf rdfs:label . ex:staff owl:inverseOf kg:employeeOf .
        ex:chaired rdfs:subPropertyOf [ owl:inverseOf kg:topMember ] ;
            kg:ended true .
        <https://base.example.org/entity/P3> wikibase:directClaim my:P3 ; rdfs:label "Beruf"@de ;
            my:P1 "P106" ; my:P2 "P108" .
        <https://base.example.org/entity/P1> wikibase:directClaim my:P1 ; rdfs:label "Wikidata property"@en .
        <https://base.example.org/entity/P2> wikibase:directClaim my:P2 ; rdfs:label "related in Wikidata"@en .
        <https://base.example.org/entity/P4> owl:equivalentProperty wdt:P166 .
        ex:ada ex:called "Ada Quist" ; ex:chaired ex:acme ; my:P3 "poet" ; my:P4 "Golden Quill" .
        ex:acme ex:called "Acme" ; ex:staff ex:ada .""",
    )
    assert judged(embedded, ADA, ("employeeOf", "Acme"), ("title", "poet"), ("award", "Golden Quill")) == [KNOWN] * 3
    assert judged(embedded, "Acme", ("topMember", ADA, ENDED)) == [KNOWN]
    assert set(memory_of(embedded.store).users.vocabularies) == {"own", "https://base.example.org/"}


@pytest.mark.parametrize("export", ["wikidata-Q42.ttl.gz", "query-service-Q42.ttl.gz", "wikidata-truthy.nt.gz"])
def test_real_exports(embedded, labels, export):
    embedded.load(labels.parent / "stores" / export)
    assert subject(embedded, "Douglas Adams", ("title", "environmentalist")) == f"{WD}Q42"
    statements = (
        ("title", "writer"),
        ("dateOfBirth", "1952"),
        ("dateOfDeath", "11 May 2001"),
        ("nationality", "British"),
    )
    assert judged(embedded, "Douglas Adams", *statements) == [KNOWN] * 4


@pytest.mark.parametrize(("year", "verdict"), [("1957", "refines"), ("1987", "conflicts")])
def test_a_decade_is_refined_only_by_its_own_years(embedded, year, verdict):
    load_turtle(embedded, WIKIDATA.replace("timePrecision 9", "timePrecision 8"))
    assert judged(embedded, ADA, ("dateOfBirth", year), ("title", "novelist"))[0].startswith(verdict)


def test_a_value_that_was_merged_into_another_item_is_followed(embedded):
    merged = "wd:Q901001 p:P69 [ ps:P69 wd:Q901030 ] . wd:Q901030 owl:sameAs wd:Q901031 ."
    load_turtle(embedded, f'{WIKIDATA} {merged} wd:Q901031 rdfs:label "Tarn University"@en .')
    assert judged(embedded, ADA, ("educatedAt", "Tarn University")) == [KNOWN]


def test_a_phrase_names_no_item_that_differs_in_case(embedded):
    load_turtle(embedded, f'{PREFIXES} wd:Q1 rdfs:label "Cancer"@en . wd:Q2 rdfs:label "Prime Minister"@en .')
    assert memory_of(embedded.store).users.things_named(["cancer", "prime minister"]) == {"prime minister": f"{WD}Q2"}
