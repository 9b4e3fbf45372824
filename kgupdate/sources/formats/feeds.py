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
from kgupdate.errors import InputError, at_place
from kgupdate.records import Document, digest
from kgupdate.sources import files
from kgupdate.sources.fields import Fields, storable
from kgupdate.sources.formats.texts import whole_file_id
from kgupdate.sources.markup import text_of
from kgupdate.sources.origin import Origin

JSON_FEED = rb'(?s)\{.*?"version"\s*:\s*"https?:[\\/]+jsonfeed\.org'
_IRI = re.compile(r"(https?|tag|urn):\S+")
_LONGEST_SUMMARY = 2_000
_CUT_SHORT = re.compile(r"(…|\.\.\.)\W*$")

logger = logging.getLogger(__name__)


class Summary(NamedTuple):
    """An entry whose article is at its link."""

    document: Document
    updated: str | None
    """As the feed writes it. It may be the only sign that the article was edited."""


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


def read_feed(origin: Origin) -> Iterator[Document | Summary]:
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


def read_json_feed(origin: Origin) -> Iterator[Document | Summary]:
    data = origin.whole(files.MAX_WHOLE_BYTES)
    with at_place(origin.name):
        feed = files.as_object(files.parse_json(files.decode(data, files.MAX_WHOLE_BYTES)))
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


def _documents(entries: Sequence[_Entry], origin: Origin) -> Iterator[Document | Summary]:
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
            logger.warning("%s, entry %d: read as undated, since %s", origin.name, number, error)
            date = None
        # A guid like "17" holds in its feed alone, and one that is used twice names nothing.
        guid = entry.id if uses[entry.id or ""] == 1 else None
        names = [
            guid if _IRI.fullmatch(guid or "") else None,
            link if uses[entry.link or ""] == 1 else None,
            f"{whole_file_id(origin)}#{guid}" if guid and whole_file_id(origin) else None,
        ]
        name = next(filter(None, names), None) or digest(link, entry.title, text)
        document = Document(storable(name), text, unescape(entry.title or "") or None, date or None, link)
        if text or entry.title or link:
            yield Summary(document, entry.updated) if link and _is_summary(entry) else document


def _absolute(link: str | None, origin: Origin) -> str | None:
    try:
        return storable(urljoin(origin.url or "", link.strip())) if link else None
    except ValueError:
        return None


def _is_summary(entry: _Entry) -> bool:
    text = max(entry.content, entry.summary, key=len)
    return len(text) < _LONGEST_SUMMARY and (not entry.content or _CUT_SHORT.search(text) is not None)
