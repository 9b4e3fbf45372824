"""Describe what is published: the dataset in VoID, and the endpoint as a SPARQL service."""

from collections.abc import Iterator
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Request, Response
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple

from kgupdate.graph.model import Head
from kgupdate.graph.views import memory_of
from kgupdate.graph.vocabulary import DCT, KG, OA, PROV, RDF, RDFS, SCHEMA, SKOS, Namespace
from kgupdate.ontology import local_name
from kgupdate.stores.base import Row, Store
from kgupdate.stores.sparql import fill
from kgupdate.web.publishing.negotiation import GRAPH_TYPES, HTML, PAGE_TYPES, VOID, negotiate, rdf_response
from kgupdate.web.publishing.tables import triples_page
from kgupdate.web.site import TheSite, site_of

SD = Namespace("http://www.w3.org/ns/sparql-service-description#")
_FORMATS = Namespace("http://www.w3.org/ns/formats/")
_GRAPH_FORMATS = [NamedNode(syntax.iri) for name in GRAPH_TYPES if (syntax := RdfFormat.from_media_type(name))]
_RESULT_FORMATS = [_FORMATS[f"SPARQL_Results_{name}"] for name in ("JSON", "XML", "CSV", "TSV")]

_counted: WeakKeyDictionary[Store, tuple[Head, list[Row]]] = WeakKeyDictionary()
_counting = Lock()

router = APIRouter()


@router.get("/.well-known/void")
@router.get("/void")
def void(request: Request, site: TheSite) -> Response:
    media_type, store = negotiate(request, PAGE_TYPES), site.graph.store
    triples = list(_void(store, memory_of(store).head, str(request.base_url)))
    if media_type == HTML:
        return triples_page(request, "About this dataset", triples, "What the public can see, in the VoID vocabulary.")
    return rdf_response(request, triples, media_type)


def service_description(request: Request, media_type: str) -> Response:
    endpoint = NamedNode(f"{request.base_url}sparql")
    triples = _described(
        endpoint,
        (RDF.type, SD.Service),
        (SD.endpoint, endpoint),
        (SD.supportedLanguage, SD.SPARQL11Query),
        *((SD.resultFormat, syntax) for syntax in (*_RESULT_FORMATS, *_GRAPH_FORMATS)),
        (SD.defaultDataset, _dataset(site_of(request).minter.base)),
    )
    return rdf_response(request, triples, media_type)


def _dataset(base: str, part: str = "dataset") -> NamedNode:
    return NamedNode(f"{base}.well-known/void#{part}")


def _void(store: Store, head: Head, served_at: str) -> Iterator[Triple]:
    partitions = {_dataset(head.base, local_name(row["class"].value)): row for row in _counts(store, head)}
    latest = store.select(fill("revision-times", revisions=NamedNode(f"{head.base}revision/{head.revision}")))
    yield from _described(
        _dataset(head.base),
        (RDF.type, VOID.Dataset),
        (DCT.title, Literal(f"The knowledge graph at {head.base}")),
        (DCT.description, Literal("Accepted facts, each in a named graph of its own, with their provenance.")),
        *((DCT.modified, row["time"]) for row in latest),
        (VOID.uriSpace, Literal(head.base)),
        (VOID.sparqlEndpoint, NamedNode(f"{served_at}sparql")),
        (RDFS.seeAlso, NamedNode(f"{served_at}feed.atom")),
        *((VOID.vocabulary, NamedNode(ns.iri.removesuffix("#"))) for ns in (KG, PROV, OA, DCT, SKOS, SCHEMA)),
        *((VOID.feature, syntax) for syntax in _GRAPH_FORMATS),
        (VOID.entities, Literal(sum(int(row["count"].value) for row in partitions.values()))),
        *((VOID.exampleResource, row["example"]) for row in partitions.values()),
        *((VOID.classPartition, partition) for partition in partitions),
    )
    for partition, row in partitions.items():
        yield from _described(partition, (VOID["class"], row["class"]), (VOID.entities, row["count"]))


def _counts(store: Store, head: Head) -> list[Row]:
    """Counting reads an index entry for each fact, so it is done once for each revision."""
    with _counting:
        if store not in _counted or _counted[store][0] != head:
            _counted[store] = head, [row for row in store.select(fill("published-classes")) if "example" in row]
        return _counted[store][1]


def _described(subject: NamedNode, *properties: tuple[NamedNode, Any]) -> Iterator[Triple]:
    return (Triple(subject, predicate, value) for predicate, value in properties)
