"""A feed's entry with only a summary, which may be only the beginning of its article."""

from dataclasses import dataclass
from typing import TypeGuard

from kgupdate.records import Document

_LONGEST_TEASER = 2_000
_VERSION_PREFIX = "summary-"


@dataclass(frozen=True, slots=True)
class Teaser(Document):
    """The whole article takes its place in the store, and never the reverse."""

    updated: str | None = None
    """As the feed writes it. It may be the only sign that the page was edited."""

    @property
    def version(self) -> str:
        return _VERSION_PREFIX + super(Teaser, self).version

    @staticmethod
    def is_version(version: str | None) -> bool:
        return (version or "").startswith(_VERSION_PREFIX)


def is_worth_following(item: object) -> TypeGuard[Teaser]:
    return isinstance(item, Teaser) and item.url is not None and len(item.text) < _LONGEST_TEASER
