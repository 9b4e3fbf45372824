"""Take back what a document said."""

import re
from collections.abc import Sequence
from pathlib import Path

from pyoxigraph import Literal

from kgupdate.errors import NotFoundError
from kgupdate.graph.stored import lookup
from kgupdate.graph.writing.batch import Batch
from kgupdate.records import Document, digest
from kgupdate.sources.urls import is_url, page_address
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill


def retract(batch: Batch, id_or_url: str) -> None:
    """A URL stands for every document that was read from that page, and a relative path for its file."""
    others = _ids_at(batch.memory.store, id_or_url) if is_url(id_or_url) else [str(Path(id_or_url).absolute())]
    ids = dict.fromkeys([id_or_url, *others])
    retracted = [document_id for document_id in ids if batch.retract(document_id)]
    if not retracted:
        raise NotFoundError(f"the store has read no document with the id or URL {id_or_url!r}; `why FACT` shows them")
    batch.pending.retracted += map(digest, retracted)


def without_retracted(store: Store, documents: Sequence[Document]) -> list[Document]:
    """Less those that were retracted, unless the user has had them read again since."""
    ids = {digest(document.id): document.id for document in documents}
    retracted = {ids[row["hash"].value] for row in lookup.select_for(store, "retracted", "hashes", map(Literal, ids))}
    retracted -= {known.source.id for known in lookup.fetch_documents(store, retracted)}
    return [document for document in documents if document.id not in retracted]


def _ids_at(store: Store, url: str) -> list[str]:
    address = page_address(url)
    # The store narrows them down by a word that no spelling of the URL can lack.
    word = max(re.findall("[a-z0-9]+", address.lower()), key=len, default="")
    rows = store.select(fill("documents-at", word=Literal(word)))
    return sorted(row["id"].value for row in rows if page_address(row["url"].value) == address)
