import random

import pyshacl
import pytest
import rdflib
from pyoxigraph import Literal, NamedNode
from rdflib.namespace import SH

from kgupdate import KnowledgeGraph
from kgupdate.graph.looking.shapes import Shapes
from kgupdate.graph.stored.lookup import Record, fetch_records
from kgupdate.graph.stored.vocabulary import OA, RDF, XSD
from kgupdate.ontology import local_name
from tests.helpers import EXAMPLE, ROOT, rows

SHAPES = rdflib.Graph().parse(ROOT / "ontology/shapes.ttl")
TYPED = [("x", "integer"), ("1.5", "decimal")]
TYPED += [("maybe", "boolean"), ("2020-02-31", "date"), ("2020", "gYear"), ("noon", "dateTime")]
NUMBERS = [Literal(-1), Literal(9999)]
STRAYS = [*NUMBERS, NamedNode("urn:x"), Literal(""), Literal("odd"), Literal("accepted", language="en")]
STRAYS += [Literal(text, datatype=XSD[datatype]) for text, datatype in TYPED]


def plain_pyshacl(records):
    lines = (f"<{iri}> {p} {o} ." for iri, record in records.items() for p in record.values for o in record.values[p])
    _, report, _ = pyshacl.validate(rdflib.Graph().parse(data="\n".join(lines), format="nt"), shacl_graph=SHAPES)
    results = [dict(report.predicate_objects(result)) for result in report.objects(None, SH.result)]
    return [(str(r[SH.focusNode]), f"{local_name(str(r[SH.resultPath]))}: {r[SH.resultMessage]}") for r in results]


@pytest.mark.parametrize("seed", range(2))
def test_damage_gives_the_violations_that_plain_pyshacl_finds(seed, extractor):
    with KnowledgeGraph("kg") as graph:
        graph.run(EXAMPLE, extractor=extractor)
        records = fetch_records(graph.store, (iri for (iri,) in rows(graph, "SELECT ?s { GRAPH ?g { ?s a ?class } }")))
    chance = random.Random(seed)
    for record in records.values():
        for predicate, values in sorted(record.values.items(), key=lambda item: item[0].value):
            if chance.random() < 0.2:
                stray = chance.choice(STRAYS if predicate not in (OA.start, OA.end) else NUMBERS)
                record.values[predicate] = chance.choice([[], [stray], list({*values, stray})])
    found = sorted(Shapes().violations(records))
    assert len(found) > 150
    assert found == sorted(plain_pyshacl(records))


def test_every_rule_of_a_class_is_a_property_shape_since_no_other_is_run():
    terms = {term for shape in SHAPES.subjects(SH.targetClass) for term in SHAPES.predicates(shape)}
    assert terms == {rdflib.RDF.type, SH.targetClass, SH.property}


def test_offsets_that_pyshacl_cannot_compare_are_a_violation():
    record = Record()
    record.values = {RDF.type: [OA.TextPositionSelector], OA.end: [Literal(5)]}
    record.values[OA.start] = [Literal("x", datatype=XSD.integer)]
    assert list(Shapes().violations({"urn:x": record})) == [("urn:x", "start: Only whole numbers can be compared")]
