"""Check the store: each record against the SHACL shapes, and the records against one another."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from kgupdate.graph.looking.shapes import Shapes
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.vocabulary import KG, RDF, XSD
from kgupdate.ontology import attribute_at, local_name, target_relations
from kgupdate.resources import bundled
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

_RECORDS_AT_ONCE = 10_000
_VALUE_TYPES = {"date": {XSD.date, XSD.gYearMonth, XSD.gYear}, "phrase": {XSD.string}}


class Problem(NamedTuple):
    record: str
    message: str


def validate(store: Store, on_progress: Callable[[int, int], None]) -> list[Problem]:
    lookup.read_head(store)
    shapes = Shapes()
    rows = lookup.select_for(store, "records-of-type", "types", shapes.rules_by_class)
    iris = sorted({row["s"].value for row in rows})
    problems = list(_across_records(store))
    for start in range(0, len(iris), _RECORDS_AT_ONCE):
        records = lookup.fetch_records(store, iris[start : start + _RECORDS_AT_ONCE])
        problems += map(Problem._make, shapes.violations(records))
        problems += (Problem(iri, message) for iri, record in records.items() for message in _against_ontology(record))
        on_progress(start + len(records), len(iris))
    return sorted(problems)


def _across_records(store: Store) -> Iterator[Problem]:
    """Each check is a query, and its opening comment is the message."""
    for path in sorted((bundled("queries") / "internal").glob("check-*.rq")):
        message = path.read_text(encoding="utf-8").splitlines()[0].removeprefix("# ")
        yield from (Problem(row["record"].value, message) for row in store.select(fill(path.stem)))


def _against_ontology(record: Record) -> Iterator[str]:
    if record.term(RDF.type) != KG.Fact or not (record.term(RDF.predicate) and record.term(RDF.object)):
        return
    predicate = record[RDF.predicate]
    relation = target_relations().get(local_name(predicate))
    if (relation is None or relation.iri != predicate) and attribute_at(predicate):
        return
    datatype = getattr(record.term(RDF.object), "datatype", None)
    if relation is None:
        yield f"{predicate} is not a relation of the ontology."
    elif record.get(KG.status) == "accepted" and datatype not in _VALUE_TYPES.get(relation.kind, {None}):
        yield f"The value of {relation.name} must be a {relation.kind}."
