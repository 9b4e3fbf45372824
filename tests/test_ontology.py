import pytest
import rdflib

from kgupdate.errors import InputError
from kgupdate.ontology import all_relations, relation_named, target_relations
from tests.helpers import ROOT

CHILDREN = {
    None: "title award causeOfDeath affiliate foundedBy",
    "relatedDate": "dateOfDeath dateOfBirth inception",
    "relatedLocation": "placeOfBirth placeOfDeath nationality residence headquarters",
    "relatedOrganization": "employeeOf memberOf educatedAt founderOf parentOrganization subsidiary",
    "relatedPerson": "associateOf spouse child parent sibling topMember",
}


def test_each_target_relation_stands_under_its_abstract_parent():
    expected = {name: parent for parent, names in CHILDREN.items() for name in names.split()}
    assert {name: relation.parent for name, relation in target_relations().items()} == expected
    assert {name for name, relation in all_relations().items() if relation.abstract} == set(CHILDREN) - {None}


def test_an_inverse_leads_back_and_one_of_the_two_is_recorded():
    pairs = [(one, relation_named(one.inverse)) for one in target_relations().values() if one.inverse]
    assert {"foundedBy", "child", "spouse", "subsidiary"} <= {one.name for one, _ in pairs}
    for one, other in pairs:
        assert other.inverse == one.name
        assert one.symmetric or one.recorded_as_inverse != other.recorded_as_inverse


def test_an_abstract_or_unknown_relation_is_refused_with_the_valid_ones():
    for name in ("relatedPerson", "worksAt"):
        with pytest.raises(InputError, match=f"{name}.*employeeOf"):
            relation_named(name)


def test_the_shipped_model_knows_every_relation(extractor):
    assert set(extractor.manifest.relations) == set(target_relations())


@pytest.mark.parametrize("name", ["kgupdate", "records", "shapes"])
def test_another_parser_reads_the_turtle(name):
    assert len(rdflib.Graph().parse(ROOT / "ontology" / f"{name}.ttl")) > 50
