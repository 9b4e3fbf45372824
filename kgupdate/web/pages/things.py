"""The page of an entity, and that of a fact."""

from fastapi import APIRouter, Request, Response

from kgupdate.graph.browsing import entities, explaining
from kgupdate.web.pictures import neighbourhood
from kgupdate.web.rendering import redirect, render
from kgupdate.web.site import read, site_of

router = APIRouter()


@router.get("/entity")
def entity_page(request: Request, iri: str) -> Response:
    dossier = read(request, entities.dossier, iri)
    if dossier.entity.iri != iri:
        return redirect(request, site_of(request).href(dossier.entity.iri))
    return render(request, "entity.html", dossier=dossier, neighbours=neighbourhood(iri, dossier.cards))


def fact_page(request: Request, iri: str) -> Response:
    return render(request, "fact.html", story=read(request, explaining.story, iri))
