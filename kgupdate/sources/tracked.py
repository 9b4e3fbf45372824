"""Read the entities to track: JSON Lines, or a plain list of names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from kgupdate.entities.names import types_agree
from kgupdate.entities.text import fold
from kgupdate.errors import InputError, raise_error
from kgupdate.records import Entity
from kgupdate.sources import files
from kgupdate.sources.fields import Fields
from kgupdate.sources.files import FilePath

Tracked = FilePath | Iterable[Entity | Mapping[str, Any] | str]

_UNSUPPORTED = {".csv", ".tsv", ".xlsx", ".ttl", ".nt", ".rdf", ".trig", ".nq", ".jsonld", ".rq", ".sparql"}


def read_tracked(track: Tracked) -> tuple[Entity, ...]:
    """Records with one id are one entity. A bad line stops the run, since its facts would go missing."""
    by_id: dict[str, Entity] = {}
    for entity in _read_file(track) if isinstance(track, str | PathLike) else map(_entity, track):
        earlier = by_id.get(entity.id, entity)
        by_id[entity.id] = replace(earlier, names=tuple(dict.fromkeys(earlier.names + entity.names)))
    if not by_id:
        raise InputError(f"{track}: no entities to track")
    return tuple(by_id.values())


def with_aliases(tracked: tuple[Entity, ...], path: FilePath | None) -> tuple[Entity, ...]:
    """`path` holds records like those of tracked entities. A name that two of them bear leads to neither."""
    if path is None:
        return tracked
    ids, wanted = {entity.id for entity in tracked}, {fold(entity.name) for entity in tracked}
    found: dict[object, list[Entity]] = defaultdict(list)
    for record in files.parse_records(path, files.read_lines(path), _entity, raise_error):
        for key in ({record.id} & ids) | (set(map(fold.__wrapped__, record.names)) & wanted):
            found[key].append(record)

    def extended(entity: Entity) -> Entity:
        records = [r for r in found[entity.id] or found[fold(entity.name)] if types_agree(r.type, entity.type)]
        if len(records) != 1:
            return entity
        names = tuple(dict.fromkeys(entity.names + records[0].names))
        return replace(entity, names=names, type=entity.type or records[0].type)

    return tuple(map(extended, tracked))


def _entity(item: Entity | Mapping[str, Any] | str) -> Entity:
    if isinstance(item, Entity):
        return replace(item, scope="global")
    return Fields({"names": item} if isinstance(item, str) else item).as_entity("global")


def _read_file(path: FilePath) -> Iterator[Entity]:
    if (suffix := files.format_suffix(path)) in _UNSUPPORTED:
        raise InputError(f"{path}: {suffix} files can't be tracked; give JSON Lines, or one name on each line")
    text = files.read_text(path)
    if suffix in (".jsonl", ".json") or text.lstrip().startswith("{"):
        lines = (files.Line(number, line.encode()) for number, line in enumerate(text.split("\n"), 1))
        return files.parse_records(path, lines, _entity, raise_error)
    return (_entity(name) for name in text.splitlines() if name.strip() and not name.startswith("#"))
