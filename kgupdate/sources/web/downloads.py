"""Fetch a source into a file, and the page that a feed's summary stands for."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from urllib.parse import urlsplit

from kgupdate.errors import ErrorHandler, FetchError
from kgupdate.records import Document
from kgupdate.sources import files
from kgupdate.sources.formats import format_of
from kgupdate.sources.formats.pages import Page
from kgupdate.sources.origin import Origin, ReadOptions
from kgupdate.sources.web.client import Answer, Client

T = TypeVar("T")

MAX_DOWNLOAD_BYTES = 10_000_000_000
_TRIES = 3
_LONGEST_WAIT = 60

logger = logging.getLogger(__name__)


@contextmanager
def downloaded(answer: Answer, options: ReadOptions, on_error: ErrorHandler) -> Iterator[Origin]:
    """All of it first, since reading may take hours, and no server waits so long."""
    url, suffix = answer.url, files.format_suffix(urlsplit(answer.url).path)
    with TemporaryDirectory(prefix="kgupdate-") as folder:
        path = Path(folder, "download")
        origin = Origin(path, url, suffix, options, on_error, answer.headers.get("Content-Type", ""))
        limit = files.MAX_WHOLE_BYTES
        _check_stated_length(answer, MAX_DOWNLOAD_BYTES)
        with path.open("wb") as file:
            for chunk in answer.body:
                file.write(chunk)
                if file.tell() > limit:
                    with origin.again() as opening:
                        if limit == MAX_DOWNLOAD_BYTES or not format_of(opening).streamed:
                            raise FetchError(f"{url}: {files.past_limit(limit)}")
                    limit = MAX_DOWNLOAD_BYTES
        with origin:
            yield origin


def patiently(fetch: Callable[[], T]) -> T:
    """Ask again when the server names a short wait."""
    for _ in range(_TRIES - 1):
        try:
            return fetch()
        except FetchError as error:
            if not 0 < error.wait <= _LONGEST_WAIT:
                raise
            time.sleep(error.wait)
    return fetch()


def linked_page(summary: Document, client: Client) -> Page | Document:
    """Raises `FetchError` for a page that may be had later."""
    try:
        with client.get(summary.url or "", link=True, polite=True) as answer:
            content_type, html = answer.headers.get("Content-Type", "text/html"), bytearray()
            if "html" not in content_type.lower():
                raise FetchError(f"{answer.url}: not a web page, but {content_type}")
            _check_stated_length(answer, files.MAX_RECORD_BYTES)
            for chunk in answer.body:
                html += chunk
                if len(html) > files.MAX_RECORD_BYTES:
                    raise FetchError(f"{answer.url}: {files.past_limit(files.MAX_RECORD_BYTES)}")
    except FetchError as error:
        if error.passing:
            raise
        logger.warning("%s. Its summary is read instead", error)
        return summary
    return Page(bytes(html), summary.url, content_type, entry=summary)


def _check_stated_length(answer: Answer, limit: int) -> None:
    stated = answer.headers.get("Content-Length", "")
    if stated.isdecimal() and float(stated) > limit:
        raise FetchError(f"{answer.url}: {files.past_limit(limit)}")
