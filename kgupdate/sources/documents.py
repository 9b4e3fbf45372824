"""Stream documents from files, folders, URLs and standard input."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgupdate.errors import ErrorHandler, InputError, raise_error
from kgupdate.records import Document
from kgupdate.sources import files
from kgupdate.sources.articles import document_from_record
from kgupdate.sources.files import FilePath
from kgupdate.sources.formats import SUFFIXES, Item, items_in
from kgupdate.sources.formats.pages import documents_of
from kgupdate.sources.origin import Origin, ReadOptions
from kgupdate.sources.summaries import is_worth_following

if TYPE_CHECKING:
    from kgupdate.sources.web.client import Client

DocumentSource = FilePath | Document | Mapping[str, Any]
DocumentSources = DocumentSource | Iterable[DocumentSource]

logger = logging.getLogger(__name__)


def read_documents(
    sources: DocumentSources, on_error: ErrorHandler = raise_error, options: ReadOptions | None = None
) -> Iterator[Document]:
    """Documents from paths, URLs, `Document`s or dicts. A bad one goes to `on_error`, and the rest are still read."""
    return documents_of(SourceReader(options, on_error).read(sources))


def is_url(source: object) -> bool:
    return isinstance(source, str) and "://" in source


def walk(folder: Path) -> Iterator[Path]:
    """Its files in order, less the hidden ones, and what a browser or a spreadsheet keeps beside a file."""
    for path in sorted(folder.iterdir()):
        saved_with_page = path.name.endswith("_files") and any(
            path.with_name(path.name.removesuffix("_files") + suffix).exists() for suffix in (".html", ".htm")
        )
        if path.name.startswith((".", "~$")) or saved_with_page or (path.is_symlink() and path.is_dir()):
            continue
        if path.is_dir():
            yield from walk(path)
        elif path.is_file():
            yield path


def is_readable(path: Path) -> bool:
    return files.format_suffix(path) in SUFFIXES


class SourceReader:
    """Reads as far as is quick. Pages stay as they are, for whoever has the cores."""

    def __init__(
        self, options: ReadOptions | None = None, on_error: ErrorHandler = raise_error, client: "Client | None" = None
    ) -> None:
        self._options, self._on_error, self._given_client = options or ReadOptions(), on_error, client

    def read(self, sources: DocumentSources) -> Iterator[Item]:
        if isinstance(sources, str | PathLike | Document | Mapping):
            sources = [sources]
        if isinstance(sources, list | tuple):
            for path in sources:
                if isinstance(path, str | PathLike) and not is_url(path):
                    files.require(path)
        return chain.from_iterable(self._source(source, number) for number, source in enumerate(sources, 1))

    @cached_property
    def _client(self) -> "Client":
        from kgupdate.sources.web.client import Client

        return self._given_client or Client(self._options)

    def _source(self, source: DocumentSource, number: int) -> Iterator[Item]:
        if not isinstance(source, str | PathLike):
            try:
                yield (
                    _checked(source)
                    if isinstance(source, Document)
                    else document_from_record(source, self._options.date_order)
                )
            except InputError as error:
                self._on_error(InputError(f"document {number}: {error}"))
        elif is_url(source) or not Path(source).is_dir():
            yield from self._file(source)
        else:
            for path in walk(Path(source)):
                if is_readable(path):
                    yield from self._file(path)
                else:
                    logger.warning("%s: passed over, since its name ends in no known format", path)

    def _file(self, source: FilePath) -> Iterator[Item]:
        try:
            with ExitStack() as closing:
                for item in items_in(self._origin(source, closing)):
                    yield from self._followed(item)
        except InputError as error:
            self._on_error(error)

    def _origin(self, source: FilePath, closing: ExitStack) -> Origin:
        if not is_url(source):
            return closing.enter_context(Origin.from_file(source, self._options, self._on_error))
        from kgupdate.sources.web.downloads import downloaded, patiently

        answer = patiently(lambda: closing.enter_context(self._client.get(str(source))))
        return closing.enter_context(downloaded(answer, self._options, self._on_error))

    def _followed(self, item: Item) -> list[Item]:
        if not (self._options.follow_links and is_worth_following(item)):
            return [item]
        from kgupdate.sources.web.downloads import linked_page, patiently

        try:
            return [patiently(partial(linked_page, item, self._client))]
        except InputError as error:
            self._on_error(error)
            return []


def _checked(document: Document) -> Document:
    record = {name: getattr(document, name) for name in ("id", "text", "title", "url")}
    checked = document_from_record({**record, "date": str(document.date or "")})
    return replace(document, **{name: getattr(checked, name) for name in (*record, "date")})
