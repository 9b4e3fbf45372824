"""Read the entities to track: JSON, a table, RDF, a plain list of names, or a SPARQL query."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from kgupdate.entities.body_names import is_distinctive, is_legal_form
from kgupdate.entities.names import types_agree
from kgupdate.entities.text import fold
from kgupdate.errors import InputError
from kgupdate.records import Entity
from kgupdate.sources import files, json_records, tracked_rdf
from kgupdate.sources.fields import Fields
from kgupdate.sources.files import FilePath
from kgupdate.sources.origin import Origin
from kgupdate.sources.rdf import read_quads, syntax_of
from kgupdate.sources.tracked_table import entities_in_table
from kgupdate.stores.sparql import query_form

Tracked = FilePath | Iterable[Entity | Mapping[str, Any] | str]

_TABLES = (".csv", ".tsv", ".xlsx")
_MAY_BE_A_SURNAME = re.compile("[A-Z][^A-Z.]|Asa")  # as "Sa" and "Co" may


def query_in(track: Tracked | None) -> str | None:
    """The SPARQL query that `track` is, or that its file holds."""
    if not isinstance(track, str | PathLike):
        return None
    if "{" in str(track) and query_form(str(track)):
        return str(track)
    return files.read_text(track) if files.format_suffix(track) in (".rq", ".sparql") else None


def read_tracked(track: Tracked) -> tuple[Entity, ...]:
    """Records with one id are one entity. A bad line stops the run, since its facts would go missing."""
    by_id: dict[str, Entity] = {}
    for entity in _read_file(track) if isinstance(track, str | PathLike) else map(_entity, track):
        if (earlier := by_id.setdefault(entity.id, entity)) is not entity:
            by_id[entity.id] = replace(earlier, names=tuple(dict.fromkeys(earlier.names + entity.names)))
    if not by_id:
        raise InputError(f"{track if isinstance(track, str | PathLike) else '--track'}: no entities to track")
    return tuple(by_id.values())


def with_aliases(tracked: tuple[Entity, ...], path: FilePath | None) -> tuple[Entity, ...]:
    """`path` holds records like those of tracked entities. A name that two of them bear leads to neither."""
    if path is None:
        return tracked
    ids, wanted = {entity.id for entity in tracked}, {fold(entity.name) for entity in tracked}
    found: dict[object, list[Entity]] = defaultdict(list)
    for record in json_records.read_json_lines(path, _entity):
        for key in ({record.id} & ids) | (set(map(fold.__wrapped__, record.names)) & wanted):
            found[key].append(record)

    def extended(entity: Entity) -> Entity:
        records = [r for r in found[entity.id] or found[fold(entity.name)] if types_agree(r.type, entity.type)]
        if len(records) != 1:
            return entity
        names = tuple(dict.fromkeys(entity.names + records[0].names))
        return replace(entity, names=names, type=entity.type or records[0].type)

    return tuple(map(extended, tracked))


def with_short_names(tracked: tuple[Entity, ...]) -> tuple[Entity, ...]:
    """A list has "The Boeing Company" where the news has "Boeing". A name that another bears too is not added."""
    short = [None if entity.type == "person" else _without_legal_form(entity.name) for entity in tracked]
    bearers = Counter(name for entity, own in zip(tracked, short, strict=True) for name in {*entity.names, own})

    def extended(entity: Entity, name: str | None) -> Entity:
        if name is None or bearers[name] > 1 or not is_distinctive(name):
            return entity
        return replace(entity, names=tuple(dict.fromkeys([*entity.names, name])), type=entity.type or "organization")

    return tuple(map(extended, tracked, short))


def _without_legal_form(name: str) -> str | None:
    words = name.split()
    if len(words) < 2 or not is_legal_form(words[-1]) or _MAY_BE_A_SURNAME.fullmatch(words[-1]):
        return None
    while len(words) > 1 and is_legal_form(words[-1]):
        words.pop()
    return " ".join(words).removeprefix("The ").rstrip(",")


def _entity(item: Entity | Mapping[str, Any] | str) -> Entity:
    if isinstance(item, Entity):
        return replace(item, scope="global")
    return Fields({"names": item} if isinstance(item, str) else item).as_entity("global")


def _read_file(path: FilePath) -> Iterator[Entity]:
    if query_in(path):
        raise InputError("a query for --track needs a store: put it through `KnowledgeGraph.tracked`")
    with Origin.from_file(path) as origin:
        if origin.suffix in _TABLES:
            yield from entities_in_table(origin)
        elif _is_plain_json(origin):
            records = json_records.json_records(origin, lambda record: "names" in record)
            yield from origin.parsed(records, _from_json)
        elif origin.suffix not in ("", ".txt") and syntax_of(path):
            yield from tracked_rdf.entities_in(read_quads(path))
        else:
            lines = origin.text(files.MAX_WHOLE_BYTES).splitlines()
            yield from (_entity(name) for name in lines if name.strip() and not name.startswith("#"))


def _is_plain_json(origin: Origin) -> bool:
    is_json_ld = origin.suffix == ".jsonld" or b'"@context"' in origin.opening
    return origin.suffix in (".jsonl", ".json") or bool(json_records.OPENING.match(origin.opening) and not is_json_ld)


def _from_json(record: Any) -> Entity:
    return _entity(record if isinstance(record, str) else json_records.json_object(record))
