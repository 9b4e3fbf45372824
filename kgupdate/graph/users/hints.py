"""What a Wikibase tells of an item that has no class. Its exports only label and describe the items they refer to."""

from collections import defaultdict

from kgupdate.graph.stored.lookup import nodes
from kgupdate.graph.users import mappings
from kgupdate.graph.users.kinds import kind_by_label
from kgupdate.graph.users.mappings import WIKIDATA
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.triples import Triples, language_rank, theirs
from kgupdate.novelty.claims import sole_type
from kgupdate.ontology import local_name, relation_at
from kgupdate.stores.sparql import fill

_DESCRIPTION = "http://schema.org/description"
_UNKNOWN, _PHRASE, _PERSON_OR_BODY = "unknown", "phrase", "person or body"
"""What a property takes, where that is no one kind of thing."""


class Hints:
    def __init__(self, triples: Triples, usage: Usage) -> None:
        self._triples = triples
        self._properties = {(p.wikibase, p.id): p for p in usage.properties.values() if p.wikibase}
        self.descriptions: dict[str, str] = {}
        """Such as "city in England", of the items whose kinds were asked for."""

    def kinds(self, labels: dict[str, str]) -> dict[str, str | None]:
        """Of items, by their descriptions and by the properties that have them as values."""
        described = theirs(self._triples.of(labels, [_DESCRIPTION]))
        best_last = sorted(described, key=lambda t: (language_rank(t.value), t.value.value), reverse=True)
        self.descriptions |= {triple.subject: triple.value.value for triple in best_last}
        uses: dict[str, set[str]] = defaultdict(set)
        for triple in theirs(self._triples.matching(fill("users-wikibase-uses"), "o", nodes(labels))):
            uses[triple.value.value].add(self._taken_by(triple.predicate))
        return {iri: _kind(iri, label, self.descriptions.get(iri, ""), uses[iri]) for iri, label in labels.items()}

    def _taken_by(self, predicate: str) -> str:
        """The kind of a property's values, in whichever part of a statement it stands."""
        mapped = self._properties.get((predicate.partition("prop/")[0], local_name(predicate)))
        if mapped is None or not mapped.states_fact:
            return "place" if mapped and mapped.meaning == mappings.WITHIN else _UNKNOWN
        relation = relation_at(mapped.meaning)
        if relation.kind != "entity":
            return "place" if relation.kind == "place" else _PHRASE
        return sole_type(relation.subject_types if mapped.inverse else relation.value_types) or _PERSON_OR_BODY


def _kind(item: str, label: str, description: str, uses: set[str]) -> str | None:
    if _PHRASE in uses:
        return None
    if described := kind_by_label([description]):
        return described
    if uses == {_UNKNOWN} and item.startswith(WIKIDATA) and " " not in label and not label.isupper():
        return "other"  # "Florence" or "Ford" may as well be someone's name, or a book's
    kinds = uses - {_UNKNOWN, _PERSON_OR_BODY}
    return kinds.pop() if len(kinds) == 1 else None
