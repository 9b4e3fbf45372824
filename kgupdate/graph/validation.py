"""Check the store: each record against the SHACL shapes, and the records against one another."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import pyshacl
import rdflib
from pyoxigraph import Literal, NamedNode
from rdflib.namespace import SH

from kgupdate.graph import lookup
from kgupdate.graph.lookup import Record
from kgupdate.graph.vocabulary import KG, RDF, XSD
from kgupdate.ontology import attribute_at, local_name, target_relations
from kgupdate.resources import bundled
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

_RECORDS_AT_ONCE = 2_000
_VALUE_TYPES = {"date": {XSD.date, XSD.gYearMonth, XSD.gYear}, "phrase": {XSD.string}}


class Problem(NamedTuple):
    record: str
    message: str


def validate(store: Store, on_progress: Callable[[int, int], None]) -> list[Problem]:
    lookup.read_head(store)
    shapes = rdflib.Graph().parse(bundled("ontology") / "shapes.ttl")
    classes = lookup.nodes(map(str, shapes.objects(None, SH.targetClass)))
    iris = sorted({row["s"].value for row in lookup.select_for(store, "records-of-type", "types", classes)})
    problems = list(_across_records(store))
    for start in range(0, len(iris), _RECORDS_AT_ONCE):
        records = lookup.fetch_records(store, iris[start : start + _RECORDS_AT_ONCE])
        problems += _against_shapes(records, shapes)
        problems += (Problem(iri, message) for iri, record in records.items() for message in _against_ontology(record))
        on_progress(start + len(records), len(iris))
    return sorted(problems)


def _across_records(store: Store) -> Iterator[Problem]:
    """Each check is a query, and its opening comment is the message."""
    for path in sorted((bundled("queries") / "internal").glob("check-*.rq")):
        message = path.read_text(encoding="utf-8").splitlines()[0].removeprefix("# ")
        yield from (Problem(row["record"].value, message) for row in store.select(fill(path.stem)))


def _against_shapes(records: dict[str, Record], shapes: rdflib.Graph) -> Iterator[Problem]:
    data = rdflib.Graph()
    for iri, record in records.items():
        for predicate, values in record.values.items():
            for value in values:
                data.add((rdflib.URIRef(iri), rdflib.URIRef(predicate.value), _rdflib_term(value)))
    _, report, _ = pyshacl.validate(data, shacl_graph=shapes, inplace=True)
    for result in report.objects(None, SH.result):
        path = local_name(str(report.value(result, SH.resultPath) or ""))
        yield Problem(str(report.value(result, SH.focusNode)), f"{path}: {report.value(result, SH.resultMessage)}")


def _rdflib_term(term: NamedNode | Literal) -> rdflib.term.Identifier:
    if not isinstance(term, Literal):
        return rdflib.URIRef(term.value)
    plain = term.language or term.datatype == XSD.string
    return rdflib.Literal(term.value, lang=term.language, datatype=None if plain else term.datatype.value)


def _against_ontology(record: Record) -> Sequence[str]:
    if record.term(RDF.type) != KG.Fact or not (record.term(RDF.predicate) and record.term(RDF.object)):
        return []
    predicate, value = record[RDF.predicate], record.term(RDF.object)
    relation = target_relations().get(local_name(predicate))
    if (relation is None or relation.iri != predicate) and attribute_at(predicate):
        return []
    if relation is None:
        return [f"{predicate} is not a relation of the ontology."]
    fits = getattr(value, "datatype", None) in _VALUE_TYPES.get(relation.kind, {None})
    return (
        []
        if fits or record.get(KG.status) != "accepted"
        else [f"The value of {relation.name} must be a {relation.kind}."]
    )
