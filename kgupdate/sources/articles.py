"""Make documents of records, whatever the export calls their fields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from kgupdate.dates import DateOrder, order_among
from kgupdate.errors import AmbiguousDateError, InputError
from kgupdate.records import Document, digest
from kgupdate.sources import files
from kgupdate.sources.fields import Fields
from kgupdate.sources.markup import has_markup, text_of
from kgupdate.sources.origin import Origin

Record = TypeVar("Record")

TEXT = """text body content article article_body articlebody article_text body_text full_text fulltext maintext story
    content_text content_html html description summary""".split()
TITLE = "title headline heading".split()
DATE = """date published publication_date date_published published_at published_date publish_date date_publish pub_date
    pubdate date_posted posted posted_at published_on timestamp datetime created_at""".split()
URL = "url link permalink uri source_url article_url web_url".split()
ID = "id document_id doc_id article_id".split()
DATE_ORDER_FLAGS = "--date-order dmy or --date-order mdy"
COLUMNS = {*TEXT, *TITLE, *DATE, *URL, *ID}


def document_from_record(record: Mapping[str, Any], order: DateOrder | None = None, *, cell: bool = False) -> Document:
    """A field called `text` is taken as it is, since offsets count in it. A table's `cell` may hold HTML."""
    fields = Fields(record)
    name = fields.first(TEXT)
    if not fields.has(name):
        raise InputError("the field 'text' is missing")
    text, title, url = fields.text(name) or "", fields.text(fields.first(TITLE)), fields.given(fields.first(URL))
    files.check_size(text)
    if (cell or name != "text") and has_markup(text):
        text = text_of(text)
    return Document(
        id=fields.given(fields.first(ID)) or (url if url and "/" in url else None) or digest(title, text),
        text=text,
        title=title,
        date=fields.date(fields.first(DATE), order),
        url=url,
        entities=tuple(e.as_entity("document") for e in fields.records("entities")) if fields.has("entities") else None,
    )


def documents_from(
    origin: Origin,
    records: Callable[[Origin], Iterable[tuple[str, Record]]],
    parse: Callable[[Record], Mapping[str, Any]],
    *,
    cell: bool = False,
) -> Iterator[Document]:
    """At the first date like 03/04/2021, the file's `records` are gone through once more, for one that settles it."""

    def dates(again: Origin) -> Iterator[str]:
        for _, record in records(again):
            with suppress(InputError):
                fields = Fields(parse(record))
                yield str(fields.raw(fields.first(DATE)))

    @cache
    def order_of_file() -> DateOrder | None:
        if not Path(origin.path).is_file():
            return None
        with origin.again() as again:
            return order_among(dates(again))

    def document(record: Record) -> Document:
        fields = parse(record)
        try:
            return document_from_record(fields, origin.options.date_order, cell=cell)
        except AmbiguousDateError as error:
            if order_of_file() is None:
                raise InputError(f"{error}, or give {DATE_ORDER_FLAGS}") from None
            return document_from_record(fields, order_of_file(), cell=cell)

    return origin.parsed(records(origin), document)
