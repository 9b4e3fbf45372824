"""The immutable records that pass between reading, extracting and deciding."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal, Self

ENTITY_TYPES = ("person", "organization", "facility")
THING = "thing"
"""The type of something named whose kind is not known. It may turn out to be of any."""
VALUE_TYPES = (*ENTITY_TYPES, "place", THING)
"""Open attributes speak of all these."""

Scope = Literal["found", "document", "global"]
"""Where an entity's id holds: nowhere (we made it up), in one document, or in all."""


def digest(*parts: object) -> str:
    """A short, stable hash. IRIs are made of it, so it must never change."""
    joined = "\x1f".join("" if part is None else str(part) for part in parts)
    return blake2b(joined.encode(errors="surrogatepass"), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Entity:
    """Someone or something under the names that a text, or a user, gives it. The fullest name comes first."""

    id: str
    type: str | None
    names: tuple[str, ...]
    scope: Scope = "document"

    @property
    def name(self) -> str:
        return self.names[0]


def fingerprint_of(entities: Iterable[Entity] | None) -> str | None:
    if entities is None:
        return None
    return digest(*sorted(digest(entity.id, entity.type, *entity.names) for entity in entities))


@dataclass(frozen=True, slots=True)
class Document:
    """A text to read. `date` is ISO 8601; `entities`, if given, says whom to extract facts about."""

    id: str
    text: str
    title: str | None = None
    date: str | None = None
    url: str | None = None
    entities: tuple[Entity, ...] | None = None

    @property
    def content(self) -> str:
        """The text that offsets count in."""
        return f"{self.title}\n{self.text}" if self.title else self.text

    @property
    def version(self) -> str:
        return digest(self.content, self.date)


@dataclass(frozen=True, slots=True)
class Source:
    """What is kept of a document."""

    id: str
    title: str | None = None
    date: str | None = None
    url: str | None = None
    version: str | None = None
    country: str | None = None
    """The country that the story is about, if it is about one. It tells which "Senate" is meant."""

    @classmethod
    def of(cls, document: Document, country: str | None) -> Self:
        return cls(document.id, document.title, document.date, document.url, document.version, country)


@dataclass(frozen=True, slots=True)
class Mention:
    """One statement of a fact in one document. Offsets count code points in the document's content."""

    source: Source
    subject: Entity
    relation: str
    """Its local name, or for an open attribute "attribute/" and its label."""
    value: str
    object: Entity | None = None
    """The value, where it is a person, organisation or facility, or the named value of an open attribute."""
    date: str | None = None
    ended: bool = False
    confidence: float = 1.0
    start: int | None = None
    end: int | None = None
    sentence: str | None = None
    sentence_start: int | None = None
    model: str | None = None
    id: str | int | None = None
    """The caller's own id for this mention."""
    qualifier: str | None = None
    """A role, or the ISO date as of which a number holds. Without one, the sentence is searched for it."""


@dataclass(frozen=True, slots=True)
class Reading:
    """All that was found in a document. With a fingerprint, the store remembers the document as read."""

    source: Source
    mentions: tuple[Mention, ...]
    fingerprint: str | None = None
    parts: tuple[str, ...] = ()
    """Where several models have read it, the fingerprint of each."""
    continues: bool = False
    """It is a piece of a very long document, and more follows."""


@dataclass(frozen=True, slots=True)
class Ruling:
    """What a reviewer asks for. A correction gives at least one of `value`, `relation` and `ended`."""

    fact: str
    action: Literal["accept", "reject", "correct"]
    value: str | None = None
    relation: str | None = None
    ended: bool | None = None
    reviewer: str | None = None
    place: str | None = None
    """Where it was read, for messages."""

    @property
    def corrections(self) -> dict[str, str | bool]:
        given = {"relation": self.relation, "value": self.value, "ended": self.ended}
        return {name: value for name, value in given.items() if value is not None}
