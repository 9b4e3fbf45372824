"""An alias is published only while a document that calls the entity so supports an accepted fact about it."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kgupdate.graph import lookup
from kgupdate.graph.memory import Memory
from kgupdate.graph.model import Link
from kgupdate.graph.vocabulary import KG, PUBLISHED, SKOS, records_graph
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import Fragment, PlainQuad, fill

_ROLES = frozenset([KG.subjectLink, KG.valueLink, KG.qualifierLink])
_NAMING = KG.name, KG.otherName


class Alias(NamedTuple):
    entity: str
    name: str


def file_aliases(
    memory: Memory, stored: set[PlainQuad], wanted: list[PlainQuad]
) -> tuple[set[PlainQuad], list[PlainQuad]]:
    """Takes and gives the quads of the records that a batch changes, as they are stored and as they should be."""
    store = memory.store
    # The mentions of a link that moves or goes need not be among the changed records.
    changed_links = {quad.subject.value: quad.object.value for quad in stored if quad.predicate == KG.entity}
    changed = {quad.subject.value for quad in stored}
    rows = lookup.select_for(store, "published-uses", "links", lookup.nodes(changed_links))
    in_use = _published_links(wanted) | {row["link"].value for row in rows if row["mention"].value not in changed}
    changed.update(row["mention"].value for row in rows)

    public = _aliases_given_by(link for link in memory.recall_links(in_use) if link.entity.published)
    in_doubt = _aliases_given_by(memory.recall_links(_published_links(stored) - in_use))
    in_doubt.update(
        Alias(changed_links[quad.subject.value], quad.object.value) for quad in stored if quad.predicate in _NAMING
    )

    listed = _aliases_in(wanted)
    before = _stored_aliases(store, {alias.entity for alias in (*public, *in_doubt, *listed)})
    for alias, was_public in before.items():
        may_stay = was_public and listed.get(alias, True) and alias not in public
        if may_stay and (alias not in in_doubt or _is_used(store, alias, except_by=changed)):
            public.add(alias)
    after = listed.keys() | (before.keys() - _aliases_in(stored).keys())
    others = [quad for quad in wanted if quad.predicate != SKOS.altLabel]
    return (
        stored | {_quad(alias, was_public) for alias, was_public in before.items()},
        others + [_quad(alias, alias in public) for alias in sorted(after)],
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


def _stored_aliases(store: Store, entities: Iterable[str]) -> dict[Alias, bool]:
    rows = lookup.select_for(store, "aliases", "entities", lookup.nodes(entities))
    return {Alias(row["entity"].value, row["alias"].value): row["records"] == PUBLISHED for row in rows}


def _is_used(store: Store, alias: Alias, except_by: Collection[str]) -> bool:
    """By a published mention. A country's alias may have a million, and one is enough."""
    entity, name, limit = NamedNode(alias.entity), Literal(alias.name), Fragment(len(except_by) + 1)
    queries = (fill("alias-uses", naming=naming, alias=name, entity=entity, limit=limit) for naming in _NAMING)
    return any(row["mention"].value not in except_by for query in queries for row in store.select(query))


def _quad(alias: Alias, published: bool) -> PlainQuad:
    return PlainQuad(NamedNode(alias.entity), SKOS.altLabel, Literal(alias.name), records_graph(published))
