"""Stream documents from files, folders, URLs and standard input."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgupdate.errors import ErrorHandler, InputError, at_place, raise_error
from kgupdate.records import Document
from kgupdate.sources import files
from kgupdate.sources.articles import document_from_record
from kgupdate.sources.files import FilePath
from kgupdate.sources.formats import Item, is_readable, items_in
from kgupdate.sources.formats.pages import documents_of
from kgupdate.sources.origin import Origin, ReadOptions
from kgupdate.sources.teasers import is_worth_following
from kgupdate.sources.urls import is_url

if TYPE_CHECKING:
    from kgupdate.sources.web.downloads import Downloader

DocumentSource = FilePath | Document | Mapping[str, Any]
DocumentSources = DocumentSource | Iterable[DocumentSource]

logger = logging.getLogger(__name__)


def read_documents(
    sources: DocumentSources, on_error: ErrorHandler = raise_error, options: ReadOptions | None = None
) -> Iterator[Document]:
    """Documents from paths, URLs, `Document`s or dicts. A bad one goes to `on_error`, and the rest are still read."""
    return documents_of(SourceReader(options, on_error).read(sources))


def walk(folder: Path) -> Iterator[Path]:
    """Its files in order, less the hidden ones, and what a browser or a spreadsheet keeps beside a file."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or _is_saved_with_page(path) or (path.is_symlink() and path.is_dir()):
            continue
        if path.is_dir():
            yield from walk(path)
        elif path.is_file():
            yield path


def _is_saved_with_page(path: Path) -> bool:
    page = path.name.removesuffix("_files")
    return page != path.name and any(path.with_name(page + suffix).exists() for suffix in (".html", ".htm"))


class SourceReader:
    """Gives documents, and web pages as they are: finding the article in one is slow, and is left to the workers."""

    def __init__(
        self,
        options: ReadOptions | None = None,
        on_error: ErrorHandler = raise_error,
        downloader: "Downloader | None" = None,
    ) -> None:
        self._options, self._on_error, self._given_downloader = options or ReadOptions(), on_error, downloader

    def read(self, sources: DocumentSources) -> Iterator[Item]:
        if isinstance(sources, str | PathLike | Document | Mapping):
            sources = [sources]
        if isinstance(sources, list | tuple):  # a mistyped name should not show only after hours
            for path in sources:
                if isinstance(path, str | PathLike) and not is_url(path):
                    files.require(path)
        return chain.from_iterable(self._source(source, number) for number, source in enumerate(sources, 1))

    def followed(self, item: Item) -> list[Item]:
        """The item, or the page that it is a summary of; or nothing, if that page can't be had for now."""
        if not (self._options.follow_links and is_worth_following(item)):
            return [item]
        try:
            return [self._downloader.linked_page(item)]
        except InputError as error:
            self._on_error(error)
            return []

    @cached_property
    def _downloader(self) -> "Downloader":
        from kgupdate.sources.web.downloads import Downloader  # urllib3 is slow to import

        return self._given_downloader or Downloader(self._options)

    def _source(self, source: DocumentSource, number: int) -> Iterator[Item]:
        try:
            if not isinstance(source, str | PathLike):
                with at_place(f"document {number}"):
                    yield _given(source, self._options)
            elif is_url(source):
                with self._downloader.download(str(source), self._options, self._on_error) as origin:
                    yield from self._items(origin)
            elif Path(source).is_dir():
                yield from self._folder(Path(source))
            else:
                with Origin.from_file(source, self._options, self._on_error) as origin:
                    yield from self._items(origin)
        except InputError as error:
            self._on_error(error)

    def _folder(self, folder: Path) -> Iterator[Item]:
        for number, path in enumerate(walk(folder), 1):
            if is_readable(path):
                yield from self._source(path, number)
            else:
                logger.warning("%s: passed over, since its name ends in no known format", path)

    def _items(self, origin: Origin) -> Iterator[Item]:
        return chain.from_iterable(map(self.followed, items_in(origin)))


def _given(source: Document | Mapping[str, Any], options: ReadOptions) -> Document:
    """A caller's own `Document` is checked as a record would be."""
    if not isinstance(source, Document):
        return document_from_record(source, options.date_order)
    record = {name: getattr(source, name) for name in ("id", "text", "title", "url")}
    checked = document_from_record({**record, "date": str(source.date or "")})
    return replace(source, **{name: getattr(checked, name) for name in (*record, "date")})
