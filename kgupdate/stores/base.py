"""The interface that both stores have."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from pyoxigraph import Quad, QueryBoolean, QuerySolutions, Triple

if TYPE_CHECKING:
    from kgupdate.stores.reference import Reference

T = TypeVar("T")
QUADS_PER_REQUEST = 10_000

QueryResult = QuerySolutions | QueryBoolean | Iterator[Triple]
Row = dict[str, Any]
"""The bound variables of one solution, as pyoxigraph terms."""


class Store(ABC):
    """A SPARQL 1.1 store. Each `update` and `insert` is one transaction."""

    location: str
    reference: "Reference | None" = None
    """A read-only graph whose triples count as the user's own."""
    terms_per_query = 20_000
    commit_query = "commit"

    @abstractmethod
    def query(self, text: str) -> QueryResult: ...

    @abstractmethod
    def update(self, text: str) -> None:
        """The update may be sent twice, so applying it twice must be harmless."""

    @abstractmethod
    def insert(self, quads: Sequence[Quad]) -> None: ...

    def insert_many(self, quads: Sequence[Quad]) -> None:
        """Not as one transaction, so for quads without blank nodes."""
        for group in in_groups(quads, QUADS_PER_REQUEST):
            self.insert(group)

    @abstractmethod
    def close(self) -> None: ...

    def purging(self) -> AbstractContextManager[None]:
        """Afterwards remove from the disk what was deleted. A server's files are its administrator's to compact."""
        return nullcontext()

    def is_system_graph(self, iri: str) -> bool:
        """One that the server keeps for itself."""
        return False

    def chunks(self, items: Iterable[T]) -> Iterator[list[T]]:
        """The distinct items, as many at a time as one query can take."""
        return in_groups(dict.fromkeys(items), self.terms_per_query)

    def select(self, text: str) -> list[Row]:
        return rows_of(self.query(text))


def rows_of(solutions: QueryResult) -> list[Row]:
    assert isinstance(solutions, QuerySolutions)
    names = [variable.value for variable in solutions.variables]
    return [
        {name: term for name, term in zip(names, solution, strict=True) if term is not None} for solution in solutions
    ]


def in_groups(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while group := list(islice(remaining, size)):
        yield group
