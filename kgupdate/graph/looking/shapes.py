"""Hold records to the SHACL shapes of `ontology/shapes.ttl`.

pySHACL is slow, and most records look alike to a shape. So it is shown one record of each look, and the others only
if that one fails.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pyshacl
import rdflib
from pyoxigraph import Literal, NamedNode
from rdflib.namespace import SH

from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.vocabulary import RDF, XSD
from kgupdate.ontology import local_name
from kgupdate.resources import bundled

_BLIND_TO_CONTENT = {SH.path, SH.minCount, SH.maxCount, SH.nodeKind, SH.datatype}
_COMPARING = SH.equals, SH.disjoint, SH.lessThan, SH.lessThanOrEquals


class _Rule(NamedTuple):
    """A property shape."""

    node: rdflib.term.Node
    properties: tuple[NamedNode, ...]
    """Its path, and any that it compares that with."""
    reads_content: bool
    """More matters to it than how many values there are, and of what kind."""

    def look_of(self, record: Record) -> Hashable:
        values = [record.values.get(predicate, ()) for predicate in self.properties]
        return tuple(map(tuple, values)) if self.reads_content else tuple(map(_kind, values[0]))

    def compares_other_than_numbers(self, record: Record) -> bool:
        """pySHACL would fail on these with an exception, and report nothing."""
        values = (value for predicate in self.properties for value in record.values.get(predicate, ()))
        return len(self.properties) > 1 and any(_kind(value) != XSD.integer for value in values)


class _Violation(NamedTuple):
    rule: rdflib.term.Node
    record: str
    message: str


class Shapes:
    def __init__(self) -> None:
        self._graph = rdflib.Graph().parse(bundled("ontology") / "shapes.ttl")
        self.rules_by_class: dict[NamedNode, list[_Rule]] = defaultdict(list)
        for shape, target in self._graph.subject_objects(SH.targetClass):
            self.rules_by_class[NamedNode(str(target))] += map(self._rule, self._graph.objects(shape, SH.property))

    def violations(self, records: Mapping[str, Record]) -> Iterator[tuple[str, str]]:
        """The IRI of a record, and what is wrong with it."""
        alike: dict[tuple[_Rule, Hashable], list[str]] = defaultdict(list)
        for iri, record in records.items():
            for record_class in record.values.get(RDF.type, ()):
                for rule in self.rules_by_class.get(record_class, ()):
                    if rule.compares_other_than_numbers(record):
                        yield iri, f"{local_name(rule.properties[0].value)}: Only whole numbers can be compared"
                    else:
                        alike[rule, rule.look_of(record)].append(iri)
        samples = [(rule, iris[0]) for (rule, _), iris in alike.items()]
        failed = {(found.rule, found.record) for found in self._check(samples, records)}
        suspects = [(rule, iri) for (rule, _), iris in alike.items() if (rule.node, iris[0]) in failed for iri in iris]
        yield from ((found.record, found.message) for found in self._check(suspects, records))

    def _rule(self, node: rdflib.term.Node) -> _Rule:
        paths = (path for parameter in (SH.path, *_COMPARING) for path in self._graph.objects(node, parameter))
        reads_content = not set(self._graph.predicates(node)) <= _BLIND_TO_CONTENT
        return _Rule(node, tuple(NamedNode(str(path)) for path in paths), reads_content)

    def _check(self, cases: Iterable[tuple[_Rule, str]], records: Mapping[str, Record]) -> Iterator[_Violation]:
        """Run pySHACL, with each rule aimed at just the records that it is paired with."""
        shapes, data = self._graph + rdflib.Graph(), rdflib.Graph()
        for rule, iri in cases:
            subject = rdflib.URIRef(iri)
            shapes.add((rule.node, SH.targetNode, subject))
            for predicate in rule.properties:
                for value in records[iri].values.get(predicate, ()):
                    data.add((subject, rdflib.URIRef(predicate.value), _rdflib_term(value)))
        _, report, _ = pyshacl.validate(data, shacl_graph=shapes, inplace=True)
        for result in report.objects(None, SH.result):
            said = dict(report.predicate_objects(result))
            message = f"{local_name(str(said[SH.resultPath]))}: {said[SH.resultMessage]}"
            yield _Violation(said[SH.sourceShape], str(said[SH.focusNode]), message)


def _kind(term: Any) -> Hashable:
    """Any string is well formed, and so is an integer in digits. Other literals stand for themselves."""
    if not isinstance(term, Literal):
        return type(term).__name__
    datatype = term.datatype
    return (
        datatype
        if datatype == XSD.string or (datatype == XSD.integer and term.value.removeprefix("-").isdecimal())
        else term
    )


def _rdflib_term(term: Any) -> rdflib.term.Identifier:
    if not isinstance(term, Literal):
        return rdflib.URIRef(term.value) if isinstance(term, NamedNode) else rdflib.BNode()
    plain = term.language or term.datatype == XSD.string
    return rdflib.Literal(term.value, lang=term.language, datatype=None if plain else term.datatype.value)
