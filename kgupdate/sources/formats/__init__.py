"""The formats that documents come in. To add one, write its reader and give it a line in `FORMATS`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kgupdate.errors import InputError
from kgupdate.records import Document
from kgupdate.sources import files, json_records
from kgupdate.sources.formats import crawls, exports, feeds, pages, texts
from kgupdate.sources.origin import ZIP_SIGNATURE, Origin

Item = Document | pages.Page


class Format(NamedTuple):
    read: Callable[[Origin], Iterator[Item]]
    suffixes: str
    media_types: str = ""
    opening: bytes = rb"(?!)"
    """A pattern for the first bytes. It goes before the suffix, which is often wrong or missing."""
    streamed: bool = False
    """Whether it may be of any size."""
    plain: bool = False
    """Whether it is text that doesn't state its encoding."""


_PROLOGUE = rb"(?is)(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!doctype (?!html)[^>[]*(?:\[.*?\])?\s*>\s*)*+"
_TEXT = Format(texts.read_text, ".txt .text", plain=True)
_TABLE = Format(exports.read_table, ".csv .tsv .tab", "text/csv text/tab-separated-values", streamed=True, plain=True)
FORMATS = (
    Format(crawls.read_crawl, ".warc .wet", opening=rb"WARC/\d", streamed=True),
    Format(exports.read_parquet, ".parquet", opening=rb"PAR1\x15", streamed=True),
    Format(exports.read_table, ".xlsx .xlsm", opening=ZIP_SIGNATURE, streamed=True),
    Format(
        feeds.read_feed,
        ".rss .atom .xml .rdf",
        "application/rss+xml application/atom+xml application/xml text/xml",
        _PROLOGUE + rb"<(rss|(\w+:)?feed|rdf:rdf)\b",
    ),
    Format(feeds.read_json_feed, "", "application/feed+json", feeds.JSON_FEED),
    Format(
        pages.read_page,
        ".html .htm .xhtml",
        "text/html application/xhtml+xml",
        _PROLOGUE + rb"<(!doctype html|html|head|body)\b",
    ),
    Format(
        exports.read_json,
        ".jsonl .ndjson .json",
        "application/json",
        json_records.OPENING.pattern,
        streamed=True,
        plain=True,
    ),
    Format(texts.read_markdown, ".md .markdown", "text/markdown", plain=True),
    _TABLE,
    _TEXT,
)
SUFFIXES = {suffix: format for format in FORMATS for suffix in format.suffixes.split()}
_MEDIA_TYPES = {media_type: format for format in FORMATS for media_type in format.media_types.split()}
_UNREADABLE = set(".doc .docx .odt .ods .xls .rtf .pdf .zip .tar .tgz .7z .epub .opml .ttl .nt".split())


def is_readable(path: Path) -> bool:
    return files.format_suffix(path) in SUFFIXES


def format_of(origin: Origin) -> Format:
    if origin.suffix in _UNREADABLE or origin.opening.startswith(b"%PDF"):
        kind = origin.suffix if origin.suffix in _UNREADABLE else ".pdf"
        raise InputError(f"{origin.name}: {kind} files can't be read as documents; these can: {' '.join(SUFFIXES)}")
    shown = (format for format in FORMATS if re.match(format.opening, origin.opening))
    named = SUFFIXES.get(origin.suffix) or _MEDIA_TYPES.get(origin.content_type.partition(";")[0].strip().lower())
    return next(shown, None) or named or (_TABLE if exports.opens_with_header(origin) else _TEXT)


def items_in(origin: Origin) -> Iterator[Item]:
    format = format_of(origin)
    if format.plain and not origin.options.encoding and format.read is not exports.read_json:
        origin.options = replace(origin.options, encoding=_stated_encoding(origin.content_type))
    recoded = format.plain and origin.options.encoding
    # A table may have to be gone through twice, and a pipe can't.
    if recoded or (format is _TABLE and not Path(origin.path).is_file()):
        with origin.copied(to_utf8=bool(recoded)) as copy:
            yield from format_of(copy).read(copy)
    else:
        yield from format.read(origin)


def _stated_encoding(content_type: str) -> str | None:
    if not content_type:
        return None
    from w3lib.encoding import http_content_type_encoding

    return http_content_type_encoding(content_type)
