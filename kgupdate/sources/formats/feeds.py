"""RSS, Atom and JSON Feed."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import unescape
from typing import Any, NamedTuple
from urllib.parse import urljoin

from kgupdate.dates import DateOrder, order_among, parse_date
from kgupdate.errors import AmbiguousDateError, InputError, at_place
from kgupdate.records import Document, digest
from kgupdate.sources import files
from kgupdate.sources.articles import DATE_ORDER_FLAGS
from kgupdate.sources.fields import Fields, storable
from kgupdate.sources.formats.texts import whole_file_id
from kgupdate.sources.json_records import whole_object
from kgupdate.sources.markup import text_of
from kgupdate.sources.origin import Origin
from kgupdate.sources.teasers import Teaser

JSON_FEED = rb'(?s)\{.*?"version"\s*:\s*"https?:[\\/]+jsonfeed\.org'
_IRI = re.compile(r"(https?|tag|urn):\S+")
_CLOSING_TAG = re.compile(rb"</([\w:]*feed|rss|rdf:rdf)\s*>", re.IGNORECASE)
_CUT_SHORT = re.compile(r"(…|\.\.\.)\W*$")

logger = logging.getLogger(__name__)


class _Entry(NamedTuple):
    id: str | None
    link: str | None
    title: str | None
    published: str | None
    updated: str | None
    content: str
    summary: str

    @property
    def date(self) -> str | None:
        return self.published or self.updated


def read_feed(origin: Origin) -> Iterator[Document]:
    import feedparser

    # Given bytes, feedparser would try them as a file's name. Given a base, it would take every guid for a link.
    data = io.BytesIO(origin.whole(files.MAX_WHOLE_BYTES))
    headers = {"content-type": origin.content_type} if "charset" in origin.content_type else None
    feed = feedparser.parse(data, response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise InputError(f"{origin.name}: not an RSS or Atom feed")
    entries = [_xml_entry(dict(entry)) for entry in feed.entries]
    if not _CLOSING_TAG.search(data.getvalue().replace(b"\0", b"")):  # the nulls are those of UTF-16
        yield from _documents(entries[:-1], origin)
        raise InputError(f"{origin.name}: the feed is cut off, after {max(len(entries) - 1, 0)} whole entries")
    yield from _documents(entries, origin)


def read_json_feed(origin: Origin) -> Iterator[Document]:
    feed = whole_object(origin)
    with at_place(origin.name):
        items = Fields(feed).records("items")
    entries = origin.parsed(((f"item {number}", item) for number, item in enumerate(items, 1)), _json_entry)
    return _documents(list(entries), origin)


def _xml_entry(entry: dict[str, Any]) -> _Entry:
    def text(detail: Any) -> str:
        value = storable(detail["value"]) if detail else ""
        return text_of(value) if value and "html" in detail["type"] else value.strip()

    links = [link.get("href") for link in entry.get("links", ()) if link.get("rel") == "alternate"]
    guid_as_link = entry.get("link") if str(entry.get("link")).startswith("http") else None
    return _Entry(
        entry.get("id"),
        entry.get("feedburner_origlink") or next(filter(None, links), guid_as_link),
        text(entry.get("title_detail")),
        entry.get("published"),
        entry.get("updated"),
        max(map(text, entry.get("content", ())), key=len, default=""),
        text(entry.get("summary_detail")),
    )


def _json_entry(item: Fields) -> _Entry:
    html, dates = item.text("content_html"), (item.word("date_published"), item.word("date_modified"))
    content = text_of(html) if html else item.word("content_text") or ""
    return _Entry(item.word("id"), item.word("url"), item.word("title"), *dates, content, item.word("summary") or "")


def _documents(entries: Sequence[_Entry], origin: Origin) -> Iterator[Document]:
    uses = Counter(name for entry in entries for name in {entry.id, entry.link} if name)
    order = origin.options.date_order or order_among(entry.date or "" for entry in entries)

    def document(numbered: tuple[int, _Entry]) -> Document | None:
        number, entry = numbered
        text, link = max(entry.content, entry.summary, key=len), _absolute(entry.link, origin)
        if not (text or entry.title or link):
            return None
        files.check_size(text)
        # A guid or link that is used twice names nothing.
        guid, own_link = (name if uses[name or ""] == 1 else None for name in (entry.id, entry.link))
        name = _id(guid, own_link, origin) or digest(link, entry.title, text)
        title, date = unescape(entry.title or "") or None, _date(entry, order, f"{origin.name}, entry {number}")
        if entry.content and not _CUT_SHORT.search(text[-20:]):
            return Document(name, text, title, date, link)
        return Teaser(name, text, title, date, link, updated=entry.updated)

    return filter(None, origin.parsed(((f"entry {n}", (n, entry)) for n, entry in enumerate(entries, 1)), document))


def _date(entry: _Entry, order: DateOrder | None, place: str) -> str | None:
    """The user can't mend another's feed, so a bad date doesn't cost the entry."""
    try:
        return parse_date(entry.date, order) if entry.date else None
    except InputError as error:
        advice = f", or give {DATE_ORDER_FLAGS}" if isinstance(error, AmbiguousDateError) else ""
        logger.warning("%s: read as undated, since %s%s", place, error, advice)
        return None


def _id(guid: str | None, link: str | None, origin: Origin) -> str | None:
    """A guid like "17" holds in its feed alone. A saved feed may have any name, so there the link is surer."""
    if guid and _IRI.fullmatch(guid):
        return storable(guid)
    feed = whole_file_id(origin)
    in_feed = storable(f"feed-{digest(feed)}#{guid}") if guid and feed else None
    page = _absolute(link, origin)
    return (in_feed or page) if origin.url else (page or in_feed)


def _absolute(link: str | None, origin: Origin) -> str | None:
    try:
        return storable(urljoin(origin.url or "", link.strip())) if link else None
    except ValueError:
        return None
