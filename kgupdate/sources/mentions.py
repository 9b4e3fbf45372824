"""Mention lines: what `extract` writes and `add` reads."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from os import PathLike
from typing import Any, cast, get_args

from kgupdate.dates import resolve
from kgupdate.errors import ErrorHandler, InputError, raise_error
from kgupdate.ontology import Relation, relation_named, target_relations
from kgupdate.records import THING, VALUE_TYPES, Entity, Mention, Reading, Scope, Source
from kgupdate.sources import files
from kgupdate.sources.fields import Fields
from kgupdate.sources.files import FilePath
from kgupdate.sources.json_records import read_json_lines

MentionSources = FilePath | Iterable[Mention | Mapping[str, Any]]

_MAX_VALUE_LENGTH = 1_000
_FOLDERS = re.compile(r"^(?:[/~]|\.+/|[A-Za-z]:\\).*[/\\](?=.)")
"""A model's name is published, and other extractors give its local path."""


def mention_line(mention: Mention) -> dict[str, Any]:
    source = mention.source
    line = {
        "document": source.id,
        "document_date": source.date,
        "subject": mention.subject.id,
        "subject_name": mention.subject.name,
        "relation": mention.relation,
        "value": mention.value,
        "start": mention.start,
        "end": mention.end,
        "sentence": mention.sentence,
        "ended": mention.ended,
        "confidence": mention.confidence,
    }
    if (relation := target_relations().get(mention.relation)) and relation.kind == "date":
        line["date"] = mention.date
    optional = {
        "id": mention.id,
        **_entity_fields("subject", mention.subject),
        **(_entity_fields("object", mention.object) if mention.object else {}),
        "date": mention.date,
        "qualifier": mention.qualifier,
        "sentence_start": mention.sentence_start,
        "document_title": source.title,
        "document_url": source.url,
        "document_version": source.version,
        "document_country": source.country,
        "model": mention.model,
    }
    return line | {name: value for name, value in optional.items() if value is not None}


def _entity_fields(role: str, entity: Entity) -> dict[str, Any]:
    return {
        role: entity.id,
        f"{role}_names": list(entity.names),
        f"{role}_type": entity.type,
        f"{role}_scope": entity.scope,
    }


def mention_from_line(record: Mapping[str, Any]) -> Mention:
    fields = Fields(record)
    relation, source, value = relation_named(fields.required("relation")), _source(fields), fields.required("value")
    subject = _entity(fields, "subject", fields.required("subject"), fields.required("subject_name"))
    if max(map(len, (value, *subject.names))) > _MAX_VALUE_LENGTH:
        raise InputError(f"a name or value is longer than the limit of {_MAX_VALUE_LENGTH} characters")
    is_named = relation.kind == "entity" or (relation.kind == "open" and fields.word("object_type"))
    target = _entity(fields, "object", fields.word("object"), value) if is_named else None
    for entity, allowed in ((subject, relation.subject_types), (target, relation.value_types)):
        if entity and entity.type and entity.type not in (*allowed, THING):
            raise InputError(f"{relation.name} can't hold of the {entity.type} {entity.name!r}")
    start, end = fields.offset("start"), fields.offset("end")
    if (start is None) != (end is None) or (start or 0) > (end or 0):
        raise InputError("'start' and 'end' must come together, and in that order")
    return Mention(
        source=source,
        subject=subject,
        relation=relation.name,
        value=value,
        object=target,
        date=_date(fields, relation, source),
        ended=fields.flag("ended") and relation.can_end,
        confidence=fields.share("confidence", 1.0),
        start=start,
        end=end,
        sentence=fields.text("sentence"),
        sentence_start=fields.offset("sentence_start"),
        model=_FOLDERS.sub("", fields.word("model") or "") or None,
        id=fields.raw("id"),
        qualifier=fields.word("qualifier"),
    )


def _source(fields: Fields) -> Source:
    return Source(
        id=fields.required("document"),
        title=fields.text("document_title"),
        date=fields.date("document_date"),
        url=fields.word("document_url") or fields.word("url"),
        version=fields.word("document_version"),
        country=fields.word("document_country"),
    )


def _date(fields: Fields, relation: Relation, source: Source) -> str | None:
    if relation.kind == "date":
        return fields.date("date") or resolve(
            fields.required("value"), source.date, recent_only=not relation.states_death
        )
    return fields.date("date") if relation.kind == "open" else None


def _entity(fields: Fields, role: str, identifier: str | None, name: str) -> Entity:
    name = " ".join(name.split())
    scope = (fields.word(f"{role}_scope") or ("global" if identifier else "found")).lower()
    if scope not in get_args(Scope):
        raise InputError(f"the field '{role}_scope' must be one of {', '.join(get_args(Scope))}, not {scope!r}")
    names = fields.texts(f"{role}_names") or (name,)
    if role == "subject" and name not in names:
        names = (name, *names)
    return Entity(identifier or name, fields.entity_type(f"{role}_type", VALUE_TYPES), names, cast(Scope, scope))


def read_mentions(sources: MentionSources, on_error: ErrorHandler = raise_error) -> Iterator[Reading]:
    """Consecutive lines of one document make one reading."""
    for source, mentions in groupby(_mentions(sources, on_error), key=lambda mention: mention.source):
        yield Reading(source, tuple(mentions))


def _mentions(sources: MentionSources, on_error: ErrorHandler) -> Iterator[Mention]:
    if isinstance(sources, str | PathLike):
        files.require(sources)
        try:
            yield from read_json_lines(sources, mention_from_line, on_error)
        except InputError as error:  # the lines before it are kept
            on_error(error)
        return
    for number, item in enumerate(sources, 1):
        try:
            yield mention_from_line(mention_line(item) if isinstance(item, Mention) else item)
        except InputError as error:
            on_error(InputError(f"mention {number}: {error}"))
