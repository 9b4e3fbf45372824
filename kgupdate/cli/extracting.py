"""Print what is found in documents as JSON lines, with no store."""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from kgupdate.cli.terminal import plural, progress, say, write_json
from kgupdate.errors import ErrorLog

if TYPE_CHECKING:
    from kgupdate.graph.intake.unread import Reader
    from kgupdate.records import Document
    from kgupdate.sources.origin import ReadOptions

T = TypeVar("T")


def print_found(
    sources: list[str],
    options: "ReadOptions",
    workers: int,
    *,
    reader: "Reader",
    language: str,
    read: "Callable[[Document], T]",
    lines: Callable[[T], Iterable[Mapping[str, Any]]],
) -> None:
    """The `reader` chooses the documents, and `read` runs on the workers. `language` is for the note on the others."""
    from kgupdate.extract.parallel import Workers
    from kgupdate.sources.documents import SourceReader

    errors, foreign = ErrorLog(), 0

    def is_readable(document: "Document") -> bool:
        nonlocal foreign
        known = reader.knows_language(document)
        foreign += not known and bool(document.content.strip())
        return known

    with progress(live=not sys.stdout.isatty()) as tell, Workers(read, workers) as pool:
        documents = pool.documents(SourceReader(options, errors.report).read(sources))
        for count, found in enumerate(pool.read(filter(is_readable, filter(reader.has_subject, documents))), 1):
            write_json(lines(found))
            tell(f"Read {plural(count, 'document')}")
    if foreign:
        say(f"Skipped {plural(foreign, 'document')} in another language than {language}.")
    if errors.skipped:
        raise typer.Exit(1)
