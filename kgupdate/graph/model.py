"""What the store holds, as Python objects."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value
from kgupdate.records import Source

Status = Literal["accepted", "proposed", "rejected"]
Verdict = Literal["new", "known", "refines", "ends", "conflicts"]
Certainty = Literal["sure", "nameOnly", "doubtful"]


class Head(NamedTuple):
    """The record of the store itself."""

    base: str
    revision: int = 0
    arrivals: int = 0


@dataclass(slots=True, eq=False)
class KnownEntity:
    """A person, body or place in the store."""

    iri: str
    type: str | None = None
    names: list[str] = field(default_factory=list)
    """The label first."""
    given_ids: set[str] = field(default_factory=set)
    users: bool = False
    """The user's own triples describe it."""
    recorded: bool = False
    """Our graphs hold its label."""
    published: bool = False

    @property
    def value(self) -> Value:
        return Value(self.names[0] if self.names else self.iri, self.iri)


@dataclass(frozen=True, slots=True)
class Link:
    iri: str
    document: str
    names: tuple[str, ...]
    type: str | None
    entity: KnownEntity
    certainty: Certainty = "sure"
    candidates: tuple[str, ...] = ()


@dataclass(slots=True, eq=False)
class KnownDocument:
    """One version of a document. It is `recorded` with its title and URL only if it gave a mention."""

    iri: str
    source: Source
    fingerprints: set[str] = field(default_factory=set)
    successor: str | None = None
    recorded: bool = False
    published: bool = False


@dataclass(frozen=True, slots=True)
class Evidence:
    """A mention, as far as it bears on its fact."""

    iri: str
    document: str
    document_date: str | None
    arrival: int
    claim: Claim
    confidence: float
    ended: bool = False
    quote: str | None = None
    doubt: str | None = None
    """Why its links don't let it count towards acceptance."""


def doubt_about(claim: Claim, subject: Link, value: Link | None) -> str | None:
    if "doubtful" in (subject.certainty, value and value.certainty):
        return "a name may mean someone or something else"
    if claim.subject.iri == claim.value.iri:
        return "both of its names lead to one entity"
    if claim.relation.states_death and subject.certainty == "nameOnly":
        return "only the name ties this death to the person in your data"
    return None


@dataclass(frozen=True, slots=True)
class Decision:
    iri: str
    fact: str
    outcome: Status
    arrival: int


class Period(NamedTuple):
    """Dates are those of the reports, so the fact may have begun and ended somewhat earlier."""

    start: str | None
    end: str | None = None
    ended: bool = False


@dataclass(frozen=True, slots=True)
class State:
    """All that is derived about a fact."""

    claim: Claim
    status: Status
    confidence: float
    in_force: bool
    arrival: int
    reason: str | None = None
    conflicts_with: Value | None = None
    in_users_data: bool = False
    sources: tuple[str, ...] = ()
    periods: tuple[Period, ...] = ()

    @property
    def asserted(self) -> bool:
        return self.status == "accepted" and self.in_force and not self.in_users_data
