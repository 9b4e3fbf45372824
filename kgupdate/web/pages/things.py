"""The page of an entity, and that of a fact."""

from fastapi import Request, Response

from kgupdate.web.rendering import render


def entity_page(request: Request, iri: str) -> Response:
    return render(request, "base.html")


def fact_page(request: Request, iri: str) -> Response:
    return render(request, "base.html")
