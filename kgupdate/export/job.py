"""What a format is given, and what it declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

from kgupdate.export.selection import Selection
from kgupdate.graph.loading.own_exports import export_mark
from kgupdate.graph.looking.views import memory_of
from kgupdate.graph.stored.model import Head
from kgupdate.graph.working.memory import Memory
from kgupdate.stores.base import Store


class Unmatched(NamedTuple):
    """A fact that can't be said in the chosen vocabulary."""

    fact: str
    statement: str
    reason: str


@dataclass(slots=True)
class Job:
    store: Store
    head: Head
    selection: Selection
    out: BinaryIO
    vocabulary: str | None
    on_unmatched: Callable[[Unmatched], None]
    on_progress: Callable[[int], None]
    facts: int = 0
    """How many it has written."""
    quads: int = 0
    """The same, where it copies records."""
    unmatched: int = 0

    def write(self, text: str) -> None:
        self.out.write(text.encode())

    def write_mark(self) -> None:
        """A comment by which `load` knows the store's own facts."""
        self.write(f"# Exported from {export_mark(self.store, self.head)}\n")

    def count(self, *, facts: int = 0, quads: int = 0) -> None:
        self.facts += facts
        self.quads += quads
        self.on_progress(self.facts or self.quads)

    def leave_out(self, fact: Unmatched) -> None:
        self.unmatched += 1
        self.on_unmatched(fact)

    def memory(self) -> Memory:
        """A new one, since one that served every batch would come to hold the whole store."""
        return memory_of(self.store)


class Format(NamedTuple):
    names: str
    """Its own, and then the others that it goes by, such as its files' suffixes."""
    write: Callable[[Job], None]
    takes_vocabulary: bool = False
    since_revision: bool = False
    """It holds changes, so `since` means a revision."""
    is_backup: bool = False
    """Without a filter it holds everything."""

    @property
    def name(self) -> str:
        return self.names.split()[0]
