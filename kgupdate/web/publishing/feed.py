"""An Atom feed of the changes to facts, newest first, in pages (RFC 4287 and RFC 5005)."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import APIRouter, Query, Request, Response

from kgupdate.graph import lookup
from kgupdate.graph.lookup import Record
from kgupdate.graph.model import Head, number_of
from kgupdate.graph.views import memory_of
from kgupdate.graph.vocabulary import DCT, KG, PROV, SCHEMA
from kgupdate.sources.urls import is_on_the_web
from kgupdate.stores.base import Store
from kgupdate.web.publishing.negotiation import data_response
from kgupdate.web.site import Anyone, TheSite

PAGE = 50
_REVISIONS_PER_PAGE = 256
"""A page may be short where the public can see nothing of so many."""
_PUBLIC_KINDS = ("added", "confirmed", "refined", "ended", "reopened", "moved")
_NEVER = "1970-01-01T00:00:00Z"

router = APIRouter()


class Entry(NamedTuple):
    iri: str
    time: str
    change: Record
    fact: Record
    """Empty once the fact is withdrawn or merged."""

    @property
    def place(self) -> tuple[int, int]:
        return _place(self.iri)


@router.get("/feed.atom")
def feed(
    request: Request,
    site: TheSite,
    visitor: Anyone,
    before: Annotated[str | None, Query(pattern=r"^[0-9]{1,12}-[0-9]{1,12}$")] = None,
) -> Response:
    store, public, root = site.graph.store, not visitor.maintainer, str(request.base_url)
    head = memory_of(store).head
    revision, change = map(int, (before or f"{head.revision + 1}-0").split("-"))
    start = min((revision, change), (head.revision + 1, 0))
    oldest = max(1, start[0] - _REVISIONS_PER_PAGE)
    entries = list(islice(_entries(store, head, start, oldest, public=public), PAGE))

    atom = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(atom, "id", f"{head.base}feed.atom")
    _add(atom, "title", f"Changes to {head.base}")
    _add(atom, "updated", entries[0].time if entries else _NEVER)
    _add(SubElement(atom, "author"), "name", "kgupdate")
    _add(atom, "link", rel="self", href=str(request.url))
    _add(atom, "link", rel="alternate", href=root)
    if len(entries) == PAGE or oldest > 1:
        revision, change = entries[-1].place if len(entries) == PAGE else (oldest, 0)
        _add(atom, "link", rel="next", href=f"{root}feed.atom?before={revision}-{change}")
    causes = lookup.fetch_records(store, lookup.all_values((entry.change for entry in entries), KG.cause))
    documents = lookup.fetch_records(store, lookup.all_values(causes.values(), PROV.wasDerivedFrom))
    for entry in entries:
        link = root + entry.change[KG.fact].removeprefix(head.base)
        cause = causes.get(entry.change.get(KG.cause) or "", Record())
        # A mention may since have gone to another fact, which need not be public.
        cause = cause if cause.get(KG.supports) == entry.change[KG.fact] else Record()
        document = documents.get(cause.get(PROV.wasDerivedFrom) or "", Record())
        atom.append(_element(entry, link, cause, document, public=public))
    body = tostring(atom, encoding="utf-8", xml_declaration=True)
    return data_response(request, body, "application/atom+xml")


def _place(change: str) -> tuple[int, int]:
    return number_of(change.partition("#")[0]), number_of(change)


def _entries(store: Store, head: Head, before: tuple[int, int], oldest: int, *, public: bool) -> Iterator[Entry]:
    """The public sees the changes to facts that are accepted now."""
    newest, count = before[0], 1
    while newest >= oldest:
        revisions = [f"{head.base}revision/{number}" for number in range(max(oldest, newest - count + 1), newest + 1)]
        rows = lookup.select_for(store, "revision-times", "revisions", lookup.nodes(revisions))
        times = {row["revision"].value: row["time"].value for row in rows}
        iris = (iri for iri in lookup.pointing_at(store, KG.inRevision, times) if _place(iri) < before)
        remaining = iter(sorted(iris, key=_place, reverse=True))
        while some := list(islice(remaining, PAGE)):
            changes = lookup.fetch_records(store, some)
            facts = lookup.fetch_records(store, lookup.all_values(changes.values(), KG.fact))
            for iri in filter(changes.__contains__, some):
                change, fact = changes[iri], facts.get(changes[iri][KG.fact], Record())
                if not public or (change[KG.kind] in _PUBLIC_KINDS and fact.get(KG.status) == "accepted"):
                    yield Entry(iri, times[change[KG.inRevision]], change, fact)
        newest, count = newest - count, 2 * count


def _element(entry: Entry, link: str, cause: Record, document: Record, *, public: bool) -> Element:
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
    _add(element, "link", rel="alternate", href=link)
    _add(element, "summary", cause.get(KG.quote) or statement)
    if is_on_the_web(url := document.get(SCHEMA.url) or ""):
        _add(element, "link", rel="via", href=url, title=document.get(DCT.title) or url)
    return element


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = text
