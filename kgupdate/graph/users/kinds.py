"""Tell from its classes whether a thing of the user's is a person, an organisation, a place or something else."""

import re
from collections.abc import Collection, Iterable

from kgupdate.graph.stored.vocabulary import KG, OWL, as_iri
from kgupdate.graph.users import mappings
from kgupdate.graph.users.mappings import WIKIDATA
from kgupdate.graph.users.names import Names
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.triples import Triple, Triples, theirs
from kgupdate.ontology import kind_of_class, local_name
from kgupdate.records import THING

_AFTER_HEAD_NOUN = re.compile(r" (?:of|in|for|with|from|on|at|by|to|who|whose|that|which|based|founded) | \(|[,;] ")


class Kinds:
    def __init__(self, triples: Triples, usage: Usage, names: Names) -> None:
        self._triples, self._names = triples, names
        self._widening = [*usage.predicates_for(mappings.SUBCLASS), OWL.equivalentClass.value]
        self._learnt: dict[str, str | None] = {}

    def learn(self, classes_of_each: Iterable[Collection[str]]) -> None:
        """Where `classes.tsv` lists none of a thing's classes, go by their labels and by the classes above them."""
        unlisted = (classes for classes in classes_of_each if set(map(_listed_kind, classes)) <= {None, THING})
        asked = {iri for classes in unlisted for iri in classes if as_iri(iri) and not iri.startswith(KG.iri)}
        above = self._triples.above(asked - self._learnt.keys(), self._widening)
        names = self._names.of(one for iri, wider in above.items() for one in (iri, *wider))
        for iri, wider in above.items():
            kinds = (self._known_kind(one) or kind_by_label(names[one]) for one in (iri, *wider))
            self._learnt[iri] = next(filter(None, kinds), None)

    def of(self, classes: Collection[Triple]) -> str | None:
        """Of several, the kind that comes first in `classes.tsv`."""
        kinds = {self._known_kind(triple.value.value) for triple in classes}
        if any(theirs(classes)):
            kinds.discard(THING)  # owl:Thing tells nothing
        return next((kind for kind in kind_of_class().values() if kind in kinds), None)

    def _known_kind(self, iri: str) -> str | None:
        return _listed_kind(iri) or self._learnt.get(iri)


def _listed_kind(iri: str) -> str | None:
    """Another Wikibase has its own Q5."""
    name = local_name(iri).lower()
    return None if re.fullmatch(r"q\d+", name) and not iri.startswith(WIKIDATA) else kind_of_class().get(name)


def kind_by_label(names: list[str]) -> str | None:
    """An "association football club" is a club, but a "fictional human" is no person."""
    words = _AFTER_HEAD_NOUN.split(names[0].lower())[0].split() if names else []
    if not words:
        return None
    if words[0] == "fictional":
        return "other"
    by_head_noun = kind_of_class().get(words[-1])
    return kind_of_class().get("".join(words)) or (by_head_noun if by_head_noun != "person" else None)
