"""Find the facts that a value may repeat, where one subject has very many values of an open attribute."""

from bisect import bisect_left, insort

from kgupdate.graph.state.derive import Fact
from kgupdate.novelty.open_values import SortKey, sort_key
from kgupdate.novelty.values import Value

_EACH_WAY = 20


class Neighbours:
    """The facts of one subject and attribute, in an order in which like values stand together."""

    def __init__(self) -> None:
        self._sorted: list[Fact] = []
        self._keys: dict[Fact, tuple[SortKey, str]] = {}

    def file(self, fact: Fact, value: Value, time: Value | None) -> None:
        """Call it again when the fact's value changes."""
        if fact in self._keys:
            del self._sorted[bisect_left(self._sorted, self._keys[fact], key=self._keys.__getitem__)]
        self._keys[fact] = sort_key(value, time), fact.iri
        insort(self._sorted, fact, key=self._keys.__getitem__)

    def around(self, value: Value, time: Value | None) -> list[Fact]:
        place = bisect_left(self._sorted, (sort_key(value, time), ""), key=self._keys.__getitem__)
        return self._sorted[max(place - _EACH_WAY, 0) : place + _EACH_WAY]
