"""Keep the record of each minted property: while a fact uses it, and in the public view while an accepted one does."""

from collections.abc import Mapping

from pyoxigraph import NamedNode

from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import State, is_accepted
from kgupdate.graph.stored.vocabulary import PUBLISHED, records_graph
from kgupdate.graph.writing import quads
from kgupdate.ontology import Relation
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import Fragment, PlainQuad, fill


def property_records(store: Store, facts: Mapping[Fact, State | None]) -> tuple[set[PlainQuad], list[PlainQuad]]:
    """The stored quads and the wanted ones, given the facts that change and the states that they had."""
    before, after = _uses(list(facts.values())), _uses([fact.state for fact in facts])
    properties = {relation for relation, _ in before | after}
    stored = lookup.fetch_quads(store, (relation.iri for relation in properties))
    filed = {(quad.subject.value, quad.graph_name == PUBLISHED) for quad in stored}
    changing = {fact.iri for fact in facts}

    def is_used(relation: Relation, published: bool) -> bool:
        if (relation, published) in after:
            return True
        if not any((relation, graph) in before for graph in (True, False)):  # no fact has left it
            return (relation.iri, published) in filed
        graph, limit = records_graph(published), Fragment(len(changing) + 1)
        rows = store.select(fill("facts-of-property", property=NamedNode(relation.iri), records=graph, limit=limit))
        return any(row["fact"].value not in changing for row in rows)

    wanted: list[PlainQuad] = []
    for relation in properties:
        if (published := is_used(relation, True)) or is_used(relation, False):
            wanted += quads.attribute(relation, published)
    return stored, wanted


def _uses(states: list[State | None]) -> set[tuple[Relation, bool]]:
    """Each open attribute, with whether its fact is published."""
    return {(s.claim.relation, is_accepted(s)) for s in states if s and s.claim.relation.kind == "open"}
