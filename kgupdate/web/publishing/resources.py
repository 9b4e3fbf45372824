"""Dereference the IRIs that kgupdate mints: the path of a request is the part after the store's base."""

import re
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pyoxigraph import NamedNode, Triple

from kgupdate.errors import NotFoundError
from kgupdate.graph.stored.vocabulary import KG, RDFS, as_iri
from kgupdate.sources.urls import is_on_the_web
from kgupdate.web.addresses import path_of, path_under, served_at
from kgupdate.web.pages.things import entity_page, fact_page
from kgupdate.web.publishing.descriptions import Describer
from kgupdate.web.publishing.negotiation import HTML, PAGE_TYPES, negotiate, rdf_response, shared
from kgupdate.web.publishing.tables import triples_page
from kgupdate.web.site import Anyone, TheSite

_ENCODED_LETTERS = re.compile(r"(?:%[89a-f][0-9a-f])+", re.IGNORECASE)
"""Those beyond ASCII. An IRI has them as they are, and keeps any other escape."""

router = APIRouter()


@router.get("/{path:path}")
def dereference(request: Request, site: TheSite, visitor: Anyone) -> Response:
    base = site.base
    describer = Describer(site.graph.store, base, public=not visitor.maintainer)
    for node in _meant(request, base):
        record = describer.records([node])
        if not (record or describer.is_in_a_fact(node)):
            continue
        media_type = negotiate(request, PAGE_TYPES)
        if (target := describer.merged_into(record)) and (moved := _redirect(request, base, target.value, media_type)):
            return moved
        if media_type == HTML and (page := _own_page(request, node.value, record)):
            return shared(request, page)
        triples = describer.description(node, record, f"{served_at(request)}sparql")
        if media_type == HTML:
            return triples_page(request, node.value.removeprefix(base).replace("/", " ").capitalize(), triples)
        return rdf_response(request, triples, media_type)
    raise NotFoundError("there is nothing at this address")


def _meant(request: Request, base: str) -> list[NamedNode]:
    """A base may have a path of its own, which a proxy may or may not have taken off."""
    path = _with_letters(request.scope["raw_path"].decode(errors="replace"))
    endings = dict.fromkeys([path.removeprefix("/"), path.removeprefix(_with_letters(urlsplit(base).path))])
    return list(filter(None, (as_iri(base + ending) for ending in endings)))


def _with_letters(path: str) -> str:
    return _ENCODED_LETTERS.sub(lambda found: unquote(found[0]), path)


def _redirect(request: Request, base: str, target: str, media_type: str) -> Response | None:
    """None where the target is no address, as a URN isn't. A merge can be undone, so no cache may keep a redirect."""
    if target.startswith(base):
        location = path_under(base, target) + (f"?{request.url.query}" if request.url.query else "")
    elif media_type == HTML:
        location = path_of(target, base)
    elif is_on_the_web(target):
        location = target
    else:
        return None
    return shared(request, RedirectResponse(location, HTTPStatus.MOVED_PERMANENTLY, {"Cache-Control": "no-cache"}))


def _own_page(request: Request, iri: str, record: list[Triple]) -> Response | None:
    """Facts and entities have one. Anything else is shown as its triples."""
    terms = {term for triple in record for term in (triple.predicate, triple.object)}
    if KG.status in terms:
        return fact_page(request, iri)
    is_entity = not record or (RDFS.label in terms and KG.Attribute not in terms)
    return entity_page(request, iri) if is_entity else None
