"""An export of Wikidata has only a label, and perhaps a description, of each item that it refers to."""

import pytest

from kgupdate import KnowledgeGraph
from tests.export.reading import exported
from tests.graph.users.graphs import ADA, PREFIXES, WD
from tests.helpers import add, load_turtle, said

UK, US = "United Kingdom", "United States"
CASES = [
    # The label, its description, the property that refers to it; the fact's relation, the story's country; the outcome
    ("Cambridge", "city in Cambridgeshire, England", "P19", "residence", UK, True),
    ("Cambridge", "city in Cambridgeshire, England", "P19", "residence", US, False),
    ("Cambridge", "city in Cambridgeshire, England", "P19", "residence", None, False),
    ("Cambridge", None, "P19", "residence", US, False),
    ("Paris", "capital of France", "P937", "residence", US, True),
    ("Paris", "city in Texas", "P19", "residence", None, False),
    ("Tarnvik", "village in Norway", "P19", "residence", "Sweden", False),
    ("Turin", None, "P19", "residence", US, True),
    ("Turin", None, "P19", "memberOf", "Italy", False),
    ("Sydney", "unisex given name", "P735", "residence", "Australia", False),
    ("Ford", None, "P734", "employeeOf", US, False),
    ("Ford", None, "P108", "employeeOf", US, True),
    ("Blue Horizon", "1979 novel by Bo Lind", "P800", "employeeOf", None, False),
    ("Moderate Party", "political party in Denmark", "P102", "memberOf", "Sweden", False),
    ("Moderate Party", "political party in Denmark", "P102", "memberOf", "Denmark", True),
    ("Brentwood School", "day school in Essex, England", "P69", "educatedAt", US, False),
    ("The Daily Post", "British daily newspaper", "P108", "employeeOf", "Australia", False),
    ("Acme Radio", "British broadcaster", "P108", "employeeOf", US, True),
    ("Cy Berg", "Danish politician", "P1365", "sibling", US, False),
    ("Cy Berg", "Danish politician", "P1365", "sibling", "Denmark", True),
    ("coach", None, "P3437", "title", None, False),
    ("coach", "one who trains a team", "P106", "title", None, True),
]


def load_export(graph, label, description, use):
    described = f'; <http://schema.org/description> "{description}"@en' if description else ""
    items = f'wd:Q1 rdfs:label "{ADA}"@en ; wdt:P31 wd:Q5 . wd:Q2 wdt:{use} wd:Q3 . wd:Q3 rdfs:label "{label}"@en'
    load_turtle(graph, f"{PREFIXES} {items} {described} .")


@pytest.mark.parametrize(("label", "description", "use", "relation", "country", "is_meant"), CASES)
def test_a_value_takes_such_an_item_only_where_it_fits(label, description, use, relation, country, is_meant):
    with KnowledgeGraph() as graph:
        load_export(graph, label, description, use)
        line = said(ADA, relation, label, document_country=country, subject=f"{WD}Q1", subject_scope="global")
        graph.review(accept=[outcome.fact for outcome in add(graph, line)])
        assert ("\tQ3" in exported(graph, "quickstatements")) == is_meant
