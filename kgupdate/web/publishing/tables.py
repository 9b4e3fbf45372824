"""Show any triples as a page, a table for each subject."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from fastapi import Request, Response
from pyoxigraph import Literal, NamedNode, Triple

from kgupdate.graph.stored.vocabulary import KG
from kgupdate.sources.urls import is_on_the_web
from kgupdate.web.addresses import path_under, root_under
from kgupdate.web.publishing.negotiation import SHORT_NAMES, shared
from kgupdate.web.rendering import render
from kgupdate.web.site import site_of


class Shown(NamedTuple):
    text: str
    href: str | None = None
    anchor: str | None = None


def triples_page(request: Request, title: str, triples: Iterable[Triple], lead: str | None = None) -> Response:
    base = site_of(request).base
    said: dict[NamedNode, dict[NamedNode, list[Shown]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value in triples:
        if isinstance(subject, NamedNode):
            said[subject][predicate].append(_shown(value, base))
    tables = [
        (_shown(subject, base), [(_shown(predicate, base), values) for predicate, values in properties.items()])
        for subject, properties in said.items()
    ]
    return shared(request, render(request, "triples.html", title=title, lead=lead, tables=tables))


def _shown(term: object, base: str) -> Shown:
    if isinstance(term, Literal):
        return Shown(term.value)
    if not isinstance(term, NamedNode):
        return Shown("(see the Turtle)")
    iri, anchor = term.value, term.value.partition("#")[2]
    if iri.startswith(KG.iri):
        return Shown(f"kg:{anchor}", f"{root_under(base)}/ontology#{anchor}", anchor)
    if iri.startswith(base):
        return Shown(iri.removeprefix(base), path_under(base, iri), anchor)
    short = (
        iri.replace(start, f"{prefix}:")
        for prefix, start in SHORT_NAMES.items()
        if iri.startswith(start) and iri != start
    )
    return Shown(next(short, iri), iri if is_on_the_web(iri) else None, anchor)
