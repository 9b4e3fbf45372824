"""Choose the documents that the model must read: new to the store, in its language, and naming someone tracked."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Protocol

from kgupdate.errors import ErrorLog
from kgupdate.graph.batch import was_read
from kgupdate.graph.lookup import fetch_documents
from kgupdate.graph.model import KnownDocument
from kgupdate.graph.versions import is_other_article, is_row_number, stored_sources
from kgupdate.records import Document, Reading, Source, digest
from kgupdate.sources.summaries import Summary
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

_CHECKED_AT_ONCE = 200
_IN_FLIGHT = 10_000
_LOOKED_UP_SINGLY = 2_000
"""After so many documents that name no one, fetching all the store's ids is cheaper than asking for each."""


class Reader(Protocol):
    def fingerprint(self, document: Document) -> str: ...

    def has_subject(self, document: Document) -> bool: ...

    def knows_language(self, document: Document) -> bool: ...

    def read(self, document: Document) -> Reading: ...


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
        self._recent: OrderedDict[str, Source] = OrderedDict()
        """Those that were chosen, and may not be in the store yet."""
        self._stored_ids: set[int] | None = None

    def among(self, documents: Iterator[Document], on_progress: Callable[[], None]) -> Iterator[Document]:
        while group := list(islice(documents, _CHECKED_AT_ONCE)):
            named = [self._reader.has_subject(document) for document in group]
            asked = {d.id for d, is_named in zip(group, named, strict=True) if is_named or self._may_be_stored(d.id)}
            versions = self._versions_of(asked)
            numbered = stored_sources(self._store, filter(is_row_number, versions))
            for document, is_named in zip(group, named, strict=True):
                if self._has_anothers_number(document, numbered):
                    document = replace(
                        document, id=f"{document.id}#{digest(document.url or document.title or document.date)}"
                    )
                    versions |= self._versions_of([document.id])
                if self._choose(document, is_named, versions.get(document.id, [])):
                    yield document
            on_progress()
        yield from self._corrections.values()

    def _versions_of(self, ids: Iterable[str]) -> dict[str, list[KnownDocument]]:
        versions = defaultdict(list)
        for version in fetch_documents(self._store, sorted(ids)):
            versions[version.source.id].append(version)
        return versions

    def _has_anothers_number(self, document: Document, stored: dict[str, Source]) -> bool:
        earlier = self._recent.get(document.id) or stored.get(document.id)
        return bool(earlier and is_row_number(document.id) and is_other_article(Source.of(document, None), earlier))

    def _choose(self, document: Document, named: bool, versions: list[KnownDocument]) -> bool:
        recent = self._recent.get(document.id)
        if (recent or versions) and self._is_outdone(document, recent, versions):
            self._counts.already_read += 1
        elif not named and (recent or versions):
            self._corrections[document.id] = document
        elif not named:
            self._counts.untracked += 1
        elif not self._reader.knows_language(document):
            self._counts.other_language += 1
        else:
            self._remember(document)
            return True
        return False

    def _is_outdone(self, document: Document, recent: Source | None, versions: list[KnownDocument]) -> bool:
        """Read before, or a mere summary of what was."""
        current = [recent] if recent else [known.source for known in versions if not known.successor]
        if isinstance(document, Summary) and not all(Summary.is_version(source.version) for source in current):
            return True
        self._corrections.pop(document.id, None)
        return was_read(Source.of(document, None), self._reader.fingerprint(document), versions)

    def _remember(self, document: Document) -> None:
        self._recent[document.id] = Source.of(document, None)
        if len(self._recent) > _IN_FLIGHT:
            self._recent.popitem(last=False)
        if self._stored_ids is not None:
            self._stored_ids.add(hash(document.id))

    def _may_be_stored(self, document_id: str) -> bool:
        if self._stored_ids is None and self._counts.untracked >= _LOOKED_UP_SINGLY:
            self._stored_ids = {hash(row["id"].value) for row in self._store.select(fill("document-ids"))}
            self._stored_ids.update(map(hash, self._recent))
        return self._stored_ids is None or hash(document_id) in self._stored_ids
