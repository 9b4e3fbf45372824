"""Fill the templates. Every value is escaped."""

import re
from collections.abc import Iterable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kgupdate.dates import in_words
from kgupdate.graph.browsing import queue
from kgupdate.graph.browsing.filters import Filters
from kgupdate.graph.browsing.reader import Searcher
from kgupdate.graph.looking.views import DecisionView
from kgupdate.graph.stored.model import ACCEPTANCE_BAR
from kgupdate.ontology import target_relations
from kgupdate.web.addresses import path_of, root_of, without_root
from kgupdate.web.schemas import MAX_ITEMS
from kgupdate.web.site import read, site_of, visitor_of

_NOTICES = ("done", "undone")
"""Parameters that make any page report the decisions with these numbers."""

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "day": lambda iso: in_words(iso[:10]),
    "moment": lambda iso: f"{in_words(iso[:10])}, {iso[11:16]} UTC",
    "percent": "{:.0%}".format,
    "number": "{:,}".format,
    "count": lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
    "without_iris": partial(re.compile(r" \(\w+:\S+\)").sub, ""),
    "sentence": lambda text: text[:1].upper() + text[1:],
}
_templates.globals |= {"target_relations": target_relations, "ACCEPTANCE_BAR": ACCEPTANCE_BAR}


def compile_templates() -> None:
    for name in _templates.list_templates():
        _templates.get_template(name)


def render(request: Request, template: str, *, status: int = 200, **values: Any) -> HTMLResponse:
    return render_bare(request, template, status=status, **read(request, _surroundings, request), **values)


def render_bare(request: Request, template: str, *, status: int, **values: Any) -> HTMLResponse:
    """Without a look at the store, which may be what has failed."""
    common = {"request": request, "site": site_of(request), "visitor": visitor_of(request), "root": root_of(request)}
    page = _templates.get_template(template).render(common, here=partial(address_of, request), **values)
    return HTMLResponse(page, status)


def redirect(request: Request, back: str, **notices: Iterable[DecisionView]) -> RedirectResponse:
    """To a page of this site, whatever `back` holds."""
    path, _, query = back.partition("?")
    numbers = {name: " ".join(str(decision.id) for decision in decisions) for name, decisions in notices.items()}
    query = urlencode(dict(parse_qsl(query)) | numbers)
    path = quote(without_root(path, root_of(request)), "/%")
    return RedirectResponse(_address(request, path, query), HTTPStatus.SEE_OTHER)


def address_of(request: Request, **changes: object) -> str:
    """This page's address, with some parameters changed. None removes one."""
    parameters = {**request.query_params, **dict.fromkeys(_NOTICES), **changes}
    query = urlencode({name: value for name, value in parameters.items() if value})
    return _address(request, quote(request.scope["path"]), query)


def _address(request: Request, path: str, query: str) -> str:
    return f"{root_of(request)}/{path.lstrip('/')}{'?' * bool(query)}{query}"


def _surroundings(reader: Searcher, request: Request) -> dict[str, Any]:
    values: dict[str, Any] = {"href": partial(path_of, base=reader.memory.minter.base)}
    if not reader.public:
        values["waiting"] = queue.doubts(reader, Filters()).total()
        for notice in (name for name in _NOTICES if name in request.query_params):
            words = request.query_params[notice].split()[:MAX_ITEMS]
            values[notice] = queue.receipt(reader, (int(word[:18]) for word in words if word.isdecimal()))
    return values
