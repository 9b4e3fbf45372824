"""What the JSON API takes and gives."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from kgupdate.graph.browsing.filters import Doubt
from kgupdate.graph.browsing.sketching import DoubtfulName
from kgupdate.graph.looking.views import Citation, DecisionView, FactView
from kgupdate.graph.stored.model import Period, Status, Verdict
from kgupdate.records import Document
from kgupdate.sources.articles import document_from_record

MAX_CHARACTERS = 1_000_000
MAX_ITEMS = 1_000
"""Documents or decisions in one request."""

_TEXT = "Ingrid Solvang, a Norwegian marine biologist, died of cancer on Tuesday in Bergen."


class DocumentIn(BaseModel):
    """Like a line of JSON Lines. The server reads only what it is sent, and never a path or a URL."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"text": _TEXT, "date": "2026-03-12"}]})

    text: str = Field(max_length=MAX_CHARACTERS)
    id: str | int | None = Field(default=None, description="A later document with this id replaces this one.")
    title: str | None = Field(default=None, max_length=10_000)
    date: str | None = Field(default=None, description="Words like 'on Tuesday' are resolved against it.")
    url: str | None = None
    entities: list[dict[str, Any]] | None = Field(
        default=None, description="Whom to extract facts about: id, type, names."
    )

    def document(self) -> Document:
        return document_from_record(self.model_dump())


class RulingIn(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"fact": "d0692bd82afe6028", "decision": "accept"}]}
    )

    fact: str = Field(description="Its IRI or id.")
    decision: Literal["accept", "reject", "correct"]
    new_value: str | None = None
    new_relation: str | None = None
    new_ended: bool | None = None
    reviewer: str | None = None


class UndoIn(BaseModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"decisions": [41, 42]}]})

    decisions: list[int] = Field(min_length=1, max_length=MAX_ITEMS, description="Their numbers.")


class LinkIn(BaseModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"entity": "Solvang", "to": "Ingrid Solvang"}]})

    entity: str = Field(description="A name, id or IRI.")
    to: str = Field(description="A name, an id, or any IRI.")
    documents: list[str] = Field([], description="Their ids. Without any, the two are merged.")


class SplitIn(BaseModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"entity": "John Smith", "documents": ["a17"]}]})

    entity: str = Field(description="A name, id or IRI.")
    documents: list[str] = []
    names: list[str] = []


class MentionOut(BaseModel):
    """A line of `kgupdate extract`."""

    model_config = ConfigDict(extra="allow")

    document: str
    subject: str
    subject_name: str
    relation: str
    value: str
    start: int | None
    end: int | None
    sentence: str | None
    ended: bool
    confidence: float


class OutcomeOut(MentionOut):
    """A line of `kgupdate run --json`."""

    verdict: Verdict
    status: Status
    fact: str


class Added(BaseModel):
    documents: int
    already_read: int
    changes: dict[str, int]
    mentions: list[OutcomeOut]


class Cited(BaseModel):
    fact: FactView
    evidence: Citation | None


class Found(BaseModel):
    facts: list[Cited]
    older: int | None = Field(description="Give it as `before` for the next page.")


class Explained(BaseModel):
    fact: FactView
    periods: list[Period]
    evidence: list[Citation]
    more_evidence: bool
    decisions: list[DecisionView]
    nearest: FactView | None


class ProposalOut(Cited):
    doubt: Doubt | None
    rivals: list[Cited]
    names: list[DoubtfulName]


class Decided(BaseModel):
    decisions: list[DecisionView] = Field(description="One that was in force already is not made again.")
    overruled: list[DecisionView] = Field(description="Earlier decisions to the contrary. They stay in the history.")
    changes: dict[str, int]


class Failure(BaseModel):
    detail: str
