"""The front page: what is new, and search."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response

from kgupdate.errors import NotFoundError
from kgupdate.graph.browsing import entities, news
from kgupdate.graph.browsing.filters import Filters
from kgupdate.graph.browsing.reader import Searcher
from kgupdate.ontology import relation_named
from kgupdate.web.parameters import Position, Search
from kgupdate.web.pictures import chart
from kgupdate.web.rendering import render
from kgupdate.web.site import read

router = APIRouter()

_FACTS_A_PAGE = 20
_RELATIONS_OFFERED = 60


@router.get("/")
def front(request: Request, filters: Search, before: Position = None) -> Response:
    return render(request, "front.html", filters=filters, **read(request, _contents, filters, before))


def _contents(reader: Searcher, filters: Filters, before: int | None) -> dict[str, Any]:
    page, overview = news.latest(reader, filters, _FACTS_A_PAGE, before), news.overview(reader, filters)
    offered = {name for name, _ in overview.relations.most_common(_RELATIONS_OFFERED)}
    if filters.relation and filters.relation in overview.relations:
        offered.add(filters.relation)
    about = filters.entity
    with suppress(NotFoundError):
        about = about and entities.identify(reader, about).value.text
    return {
        "page": page,
        "overview": overview,
        "chart": chart(overview.bars),
        "relations": sorted((relation_named(name).label, name) for name in offered),
        "named": news.entities_named(reader, filters.words, page.cards) if filters.words else [],
        "about": about,
    }
