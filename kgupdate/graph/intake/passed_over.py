"""A note of the documents that named no tracked entity: a hash of each, and no more.

Without it, such a version in an old file would look like a correction of a later one that names someone.
"""

from collections.abc import Iterable

from pyoxigraph import Literal, NamedNode

from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.vocabulary import INTERNAL, KG
from kgupdate.records import Document, digest
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import PlainQuad, fill, quad_blocks

_HASHES_PER_NOTE = 5_000


class PassedOver:
    def __init__(self, store: Store) -> None:
        self._store, self._unsaved = store, list[str]()

    def add(self, document: Document) -> None:
        self._unsaved.append(_hash(document))
        if len(self._unsaved) >= _HASHES_PER_NOTE:
            self.save()

    def save(self) -> None:
        """A note is named for its content, so running a file again writes nothing."""
        listed, self._unsaved = " ".join(self._unsaved), []
        note = NamedNode(f"urn:kgupdate:passed-over:{digest(listed)}")
        if listed and not lookup.fetch_quads(self._store, [note.value]):
            quad = PlainQuad(note, KG.passedOver, Literal(listed), INTERNAL)
            self._store.update(fill("insert", quads=quad_blocks([quad])))

    def ids_among(self, documents: Iterable[Document]) -> set[str]:
        """Of those that were passed over before, in this very version. It goes through all the notes."""
        ids = {_hash(document): document.id for document in documents}
        return {
            ids[row["hash"].value] for row in lookup.select_for(self._store, "passed-over", "hashes", map(Literal, ids))
        }


def _hash(document: Document) -> str:
    return digest(document.id, document.version)
