"""Nanopublications in TriG: one for each fact, named by a hash of its content."""

from base64 import urlsafe_b64encode
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from pyoxigraph import Literal, NamedNode, RdfFormat

from kgupdate import __version__
from kgupdate.export import rdf
from kgupdate.export.facts import Fact, Report, holding, reports_of
from kgupdate.export.job import Format, Job
from kgupdate.graph.stored.minting import Minter
from kgupdate.graph.stored.vocabulary import (
    DCT,
    KG,
    PROV,
    RDF,
    RDFS,
    SCHEMA,
    Namespace,
    as_iri,
    date_literal,
    decimal,
    timestamp,
)

_NP = Namespace("http://www.nanopub.org/nschema#")
_MOST_REPORTS = 20
"""The network's servers refuse a nanopublication of more than 1,200 triples."""

_Term = NamedNode | Literal | str
"""A string is the end of an IRI of the nanopublication's own, whose start depends on all the rest."""
_Quad = tuple[str, _Term, NamedNode, _Term]
"""The graph first."""


def _write(job: Job) -> None:
    job.write_mark()
    rdf.write_lines(_lines(job), job.out, RdfFormat.TRIG, rdf.OUR_PREFIXES | {"np": _NP.iri})


def _lines(job: Job) -> Iterator[str]:
    start, agent = f"{job.head.base}np/", Minter(job.head.base).agent(f"kgupdate {__version__}")
    for facts in holding(job):
        reports = reports_of(job.store, (fact.iri for fact in facts))
        for fact in facts:
            quads = list(dict.fromkeys(_quads(fact, reports[fact.iri][:_MOST_REPORTS], agent)))
            iri = start + _artifact_code(quads, start)
            for graph, subject, predicate, value in quads:
                yield rdf.line(_node(subject, iri), predicate, _node(value, iri), _node(graph, iri))
        job.count(facts=len(facts))


def _node(term: _Term, iri: str) -> Any:
    return NamedNode(iri + term) if isinstance(term, str) else term


def _quads(fact: Fact, reports: list[Report], agent: str) -> Iterator[_Quad]:
    yield "#Head", "", RDF.type, _NP.Nanopublication
    yield "#Head", "", _NP.hasAssertion, "#assertion"
    yield "#Head", "", _NP.hasProvenance, "#provenance"
    yield "#Head", "", _NP.hasPublicationInfo, "#pubinfo"
    for claim in fact.claims:
        yield "#assertion", NamedNode(claim.subject.iri or ""), NamedNode(claim.relation.iri), fact.term(claim.value)
    yield from (("#provenance", *triple) for triple in _provenance(fact, reports) if triple[2] is not None)
    # rdflib rewrites "Z" as it parses, and would then find the hash wrong.
    created = timestamp(fact.record[PROV.generatedAtTime].replace("Z", "+00:00"))
    yield "#pubinfo", "", DCT.created, created
    yield "#pubinfo", "", PROV.wasAttributedTo, NamedNode(agent)
    yield "#pubinfo", "", RDFS.label, Literal(str(fact.claims[0]))
    subject, _, value, qualifier = fact.state.claim
    for thing in (subject, value, qualifier):
        if thing and thing.iri:
            yield "#pubinfo", NamedNode(thing.iri), RDFS.label, Literal(thing.text)


def _provenance(fact: Fact, reports: list[Report]) -> Iterator[tuple[_Term, NamedNode, Any]]:
    yield "#assertion", PROV.specializationOf, NamedNode(fact.iri)
    yield "#assertion", KG.status, Literal(fact.state.status)
    yield "#assertion", KG.confidence, decimal(fact.state.confidence)
    for detail in (KG.qualifier, KG.unit, KG.approximation):
        yield "#assertion", detail, fact.record.term(detail)
    yield from (("#assertion", PROV.wasDerivedFrom, NamedNode(report.document)) for report in reports)
    for report in reports:
        mention, document = NamedNode(report.mention), NamedNode(report.document)
        yield mention, KG.supports, "#assertion"
        yield mention, PROV.wasDerivedFrom, document
        yield mention, KG.quote, Literal(report.quote) if report.quote else None
        yield document, DCT.title, Literal(report.title) if report.title else None
        yield document, DCT.issued, date_literal(report.date) if report.date else None
        yield document, SCHEMA.url, as_iri(report.url or "")


def _artifact_code(quads: list[_Quad], start: str) -> str:
    """Module RA of the Trusty URI specification. A space stands for the code while it is worked out."""

    def ordered(term: _Term) -> tuple[str, ...]:
        if isinstance(term, Literal):
            return "literal", term.value, term.datatype.value
        return "iri", f"{start} {term}" if isinstance(term, str) else term.value

    def text(kind: str, value: str, datatype: str = "") -> str:
        escaped = value.replace("\\", "\\\\").replace("\n", "\\n")
        return f"{value}\n" if kind == "iri" else f"^{datatype} {escaped}\n"

    content = "".join(text(*term) for quad in sorted(tuple(map(ordered, quad)) for quad in quads) for term in quad)
    return "RA" + urlsafe_b64encode(sha256(content.encode()).digest()).decode().rstrip("=")


FORMATS = [Format("nanopub nanopubs nanopublications np", _write)]
