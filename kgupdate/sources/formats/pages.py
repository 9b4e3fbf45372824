"""Web pages: the article, without menus and comments, and with its title, URL and date."""

import logging
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple, cast

from kgupdate.records import Document, digest
from kgupdate.sources import files
from kgupdate.sources.formats.texts import whole_file_id
from kgupdate.sources.markup import STRUCK_OUT, paragraphs
from kgupdate.sources.origin import Origin

# The date must be stated: a wider search takes a copyright's year for it.
_DATES = {"original_date": True, "extensive_search": False, "min_date": "1900-01-01", "max_date": "2199-12-31"}
_COMMENTS = " or ".join(
    f"@id='{name}' or contains(concat(' ', @class, ' '), ' {name} ')"
    for name in ("comments", "comment", "comment-list", "comments-area", "related", "sidebar")
)
_NOT_THE_ARTICLE = " | ".join(
    [
        "//nav | //aside | //footer[not(ancestor::article)] | //meta[@property='og:image']",
        f"//body//*[{_COMMENTS}][not(.//h1)][not(descendant-or-self::article and count(//article) = 1)]",
        *(f"//{tag}" for tag in STRUCK_OUT),
    ]
)
"""On a short page trafilatura falls back on all the text, and for a date it takes any that it finds."""
_DATE_IN_DIGITS = re.compile(r"(?<![\d/-])(\d\d?)([/-])(\d\d?)\2(\d{4}|\d\d)\b")
_OWN_URLS = ("//link[@rel='canonical']/@href", "//meta[@property='og:url']/@content")
_TITLE_PARTS = re.compile(r" (?:\||::|»|·) ")

logger = logging.getLogger(__name__)


class Page(NamedTuple):
    """Reading one takes milliseconds, so it travels to a worker as it is."""

    html: bytes
    url: str | None = None
    """Where it was fetched. A page's own word for that is taken only in its absence."""
    content_type: str = ""
    file: str | None = None
    """Set where the user gave this very page, and so expects an article."""
    entry: Document | None = None
    """The summary in a feed that led here. Its id, title and date go before the page's."""

    def read(self) -> Document | None:
        """None for a page without an article."""
        found, entry = self._article(), self.entry
        if entry is None:
            return found
        if found is None or len(found.text) < len(entry.text):  # such as a request to sign in
            return entry
        return replace(found, id=entry.id, title=entry.title or found.title, date=entry.date or found.date)

    def _article(self) -> Document | None:
        warnings.filterwarnings("ignore", "SOCKS support")  # for trafilatura's downloader, which is not used
        from trafilatura import bare_extraction, load_html
        from trafilatura.metadata import extract_metadata
        from w3lib.encoding import html_to_unicode

        _, html = html_to_unicode(self.content_type, self.html, url=self.url)
        tree = load_html(f"<html>{html}" if "<html" not in html[:5_000].lower() else html)
        if tree is None:
            return None
        _tidy(tree)
        stated = extract_metadata(tree, self.url, dict(_DATES))
        title, own_url = _title(stated.title, tree), _own_url(tree)
        found: Any = bare_extraction(tree, include_comments=False, favor_precision=True, prune_xpath="//footer")
        lines = [
            line.strip("|- ") if line[:1] == "|" else line.strip()
            for line in (found.text if found else "").splitlines()
        ]
        text = paragraphs(lines[1:] if lines[:1] == [title] else lines)
        if not text:
            return None
        url = self.url or own_url
        return Document(url or self.file or digest(title, text), text, title, _unambiguous(stated.date, html), url)


PageReader = Callable[[Iterator[Page]], Iterator[tuple[str | None, Document | None]]]


def read_page(origin: Origin) -> Iterator[Page]:
    yield Page(origin.whole(files.MAX_RECORD_BYTES), origin.url, origin.content_type, whole_file_id(origin))


def read_pages(pages: Iterable[Page]) -> Iterator[tuple[str | None, Document | None]]:
    return ((page.file, page.read()) for page in pages)


def documents_of(items: Iterable[Document | Page], read: PageReader = read_pages) -> Iterator[Document]:
    """`read` may hand the pages to other processes."""
    for kind, run in groupby(items, type):
        if kind is not Page:
            yield from cast(Iterator[Document], run)
            continue
        for file, document in read(cast(Iterator[Page], run)):
            if document:
                yield document
            elif file:
                logger.warning("%s: passed over, since no article was found in it", file)


def _tidy(tree: Any) -> None:
    """A line break in the source is a space, and would otherwise end a sentence."""
    for element in tree.xpath(_NOT_THE_ARTICLE):
        element.drop_tree()
    for text in tree.xpath("//body//text()[contains(., '\n')][not(ancestor::pre or ancestor::script)]"):
        setattr(text.getparent(), "tail" if text.is_tail else "text", re.sub(r"\s+", " ", text))


def _unambiguous(date: str | None, html: str) -> str | None:
    """trafilatura takes 03/04/2021 to have the day first. A page that says no more stays undated."""
    if date is None or date in html or date[5:7] == date[8:] or date[8:] > "12":
        return date
    parts = {int(date[5:7]), int(date[8:])}
    guessed = any(
        {int(a), int(b)} == parts and date[:4].endswith(year) for a, _, b, year in _DATE_IN_DIGITS.findall(html)
    )
    return None if guessed else date


def _title(stated: str | None, tree: Any) -> str | None:
    """Without the site's name, which the heading lacks."""
    if stated is None:
        return None
    headings = (" ".join("".join(heading.itertext()).split()) for heading in tree.iter("h1"))
    fitting = (heading for heading in headings if heading in stated and 2 * len(heading) > len(stated))
    return next(fitting, None) or max(_TITLE_PARTS.split(stated), key=len)


def _own_url(tree: Any) -> str | None:
    """Some sites give their front page as every page's own address."""
    stated = (url.strip() for path in _OWN_URLS for url in tree.xpath(path))
    return next((url for url in stated if re.match(r"https?://[^/]+/.", url)), None)
