"""What a run, or a reviewer's decision, has done."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from kgupdate.errors import ErrorLog
from kgupdate.graph.looking.views import DecisionView


@dataclass(slots=True)
class Summary(ErrorLog):
    documents: int = 0
    """Those that were read."""
    replaced: int = 0
    """Those among them that took the place of an earlier one with their id."""
    already_read: int = 0
    untracked: int = 0
    """Documents that name no tracked entity."""
    other_language: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    """Mentions, by verdict."""
    changes: Counter[str] = field(default_factory=Counter)
    """Changes to facts, by kind."""
    decisions: list[DecisionView] = field(default_factory=list)
    """Those that were made or undone."""
    run: str | None = None
    """Its IRI, once it has written anything."""

    def counts(self) -> dict[str, Any]:
        names = ("documents", "already_read", "replaced", "untracked", "other_language", "verdicts", "changes")
        return {name: getattr(self, name) for name in names}
