"""Whether a document is a version of one that came before under its id."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pyoxigraph import Literal
from rapidfuzz import fuzz

from kgupdate.graph.lookup import fetch_documents, select_for
from kgupdate.graph.vocabulary import url_term
from kgupdate.records import Document, Source
from kgupdate.sources.summaries import Summary
from kgupdate.sources.urls import without_secrets
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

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


def stored_sources(store: Store, ids: Iterable[str]) -> dict[str, Source]:
    rows = select_for(store, "document-marks", "ids", map(Literal, ids))
    return {row["id"].value: Source(**{name: term.value for name, term in row.items()}) for row in rows}


def ids_at(store: Store, url: str) -> list[str]:
    term = url_term(without_secrets(url))
    return [row["id"].value for row in store.select(fill("documents-at", url=term))] if term else []


def reverted(store: Store, documents: Sequence[Document]) -> list[str]:
    """The ids of those that are as they were before their last edit."""
    uses, versions = Counter(document.id for document in documents), fetch_documents(store, (d.id for d in documents))
    replaced = {(known.source.id, known.source.version) for known in versions if known.successor}
    whole = {known.source.id for known in versions if not (known.successor or Summary.is_version(known.source.version))}
    return [
        document.id
        for document in documents
        if (document.id, document.version) in replaced
        and uses[document.id] == 1
        and not (isinstance(document, Summary) and document.id in whole)
    ]
