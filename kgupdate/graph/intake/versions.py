"""Whether a document is a version of one that came before under its id."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pyoxigraph import Literal
from rapidfuzz import fuzz

from kgupdate.dates import last_day
from kgupdate.graph.intake.passed_over import PassedOver
from kgupdate.graph.stored.lookup import fetch_documents, select_for
from kgupdate.records import Document, Source
from kgupdate.sources.teasers import Teaser
from kgupdate.stores.base import Store

_LIKE_TITLES = 75


def is_row_number(document_id: str) -> bool:
    """Each of a user's spreadsheets may count from 1."""
    return document_id.isdecimal() and len(document_id) < 7


def is_other_article(source: Source, earlier: Source) -> bool:
    """An edit keeps the URL or the title, or else the date and most of the title."""
    if (source.url and source.url == earlier.url) or (source.title and source.title == earlier.title):
        return False
    pairs = [(source.url, earlier.url), (source.date, earlier.date)]
    retitled = source.title and earlier.title and fuzz.ratio(source.title, earlier.title) < _LIKE_TITLES
    return bool(retitled) or any(new and old and new != old for new, old in pairs)


def is_dated_before(document: Document, stored: Source | None) -> bool:
    return bool(document.date and stored and stored.date and last_day(document.date) < stored.date)


def stored_sources(store: Store, ids: Iterable[str]) -> dict[str, Source]:
    rows = select_for(store, "document-marks", "ids", map(Literal, ids))
    return {row["id"].value: Source(**{name: term.value for name, term in row.items()}) for row in rows}


def reverted(store: Store, documents: Sequence[Document]) -> list[str]:
    """The ids of those that are as they were before their last edit."""
    uses = Counter(document.id for document in documents)
    versions = fetch_documents(store, uses)
    replaced = {(known.source.id, known.source.version) for known in versions if known.successor}
    current = {known.source.id: known.source.version for known in versions if not known.successor}
    edited = [
        document
        for document in documents
        if uses[document.id] == 1
        and current.get(document.id, document.version) != document.version
        and not (isinstance(document, Teaser) and not Teaser.is_version(current[document.id]))
    ]
    passed_over = PassedOver(store).ids_among(edited)
    return [one.id for one in edited if one.id in passed_over or (one.id, one.version) in replaced]
