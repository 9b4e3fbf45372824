"""Say who is who: merge, split and link."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response

from kgupdate.errors import InputError
from kgupdate.graph.browsing import entities
from kgupdate.web.parameters import FormField
from kgupdate.web.rendering import redirect, render
from kgupdate.web.site import Maintainer, TheSite, maintainer_of, read

router = APIRouter(prefix="/entity", dependencies=[Depends(maintainer_of)])

Documents = Annotated[list[str] | None, Form(alias="document")]


@router.get("/merge")
def choose_twin(request: Request, iri: str, q: Annotated[str, Query(max_length=500)] = "") -> Response:
    entity = read(request, entities.identify, iri)
    words = q.strip() or entities.telling_word(entity)
    found = read(request, entities.namesakes, entity, words)
    return render(request, "merge.html", entity=entity, words=words, found=found)


@router.post("/merge")
def merge(request: Request, site: TheSite, visitor: Maintainer, duplicate: FormField, into: FormField) -> Response:
    with site.deciding:
        [made] = site.graph.entity_link(duplicate, into, reviewer=visitor.name).decisions
    return redirect(request, site.href(made.about or ""), done=[made])


@router.get("/split")
def choose_documents(request: Request, iri: str) -> Response:
    entity = read(request, entities.identify, iri)
    appearances, more = read(request, entities.appearances, entity)
    return render(request, "split.html", entity=entity, appearances=appearances, more=more)


@router.post("/split")
def split(
    request: Request, site: TheSite, visitor: Maintainer, entity: FormField, documents: Documents = None
) -> Response:
    if not documents:
        raise InputError("select at least one document first")
    with site.deciding:
        summary = site.graph.entity_split(entity, documents=documents, reviewer=visitor.name)
    return redirect(request, site.href(entity), done=summary.decisions)


@router.post("/link")
def link(
    request: Request,
    site: TheSite,
    visitor: Maintainer,
    entity: FormField,
    to: FormField,
    documents: Documents = None,
    back: FormField = "/review",
) -> Response:
    with site.deciding:
        summary = site.graph.entity_link(entity, to, documents=documents or (), reviewer=visitor.name)
    return redirect(request, back, done=summary.decisions)
