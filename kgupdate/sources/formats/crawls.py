"""Crawls: the pages in a WARC file, and the texts in a WET file."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kgupdate.dates import parse_date
from kgupdate.errors import InputError, extra
from kgupdate.records import Document
from kgupdate.sources import files
from kgupdate.sources.formats.pages import Page
from kgupdate.sources.markup import paragraphs
from kgupdate.sources.origin import Origin

if TYPE_CHECKING:
    from fastwarc.warc import WarcRecord

_GENERAL_CRAWL = re.compile(rb"^isPartOf: CC-MAIN", re.MULTILINE)
_DATE_IN_URL = re.compile(r"/((?:19|20)\d\d[/-](?:0[1-9]|1[0-2])[/-](?:0[1-9]|[12]\d|3[01]))\b")
_SENTENCE_END = re.compile(r"[.!?。][\"'\u201d\u2019)]*(\[\d+\])*$")
_WORDS_OF_PROSE = 15
_WORDS_OF_TITLE = 45


def read_crawl(origin: Origin) -> Iterator[Document | Page]:
    with extra("crawls"):
        from fastwarc.warc import ArchiveIterator, WarcRecordType

    of_fresh_pages = True

    def read(record: "WarcRecord") -> Document | Page | None:
        nonlocal of_fresh_pages
        _check_whole(record)
        if record.record_type == WarcRecordType.warcinfo:
            of_fresh_pages = not _GENERAL_CRAWL.search(_payload(record))
            return None
        return _text(record, of_fresh_pages) if record.record_type == WarcRecordType.conversion else _page(record)

    records = enumerate(ArchiveIterator(origin.stream, parse_http=False, stream_detect=False), 1)
    return filter(None, origin.parsed(((f"record {number}", record) for number, record in records), read))


def _url(record: "WarcRecord") -> str | None:
    return (record.headers.get("WARC-Target-URI") or "").strip("<>") or None


def _check_whole(record: "WarcRecord") -> None:
    """FastWARC gives what there is of the last record of a file that was cut off."""
    if (length := record.content_length) <= files.MAX_RECORD_BYTES:
        content = record.reader.read(length)
        if len(content) < length:
            raise InputError("the file is cut off here")
        record.set_bytes_content(content)


def _payload(record: "WarcRecord") -> bytes:
    try:
        data = record.reader.read(files.MAX_RECORD_BYTES + 1)
    except OSError as error:
        raise InputError(f"{_url(record)} can't be read: {error}") from None
    files.check_size(data)
    return data


def _page(record: "WarcRecord") -> Page | None:
    """Requests, redirects, errors and pictures are no documents."""
    kind, content_type = record.headers.get("WARC-Type"), record.headers.get("Content-Type") or ""
    if kind == "response" and record.is_http:
        try:
            record.parse_http(auto_decode="all")
        except (OSError, ValueError) as error:
            raise InputError(f"{_url(record)} can't be read: {error}") from None
        content_type = record.http_headers.get("Content-Type") or "" if record.http_headers.status_code == 200 else ""
    elif kind != "resource":
        return None
    return Page(_payload(record), _url(record), content_type) if "html" in content_type.lower() else None


def _text(record: "WarcRecord", fresh: bool) -> Document | None:
    """A WET record is all of a page's lines, its title first. Menus are the short ones that end no sentence.

    It has no date of publication. That of the crawl is near it, unless the crawl was of the whole web.
    """
    url, lines = _url(record), [line.strip() for line in _payload(record).decode(errors="replace").splitlines()]
    has_title = bool(lines) and not lines[0].endswith(".") and len(lines[0].split()) < _WORDS_OF_TITLE
    title = lines.pop(0) if has_title else None
    prose = [line for line in lines if _SENTENCE_END.search(line[-20:]) or line.count(" ") >= _WORDS_OF_PROSE]
    text = paragraphs(prose)
    in_url = _DATE_IN_URL.search(url or "")
    date = in_url[1] if in_url else record.headers.get("WARC-Date") if fresh else None
    return Document(url, text, title or None, date and parse_date(date), url) if text and url else None
