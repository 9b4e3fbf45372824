"""Train an extractor on a user's documents, labelled by the triples that their store holds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from kgupdate.entities.countries import names_of_country
from kgupdate.entities.finder import NameFinder
from kgupdate.entities.names import is_distinctive
from kgupdate.errors import InputError
from kgupdate.graph.looking.views import memory_of
from kgupdate.novelty.claims import Claim, sole_type
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation, relation_named
from kgupdate.records import ENTITY_TYPES, Document, Entity
from kgupdate.sources.documents import DocumentSources, read_documents
from kgupdate.stores.base import Store
from kgupdate.training import distant
from kgupdate.training.distant import KnownSubject, KnownValue
from kgupdate.training.job import Job, Trained
from kgupdate.training.labels import LabelledDocument
from kgupdate.training.model_folder import new_model

_PASSAGE_CHARACTERS = 1_000


def train_from_store(store: Store, sources: DocumentSources, job: Job) -> Trained:
    job.check()
    with new_model(job.out) as folder:
        subjects = _known_subjects(store, job.relations)
        job.on_progress("Matching the triples against the documents")
        held_out = {labelled.document.content for labelled in job.dev}
        documents = (document for document in read_documents(sources) if document.content not in held_out)
        judged = frozenset(relation.name for relation in job.relations)
        return job.learn(list(_label_documents(documents, subjects, judged)), folder)


def _known_subjects(store: Store, relations: Collection[Relation]) -> list[KnownSubject]:
    """From the user's own triples. What kgupdate has extracted would only teach it its own mistakes."""
    users, wanted = memory_of(store).users, {relation.name for relation in relations}
    from_each_end = (seen for claim in users.claims_of(relations) for seen in _from_each_end(claim))
    claims = [claim for claim in from_each_end if claim.relation.name in wanted]
    described = users.describe({end.iri for claim in claims for end in (claim.subject, claim.value) if end.iri})

    def names(end: Value) -> tuple[str, ...]:
        if end.iri is None:
            return (end.text,)
        return tuple(described[end.iri].names) if end.iri in described else ()

    def type_of(end: Value, allowed: frozenset[str]) -> str:
        known = described[end.iri].type if end.iri in described else None
        return known if known and known in ENTITY_TYPES else sole_type(allowed) or "person"

    values: dict[Entity, list[KnownValue]] = defaultdict(list)
    for subject, relation, value, _ in claims:
        if relation.kind == "date":
            forms: tuple[str, ...] = (value.date,) if value.date else ()
        else:
            forms = names(value)
        if subject.iri and names(subject) and forms:
            forms += names_of_country(value.text) if relation.kind == "place" else ()
            entity = Entity(subject.iri, type_of(subject, relation.subject_types), names(subject))
            kind = type_of(value, relation.value_types) if relation.kind == "entity" else None
            values[entity].append(KnownValue(relation.name, forms, relation.kind, kind))
    if not values:
        some = ", ".join(f"<{relation.iri}>" for relation in list(relations)[:3])
        raise InputError(
            f"{store.location} has no triples of yours with labelled subjects, in a relation such as {some}"
        )
    return [KnownSubject(entity, tuple(found)) for entity, found in values.items()]


def _label_documents(
    documents: Iterable[Document], subjects: Collection[KnownSubject], judged: frozenset[str]
) -> Iterator[LabelledDocument]:
    """A document must name a person in full. After that their surname will do."""
    by_entity = {subject.entity: subject for subject in subjects}
    finder = NameFinder(by_entity)
    for document in documents:
        named = dict.fromkeys(_clearly_named(document.content, finder))
        present = [by_entity[entity].with_surname() for entity in named]
        for number, text in enumerate(_passages(document.content) if present else ()):
            passage = replace(document, id=f"{document.id}#{number}", title=None, text=text)
            yield from filter(None, [distant.label(passage, present, judged)])


def _clearly_named(text: str, finder: NameFinder) -> Iterator[Entity]:
    for start, end, (entity, *namesakes) in finder.find(text):
        is_short_form = (
            entity.type == "person" and len(entity.names) > 1 and not is_distinctive(text[start:end], "person")
        )
        if not (namesakes or is_short_form):
            yield entity


def _from_each_end(claim: Claim) -> Iterator[Claim]:
    yield claim
    if claim.relation.inverse:
        yield Claim(claim.value, relation_named(claim.relation.inverse), claim.subject)


def _passages(text: str) -> Iterator[str]:
    """Whole lines, since news has a paragraph for each sentence or two."""
    passage = ""
    for line in text.splitlines(keepends=True):
        if passage and len(passage) + len(line) > _PASSAGE_CHARACTERS:
            yield passage
            passage = ""
        passage += line
    yield passage
