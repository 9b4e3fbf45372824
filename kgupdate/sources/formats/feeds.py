"""RSS, Atom and JSON Feed."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import unescape
from typing import Any, NamedTuple
from urllib.parse import urljoin

from kgupdate.dates import order_shown, parse_date
from kgupdate.errors import AmbiguousDateError, InputError, at_place
from kgupdate.records import Document, digest
from kgupdate.sources import files
from kgupdate.sources.articles import DATE_ORDER_FLAGS
from kgupdate.sources.fields import Fields, storable
from kgupdate.sources.formats.texts import whole_file_id
from kgupdate.sources.markup import text_of
from kgupdate.sources.origin import Origin
from kgupdate.sources.summaries import Summary

JSON_FEED = rb'(?s)\{.*?"version"\s*:\s*"https?:[\\/]+jsonfeed\.org'
_IRI = re.compile(r"(https?|tag|urn):\S+")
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
    if re.search(rb"</([\w:]*feed|rss|rdf:rdf)\s*>", data.getvalue().replace(b"\0", b""), re.IGNORECASE) is None:
        yield from _documents(entries[:-1], origin)
        raise InputError(f"{origin.name}: the feed is cut off, after {max(len(entries) - 1, 0)} whole entries")
    yield from _documents(entries, origin)


def read_json_feed(origin: Origin) -> Iterator[Document]:
    feed = origin.json_object()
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
    orders = {order_shown(entry.date or "") for entry in entries} - {None}
    order = origin.options.date_order or (orders.pop() if len(orders) == 1 else None)
    for number, entry in enumerate(entries, 1):
        text, link = max(entry.content, entry.summary, key=len), _absolute(entry.link, origin)
        if len(text) > files.MAX_RECORD_BYTES:
            origin.on_error(InputError(f"{origin.name}, entry {number}: {files.past_limit(files.MAX_RECORD_BYTES)}"))
            continue
        try:
            date = entry.date and parse_date(entry.date, order)
        except InputError as error:
            advice = f", or give {DATE_ORDER_FLAGS}" if isinstance(error, AmbiguousDateError) else ""
            logger.warning("%s, entry %d: read as undated, since %s%s", origin.name, number, error, advice)
            date = None
        # A guid or link that is used twice names nothing.
        guid, own_link = (name if uses[name or ""] == 1 else None for name in (entry.id, entry.link))
        name = _id(guid, own_link, origin)
        fields = name or digest(link, entry.title, text), text, unescape(entry.title or "") or None, date or None, link
        if text or entry.title or link:
            is_whole = entry.content and not _CUT_SHORT.search(text[-20:])
            yield Document(*fields) if is_whole else Summary(*fields, updated=entry.updated)


def _id(guid: str | None, link: str | None, origin: Origin) -> str | None:
    """A guid like "17" holds in its feed alone. A saved feed may have any name, so there the link is surer."""
    if guid and _IRI.fullmatch(guid):
        return storable(guid)
    feed = whole_file_id(origin)
    in_feed = storable(f"feed-{digest(feed)}#{guid}") if guid and feed else None
    return in_feed or _absolute(link, origin) if origin.url else _absolute(link, origin) or in_feed


def _absolute(link: str | None, origin: Origin) -> str | None:
    try:
        return storable(urljoin(origin.url or "", link.strip())) if link else None
    except ValueError:
        return None
