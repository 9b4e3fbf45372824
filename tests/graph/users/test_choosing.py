import pytest

from kgupdate import KnowledgeGraph
from kgupdate.records import Entity, Mention, Source
from tests.graph.users.graphs import ADA, PREFIXES, WD, judged, subject
from tests.helpers import add, load_turtle, rows
from tests.servers import on_every_store

POET, CHEMIST, POLITICIAN = (f"wdt:P106 wd:{item}" for item in ("Q49757", "Q593644", "Q82955"))
BORN_1800 = 'wdt:P569 "1800-03-04T00:00:00Z"^^xsd:dateTime'
AT_ACME = "wdt:P108 wd:Q901004"


def people(*facts, name=ADA):
    items = (f'wd:Q{n} rdfs:label "{name}"@en ; wdt:P31 wd:Q5 ; {some} .' for n, some in enumerate(facts, 1))
    return PREFIXES + "".join(items) + 'wd:Q901004 rdfs:label "Acme"@en .'


@pytest.mark.parametrize(
    ("bearers", "statements", "chosen"),
    [
        ([POET, CHEMIST], [("title", "chemist")], "Q2"),
        ([POET, CHEMIST], [("title", "cook")], None),
        ([POET, POET], [("title", "poet")], None),
        ([POET, CHEMIST], [("title", "poet"), ("title", "chemist")], None),
        ([POET, f"{CHEMIST} ; {AT_ACME}"], [("title", "poet"), ("employeeOf", "Acme")], "Q2"),
        ([POET, "wdt:P106 wd:Q901020"], [("title", "poet")], None),
        (["wdt:P27 wd:Q20", "wdt:P27 wd:Q34"], [("nationality", "Swedish")], "Q2"),
        (["wdt:P27 wd:Q20", POET], [("nationality", "Norwegian")], None),
        ([f"{AT_ACME} ; {BORN_1800}", AT_ACME], [("employeeOf", "Acme")], "Q2"),
        ([BORN_1800, POET], [("employeeOf", "Acme")], None),
        ([POET], [("award", "Golden Quill")], "Q1"),
        ([POLITICIAN], [("title", "Prime Minister")], "Q1"),
        ([CHEMIST], [("title", "Prime Minister")], None),
        ([f"{POLITICIAN} ; wdt:P27 wd:Q20"], [("title", "Prime Minister of Sweden")], None),
        ([BORN_1800], [("educatedAt", "Acme")], None),
        (['wdt:P570 "-0043-03-15T00:00:00Z"^^xsd:dateTime'], [("educatedAt", "Acme")], None),
        ([BORN_1800], [("employeeOf", "Acme")], None),
        ([f"{POET} ; {BORN_1800}"], [("title", "poet"), ("dateOfBirth", "1950")], None),
    ],
)
def test_it_takes_a_fact_to_choose_and_none_against(bearers, statements, chosen):
    with KnowledgeGraph() as graph:
        load_turtle(graph, people(*bearers))
        found = subject(graph, ADA, *statements, date="2020")
        assert found == WD + chosen if chosen else not found.startswith(WD)
        offered = {iri for (iri,) in rows(graph, "SELECT ?c { GRAPH ?g { ?link kg:candidate ?c } }")}
        assert offered == (set() if chosen else {f"{WD}Q{n + 1}" for n in range(len(bearers))})


def test_a_lone_bearer_whom_one_text_does_not_fit_is_not_linked_by_name_until_another_confirms_them():
    with KnowledgeGraph() as graph:
        load_turtle(graph, people(CHEMIST))
        stand_in = subject(graph, ADA, ("title", "Prime Minister"))
        assert subject(graph, ADA, ("award", "Golden Quill")) == stand_in != f"{WD}Q1"
        assert subject(graph, ADA, ("title", "chemist")) == subject(graph, ADA, ("award", "Big Prize")) == f"{WD}Q1"


def test_a_link_by_name_alone_does_not_confirm_itself_but_a_reviewers_does():
    statements = ("award", "Golden Quill"), ("title", "Prime Minister")
    with KnowledgeGraph() as graph:
        load_turtle(graph, people(CHEMIST))
        assert subject(graph, ADA, statements[0]) == f"{WD}Q1"
        stand_in = subject(graph, ADA, *statements)
        assert stand_in != f"{WD}Q1"
        graph.entity_link(stand_in, f"{WD}Q1")
        assert subject(graph, ADA, statements[1]) == f"{WD}Q1"


def test_the_head_of_a_body_is_no_lone_bearer_of_another_trade():
    with KnowledgeGraph() as graph:
        load_turtle(graph, people(CHEMIST) + 'wd:Q2 rdfs:label "Bo van Lind"@en ; wdt:P31 wd:Q5 ; wdt:P106 wd:Q82955 .')
        judged(graph, "Globex", ("topMember", ADA))
        judged(graph, "Initech", ("topMember", "Bo Van Lind"))
        assert rows(graph, "SELECT ?o { GRAPH ?g { ?s kg:topMember ?o } }") == [(f"{WD}Q2",)]


@on_every_store
def test_a_stand_in_stays_in_doubt_until_a_reviewer_chooses(graph):
    load_turtle(graph, people(POET, CHEMIST))
    stand_in = subject(graph, ADA, ("title", "Mayor of Tarn"))
    assert judged(graph, ADA, ("title", "Mayor of Tarn"), date="2021") == ["known proposed"]
    graph.entity_link(stand_in, f"{WD}Q2")
    assert subject(graph, ADA, ("title", "Mayor of Tarn"), ("award", "Golden Quill")) == f"{WD}Q2"
    assert graph.proposals() == []


def test_a_single_name_needs_a_fact_in_common():
    with KnowledgeGraph() as graph:
        load_turtle(graph, people(POET, name="Osric") + 'wd:Q9 rdfs:label "Quist"@en .')
        assert not subject(graph, "Quist", ("title", "cook")).startswith(WD)
        assert not subject(graph, "Osric", ("award", "Golden Quill")).startswith(WD)
        assert subject(graph, "Osric", ("title", "poet")) == f"{WD}Q1"


def test_a_class_is_known_by_its_label_or_by_those_above_it():
    with KnowledgeGraph() as graph:
        load_turtle(
            graph,
            f"""{PREFIXES} wd:Q1 rdfs:label "Borealis"@en ; wdt:P31 wd:Q11 . wd:Q11 rdfs:label "animated film"@en .
            wd:Q2 rdfs:label "Borealis"@en ; wdt:P31 wd:Q12 . wd:Q12 rdfs:label "municipality of Norway"@en .
            wd:Q3 rdfs:label "Borealis"@en ; wdt:P31 wd:Q13 . wd:Q13 wdt:P279 wd:Q14 . wd:Q14 wdt:P279 wd:Q43229 .""",
        )
        subject(graph, ADA, ("employeeOf", "Borealis"), ("residence", "Borealis"))
        values = "SELECT ?o { VALUES ?p { kg:residence kg:employeeOf } GRAPH ?g { ?s ?p ?o } } ORDER BY ?o"
        assert rows(graph, values) == [(f"{WD}Q2",), (f"{WD}Q3",)]


def test_an_untyped_town_is_not_the_body_of_its_name():
    with KnowledgeGraph() as graph:
        load_turtle(graph, f'{PREFIXES} wd:Q1 rdfs:label "Boston"@en .')
        assert judged(graph, ADA, ("memberOf", "Boston"), ("residence", "Boston")) == ["new proposed", "new accepted"]


def test_the_user_declares_classes():
    with KnowledgeGraph() as graph:
        classes = "ex:Vessel rdfs:subClassOf ex:Ship . ex:Yard owl:equivalentClass kg:Organization ."
        things = 'ex:a a ex:Vessel ; rdfs:label "Bo" . ex:b a ex:Yard ; rdfs:label "Bo" .'
        load_turtle(graph, f"{PREFIXES} {classes} {things}")
        assert subject(graph, "Bo", ("inception", "1900")) == "http://example.org/b"


def test_a_body_that_is_long_gone_is_not_linked_by_name_alone():
    with KnowledgeGraph() as graph:
        dissolved = 'wd:Q901004 wdt:P576 "1850-01-01T00:00:00Z"^^xsd:dateTime .'
        load_turtle(graph, people(POET) + dissolved)
        assert judged(graph, ADA, ("employeeOf", "Acme"), date="2020") == ["new proposed"]


def test_a_generic_name_links_to_the_body_in_the_storys_country():
    with KnowledgeGraph() as graph:
        parties = (f'wd:Q{n} rdfs:label "Labour Party"@en ; wdt:P17 wd:Q{n}0 .' for n in (2, 3))  # Norway, the US
        load_turtle(graph, PREFIXES + "".join(parties))
        source = Source("story", country="Norway")
        party = Entity("party", "organization", ("Labour Party",), "found")
        [outcome] = add(graph, Mention(source, party, "inception", "1887", date="1887"))
        assert outcome.subject == f"{WD}Q2"
