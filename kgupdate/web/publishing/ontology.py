"""The vocabulary, with the user's own relations, and the shapes."""

from functools import cache

from fastapi import APIRouter, Request, Response
from pyoxigraph import RdfFormat, Triple, parse

from kgupdate.graph.looking.views import memory_of
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.resources import bundled
from kgupdate.web.publishing.negotiation import GRAPH_TYPES, HTML, PAGE_TYPES, negotiate, rdf_response
from kgupdate.web.publishing.tables import triples_page
from kgupdate.web.site import TheSite

router = APIRouter()


@router.get("/ontology")
def vocabulary(request: Request, site: TheSite) -> Response:
    definitions = sorted(memory_of(site.graph.store).head.definitions)
    own = (quad.triple for text in definitions for quad in parse(text, RdfFormat.TURTLE, rename_blank_nodes=True))
    triples = list(dict.fromkeys([*_bundled("kgupdate.ttl"), *own, *_bundled("records.ttl")]))
    if (media_type := negotiate(request, PAGE_TYPES)) != HTML:
        return rdf_response(request, triples, media_type)
    return triples_page(request, "Ontology", triples, f"The relations, and the records beside them. kg: is {KG.iri}.")


@router.get("/ontology/shapes")
def shapes(request: Request) -> Response:
    return rdf_response(request, _bundled("shapes.ttl"), negotiate(request, GRAPH_TYPES))


@cache
def _bundled(name: str) -> list[Triple]:
    return [quad.triple for quad in parse(path=bundled("ontology") / name, rename_blank_nodes=True)]
