"""The JSON API."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import BeforeValidator

from kgupdate.errors import at_place
from kgupdate.graph.browsing import explaining, news, queue
from kgupdate.graph.browsing.filters import Doubt
from kgupdate.graph.browsing.previewing import preview
from kgupdate.graph.browsing.reader import Card
from kgupdate.graph.looking.summary import Summary
from kgupdate.graph.looking.views import DecisionView
from kgupdate.graph.writing.batch import Outcome
from kgupdate.sources.mentions import mention_line
from kgupdate.web import schemas
from kgupdate.web.parameters import Position, Search, Skip
from kgupdate.web.schemas import Added, Cited, Decided, DocumentIn, MentionOut, OutcomeOut
from kgupdate.web.site import Maintainer, TheSite, maintainer_of, read

router = APIRouter(prefix="/api", responses={"4XX": {"model": schemas.Failure}})

_PASSWORD = HTTPBearer(auto_error=False, description="The server's password. Its own user needs none on loopback.")
_PRIVATE = [Depends(_PASSWORD), Depends(maintainer_of)]
_OR_ONE = BeforeValidator(lambda given: [given] if isinstance(given, dict) else given)

Limit = Annotated[int, Query(ge=1, le=500)]


@router.post("/extract", dependencies=_PRIVATE)
def extract(site: TheSite, document: DocumentIn) -> list[MentionOut]:
    """The mentions in a document. The store plays no part."""
    return [MentionOut(**mention_line(mention)) for mention in site.extract(document.document()).mentions]


@router.post("/try", dependencies=_PRIVATE)
def try_document(request: Request, site: TheSite, document: DocumentIn) -> list[OutcomeOut]:
    """The mentions in a document, with the verdicts that they would get. Nothing is written."""
    return [_outcome(one.outcome) for one in read(request, preview, site.extract(document.document()))]


@router.post("/documents", dependencies=_PRIVATE)
def add(site: TheSite, documents: Annotated[list[DocumentIn], Body(max_length=schemas.MAX_ITEMS), _OR_ONE]) -> Added:
    """Read a document or a list of them, and record the facts. If one is not valid, none is read."""
    valid = []
    for number, document in enumerate(documents, 1):
        with at_place(f"document {number}"):
            valid.append(document.document())
    summary, outcomes = site.add(valid)
    return Added(**summary.counts(), mentions=list(map(_outcome, outcomes)))


@router.get("/facts")
def search(request: Request, filters: Search, limit: Limit = 20, before: Position = None) -> schemas.Found:
    """Facts, the newest first. The public gets accepted ones only."""
    page = read(request, news.latest, filters, limit, before)
    return schemas.Found(facts=list(map(_cited, page.cards)), older=page.older)


@router.get("/facts/{fact}")
def why(request: Request, fact: str) -> schemas.Explained:
    """A fact, by its id, with its evidence and the nearest fact that was known before it."""
    story = read(request, explaining.story, fact)
    return schemas.Explained(
        fact=story.card.fact,
        periods=story.periods,
        evidence=[quote.citation for quote in story.evidence],
        more_evidence=story.more_evidence,
        decisions=story.decisions,
        nearest=story.nearest.fact if story.nearest else None,
    )


@router.get("/proposals", dependencies=_PRIVATE)
def proposals(
    request: Request,
    filters: Search,
    doubt: Doubt | None = None,
    limit: Limit = 20,
    skip: Skip = 0,
) -> list[schemas.ProposalOut]:
    """The facts that wait for review: conflicts first, and then the likeliest."""
    return [
        schemas.ProposalOut(
            **dict(_cited(case.card)),
            doubt=case.card.doubt,
            rivals=list(map(_cited, case.rivals)),
            names=case.names,
        )
        for case in read(request, queue.waiting, filters, doubt, limit, skip)
    ]


@router.post("/review", dependencies=_PRIVATE)
def review(
    request: Request,
    site: TheSite,
    visitor: Maintainer,
    rulings: Annotated[list[schemas.RulingIn], Body(max_length=schemas.MAX_ITEMS), _OR_ONE],
) -> Decided:
    """Accept, reject or correct a fact, or a list of them: all or none."""
    records = [ruling.model_dump() for ruling in rulings]
    with site.deciding:
        return _decided(request, site.graph.review(records, reviewer=visitor.name))


@router.post("/undo", dependencies=_PRIVATE)
def undo(site: TheSite, asked: schemas.UndoIn) -> Decided:
    """Take back decisions, the latest first."""
    with site.deciding:
        summary = site.graph.undo(*asked.decisions)
    return Decided(decisions=summary.decisions, overruled=[], changes=summary.changes)


@router.get("/decisions", dependencies=_PRIVATE)
def decisions(request: Request, limit: Limit = 50, before: Position = None) -> list[DecisionView]:
    """What reviewers have decided, the latest first."""
    return read(request, queue.history, limit, before)


@router.post("/entities/link", dependencies=_PRIVATE)
def link(request: Request, site: TheSite, visitor: Maintainer, asked: schemas.LinkIn) -> Decided:
    """Say whom a name means in some documents, or merge two entities."""
    with site.deciding:
        return _decided(request, site.graph.entity_link(**dict(asked), reviewer=visitor.name))


@router.post("/entities/split", dependencies=_PRIVATE)
def split(request: Request, site: TheSite, visitor: Maintainer, asked: schemas.SplitIn) -> Decided:
    """Give a new entity what some documents say, and those that use some names."""
    with site.deciding:
        return _decided(request, site.graph.entity_split(**dict(asked), reviewer=visitor.name))


def _outcome(outcome: Outcome) -> OutcomeOut:
    return OutcomeOut.model_validate(outcome.line())


def _cited(card: Card) -> Cited:
    return Cited(fact=card.fact, evidence=card.quote.citation if card.quote else None)


def _decided(request: Request, summary: Summary) -> Decided:
    receipt = read(request, queue.receipt, [decision.id for decision in summary.decisions])
    return Decided(decisions=summary.decisions, overruled=receipt.overruled, changes=summary.changes)
