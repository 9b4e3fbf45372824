"""A fact as a reader finds it, before it is weighed and becomes a mention."""

from typing import NamedTuple

from kgupdate.extract.words import Span
from kgupdate.ontology import Relation
from kgupdate.records import Entity


class Candidate(NamedTuple):
    subject: Entity
    relation: Relation
    span: Span
    object: Entity | None
    score: float
    ended: float
    other_end: Span | None = None
    """Where the subject is named, if that may be later than the value. The quote then goes on to there."""
    clearly_named: bool = True

    @property
    def has_ended(self) -> bool:
        return self.ended > 0.5
