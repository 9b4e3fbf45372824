"""Read the entities to track: JSON, a table, RDF, a plain list of names, or a SPARQL query."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from kgupdate.entities.names import types_agree
from kgupdate.entities.text import fold
from kgupdate.errors import InputError, raise_error
from kgupdate.records import Entity
from kgupdate.sources import files, json_records, tracked_rdf
from kgupdate.sources.fields import Fields
from kgupdate.sources.files import FilePath
from kgupdate.sources.origin import Origin
from kgupdate.sources.rdf import read_quads, syntax_of
from kgupdate.sources.tables import Columns, NoHeaderError, Row, table_rows
from kgupdate.stores.sparql import query_form

Tracked = FilePath | Iterable[Entity | Mapping[str, Any] | str]

_TABLES = (".csv", ".tsv", ".xlsx")
_TYPED_NAMES = "person company company_name organization organization_name organisation organisation_name".split()
_GIVEN_NAMES, _SURNAMES = (
    ["first_name", "given_name", "forename", "firstname"],
    ["last_name", "surname", "family_name", "lastname"],
)
_NAMES = ["full_name", *_SURNAMES, "name", "names", "label", "entity", *_TYPED_NAMES]
_ALIASES = "names aliases alias other_names alternative_names alt_names also_known_as".split()
_IDS, _TYPES = ["id", "iri", "uri"], ["type", "kind"]
_COLUMNS = Columns([["name", "company", "person", *_NAMES]], {*_NAMES, *_ALIASES, *_IDS, *_TYPES})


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
        earlier = by_id.get(entity.id, entity)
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
    if query_in(path):
        raise InputError("a query for --track needs a store: put it through `KnowledgeGraph.tracked`")
    with Origin.from_file(path) as origin:
        is_json = json_records.OPENING.match(origin.opening) and origin.suffix != ".jsonld"
        if origin.suffix in _TABLES:
            yield from _from_table(origin)
        elif origin.suffix in (".jsonl", ".json") or (is_json and b'"@context"' not in origin.opening):
            records = json_records.json_records(origin, lambda record: "names" in record)
            yield from origin.parsed(
                records, lambda r: _entity(r if isinstance(r, str) else json_records.json_object(r))
            )
        elif origin.suffix not in ("", ".txt") and syntax_of(path):
            yield from tracked_rdf.entities_in(read_quads(path))
        else:
            yield from (_entity(name) for name in _lines(origin) if name.strip() and not name.startswith("#"))


def _lines(origin: Origin) -> list[str]:
    return origin.text(files.MAX_WHOLE_BYTES).splitlines()


def _from_table(origin: Origin) -> Iterator[Entity]:
    try:
        yield from origin.parsed(table_rows(origin, _COLUMNS), _from_row)
    except NoHeaderError:
        with origin.again() as again:  # a single column of names needs no header
            lines = [] if origin.suffix == ".xlsx" else _lines(again)
        rows = [[cell for cell in row if cell.strip(" ;\t")] for row in csv.reader(lines)]
        if not rows or any(len(row) > 1 or re.search("[;\t]", "".join(row)) for row in rows):
            raise
        yield from (_entity(row[0]) for row in rows if row)


def _from_row(row: Row) -> Entity:
    fields = Fields(row.by_column())
    column = fields.first(_NAMES)
    given = fields.word(fields.first([*_GIVEN_NAMES, "name"])) if column in _SURNAMES else None
    name = fields.word(column) or ""
    cells = [given if given and given.endswith(name) else " ".join(filter(None, [given, name]))]
    cells += filter(None, map(fields.word, _ALIASES))
    kind = fields.word(fields.first(_TYPES)) or _kind_shown_by(column)
    names = [name for cell in cells for name in _names_in(cell)]
    return _entity({"id": fields.word(fields.first(_IDS)), "type": kind, "names": names})


def _kind_shown_by(column: str) -> str | None:
    return "person" if column in _SURNAMES else column.removesuffix("_name") if column in _TYPED_NAMES else None


def _names_in(cell: str) -> list[str]:
    """Parted by ; or |, since a comma may be part of a name; or a list as a data frame writes it."""
    quoted = re.findall(r"""(["'])(.*?)\1""", cell) if cell.startswith("[") else []
    return [name for _, name in quoted] or re.split(r"[;|\n]", cell)
