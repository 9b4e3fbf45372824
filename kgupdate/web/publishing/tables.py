"""Show any triples as a page, a table for each subject."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from fastapi import Request, Response
from pyoxigraph import BlankNode, NamedNode, Triple

from kgupdate.graph.vocabulary import KG
from kgupdate.ontology import local_name
from kgupdate.sources.urls import is_on_the_web
from kgupdate.web.publishing.negotiation import SHORT_NAMES, path_under, shared
from kgupdate.web.rendering import render
from kgupdate.web.site import site_of


class Shown(NamedTuple):
    text: str
    href: str | None = None
    anchor: str | None = None


def triples_page(request: Request, title: str, triples: Iterable[Triple], lead: str | None = None) -> Response:
    base = site_of(request).minter.base

    def shown(term: Any) -> Shown:
        if not isinstance(term, NamedNode):
            return Shown("(see the Turtle)" if isinstance(term, BlankNode) else term.value)
        iri = term.value
        short = (iri.replace(start, f"{prefix}:") for prefix, start in SHORT_NAMES.items() if iri.startswith(start))
        if iri.startswith(KG.iri):
            href = f"/ontology#{local_name(iri)}"
        elif iri.startswith(base):
            href = path_under(base, iri)
        else:
            href = iri if is_on_the_web(iri) else ""
        return Shown(next(short, iri.removeprefix(base)), href, iri.partition("#")[2])

    subjects: dict[Any, dict[Any, list[Shown]]] = {}
    for subject, predicate, value in triples:
        if isinstance(subject, NamedNode):
            subjects.setdefault(subject, {}).setdefault(predicate, []).append(shown(value))
    tables = [(shown(s), [(shown(p), values) for p, values in said.items()]) for s, said in subjects.items()]
    return shared(request, render(request, "publishing/triples.html", title=title, lead=lead, tables=tables))
