"""Tell a whole backup from a part of one, and restore it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad

from kgupdate.errors import InputError, StoreError
from kgupdate.graph.stored.vocabulary import FORMAT_VERSION, INTERNAL, KG, XSD
from kgupdate.records import digest
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

_HEAD = (KG.formatVersion, KG.base, KG.revision, KG.arrivals)


def deletable(term: Any) -> Any:
    """Oxigraph gives the decimal 1.0 back as "1". TDB2 would take that, and then never delete it."""
    if isinstance(term, Literal) and term.datatype == XSD.decimal and "." not in term.value:
        return Literal(f"{term.value}.0", datatype=XSD.decimal)
    return term


class Backup:
    """What a file's records say of the store that they came from."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._said: dict[tuple[Any, NamedNode], set[str]] = defaultdict(set)

    def note(self, quad: Quad) -> None:
        if (quad.predicate == KG.token or quad.subject == KG.store) and quad.graph_name == INTERNAL:
            self._said[quad.subject, quad.predicate].add(quad.object.value)  # type: ignore[union-attr]

    def check(self) -> None:
        """An export ends with the store's own record, so one that was cut short lacks it."""
        if not all((KG.store, part) in self._said for part in _HEAD) or (KG.store, KG.restoring) in self._said:
            raise InputError(
                f"{self.name} holds only a part of a kgupdate store's records: it was filtered or cut short. "
                "Load a whole TriG or N-Quads export, or a Turtle export for the plain facts"
            )
        if any(len(values) > 1 for (_, part), values in self._said.items() if part in (*_HEAD, KG.token)):
            raise InputError(f"{self.name} mixes the records of several kgupdate stores; restore one export alone")
        [version] = self._said[KG.store, KG.formatVersion]
        if not version.isdecimal() or int(version) > FORMAT_VERSION:
            raise InputError(f"{self.name} has format {version}, and needs a later kgupdate")

    @property
    def token(self) -> Literal:
        return Literal(digest(*sorted(value for values in self._said.values() for value in values)))


@contextmanager
def restoring(store: Store, backup: Backup) -> Iterator[bool]:
    """The store refuses all work until the block ends. It is told whether an earlier try wrote everything."""
    token = backup.token
    store.update(fill("restore-begin", format=Literal(FORMAT_VERSION), token=token))
    claims = store.select(fill("restore-claimed"))
    if any(claim["token"] != token for claim in claims):
        raise StoreError(
            f"the store {store.location} holds an unfinished restore of another backup; "
            "load that one again, or use an empty store"
        )
    if not claims:
        raise InputError(
            f"{backup.name} is a copy of a kgupdate store, and {store.location} has records of its own; "
            "load it into an empty one"
        )
    yield "base" in claims[0]
    store.update(fill("restore-end", token=token))
