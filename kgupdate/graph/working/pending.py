"""What a batch has decided, and has yet to write."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored.model import Decision, Evidence, KnownDocument, KnownEntity, Link, State
from kgupdate.records import Mention
from kgupdate.stores.sparql import PlainQuad


class FactChange(NamedTuple):
    kind: str
    fact: str
    statement: str
    cause: str | None


@dataclass(slots=True)
class Pending:
    """Dicts stand for ordered sets."""

    arrivals: int
    documents: dict[KnownDocument, None] = field(default_factory=dict)
    entities: dict[KnownEntity, None] = field(default_factory=dict)
    links: dict[Link, None] = field(default_factory=dict)
    mentions: dict[Evidence, Mention] = field(default_factory=dict)
    reassigned: dict[Evidence, None] = field(default_factory=dict)
    """Stored mentions whose assignment or quote has changed."""
    facts: dict[Fact, State | None] = field(default_factory=dict)
    """Each with the state that the store holds."""
    redirects: dict[str, Fact] = field(default_factory=dict)
    """From the IRIs of facts that have become part of others."""
    decisions: dict[Decision, None] = field(default_factory=dict)
    changes: list[FactChange] = field(default_factory=list)
    unlogged: set[str] = field(default_factory=set)
    """Facts whose changes are counted and not stored, since they would name someone who is being erased."""
    stale: set[str] = field(default_factory=set)
    """The IRIs of stored records that go. Those that are also listed above are written anew."""
    struck: set[PlainQuad] = field(default_factory=set)
    """Single quads that go."""
    thinned_documents: set[str] = field(default_factory=set)
    """Those that lose mentions."""
    replaced_documents: int = 0
    retracted: list[str] = field(default_factory=list)
    """Hashes of the ids of the documents that the user has taken back."""

    def __bool__(self) -> bool:
        return bool(self.documents or self.facts or self.decisions or self.stale)

    def next_arrival(self) -> int:
        self.arrivals += 1
        return self.arrivals

    def rewrite(self, record: KnownEntity | Link | Decision) -> None:
        self.stale.add(record.iri)
        if isinstance(record, KnownEntity):
            self.entities[record] = None
        elif isinstance(record, Link):
            self.links[record] = None
        else:
            self.stale.update(record.move_iris)
            self.decisions[record] = None
