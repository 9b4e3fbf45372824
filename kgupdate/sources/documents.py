"""Stream documents from JSON Lines, text files, folders and standard input."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from kgupdate.errors import ErrorHandler, InputError, raise_error
from kgupdate.records import Document, digest
from kgupdate.sources import files
from kgupdate.sources.fields import Fields, storable
from kgupdate.sources.files import FilePath, Line

DocumentSource = FilePath | Document | Mapping[str, Any]
DocumentSources = DocumentSource | Iterable[DocumentSource]

MAX_TAKEN = 200
_JSON_LINES = {".jsonl", ".ndjson", ".json"}
_JSON_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"|[{[]\s*$)')
_TEXT = {".txt", ".text", ".md"}
_UNSUPPORTED = set(".html .htm .xml .rss .atom .rdf .csv .tsv .xlsx .docx .pdf .warc .wet .parquet .zip .tar".split())

logger = logging.getLogger(__name__)


def read_documents(sources: DocumentSources, on_error: ErrorHandler = raise_error) -> Iterator[Document]:
    """Documents from paths, `Document`s or dicts. A bad one goes to `on_error`, and the rest are still read."""
    if isinstance(sources, str | PathLike | Document | Mapping):
        sources = [sources]
    if isinstance(sources, list | tuple):
        for path in sources:
            if isinstance(path, str | PathLike):
                files.require(path)
    return chain.from_iterable(_read_source(source, number, on_error) for number, source in enumerate(sources, 1))


def take(documents: Iterator[Document], characters: int) -> list[Document]:
    """The next few documents: about so much text, and at most `MAX_TAKEN`."""
    taken = []
    for document in documents:
        taken.append(document)
        characters -= len(document.text)
        if characters <= 0 or len(taken) == MAX_TAKEN:
            break
    return taken


def document_from_record(record: Mapping[str, Any]) -> Document:
    fields = Fields(record)
    if not fields.has("text"):
        raise InputError("the field 'text' is missing")
    text, title, url = fields.text("text") or "", fields.text("title"), fields.word("url")
    entities = tuple(entity.as_entity("document") for entity in fields.records("entities"))
    return Document(
        id=fields.word("id") or url or digest(title, text),
        text=text,
        title=title,
        date=fields.date("date"),
        url=url,
        entities=entities if fields.has("entities") else None,
    )


def _read_source(source: DocumentSource, number: int, on_error: ErrorHandler) -> Iterator[Document]:
    if isinstance(source, str | PathLike):
        for path in _walk(Path(source)) if Path(source).is_dir() else [source]:
            try:
                yield from _read_file(path, on_error)
            except InputError as error:
                on_error(error)
        return
    try:
        document = _checked(source) if isinstance(source, Document) else document_from_record(source)
    except InputError as error:
        on_error(InputError(f"document {number}: {error}"))
    else:
        yield document


def _checked(document: Document) -> Document:
    record = {name: getattr(document, name) for name in ("id", "text", "title", "url")}
    return replace(document_from_record({**record, "date": str(document.date or "")}), entities=document.entities)


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or (path.is_symlink() and path.is_dir()):
            continue
        if path.is_dir():
            yield from _walk(path)
        elif files.format_suffix(path) in _JSON_LINES | _TEXT:
            yield path
        else:
            logger.warning("%s: passed over, since it is not JSON Lines (.jsonl) or text (.txt)", path)


def _read_file(path: FilePath, on_error: ErrorHandler) -> Iterator[Document]:
    suffix = files.format_suffix(path)
    if suffix in _UNSUPPORTED:
        raise InputError(f"{path}: {suffix} files can't be read; give JSON Lines or plain text")
    lines = files.read_lines(path)
    opening: list[Line] = []
    for line in lines:
        opening.append(line)
        if not files.is_blank(line):
            break
    looks_like_json = opening and _JSON_OPENING.match(opening[-1].data)
    if suffix in _JSON_LINES or looks_like_json:
        yield from files.parse_records(path, chain(opening, lines), document_from_record, on_error)
    else:
        yield _text_document(path, chain(opening, lines))


def _text_document(path: FilePath, lines: Iterable[Line]) -> Document:
    text = files.whole_text(path, lines)
    # The whole path, so that two files of one name are never taken for versions of one document.
    return Document(storable(str(Path(path).resolve())) if Path(path).is_file() else digest(text), text)
