"""Choose the documents that the model must read: new to the store, in its language, and naming someone tracked."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Protocol

from kgupdate.graph.intake.passed_over import PassedOver
from kgupdate.graph.intake.versions import is_dated_before, is_other_article, is_row_number, stored_sources
from kgupdate.graph.looking.summary import Summary
from kgupdate.graph.stored.lookup import fetch_documents
from kgupdate.graph.stored.model import KnownDocument
from kgupdate.graph.writing.batch import was_read
from kgupdate.records import Document, Reading, Source, digest
from kgupdate.sources.teasers import Teaser
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

_CHECKED_AT_ONCE = 200
_IN_FLIGHT = 10_000
_LOOKED_UP_SINGLY = 2_000
"""After so many documents that name no one, fetching all the store's ids is cheaper than asking for each."""


class Reader(Protocol):
    """An `Extractor`, or what finds open attributes."""

    def fingerprint(self, document: Document) -> str: ...

    def has_subject(self, document: Document) -> bool: ...

    def knows_language(self, document: Document) -> bool: ...

    def read(self, document: Document) -> Reading: ...


class Unread:
    def __init__(self, store: Store, reader: Reader, counts: Summary) -> None:
        self._store, self._reader, self._counts = store, reader, counts
        self._passed_over = PassedOver(store)
        self._corrections: dict[str, Document] = {}
        """Those that name no one, though a version in the store did. By id."""
        self._recent: OrderedDict[str, Source] = OrderedDict()
        """Those that were chosen, and may not be in the store yet."""
        self._stored_ids: set[int] | None = None
        """As hashes, to save memory. None while each id is asked for."""

    def among(self, documents: Iterator[Document], on_progress: Callable[[], None]) -> Iterator[Document]:
        while group := list(islice(documents, _CHECKED_AT_ONCE)):
            yield from self._among_group(group)
            on_progress()
        # These wait until the end, since a later version in the same run would go before them.
        yield from self._true_corrections()
        self._passed_over.save()

    def _among_group(self, documents: list[Document]) -> Iterator[Document]:
        group = [(document, self._reader.has_subject(document)) for document in documents]
        versions = self._versions_of(one.id for one, named in group if named or self._may_be_stored(one.id))
        numbered = stored_sources(self._store, filter(is_row_number, versions))
        for document, named in group:
            if self._has_anothers_number(document, numbered):
                mark = digest(document.url or document.title or document.date)
                document = replace(document, id=f"{document.id}#{mark}")
                versions |= self._versions_of([document.id])
            if self._choose(document, named, versions.get(document.id, [])):
                yield document

    def _choose(self, document: Document, named: bool, versions: list[KnownDocument]) -> bool:
        recent = self._recent.get(document.id)
        is_known = bool(recent or versions)
        if is_known and _is_teaser_of_whole(document, recent, versions):
            self._counts.already_read += 1
            return False
        if earlier := self._corrections.pop(document.id, None):
            self._pass_over(earlier)
        if is_known and was_read(Source.of(document, None), self._reader.fingerprint(document), versions):
            self._counts.already_read += 1
        elif not named and is_known:
            self._corrections[document.id] = document
        elif not named:
            self._pass_over(document)
        elif not self._reader.knows_language(document):
            self._counts.other_language += 1
        else:
            self._remember(document)
            return True
        return False

    def _true_corrections(self) -> Iterator[Document]:
        """One that was met before the version in the store, or is dated before it, corrects nothing."""
        waiting = [one for one in self._corrections.values() if one.id not in self._recent]
        outdated = self._passed_over.ids_among(waiting)
        stored = stored_sources(self._store, (one.id for one in waiting))
        for document in self._corrections.values():
            current = self._recent.get(document.id) or stored.get(document.id)
            if document.id in outdated or is_dated_before(document, current):
                self._counts.already_read += 1
            else:
                yield document

    def _pass_over(self, document: Document) -> None:
        self._counts.untracked += 1
        self._passed_over.add(document)

    def _versions_of(self, ids: Iterable[str]) -> dict[str, list[KnownDocument]]:
        versions = defaultdict(list)
        for version in fetch_documents(self._store, ids):
            versions[version.source.id].append(version)
        return versions

    def _has_anothers_number(self, document: Document, stored: dict[str, Source]) -> bool:
        earlier = self._recent.get(document.id) or stored.get(document.id)
        return bool(earlier and is_row_number(document.id) and is_other_article(Source.of(document, None), earlier))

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


def _is_teaser_of_whole(document: Document, recent: Source | None, versions: list[KnownDocument]) -> bool:
    current = [recent] if recent else [known.source for known in versions if not known.successor]
    return isinstance(document, Teaser) and not all(Teaser.is_version(source.version) for source in current)
