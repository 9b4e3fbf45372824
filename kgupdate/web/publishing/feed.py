"""An Atom feed of the changes to facts, newest first, in pages (RFC 4287 and RFC 5005)."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import APIRouter, Query, Request, Response

from kgupdate.graph.looking.history import Place, revisions_between
from kgupdate.graph.looking.views import memory_of
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.model import Head
from kgupdate.graph.stored.vocabulary import DCT, KG, PROV, SCHEMA
from kgupdate.sources.urls import is_on_the_web
from kgupdate.stores.base import Store
from kgupdate.web.addresses import served_at
from kgupdate.web.publishing.negotiation import data_response
from kgupdate.web.site import Anyone, TheSite

PAGE = 50
_REVISIONS_PER_PAGE = 256
"""A page may be short where the public can see nothing of so many."""
_REVISIONS_AT_ONCE = 8
"""Each may have a thousand changes."""
_PUBLIC_KINDS = ("added", "confirmed", "refined", "ended", "reopened", "moved")
_NEVER = "1970-01-01T00:00:00Z"

router = APIRouter()


class Entry(NamedTuple):
    iri: str
    time: str
    change: Record
    fact: Record
    """Empty once the fact is withdrawn or merged."""


@router.get("/feed.atom")
def feed(
    request: Request,
    site: TheSite,
    visitor: Anyone,
    before: Annotated[str | None, Query(pattern=r"^[0-9]{1,12}-[0-9]{1,12}$")] = None,
) -> Response:
    store, public = site.graph.store, not visitor.maintainer
    head = memory_of(store).head
    start = Place(head.revision + 1)
    if before:
        start = min(start, Place(*map(int, before.split("-"))))
    oldest = max(1, start.revision - _REVISIONS_PER_PAGE)
    entries = list(islice(_entries(store, head, start, oldest, public=public), PAGE))
    next_page = Place.from_iri(entries[-1].iri) if len(entries) == PAGE else Place(oldest) if oldest > 1 else None

    atom = _feed_element(request, head.base, entries[0].time if entries else _NEVER, next_page)
    for entry, (mention, document) in zip(entries, _causes(store, entries), strict=True):
        element = _entry_element(entry, mention, document, public=public)
        _add(element, "link", rel="alternate", href=served_at(request) + entry.change[KG.fact].removeprefix(head.base))
        atom.append(element)
    return data_response(request, tostring(atom, encoding="utf-8", xml_declaration=True), "application/atom+xml")


def _entries(store: Store, head: Head, before: Place, oldest: int, *, public: bool) -> Iterator[Entry]:
    """The public sees the changes to facts that are accepted now."""
    for times in _revisions(store, head, before.revision, oldest):
        iris = (iri for iri in lookup.pointing_at(store, KG.inRevision, times) if Place.from_iri(iri) < before)
        remaining = iter(sorted(iris, key=Place.from_iri, reverse=True))
        while some := list(islice(remaining, PAGE)):
            changes = lookup.fetch_records(store, some)
            facts = lookup.fetch_records(store, lookup.all_values(changes.values(), KG.fact))
            for iri, change in ((iri, changes[iri]) for iri in some if iri in changes):
                fact = facts.get(change[KG.fact], Record())
                if not public or (change[KG.kind] in _PUBLIC_KINDS and fact.get(KG.status) == "accepted"):
                    yield Entry(iri, times[change[KG.inRevision]], change, fact)


def _revisions(store: Store, head: Head, newest: int, oldest: int) -> Iterator[dict[str, str]]:
    """Their times by their IRIs, more at each step, since one revision may fill the page or none may."""
    count = 1
    while newest >= oldest:
        rows = revisions_between(store, head, max(oldest, newest - count + 1), newest)
        yield {row["revision"].value: row["time"].value for row in rows}
        newest, count = newest - count, min(2 * count, _REVISIONS_AT_ONCE)


def _causes(store: Store, entries: list[Entry]) -> Iterator[tuple[Record, Record]]:
    """The mention behind each, and its document. One that has gone to another fact since need not be public."""
    mentions = lookup.fetch_records(store, lookup.all_values((entry.change for entry in entries), KG.cause))
    documents = lookup.fetch_records(store, lookup.all_values(mentions.values(), PROV.wasDerivedFrom))
    for entry in entries:
        mention = mentions.get(entry.change.get(KG.cause) or "")
        if mention and mention.get(KG.supports) == entry.change[KG.fact]:
            yield mention, documents.get(mention[PROV.wasDerivedFrom], Record())
        else:
            yield Record(), Record()


def _feed_element(request: Request, base: str, updated: str, next_page: Place | None) -> Element:
    atom, url = Element("feed", xmlns="http://www.w3.org/2005/Atom"), served_at(request)
    _add(atom, "id", f"{base}feed.atom")
    _add(atom, "title", f"Changes to {base}")
    _add(atom, "updated", updated)
    _add(SubElement(atom, "author"), "name", "kgupdate")
    _add(atom, "link", rel="self", href=f"{url}feed.atom?{request.url.query}".removesuffix("?"))
    _add(atom, "link", rel="alternate", href=url)
    if next_page:
        _add(atom, "link", rel="next", href=f"{url}feed.atom?before={next_page.revision}-{next_page.change}")
    return atom


def _entry_element(entry: Entry, mention: Record, document: Record, *, public: bool) -> Element:
    """The public gets a fact in today's words, since it may have been only proposed when it read otherwise."""
    kind = entry.change[KG.kind]
    statement = str(lookup.state_of(entry.fact).claim) if public else entry.change[KG.statement]
    if public and kind != "ended" and not entry.fact.flag(KG.inForce):
        statement += ", ended"
    element = Element("entry")
    _add(element, "id", entry.iri)
    _add(element, "title", f"{kind.capitalize()}: {statement}")
    _add(element, "updated", entry.time)
    _add(element, "category", term=kind)
    _add(element, "summary", mention.get(KG.quote) or statement)
    if is_on_the_web(url := document.get(SCHEMA.url) or ""):
        _add(element, "link", rel="via", href=url, title=document.get(DCT.title) or url)
    return element


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = text
