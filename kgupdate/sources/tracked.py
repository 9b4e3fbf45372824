"""Read the entities to track: JSON Lines, or a plain list of names."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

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
