"""What open extraction finds."""

from dataclasses import dataclass
from typing import NamedTuple

LANGUAGES = ("en", "ja")


class Term(NamedTuple):
    """A phrase as written. Offsets count code points in the document's content."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Triple:
    """One statement that the `attribute` of `object` is, or was, `value`."""

    object: Term
    attribute: Term
    value: Term
    confidence: float
    sentence: str
    """The sentences that hold the attribute and the value. The object may stand in an earlier one."""
    sentence_start: int
    object_kind: str | None = None
    """`person`, `organization`, `place` or `other`, where it is known."""
    value_kind: str | None = None
    """The same, and `other` for any value that is no name."""
