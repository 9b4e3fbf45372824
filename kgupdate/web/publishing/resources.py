"""Dereference the IRIs that kgupdate mints: the path of a request is the part after the store's base."""

import re
from collections.abc import Iterable
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pyoxigraph import Literal, NamedNode, Triple

from kgupdate.errors import NotFoundError
from kgupdate.graph.lookup import select_for
from kgupdate.graph.vocabulary import INTERNAL, KG, PUBLISHED, RDF, RDFS, UNPUBLISHED, as_iri
from kgupdate.sources.urls import is_on_the_web
from kgupdate.stores.base import Row, Store
from kgupdate.stores.sparql import Fragment, fill
from kgupdate.web.pages.things import entity_page, fact_page
from kgupdate.web.publishing.negotiation import HTML, PAGE_TYPES, negotiate, path_under, rdf_response, shared
from kgupdate.web.publishing.tables import triples_page
from kgupdate.web.site import Anyone, Site, TheSite

MAX_TRIPLES = 1_000
"""Of each kind in one description. A country may have a million facts."""

_ENCODED_LETTERS = re.compile(r"(?:%[89a-f][0-9a-f])+", re.IGNORECASE)
_PARTS_OF_A_FACT = (RDF.subject, RDF.object, KG.qualifier)

router = APIRouter()


class Records:
    """What one visitor may see of the records."""

    def __init__(self, store: Store, base: str, *, public: bool) -> None:
        self._store, self.base, self._facts = store, base, Literal(f"{base}fact/")
        self._graphs = [PUBLISHED] if public else [PUBLISHED, UNPUBLISHED, INTERNAL]

    def of(self, subjects: Iterable[NamedNode]) -> list[Triple]:
        rows = select_for(self._store, "records", "subjects", subjects)
        return _triples(row for row in rows if row["records"] in self._graphs)

    def pointing_at(self, node: NamedNode) -> list[Triple]:
        return [triple for graph in self._graphs for triple in self._select("referrers", node, graph=graph)]

    def asserted_of(self, node: NamedNode) -> list[Triple]:
        """The plain triples of an entity, or in a fact's graph."""
        return self._select("asserted-in" if node.value.startswith(self._facts.value) else "asserted-of", node)

    def _select(self, query: str, node: NamedNode, **others: NamedNode) -> list[Triple]:
        return _triples(
            self._store.select(fill(query, node=node, facts=self._facts, limit=Fragment(MAX_TRIPLES), **others))
        )


@router.get("/{path:path}")
def dereference(request: Request, site: TheSite, visitor: Anyone) -> Response:
    base = site.minter.base
    records = Records(site.graph.store, base, public=not visitor.maintainer)
    for node in _meant(request, base):
        own = records.of([node])
        if merged := [triple.object for triple in own if triple.predicate == KG.mergedInto]:
            return _redirect(request, site, own, _followed(records, merged[0]))
        if own or any(triple.predicate in _PARTS_OF_A_FACT for triple in records.pointing_at(node)):
            return _represent(request, records, node, own)
    raise NotFoundError("there is nothing at this address")


def _meant(request: Request, base: str) -> list[NamedNode]:
    """A base may have a path of its own, which a proxy may or may not have taken off."""
    path = _ENCODED_LETTERS.sub(lambda found: unquote(found[0]), request.scope["raw_path"].decode(errors="replace"))
    endings = dict.fromkeys([path.removeprefix("/"), path.removeprefix(urlsplit(base).path)])
    return list(filter(None, (as_iri(base + ending) for ending in endings)))


def _followed(records: Records, node: object) -> NamedNode:
    assert isinstance(node, NamedNode)
    further = [triple.object for triple in records.of([node]) if triple.predicate == KG.mergedInto]
    return _followed(records, further[0]) if further else node


def _redirect(request: Request, site: Site, own: list[Triple], target: NamedNode) -> Response:
    """A merge can be undone, so no cache may keep the redirect."""
    media_type = negotiate(request, PAGE_TYPES)
    if target.value.startswith(base := site.minter.base):
        location = path_under(base, target.value) + (f"?{request.url.query}" if request.url.query else "")
    elif media_type == HTML:
        location = site.href(target.value)
    elif is_on_the_web(target.value):
        location = target.value
    else:
        return rdf_response(request, own, media_type)
    return shared(request, RedirectResponse(location, HTTPStatus.MOVED_PERMANENTLY, {"Cache-Control": "no-cache"}))


def _represent(request: Request, records: Records, node: NamedNode, own: list[Triple]) -> Response:
    if (media_type := negotiate(request, PAGE_TYPES)) != HTML:
        return rdf_response(request, _description(records, node, own), media_type)
    said = {part for triple in own for part in (triple.predicate, triple.object)}
    if KG.status in said:
        return shared(request, fact_page(request, node.value))
    if not own or (RDFS.label in said and KG.Attribute not in said):
        return shared(request, entity_page(request, node.value))
    title = node.value.removeprefix(records.base).replace("/", " ").capitalize()
    return triples_page(request, title, _description(records, node, own))


def _description(records: Records, node: NamedNode, own: list[Triple]) -> list[Triple]:
    """Its record with those of its parts, its plain triples with the labels in them, and what refers to it."""
    asserted, referring = records.asserted_of(node), records.pointing_at(node)
    triples, seen, latest = list(own), {node}, [*own, *referring]
    while parts := [end for end in _ends(latest) if end.value.startswith(f"{node.value}#") and end not in seen]:
        seen.update(parts)
        latest = records.of(parts)
        triples += latest
    labels = [
        triple for triple in records.of(end for end in _ends(asserted) if end != node) if triple.predicate == RDFS.label
    ]
    return list(dict.fromkeys([*asserted, *triples, *labels, *referring]))


def _ends(triples: Iterable[Triple]) -> list[NamedNode]:
    return [end for triple in triples for end in (triple.subject, triple.object) if isinstance(end, NamedNode)]


def _triples(rows: Iterable[Row]) -> list[Triple]:
    return sorted((Triple(row["s"], row["p"], row["o"]) for row in rows), key=str)
