"""What open extraction finds."""

from dataclasses import dataclass
from typing import NamedTuple

from kgupdate.errors import InputError

LANGUAGES = {"en": "English", "ja": "Japanese"}
KINDS = ("other", "person", "organization", "place")


class Term(NamedTuple):
    """A phrase as written. Offsets count code points in the document's content."""

    text: str
    start: int
    end: int

    def overlaps(self, other: "Term") -> bool:
        return self.start < other.end and other.start < self.end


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

    @property
    def terms(self) -> tuple[Term, Term, Term]:
        return self.object, self.attribute, self.value

    def before(self, term: Term) -> str:
        """What the sentence has before one of the terms."""
        return self.sentence[: max(term.start - self.sentence_start, 0)]

    def after(self, term: Term) -> str:
        """Empty for an object in an earlier sentence."""
        return self.sentence[term.end - self.sentence_start :] if term.start >= self.sentence_start else ""


def checked_language(language: str) -> str:
    if language.lower() not in LANGUAGES:
        raise InputError(f"the language must be 'en' or 'ja', not {language!r}")
    return language.lower()
