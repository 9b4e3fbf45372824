"""How far each source has been read. It is kept in the store, and saved only after the facts are."""

import json
from collections.abc import Collection
from typing import Any

from pyoxigraph import Literal, NamedNode

from kgupdate.graph.stored.vocabulary import INTERNAL, KG
from kgupdate.records import digest
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import PlainQuad, fill, quad_blocks


class Bookmark:
    """`seen` has a hash for each entry or file that was read. The store holds no URL, since one may be a secret."""

    def __init__(self, store: Store, location: str) -> None:
        self._store, self._node = store, NamedNode(f"urn:kgupdate:source:{digest(location)}")
        rows = store.select(fill("bookmark", source=self._node))
        self.seen = {row["value"].value for row in rows if row["property"] == KG.seen}
        states = [row["value"].value for row in rows if row["property"] == KG.pollState]
        self.state: dict[str, Any] = json.loads(states[0]) if states else {}

    def save(self, *, add: Collection[str] = (), drop: Collection[str] = (), **changes: Any) -> None:
        state = {name: value for name, value in (self.state | changes).items() if value is not None}
        if not add and not drop and state == self.state:
            return
        added = [*self._seen_quads(add), PlainQuad(self._node, KG.pollState, Literal(json.dumps(state)), INTERNAL)]
        dropped = quad_blocks(self._seen_quads(drop))
        self._store.update(fill("save-bookmark", source=self._node, dropped=dropped, added=quad_blocks(added)))
        self.state = state
        self.seen.update(add)
        self.seen.difference_update(drop)

    def _seen_quads(self, hashes: Collection[str]) -> list[PlainQuad]:
        return [PlainQuad(self._node, KG.seen, Literal(seen), INTERNAL) for seen in hashes]
