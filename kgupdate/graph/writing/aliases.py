"""An alias is published only while a document that calls the entity so supports an accepted fact about it."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Link
from kgupdate.graph.stored.vocabulary import KG, PUBLISHED, SKOS, records_graph
from kgupdate.graph.working.memory import Memory
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import Fragment, PlainQuad, fill

_ROLES = frozenset([KG.subjectLink, KG.valueLink, KG.qualifierLink])
_NAMING = KG.name, KG.otherName


class Alias(NamedTuple):
    entity: str
    name: str


class _Changes(NamedTuple):
    used: set[Alias]
    """Those that a published mention is sure to use after the batch."""
    in_doubt: set[Alias]
    """Those that lose such a mention, and may have no other."""
    records: set[str]
    """The IRIs of those that the store still shows as they were before the batch."""


def file_aliases(
    memory: Memory, stored: set[PlainQuad], wanted: list[PlainQuad]
) -> tuple[set[PlainQuad], list[PlainQuad]]:
    """Takes and gives the quads of the records that a batch changes, as they are stored and as they should be."""
    changes = _changes(memory, stored, wanted)
    listed = _aliases_in(wanted)
    before = stored_aliases(memory.store, {alias.entity for alias in (*changes.used, *changes.in_doubt, *listed)})
    dropped = _aliases_in(stored).keys() - listed.keys()

    def is_published(alias: Alias) -> bool:
        if alias in changes.used:
            return True
        if not before.get(alias) or listed.get(alias) is False:  # the second, if its entity leaves the public view
            return False
        return alias not in changes.in_doubt or is_used(memory.store, alias, except_by=changes.records)

    after = [_quad(alias, is_published(alias)) for alias in sorted({*before, *listed} - dropped)]
    others = [quad for quad in wanted if quad.predicate != SKOS.altLabel]
    return stored | {_quad(alias, published) for alias, published in before.items()}, others + after


def _changes(memory: Memory, stored: set[PlainQuad], wanted: list[PlainQuad]) -> _Changes:
    former_entities = {quad.subject.value: quad.object.value for quad in stored if quad.predicate == KG.entity}
    records = {quad.subject.value for quad in stored}
    # The mentions of a link that moves need not be among the changed records.
    uses = lookup.select_for(memory.store, "published-uses", "links", lookup.nodes(former_entities))
    links = _published_links(wanted) | {use["link"].value for use in uses if use["mention"].value not in records}
    former_names = (quad for quad in stored if quad.predicate in _NAMING)
    return _Changes(
        used=_aliases_given_by(link for link in memory.recall_links(links) if link.entity.published),
        in_doubt=_aliases_given_by(memory.recall_links(_published_links(stored) - links))
        | {Alias(former_entities[quad.subject.value], quad.object.value) for quad in former_names},
        records=records | {use["mention"].value for use in uses},
    )


def _published_links(quads: Iterable[PlainQuad]) -> set[str]:
    return {quad.object.value for quad in quads if quad.predicate in _ROLES and quad.graph_name == PUBLISHED}


def _aliases_given_by(links: Iterable[Link]) -> set[Alias]:
    return {Alias(link.entity.iri, name) for link in links for name in link.names if name in link.entity.names[1:]}


def _aliases_in(quads: Iterable[PlainQuad]) -> dict[Alias, bool]:
    """Each, with whether it is published."""
    return {
        Alias(quad.subject.value, quad.object.value): quad.graph_name == PUBLISHED
        for quad in quads
        if quad.predicate == SKOS.altLabel
    }


def stored_aliases(store: Store, entities: Iterable[str]) -> dict[Alias, bool]:
    rows = lookup.select_for(store, "aliases", "entities", lookup.nodes(entities))
    return {Alias(row["entity"].value, row["alias"].value): row["records"] == PUBLISHED for row in rows}


def is_used(store: Store, alias: Alias, except_by: Collection[str]) -> bool:
    """By a published mention. A country's alias may have a million, and one is enough."""
    entity, name, limit = NamedNode(alias.entity), Literal(alias.name), Fragment(len(except_by) + 1)
    queries = (fill("alias-uses", naming=naming, alias=name, entity=entity, limit=limit) for naming in _NAMING)
    return any(row["mention"].value not in except_by for query in queries for row in store.select(query))


def _quad(alias: Alias, published: bool) -> PlainQuad:
    return PlainQuad(NamedNode(alias.entity), SKOS.altLabel, Literal(alias.name), records_graph(published))
