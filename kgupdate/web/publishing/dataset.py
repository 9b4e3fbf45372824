"""Describe what is published: the dataset in VoID, and the endpoint as a SPARQL service."""

from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter, BackgroundTasks, Request, Response
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple

from kgupdate.graph.browsing.reader import Reader
from kgupdate.graph.looking.history import revisions_between
from kgupdate.graph.looking.views import memory_of
from kgupdate.graph.stored.vocabulary import DCT, KG, OA, PROV, RDF, RDFS, SCHEMA, SKOS, Namespace
from kgupdate.graph.working.memory import Memory
from kgupdate.ontology import local_name
from kgupdate.web.addresses import served_at
from kgupdate.web.publishing.negotiation import GRAPH_TYPES, HTML, PAGE_TYPES, VOID, negotiate, rdf_response
from kgupdate.web.publishing.tables import triples_page
from kgupdate.web.site import TheSite, site_of

SD = Namespace("http://www.w3.org/ns/sparql-service-description#")
_FORMATS = Namespace("http://www.w3.org/ns/formats/")
_GRAPH_FORMATS = [NamedNode(syntax.iri) for name in GRAPH_TYPES if (syntax := RdfFormat.from_media_type(name))]
_RESULT_FORMATS = [_FORMATS[f"SPARQL_Results_{name}"] for name in ("JSON", "XML", "CSV", "TSV")]

router = APIRouter()


@router.get("/.well-known/void")
@router.get("/void")
def void(request: Request, site: TheSite, afterwards: BackgroundTasks) -> Response:
    media_type, memory = negotiate(request, PAGE_TYPES), memory_of(site.graph.store)
    counts = site.census.by_class(memory.head, afterwards)
    triples = list(_void(memory, counts, served_at(request)))
    if media_type == HTML:
        return triples_page(request, "About this dataset", triples, "What the public can see, in the VoID vocabulary.")
    return rdf_response(request, triples, media_type)


def service_description(request: Request, media_type: str) -> Response:
    endpoint = NamedNode(f"{served_at(request)}sparql")
    triples = _described(
        endpoint,
        (RDF.type, SD.Service),
        (SD.endpoint, endpoint),
        (SD.supportedLanguage, SD.SPARQL11Query),
        *((SD.resultFormat, syntax) for syntax in (*_RESULT_FORMATS, *_GRAPH_FORMATS)),
        (SD.defaultDataset, _dataset(site_of(request).base)),
    )
    return rdf_response(request, triples, media_type)


def _dataset(base: str, part: str = "dataset") -> NamedNode:
    return NamedNode(f"{base}.well-known/void#{part}")


def _void(memory: Memory, counts: dict[str, int], url: str) -> Iterator[Triple]:
    """The examples are looked up each time: an IRI may name someone who has since been erased."""
    store, head = memory.store, memory.head
    partitions = {_dataset(head.base, local_name(kind)): kind for kind in counts}
    examples = Reader(memory, public=True).some_pointing_at_each(RDF.type, counts, 1)
    latest = revisions_between(store, head, head.revision, head.revision)
    yield from _described(
        _dataset(head.base),
        (RDF.type, VOID.Dataset),
        (DCT.title, Literal(f"The knowledge graph at {head.base}")),
        (DCT.description, Literal("Accepted facts, each in a named graph of its own, with their provenance.")),
        *((DCT.modified, row["time"]) for row in latest),
        (VOID.uriSpace, Literal(head.base)),
        (VOID.sparqlEndpoint, NamedNode(f"{url}sparql")),
        (RDFS.seeAlso, NamedNode(f"{url}feed.atom")),
        *((VOID.vocabulary, NamedNode(ns.iri.removesuffix("#"))) for ns in (KG, PROV, OA, DCT, SKOS, SCHEMA)),
        *((VOID.feature, syntax) for syntax in _GRAPH_FORMATS),
        (VOID.entities, Literal(sum(counts.values()))),
        *((VOID.exampleResource, NamedNode(iri)) for some in examples.values() for iri in some),
        *((VOID.classPartition, partition) for partition in partitions),
    )
    for partition, kind in partitions.items():
        yield from _described(partition, (VOID["class"], NamedNode(kind)), (VOID.entities, Literal(counts[kind])))


def _described(subject: NamedNode, *properties: tuple[NamedNode, Any]) -> Iterator[Triple]:
    return (Triple(subject, predicate, value) for predicate, value in properties)
