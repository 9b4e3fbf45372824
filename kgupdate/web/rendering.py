"""Fill the templates. Every value is escaped."""

from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kgupdate.web.site import site_of, visitor_of

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(request: Request, template: str, *, status: int = 200, **values: Any) -> HTMLResponse:
    site = site_of(request)
    page = _templates.get_template(template)
    return HTMLResponse(page.render(request=request, site=site, visitor=visitor_of(request), **values), status)
