"""Let a later revision of a Wikibase's item take the place of the store's, so that deleted statements go."""

import re

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from kgupdate.graph.stored.vocabulary import Namespace
from kgupdate.stores.base import Store, in_groups
from kgupdate.stores.sparql import Fragment, fill, terms

_SCHEMA = Namespace("http://schema.org/")
_ITEM = re.compile(r".+/entity/[QP]\d+")
_ITEMS_AT_ONCE = 1_000


class ItemRevisions:
    """The revisions of the items that a file holds in full. An item that it only names has none."""

    def __init__(self) -> None:
        self._versions: dict[object, int] = {}
        self._topics: dict[object, NamedNode] = {}

    def note(self, quad: Quad) -> None:
        """A dump gives the version of a dataset that is about the item. The query service gives it of the item."""
        predicate = quad.predicate
        if predicate == _SCHEMA.version and isinstance(quad.object, Literal) and quad.object.value.isdecimal():
            self._versions[quad.subject] = int(quad.object.value)
        elif predicate == _SCHEMA.about and isinstance(quad.object, NamedNode) and _is_dataset(quad):
            self._topics[quad.subject] = quad.object

    def remove_earlier(self, store: Store, graph: NamedNode | DefaultGraph) -> int:
        """Delete the statements of the items that the graph has in an earlier revision, and count those items."""
        items = ((self._topics.get(subject, subject), version) for subject, version in self._versions.items())
        revisions = (
            (item, Literal(version))
            for item, version in items
            if isinstance(item, NamedNode) and _ITEM.fullmatch(item.value)
        )
        within = Fragment("" if isinstance(graph, DefaultGraph) else f"GRAPH {graph}")
        count = 0
        for group in in_groups(revisions, _ITEMS_AT_ONCE):
            if outdated := store.select(fill("outdated-items", revisions=terms(group), graph=within)):
                target = Fragment(within.replace("GRAPH", "WITH", 1))
                store.update(fill("delete-statements", items=terms(row["item"] for row in outdated), graph=target))
                count += len(outdated)
        return count


def _is_dataset(quad: Quad) -> bool:
    """An item's many Wikipedia articles are about it too. Its dataset's IRI ends in its id."""
    return str(quad.subject).rpartition("/")[2] == str(quad.object).rpartition("/")[2]
