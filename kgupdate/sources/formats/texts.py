"""Plain text and Markdown: one document in a file."""

import re
from collections.abc import Iterator
from pathlib import Path

from kgupdate.errors import at_place
from kgupdate.records import Document, digest
from kgupdate.sources import files
from kgupdate.sources.articles import document_from_record
from kgupdate.sources.fields import storable
from kgupdate.sources.markup import text_of
from kgupdate.sources.origin import Origin
from kgupdate.sources.urls import is_url

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(\s*\w+ *[:=].*?)\n\1", re.DOTALL)
_SETTING = re.compile(r"""^(\w+) *[:=] *(["']?)(.*)\2[ \t]*$""", re.MULTILINE)
_HEADING = re.compile(r"\s*<h[12]>(.*?)</h[12]>", re.DOTALL)


def whole_file_id(origin: Origin) -> str | None:
    """The whole path, so that two files of one name are never taken for versions of one document."""
    path = Path(origin.location)
    return origin.url or (storable(str(path.resolve())) if path.is_file() else None)


def read_text(origin: Origin) -> Iterator[Document]:
    text = origin.text(files.MAX_RECORD_BYTES)
    yield Document(whole_file_id(origin) or digest(text), text, url=origin.url)


def read_markdown(origin: Origin) -> Iterator[Document]:
    """The title, date and URL come from front matter; the title also from an opening heading."""
    from markdown_it import MarkdownIt

    text, settings = "\n".join(origin.text(files.MAX_RECORD_BYTES).replace("\xa0", " ").splitlines()), {}
    if front := _FRONT_MATTER.match(text):
        text, settings = text[front.end() :], {name.lower(): value for name, _, value in _SETTING.findall(front[2])}
    html = MarkdownIt().enable("table").render(text)
    if heading := _HEADING.match(html):
        settings.setdefault("title", text_of(heading[1]))
        html = html[heading.end() :] if settings["title"] == text_of(heading[1]) else html
    record = {"url": origin.url, **settings, "text": text_of(html), "entities": None}
    # An id or a relative URL in front matter holds within one site.
    record["url"] = record["url"] if is_url(record["url"]) else None
    record["id"] = record["url"] or whole_file_id(origin)
    with at_place(origin.name):
        yield document_from_record(record, origin.options.date_order)
