"""Try a text, run a query, and read about the API."""

from itertools import takewhile
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kgupdate.errors import InputError
from kgupdate.graph.browsing.previewing import preview
from kgupdate.graph.looking.querying import named_queries
from kgupdate.web.rendering import redirect, render
from kgupdate.web.schemas import DocumentIn
from kgupdate.web.site import Anyone, Maintainer, TheSite, read

router = APIRouter()

_FIRST_EXAMPLE = "some-facts"


@router.get("/try")
def blank(request: Request, _: Maintainer) -> Response:
    return render(request, "try.html", given=DocumentIn(text=""), previews=None, failed=None)


@router.post("/try")
def try_text(request: Request, site: TheSite, _: Maintainer, given: Annotated[DocumentIn, Form()]) -> Response:
    try:
        previews = read(request, preview, site.extract(given.document()))
    except InputError as error:
        return render(request, "try.html", status=400, given=given, previews=None, failed=str(error))
    return render(request, "try.html", given=given, previews=previews, failed=None)


@router.post("/try/add")
def add_text(request: Request, site: TheSite, _: Maintainer, given: Annotated[DocumentIn, Form()]) -> Response:
    site.add([given.document()])
    return redirect(request, "/")


@router.get("/query")
def query(request: Request, visitor: Anyone, example: str = _FIRST_EXAMPLE, query: str = "") -> Response:
    texts = {name: path.read_text(encoding="utf-8") for name, path in named_queries().items()}
    texts = {name: text for name, text in texts.items() if visitor.maintainer or "kg:internalRecords" not in text}
    examples = {name: _opening_comment(text) for name, text in texts.items()}
    return render(request, "query.html", examples=examples, example=example, text=query or texts.get(example, ""))


@router.get("/api")
def describe_api(request: Request) -> Response:
    return render(request, "api.html", api=request.app.openapi())


def _opening_comment(query: str) -> str:
    return " ".join(line.lstrip("# ") for line in takewhile(lambda line: line.startswith("#"), query.splitlines()))
