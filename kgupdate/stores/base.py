"""The interface that both stores have."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from pyoxigraph import Quad, QueryBoolean, QuerySolutions, Triple

QueryResult = QuerySolutions | QueryBoolean | Iterator[Triple]
Row = dict[str, Any]
"""The bound variables of one solution, as pyoxigraph terms."""


class Store(ABC):
    """A SPARQL 1.1 store. Each `update` and `insert` is one transaction."""

    location: str

    @abstractmethod
    def query(self, text: str) -> QueryResult: ...

    @abstractmethod
    def update(self, text: str) -> None:
        """The update may be sent twice, so applying it twice must be harmless."""

    @abstractmethod
    def insert(self, quads: Sequence[Quad]) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def purge(self) -> None:
        """Remove from the disk what was deleted from the graph, where that is in our power."""

    def select(self, text: str) -> list[Row]:
        solutions = self.query(text)
        assert isinstance(solutions, QuerySolutions)
        names = [variable.value for variable in solutions.variables]
        return [
            {name: term for name, term in zip(names, solution, strict=True) if term is not None}
            for solution in solutions
        ]
