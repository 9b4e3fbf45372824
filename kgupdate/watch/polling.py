"""One look at a source: what it has that was not read before."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kgupdate.errors import ErrorHandler, FetchError, InputError
from kgupdate.records import Document, digest
from kgupdate.sources.documents import SourceReader, walk
from kgupdate.sources.formats import Item, format_of, is_readable, items_in
from kgupdate.sources.formats.pages import Page, documents_of, read_page
from kgupdate.sources.formats.texts import read_text
from kgupdate.sources.origin import ReadOptions
from kgupdate.sources.teasers import Teaser
from kgupdate.sources.urls import is_url
from kgupdate.sources.web.downloads import Downloader, saved
from kgupdate.watch.bookmarks import Bookmark

_SETTLING_SECONDS = 1
"""A file that changed more recently may be half written."""


class Seen(NamedTuple):
    """All the documents of an entry or file have gone before."""

    hash: str


class Poll:
    """Gives documents, each entry's or file's followed by its `Seen`.

    The hashes include the `settings`, so that all is read again with another model or other tracked entities.
    """

    def __init__(
        self, bookmark: Bookmark, downloader: Downloader, options: ReadOptions, settings: str, on_error: ErrorHandler
    ) -> None:
        self._bookmark, self._client, self._options, self._on_error = bookmark, downloader.client, options, on_error
        self._reader = SourceReader(options, self._report, downloader)
        self._settings = digest(
            settings, options.encoding, options.date_order, options.follow_links, options.allow_private_links
        )
        self.present: set[str] = set()
        """The hashes of all that the source has now."""
        self.state: dict[str, Any] = {}
        """What the bookmark is to keep, once all is read."""
        self._is_incomplete = False

    def news(self, location: str) -> Iterator[Document | Seen]:
        return self._of_url(location) if is_url(location) else self._of_files(Path(location))

    def _of_url(self, url: str) -> Iterator[Document | Seen]:
        state = self._bookmark.state if self._bookmark.state.get("settings") == self._settings else {}
        conditions = {"If-None-Match": state.get("etag"), "If-Modified-Since": state.get("modified")}
        with self._client.get(url, polite=True, headers={k: v for k, v in conditions.items() if v}) as answer:
            if answer.status == 304:
                self.present = set(self._bookmark.seen)
                return
            with saved(answer, self._options, self._on_error) as origin:
                has_entries = format_of(origin).read not in (read_page, read_text)
                if self._bookmark.state.get("has_entries") and not has_entries:
                    raise FetchError(f"{answer.url}: the answer is no longer a feed; it may be a sign-in page")
                self.state["has_entries"] = has_entries
                for item in items_in(origin):
                    yield from self._of_item(item)
        headers = {} if self._is_incomplete else answer.headers  # then the server must not say "unchanged"
        self.state |= {
            "etag": headers.get("ETag"),
            "modified": headers.get("Last-Modified"),
            "settings": self._settings,
        }

    def _of_item(self, item: Item) -> Iterator[Document | Seen]:
        parts = (item.url, item.html) if isinstance(item, Page) else (item.id, item.version)
        seen = digest(self._settings, *parts, item.updated if isinstance(item, Teaser) else None)
        if self._is_new(seen) and (followed := self._reader.followed(item)):
            yield from documents_of(followed)
            yield Seen(seen)

    def _of_files(self, location: Path) -> Iterator[Document | Seen]:
        if not location.exists():
            raise InputError(f"{location}: no such file or folder")
        for path in filter(is_readable, walk(location)) if location.is_dir() else [location]:
            seen = self._hash_of(path)
            if seen and self._is_new(seen) and self._has_settled(path, seen):
                self._is_incomplete = False
                yield from documents_of(self._reader.read([path]))
                yield from () if self._is_incomplete else [Seen(seen)]

    def _report(self, error: InputError) -> None:
        """A link that failed for now is tried again at the next look."""
        self._is_incomplete |= isinstance(error, FetchError)
        self._on_error(error)

    def _is_new(self, seen: str) -> bool:
        self.present.add(seen)
        return seen not in self._bookmark.seen

    def _hash_of(self, path: Path) -> str | None:
        try:
            status = path.stat()
        except FileNotFoundError:
            return None
        return digest(self._settings, path, status.st_size, status.st_mtime_ns, status.st_mode)

    def _has_settled(self, path: Path, seen: str) -> bool:
        if time.time() - path.stat().st_mtime < _SETTLING_SECONDS:
            time.sleep(_SETTLING_SECONDS)
        return self._hash_of(path) == seen
