"""Fetch a source into a file, and the page that a feed's summary stands for."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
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


class Downloader:
    """A `patient` one asks again when a server names a short wait."""

    def __init__(self, options: ReadOptions, *, patient: bool = True) -> None:
        self.client, self._tries = Client(options), _TRIES if patient else 1

    @contextmanager
    def download(self, url: str, options: ReadOptions, on_error: ErrorHandler) -> Iterator[Origin]:
        with ExitStack() as closing:
            answer = self._trying(lambda: closing.enter_context(self.client.get(url)))
            yield closing.enter_context(saved(answer, options, on_error))

    def linked_page(self, summary: Document) -> Page | Document:
        """Raises `FetchError` for a page that may be had later. For one that can't, the summary must do."""
        try:
            return self._trying(lambda: self._page(summary))
        except FetchError as error:
            if error.passing:
                raise
            logger.warning("%s. Its summary is read instead", error)
            return summary

    def _page(self, summary: Document) -> Page:
        with self.client.get(summary.url or "", link=True, polite=True) as answer:
            content_type, html = answer.headers.get("Content-Type", "text/html"), bytearray()
            if "html" not in content_type.lower():
                raise FetchError(f"{answer.url}: not a web page, but {content_type}")
            _check_length(answer, _stated_length(answer), files.MAX_RECORD_BYTES)
            for chunk in answer.body:
                html += chunk
                _check_length(answer, len(html), files.MAX_RECORD_BYTES)
        return Page(bytes(html), summary.url, content_type, entry=summary)

    def _trying(self, fetch: Callable[[], T]) -> T:
        for _ in range(self._tries - 1):
            try:
                return fetch()
            except FetchError as error:
                if not 0 < error.wait <= _LONGEST_WAIT:
                    raise
                time.sleep(error.wait)
        return fetch()


@contextmanager
def saved(answer: Answer, options: ReadOptions, on_error: ErrorHandler) -> Iterator[Origin]:
    """All of it goes into a file first, since reading may take hours, and no server waits so long."""
    _check_length(answer, _stated_length(answer), MAX_DOWNLOAD_BYTES)
    with TemporaryDirectory(prefix="kgupdate-") as folder:
        path, suffix = Path(folder, "download"), files.format_suffix(urlsplit(answer.url).path)
        origin = Origin(path, answer.url, suffix, options, on_error, answer.headers.get("Content-Type", ""))
        limit = files.MAX_WHOLE_BYTES
        with path.open("wb") as file:
            for chunk in answer.body:
                file.write(chunk)
                if limit < min(file.tell(), MAX_DOWNLOAD_BYTES) and _is_streamed(origin):
                    limit = MAX_DOWNLOAD_BYTES
                _check_length(answer, file.tell(), limit)
        with origin:
            yield origin


def _is_streamed(origin: Origin) -> bool:
    with origin.again() as opening:
        return format_of(opening).streamed


def _stated_length(answer: Answer) -> float:
    stated = answer.headers.get("Content-Length", "")
    return float(stated) if stated.isdecimal() else 0


def _check_length(answer: Answer, length: float, limit: int) -> None:
    if length > limit:
        raise FetchError(f"{answer.url}: {files.past_limit(limit)}")
