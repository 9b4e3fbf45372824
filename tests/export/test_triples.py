from pathlib import Path

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import RDF, RDFS, SDO, XSD, Literal

from kgupdate import KnowledgeGraph
from tests.export.conftest import ADA, BO, report
from tests.export.reading import AWKWARD, KG, exported
from tests.helpers import TURTLE_PREFIXES, add, asserted, load_turtle, said

SYNTAXES = {"turtle": "turtle", "ntriples": "nt", "jsonld": "json-ld"}
WD, WDT = (rdflib.Namespace(f"http://www.wikidata.org/{path}/") for path in ("entity", "prop/direct"))


def read(graph, form="turtle", **options):
    return rdflib.Graph().parse(data=exported(graph, form, **options), format=SYNTAXES[form])


def named(triples, name, label=RDFS.label):
    return triples.value(None, label, Literal(name))


def test_each_syntax_gives_the_facts_that_hold_with_labels_and_classes(news):
    turtle, *others = (read(news, form) for form in SYNTAXES)
    assert all(set(other) == set(turtle) for other in others)
    facts = [
        (str(turtle.value(s, RDFS.label)), p.fragment, str(turtle.value(o, RDFS.label) or o))
        for s, p, o in turtle
        if p in KG
    ]
    assert sorted(facts) == asserted(news)
    assert turtle.value(named(turtle, ADA), KG.dateOfBirth).datatype == XSD.gYear
    assert set(turtle.subjects(RDF.type, KG.Person)) == {named(turtle, ADA), named(turtle, BO)}
    assert named(turtle, "Acme") is None
    assert named(read(news, at="2020-01-01"), "Acme")


@pytest.mark.parametrize("form", SYNTAXES)
def test_an_empty_selection_is_an_empty_graph(form):
    with KnowledgeGraph("kg") as graph:
        assert len(read(graph, form)) == 0


def test_any_text_comes_back_as_it_is_stored():
    with KnowledgeGraph("kg") as graph:

        @settings(max_examples=15)
        @given(st.text(st.sampled_from(AWKWARD + "'\n\r\x7f\x85u"), max_size=12))
        def check(text):
            add(graph, said(ADA, "award", f"Prize {text} Medal"))
            [fact] = graph.facts(ADA)
            assert all(list(read(graph, form).objects(None, KG.award)) == [Literal(fact.value)] for form in SYNTAXES)
            graph.retract("d1")

        check()


def test_schema_org_has_its_own_terms_alone_and_the_rest_is_listed(news):
    add(news, said(BO, "causeOfDeath", "flu", "d7"), said("Acme", "affiliate", ADA, "d7", object_type="person"))
    left = []
    triples = read(news, "jsonld", vocabulary="Schema.org", on_unmatched=left.append)
    ada, bo, acme = (named(triples, name, SDO.name) for name in (ADA, BO, "Acme"))
    assert {(ada, SDO.children, bo), (bo, SDO.parent, ada), (ada, RDF.type, SDO.Person)} <= set(triples)
    assert list(triples.subject_objects(SDO.affiliation)) == [(ada, acme)]
    assert all(p in SDO or p == RDF.type for p in triples.predicates())
    assert [fact.statement for fact in left] == [f"{BO}: cause of death flu"]


def test_wikidata_gets_things_where_it_wants_them(news):
    Path("items.nt").write_text(f'<{WD.Q49757}> <{RDFS.label}> "poet"@en .')
    news.load("items.nt")
    add(news, report(ADA, "award", "Big Prize", "d7", "2023-01-01"))
    triples = read(news, vocabulary="wikidata")
    ada = named(triples, ADA)
    assert {(ada, WDT.P31, WD.Q5), (ada, WDT.P106, WD.Q49757), (ada, WDT.P40, named(triples, BO))} <= set(triples)
    assert triples.value(ada, WDT.P166) == named(triples, "Big Prize") is not None


def test_a_mapping_may_come_from_a_file():
    mapping = "ex:parentOf <http://www.w3.org/2002/07/owl#inverseOf> kg:parent ."
    Path("mine.ttl").write_text(TURTLE_PREFIXES + mapping)
    with KnowledgeGraph("kg") as graph:
        add(graph, said(ADA, "child", BO))
        triples = read(graph, vocabulary="mine.ttl")
    assert (named(triples, ADA), rdflib.URIRef("http://example.org/parentOf"), named(triples, BO)) in triples


def test_an_attribute_keeps_its_label_and_unit_and_follows_a_mapping(graph):
    add(graph, said("Fuji", "attribute/標高", "about 3,776.5 m"), said(ADA, "title", "poet"))
    triples = read(graph, "jsonld", relation="標高")
    height = named(triples, "標高")
    assert float(triples.value(named(triples, "Fuji"), height)) == 3776.5
    assert triples.value(triples.value(None, RDF.predicate, height), KG.unit) == Literal("m")
    assert named(triples, ADA) is None
    assert "about 3776.5 m" in exported(graph, "csv")
    load_turtle(graph, f"ex:height <{rdflib.OWL.equivalentProperty}> <{height}> .")
    assert len(list(read(graph, vocabulary="own").objects(None, rdflib.URIRef("http://example.org/height")))) == 1
