"""Labelled documents, as training and evaluation read them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from kgupdate.errors import InputError, raise_error
from kgupdate.ontology import relation_named
from kgupdate.records import Document
from kgupdate.sources.documents import document_from_record, read_documents
from kgupdate.sources.fields import Fields
from kgupdate.sources.files import FilePath, parse_records, read_lines


@dataclass(frozen=True, slots=True)
class LabelledFact:
    subject: str
    relation: str
    forms: tuple[str, ...]
    ended: bool = False
    object: str | None = None
    date: str | None = None


@dataclass(frozen=True, slots=True)
class LabelledDocument:
    document: Document
    facts: tuple[LabelledFact, ...]
    judged: frozenset[str] | None = None
    """The only relations that were labelled, where not all were."""


def read_labelled(paths: Iterable[FilePath], texts: Iterable[FilePath] = ()) -> list[LabelledDocument]:
    """Labels may come without their text, and give `article`, `start` and `end` in one of `texts` instead."""
    articles = {document.id: document for document in read_documents(list(texts))}
    labelled = []
    for path in paths:
        found = list(parse_records(path, read_lines(path), partial(_labelled_document, articles=articles), raise_error))
        if not found:
            raise InputError(f"{path}: no labelled documents")
        labelled += found
    return labelled


def _labelled_document(record: Mapping[str, Any], articles: Mapping[str, Document]) -> LabelledDocument:
    fields = Fields(record)
    if article := fields.word("article"):
        if article not in articles:
            raise InputError(f"the text of the article {article!r} is needed; give its file to --texts")
        start, end = fields.offset("start"), fields.offset("end")
        record = {"id": f"{article}.{start}", "text": articles[article].content[start:end], **record}
    document = document_from_record(record)
    if document.entities is None or not fields.has("facts"):
        raise InputError("a labelled document needs 'entities' and 'facts'")
    facts = tuple(
        LabelledFact(
            subject=fact.required("subject"),
            relation=relation_named(fact.required("relation")).name,
            forms=fact.texts("forms"),
            ended=fact.flag("ended"),
            object=fact.word("object"),
            date=fact.word("date"),
        )
        for fact in fields.records("facts")
    )
    if unknown := {fact.subject for fact in facts} - {entity.id for entity in document.entities}:
        raise InputError(f"the subject {min(unknown)!r} is not among the 'entities'")
    return LabelledDocument(document, facts, frozenset(fields.texts("relations")) if fields.has("relations") else None)
