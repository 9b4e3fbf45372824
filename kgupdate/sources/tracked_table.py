"""The entities to track, from a spreadsheet that was made for people to read."""

import re
from collections.abc import Iterator

from kgupdate.entities.body_names import is_legal_form
from kgupdate.errors import InputError
from kgupdate.records import Entity
from kgupdate.sources.fields import Fields, type_named
from kgupdate.sources.origin import Origin
from kgupdate.sources.tables import Columns, NoHeaderError, Row, lone_cells, table_rows

_GIVEN_NAMES = "first_name given_name forename firstname".split()
_SURNAMES = "last_name surname family_name lastname".split()
_OF_PEOPLE = "person people person_name".split()
_OF_BODIES = """company company_name name_of_company companies organization organization_name organizations organisation
    organisation_name organisations firm firm_name firms business business_name issuer issuer_name legal_name""".split()
_NAMES = ["full_name", *_SURNAMES, "name", "names", "label", "entity", "entity_name", *_OF_PEOPLE, *_OF_BODIES]
_ALIASES = "names aliases alias other_names alternative_names alt_names also_known_as aka short_name".split()
_IDS, _TYPES = ["id", "iri", "uri"], ["type", "kind"]
_COLUMNS = Columns([["name", "company", "person", *_NAMES]], {*_NAMES, *_ALIASES, *_IDS, *_TYPES})


def entities_in_table(origin: Origin) -> Iterator[Entity]:
    try:
        rows = list(table_rows(origin, _COLUMNS))
    except NoHeaderError:
        with origin.again() as again:
            names = lone_cells(again)
        if not names:
            raise
        yield from (Fields({"name": name}).as_entity("global") for name in names)
        return
    first_use: dict[str, tuple[str, Entity]] = {}
    for (place, row), entity in zip(rows, origin.parsed(rows, _from_row), strict=True):
        if entity:
            sheet, earlier = first_use.setdefault(entity.id, (row.sheet, entity))
            if sheet != row.sheet and set(earlier.names).isdisjoint(entity.names):
                raise InputError(f"{origin.name}, {place}: another sheet has the id {entity.id} for {earlier.name}")
            yield entity


def _from_row(row: Row) -> Entity | None:
    """None for a row with neither a name nor an id, such as a total or a remark."""
    fields = Fields(row.by_column())
    column, identifier = fields.first(_NAMES), fields.given(fields.first(_IDS))
    kind = _kind(fields, column)
    aliases = [name for cell in map(fields.given, _ALIASES) if cell for name in _names_in(cell)]
    if kind == "organization" and column not in _ALIASES:  # a person may be "Byrne, Ada"
        aliases = [name for listed in aliases for name in _parted_at_commas(listed)]
    names = [*_names_in(_name(fields, column)), *aliases]
    if not (identifier or any(names)):
        return None
    return Fields({"id": identifier, "type": kind, "names": names}).as_entity("global")


def _name(fields: Fields, column: str) -> str:
    """A line break in it only wraps the cell."""
    name = (fields.word(column) or "").replace("\n", ";" if column in _ALIASES else " ")
    given = fields.word(fields.first([*_GIVEN_NAMES, "name"])) if column in _SURNAMES else None
    return given if given and given.endswith(name) else " ".join(filter(None, [given, name]))


def _kind(fields: Fields, name_column: str) -> str | None:
    """A column "type" may well say "Public" or "Supplier". Then the name's column tells, if anything does."""
    shown = "organization" if name_column in _OF_BODIES else "person" if name_column in _SURNAMES + _OF_PEOPLE else None
    return type_named(str(fields.raw(fields.first(_TYPES)))) or shown


def _names_in(cell: str) -> list[str]:
    """Parted by ; or |, or a list as a data frame writes it."""
    quoted = re.findall(r"""(["'])(.*?)\1""", cell) if cell.startswith("[") else []
    return [name for _, name in quoted] or re.split(r"[;|\n]", cell)


def _parted_at_commas(aliases: str) -> list[str]:
    """ "Disney, Walt Disney" is two names. "Adobe, Inc." and "Bed, Bath & Beyond" are one each."""
    if re.search(r",.* (&|and) ", aliases):
        return [aliases]
    first, *others = aliases.split(",")
    names = [first]
    for part in others:
        if is_legal_form(part):
            names[-1] += f",{part}"
        else:
            names.append(part)
    return names
