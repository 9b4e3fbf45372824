"""Turn the filters, as a user writes them, into the facts that are wanted."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import date
from typing import get_args

from pyoxigraph import Literal, NamedNode

from kgupdate.dates import last_day, parse_date
from kgupdate.errors import InputError
from kgupdate.graph.linking.finding import find_entities
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Status, number_of
from kgupdate.graph.stored.vocabulary import PUBLISHED, RDFS, UNPUBLISHED
from kgupdate.graph.working.memory import Memory
from kgupdate.ontology import target_relations
from kgupdate.stores.sparql import fill

STATUSES: tuple[str, ...] = get_args(Status)
_REVISION = re.compile(r"(?:r|.*revision/)?([0-9]{1,18})")


@dataclass(frozen=True, slots=True)
class Filters:
    """A fact must pass every filter that is set, by any one of that filter's values."""

    status: str | Collection[str] = ()
    relation: str | Collection[str] = ()
    entity: str | Collection[str] = ()
    since: str | int | date | None = None
    until: str | int | date | None = None
    at: str | int | date | None = None
    changed_since: str | int | date | None = None


@dataclass(frozen=True, slots=True)
class Selection:
    statuses: tuple[str, ...] | None = None
    relations: frozenset[str] | None = None
    """Their IRIs."""
    entities: tuple[str, ...] | None = None
    since: str | None = None
    until: str | None = None
    at: str | None = None
    revision: int | None = None
    """Only what has changed after this one."""

    @property
    def graphs(self) -> tuple[NamedNode, ...]:
        """Of records. A published entity may have an alias that only a proposal gave, and that is not published."""
        return (PUBLISHED,) if self.statuses in (None, ("accepted",)) else (PUBLISHED, UNPUBLISHED)

    @property
    def is_everything(self) -> bool:
        return all(getattr(self, field.name) is None for field in fields(self))


def select(filters: Filters, memory: Memory, *, since_revision: bool) -> Selection:
    since, changed_since = filters.since, filters.changed_since
    # `--since 12` can only mean a revision, since nobody means the year 12.
    if since is not None and changed_since is None and (since_revision or re.fullmatch("[0-9]{1,3}", str(since))):
        since, changed_since = None, since
    relations = [iri for name in _split(filters.relation) for iri in _relations(name, memory)]
    names = [filters.entity] if isinstance(filters.entity, str) else filters.entity
    entities = [known.iri for name in names for known in find_entities(memory, name.strip(), required=True)]
    selection = Selection(
        statuses=_statuses(_split(filters.status)) or None,
        relations=frozenset(relations) or None,
        entities=tuple(entities) or None,
        since=None if since is None else parse_date(str(since)),
        until=None if filters.until is None else last_day(parse_date(str(filters.until))),
        at=None if filters.at is None else last_day(parse_date(str(filters.at))),
        revision=None if changed_since is None else _revision(str(changed_since).strip(), memory),
    )
    if selection.since and selection.until and selection.since > selection.until:
        raise InputError(f"--since {since} is after --until {filters.until}")
    return selection


def _split(given: str | Collection[str]) -> list[str]:
    return [part.strip() for text in ([given] if isinstance(given, str) else given) for part in text.split(",")]


def _statuses(names: list[str]) -> tuple[str, ...]:
    asked = {name.lower() for name in names}
    if unknown := asked - {*STATUSES, "all"}:
        raise InputError(f"unknown status {min(unknown)!r}; give {', '.join(STATUSES)} or all")
    return tuple(status for status in STATUSES if asked & {status, "all"})


def plain_name(name: str) -> str:
    """So that "N-Quads" is "nquads", and "employee_of" is "employeeOf"."""
    return re.sub(r"[\W_]", "", name.casefold())


def _relations(name: str, memory: Memory) -> list[str]:
    """An abstract relation stands for those below it. An attribute goes by its label."""
    plain = plain_name(name.removeprefix("kg:"))
    found = [
        relation.iri
        for relation in target_relations().values()
        if plain in map(plain_name, (relation.iri, relation.name, relation.parent or relation.name))
    ]
    label = Literal(name.removeprefix("attribute/").replace("_", " "))
    labelled = lookup.select_for(memory.store, "pointing-at", "objects", [label], property=RDFS.label)
    found += (iri for iri in (name, *(row["s"].value for row in labelled)) if memory.minter.is_a("attribute", iri))
    if not found:
        raise InputError(f"unknown relation {name!r}; the relations are {', '.join(sorted(target_relations()))}")
    return found


def _revision(written: str, memory: Memory) -> int:
    """A date stands for the last revision before it."""
    if numbered := _REVISION.fullmatch(written):
        if int(numbered[1]) > memory.head.revision:
            raise InputError(f"there is no revision {numbered[1]}; the store is at revision {memory.head.revision}")
        return int(numbered[1])
    day = parse_date(written)
    earlier = (row for row in memory.store.select(fill("revisions")) if row["time"].value < day)
    return max((number_of(row["revision"].value) for row in earlier), default=0)
