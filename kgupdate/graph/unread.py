"""Choose the documents that the model must read: new to the store, in its language, and naming someone tracked."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from kgupdate.errors import ErrorLog
from kgupdate.graph.batch import was_read
from kgupdate.graph.lookup import fetch_documents
from kgupdate.graph.model import KnownDocument
from kgupdate.records import Document, Source
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

_CHECKED_AT_ONCE = 200
_LOOKED_UP_SINGLY = 2_000
"""After so many documents that name no one, fetching all the store's ids is cheaper than asking for each."""


class Reader(Protocol):
    def fingerprint(self, document: Document) -> str: ...

    def has_subject(self, document: Document) -> bool: ...

    def knows_language(self, document: Document) -> bool: ...


@dataclass(slots=True)
class PassedOver(ErrorLog):
    """The documents that a run did not read, by cause."""

    already_read: int = 0
    untracked: int = 0
    """Documents that name no tracked entity. The store keeps no note of them."""
    other_language: int = 0


class Unread:
    """A document that names no one is still read where it corrects one that did.

    That is left to the end: in a file that is run again, it may be the earlier of two versions.
    """

    def __init__(self, store: Store, reader: Reader, counts: PassedOver) -> None:
        self._store, self._reader, self._counts = store, reader, counts
        self._corrections: dict[str, Document] = {}
        self._chosen_ids: set[int] = set()
        self._stored_ids: set[int] | None = None

    def among(self, documents: Iterator[Document], on_progress: Callable[[], None]) -> Iterator[Document]:
        while group := list(islice(documents, _CHECKED_AT_ONCE)):
            named = [self._reader.has_subject(document) for document in group]
            asked = {d.id for d, is_named in zip(group, named, strict=True) if is_named or self._may_be_stored(d.id)}
            versions = defaultdict(list)
            for version in fetch_documents(self._store, sorted(asked)):
                versions[version.source.id].append(version)
            for document, is_named in zip(group, named, strict=True):
                if self._choose(document, is_named, versions.get(document.id, [])):
                    yield document
            on_progress()
        yield from self._corrections.values()

    def _choose(self, document: Document, named: bool, versions: list[KnownDocument]) -> bool:
        self._corrections.pop(document.id, None)
        source = Source(document.id, version=document.version) if versions else None
        if source and was_read(source, self._reader.fingerprint(document), versions):
            self._counts.already_read += 1
        elif not named and (versions or hash(document.id) in self._chosen_ids):
            self._corrections[document.id] = document
        elif not named:
            self._counts.untracked += 1
        elif not self._reader.knows_language(document):
            self._counts.other_language += 1
        else:
            self._chosen_ids.add(hash(document.id))
            return True
        return False

    def _may_be_stored(self, document_id: str) -> bool:
        if self._stored_ids is None and self._counts.untracked >= _LOOKED_UP_SINGLY:
            self._stored_ids = {hash(row["id"].value) for row in self._store.select(fill("document-ids"))}
        return self._stored_ids is None or hash(document_id) in self._stored_ids
