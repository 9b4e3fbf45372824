"""The proposals, and the decisions on facts."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response

from kgupdate.errors import InputError
from kgupdate.graph.browsing import queue
from kgupdate.graph.browsing.filters import Doubt
from kgupdate.web.parameters import FormField, Position, Search, Skip
from kgupdate.web.rendering import redirect, render
from kgupdate.web.schemas import MAX_ITEMS
from kgupdate.web.site import Maintainer, TheSite, maintainer_of, read

router = APIRouter(dependencies=[Depends(maintainer_of)])


_CASES_A_PAGE = 20
_DECISIONS_A_PAGE = 50


@router.get("/review")
def proposals(request: Request, filters: Search, doubt: Doubt | None = None, skip: Skip = 0) -> Response:
    return render(
        request,
        "review.html",
        cases=read(request, queue.waiting, filters, doubt, _CASES_A_PAGE, skip),
        doubts=read(request, queue.doubts, filters),
        doubt=doubt,
        filters=filters,
        skip=skip,
        step=_CASES_A_PAGE,
    )


@router.post("/review")
def decide(
    request: Request,
    site: TheSite,
    visitor: Maintainer,
    decision: Annotated[Literal["accept", "reject", "correct"], Form()],
    fact: Annotated[list[str] | None, Form(max_length=MAX_ITEMS)] = None,
    value: FormField = "",
    relation: FormField = "",
    ended: FormField = "",
    back: FormField = "/review",
) -> Response:
    if not fact:
        raise InputError("select at least one fact first")
    ruling = {"decision": decision, "new_value": value, "new_relation": relation, "new_ended": ended}
    with site.deciding:
        summary = site.graph.review([{"fact": one, **ruling} for one in fact], reviewer=visitor.name)
    return redirect(request, back, done=summary.decisions)


@router.get("/history")
def history(request: Request, before: Position = None) -> Response:
    decisions = read(request, queue.history, _DECISIONS_A_PAGE + 1, before)
    older = decisions[-2].id if len(decisions) > _DECISIONS_A_PAGE else None
    return render(request, "history.html", decisions=decisions[:_DECISIONS_A_PAGE], older=older)


@router.post("/undo")
def undo(
    request: Request,
    site: TheSite,
    decision: Annotated[list[int] | None, Form(max_length=MAX_ITEMS)] = None,
    back: FormField = "/history",
) -> Response:
    if not decision:
        raise InputError("select at least one decision first")
    with site.deciding:
        return redirect(request, back, undone=site.graph.undo(*decision).decisions)
