"""Follow `owl:sameAs`: to a thing's twin in Wikidata or DBpedia, and from a Wikibase's merged item to its heir."""

from collections.abc import Iterable

from pyoxigraph import NamedNode

from kgupdate.graph.stored.lookup import nodes
from kgupdate.graph.stored.vocabulary import OWL
from kgupdate.graph.users.mappings import WIKIDATA, is_encyclopedic, is_item
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.triples import Triple, Triples, theirs

_SAME_AS = OWL.sameAs.value


class Twins:
    def __init__(self, triples: Triples, usage: Usage) -> None:
        self._triples, self._exist = triples, usage.has_same_as

    def of(self, iris: Iterable[str]) -> dict[str, str]:
        """The twins of these things, each with the user's IRI for it."""
        return _own_iri_by_twin(self._triples.of(iris, [_SAME_AS])) if self._exist else {}

    def own_iris(self, iris: Iterable[str]) -> dict[str, str]:
        """Those of these that are twins, each with the user's IRI for it."""
        twins = nodes(filter(is_encyclopedic, iris)) if self._exist else []
        return _own_iri_by_twin(self._triples.with_values(_SAME_AS, twins))

    def redirects(self, iris: Iterable[str]) -> dict[str, str]:
        """Where a Wikibase has merged one item into another. Statements may go on naming the old one."""
        items = filter(is_item, iris) if self._exist else []
        pairs = ((triple.subject, triple.value.value) for triple in theirs(self._triples.of(items, [_SAME_AS])))
        return {old: new for old, new in pairs if old.rpartition("/")[0] == new.rpartition("/")[0]}


def _own_iri_by_twin(triples: Iterable[Triple]) -> dict[str, str]:
    """Wikidata's own owl:sameAs leads from an item that was merged away, so it doesn't count."""
    stated = (t for t in theirs(triples) if t.graph is None and isinstance(t.value, NamedNode))
    pairs = sorted((t.value.value, t.subject) for t in stated if not t.subject.startswith(WIKIDATA))
    return {twin: own for twin, own in pairs if is_encyclopedic(twin)}
