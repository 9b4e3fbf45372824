"""What the store holds, as Python objects."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kgupdate.entities.body_names import is_common_noun
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation
from kgupdate.records import Source

ACCEPTANCE_BAR = 0.86

Status = Literal["accepted", "proposed", "rejected"]
Verdict = Literal["new", "known", "refines", "ends", "conflicts"]
Certainty = Literal["sure", "nameOnly", "doubtful"]
Action = Literal["accepted", "rejected", "corrected", "merged", "split", "linked", "erased"]


def number_of(iri: str) -> int:
    """Of a decision, revision or change."""
    return int(re.split("[/-]", iri)[-1])


class Head(NamedTuple):
    """The record of the store itself."""

    base: str
    revision: int = 0
    arrivals: int = 0
    definitions: frozenset[str] = frozenset()
    """Of the user's own relations, so that the store can be read without their file."""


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
    referenced: bool = False
    """Those triples are all in the reference graph, so the store needs a label of its own."""
    recorded: bool = False
    """Our graphs hold its label."""
    published: bool = False
    merged_into: "KnownEntity | None" = None
    """A merged entity keeps its names and ids, and they lead on to this one."""

    @property
    def current(self) -> "KnownEntity":
        return self.merged_into.current if self.merged_into else self

    @property
    def value(self) -> Value:
        return Value(self.names[0] if self.names else self.iri, self.iri)


@dataclass(slots=True, eq=False)
class Link:
    """Ties the names that one document uses to an entity."""

    iri: str
    document: str
    names: tuple[str, ...]
    type: str | None
    entity: KnownEntity
    certainty: Certainty = "sure"
    candidates: tuple[str, ...] = ()
    distinct_from: tuple[str, ...] = ()
    """The bearers of the name whose facts don't fit the document's."""
    given_id: str | None = None
    country: str | None = None
    """Only where it is part of the label."""
    arrival: int = 0
    introduces: bool = False
    """It is the first to give its entity one of its names or ids."""
    moved_by: tuple[str, ...] = ()
    """The decisions in force that have moved it, in order."""

    def lacks_name(self, quote: str) -> bool:
        """It goes by initials, as an interview's "J.K." does, or by a description, such as "power plant"."""
        label = self.entity.value.text
        if self.given_id or self.entity.users or self.type == "place":
            return False
        by_initials = self.type == "person" and re.fullmatch(r"(?:[A-Z]\. ?)+[A-Z]?", label) is not None
        by_kind = self.type != "person" and is_common_noun(label)
        return by_initials or by_kind or (" " in label and label.islower() and quote != quote.lower())

    @property
    def seniority(self) -> tuple[int, int, str]:
        """A link that was moved to an entity counts from then, and so doesn't rename it."""
        return number_of(self.moved_by[-1]) if self.moved_by else self.arrival, self.arrival, self.iri


@dataclass(slots=True, eq=False)
class KnownDocument:
    """One version of a document. It is `recorded` with its title and URL only if it gave a mention."""

    iri: str
    source: Source
    fingerprints: set[str] = field(default_factory=set)
    successor: str | None = None
    recorded: bool = False
    published: bool = False


@dataclass(slots=True, eq=False)
class Evidence:
    """A mention, as far as it bears on its fact."""

    iri: str
    document: str
    document_date: str | None
    arrival: int
    subject: Link
    relation: Relation
    """As stated, which may be the inverse of the claim's."""
    value: Link | Value
    qualifier: Link | Value | None
    written: str
    confidence: float
    ended: bool = False
    quote: str | None = None
    decision: str | None = None
    """The correction that made it, if a reviewer did."""

    # Its assignment, which is revised when the evidence around it goes or moves.
    fact: str = ""
    verdict: Verdict = "new"
    resembles: str | None = None
    """A fact that it may repeat, though it was not joined to it."""
    method: str | None = None
    """The novelty method that judged it, if not the default."""

    claim: Claim = field(init=False)
    doubt: str | None = field(init=False)
    """Why its links don't let it count towards acceptance."""

    def __post_init__(self) -> None:
        self.follow_links()

    @property
    def links(self) -> list[Link]:
        return [part for part in (self.subject, self.value, self.qualifier) if isinstance(part, Link)]

    @property
    def is_strong(self) -> bool:
        """Whether it is enough by itself for its fact to be accepted."""
        return self.confidence >= ACCEPTANCE_BAR and self.doubt is None

    def follow_links(self) -> None:
        value = self.value.entity.value if isinstance(self.value, Link) else self.value
        qualifier = self.qualifier.entity.value if isinstance(self.qualifier, Link) else self.qualifier
        self.claim = Claim.stated(self.subject.entity.value, self.relation, value, qualifier)
        self.doubt = None
        if any(isinstance(end, Link) and end.certainty == "doubtful" for end in (self.subject, self.value)):
            self.doubt = "a name may mean someone or something else"
        elif any(isinstance(end, Link) and end.lacks_name(self.quote or "") for end in (self.subject, self.value)):
            self.doubt = "initials or a description stand for a name"
        elif self.claim.subject.iri == self.claim.value.iri:
            self.doubt = "both of its names lead to one entity"
        elif self.relation.states_death and self.subject.certainty == "nameOnly":
            self.doubt = "only the name ties this death to the person in your data"


class Move(NamedTuple):
    """Where a link led before a decision moved it. A rejected fact without mentions has no link, and moves itself."""

    link: str
    entity: str
    certainty: Certainty
    candidates: tuple[str, ...]


@dataclass(slots=True, eq=False)
class Decision:
    """What a reviewer decided about a fact or an entity."""

    iri: str
    about: str | None
    """None for an erasure, which must not say whom it is about."""
    action: Action
    number: int
    """What users know it by: 1 for the first. The parts of a correction share its number."""
    arrival: int
    time: str
    statement: str = ""
    reviewer: str | None = None
    undone_at: str | None = None
    part_of: str | None = None
    """A correction is made of a rejection and an acceptance."""
    anchor: str | None = None
    """The fact's first mention. The decision follows it when facts are joined, and when that is undone."""
    moves: tuple[Move, ...] = ()
    barred: tuple[str, ...] = ()
    """Hashes of an erased person's names and IRIs."""

    @property
    def move_iris(self) -> list[str]:
        return [f"{self.iri}#move-{number}" for number in range(1, len(self.moves) + 1)]


class Period(NamedTuple):
    """Dates are those of the reports, so the fact may have begun and ended somewhat earlier."""

    start: str | None
    end: str | None = None
    ended: bool = False
    ended_earlier: bool = False
    """The report at its `end` only said "former", or the like. It may have been over for years by then."""

    def includes(self, day: str) -> bool:
        """Of one that is over, both ends must be known: "a former senator" doesn't say when."""
        if self.ended:
            return self.start is not None and self.end is not None and self.start <= day < self.end
        return (self.start or "") <= day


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
    resembles: str | None = None
    in_users_data: bool = False
    sources: tuple[str, ...] = ()
    periods: tuple[Period, ...] = ()

    @property
    def asserted(self) -> bool:
        return is_accepted(self) and self.in_force and not self.in_users_data


def is_accepted(state: State | None) -> bool:
    return state is not None and state.status == "accepted"
