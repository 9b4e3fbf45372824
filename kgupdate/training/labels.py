"""Labelled documents, as training and evaluation read them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from os import PathLike
from typing import Any

from kgupdate.errors import InputError
from kgupdate.extract.words import Span, Words
from kgupdate.ontology import all_relations, relation_named
from kgupdate.records import Document
from kgupdate.sources.articles import document_from_record
from kgupdate.sources.documents import read_documents
from kgupdate.sources.fields import Fields
from kgupdate.sources.files import FilePath
from kgupdate.sources.json_records import read_json_lines

Files = FilePath | Iterable[FilePath]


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
    unjudged: frozenset[str] = frozenset()
    """The ids of the entities whose own facts were not labelled."""


def as_paths(files: Files) -> list[FilePath]:
    return [files] if isinstance(files, str | PathLike) else list(files)


def read_labelled(files: Files, texts: Files = ()) -> list[LabelledDocument]:
    """Labels may come without their text, and give `article`, `start` and `end` in one of `texts` instead."""
    articles = {document.id: document for document in read_documents(as_paths(texts))}
    labelled = []
    for path in as_paths(files):
        found = list(read_json_lines(path, partial(labelled_document, articles=articles)))
        if not found:
            raise InputError(f"{path}: no labelled documents")
        labelled += found
    return labelled


def labelled_record(labelled: LabelledDocument) -> dict[str, Any]:
    """What `labelled_document` reads."""
    document = labelled.document
    entities = [{"id": entity.id, "type": entity.type, "names": entity.names} for entity in document.entities or ()]
    record = {
        "id": document.id,
        "text": document.content,
        "entities": entities,
        "facts": list(map(asdict, labelled.facts)),
    }
    return record | {"relations": labelled.judged and sorted(labelled.judged), "unjudged": sorted(labelled.unjudged)}


def find_forms(forms: Iterable[str], words: Words) -> list[Span]:
    """Labels have no offsets. Of two forms that overlap, the longer is meant."""
    folded = [form.lower() for form in words.forms]
    found: list[Span] = []
    for form in sorted(forms, key=len, reverse=True):
        wanted = Words.from_text(form.lower()).forms
        for start in range(len(folded) if wanted else 0):
            span = Span(start, start + len(wanted))
            if folded[start] == wanted[0] and folded[start : span.end] == wanted and not any(map(span.overlaps, found)):
                found.append(span)
    return found


def with_text(record: Mapping[str, Any], articles: Mapping[str, Document]) -> Mapping[str, Any]:
    """Fill in the `id` and `text` of a record that points into an article."""
    fields = Fields(record)
    if (article := fields.word("article")) is None:
        return record
    if article not in articles:
        raise InputError(f"the text of the article {article!r} is needed; give its file to --texts")
    start, end = fields.offset("start"), fields.offset("end")
    return {"id": f"{article}.{start}", "text": articles[article].content[start:end], **record}


def labelled_document(record: Mapping[str, Any], articles: Mapping[str, Document] = {}) -> LabelledDocument:
    fields, document = Fields(record), document_from_record(with_text(record, articles))
    if document.entities is None or not fields.has("facts"):
        raise InputError("a labelled document needs 'entities' and 'facts'")
    facts = tuple(map(_labelled_fact, fields.records("facts")))
    if unknown := {fact.subject for fact in facts} - {entity.id for entity in document.entities}:
        raise InputError(f"the subject {min(unknown)!r} is not among the 'entities'")
    judged = frozenset(fields.texts("relations")) if fields.has("relations") else None
    return LabelledDocument(document, facts, judged, frozenset(fields.texts("unjudged")))


def _labelled_fact(fields: Fields) -> LabelledFact:
    name = fields.required("relation")
    return LabelledFact(
        subject=fields.required("subject"),
        relation=(all_relations().get(name) or relation_named(name)).name,  # labels may use the abstract ones too
        forms=fields.texts("forms"),
        ended=fields.flag("ended"),
        object=fields.word("object"),
        date=fields.word("date"),
    )
