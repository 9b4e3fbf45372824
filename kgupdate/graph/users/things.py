"""Who or what a thing is, by the user's triples and our records together."""

from collections.abc import Collection, Iterable

from kgupdate.graph.stored.model import KnownEntity
from kgupdate.graph.stored.vocabulary import KG, PUBLISHED
from kgupdate.graph.users import mappings
from kgupdate.graph.users.hints import Hints
from kgupdate.graph.users.kinds import Kinds
from kgupdate.graph.users.mappings import WIKIDATA, is_item
from kgupdate.graph.users.names import Names
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.statements import year_in
from kgupdate.graph.users.triples import Triple, Triples, theirs
from kgupdate.graph.users.twins import Twins

NOT_A_PERSON = "not a person"
"""The type of a Wikidata item whose class we don't know. Every person there has one class, which we do."""

_OUR_RECORD = [term.value for term in (KG.givenId, KG.mergedInto, KG.formerName, KG.formerType)]


class Things:
    def __init__(self, triples: Triples, usage: Usage) -> None:
        self._triples = triples
        self.names, self.twins = Names(triples, usage), Twins(triples, usage)
        self._kinds, self.hints = Kinds(triples, usage, self.names), Hints(triples, usage)
        self._typing = usage.predicates_for(mappings.TYPE)
        self._births = usage.predicates_for(KG.dateOfBirth.value)
        self._dissolutions = usage.predicates_for(mappings.DISSOLVED)
        self._containing = usage.predicates_for(mappings.WITHIN)
        self.dissolved: dict[str, int] = {}
        """The year in which each body that has been described ceased to be, if it has."""

    def describe(self, iris: Collection[str]) -> dict[str, KnownEntity]:
        predicates = [*self.names.predicates, *self._typing, *self._births, *self._dissolutions, *_OUR_RECORD]
        about = self._triples.by_subject(iris, predicates)
        for iri, triples in about.items():
            if years := [year for year in map(year_in, _values(triples, self._dissolutions)) if year is not None]:
                self.dissolved[iri] = max(years)
        self._kinds.learn(_values(triples, self._typing) for triples in about.values())
        found = {iri: self._entity(iri, triples) for iri, triples in about.items()}
        classless = {iri: k.names[0] for iri, k in found.items() if is_item(iri) and k.names and k.type is None}
        for iri, kind in self.hints.kinds(classless).items():
            found[iri].type = kind
        for iri in self.names.named_by_iri(iri for iri in iris if iri not in found or not found[iri].names):
            known = found.setdefault(iri, KnownEntity(iri))
            known.names, known.users = self.names.given_in(iri, []), True
            known.referenced = self._triples.has_reference
        return found

    def areas(self, places: Collection[str]) -> dict[str, list[str]]:
        """The labels of the places that each lies in, the nearest first."""
        around = self._triples.above(places, self._containing)
        names = self.names.of(area for areas in around.values() for area in areas)
        return {place: [names[area][0] for area in areas if names[area]] for place, areas in around.items()}

    def _entity(self, iri: str, triples: list[Triple]) -> KnownEntity:
        labels = [triple for triple in triples if triple.predicate in self.names.predicates]
        names = self.names.given_in(iri, labels) if labels else []
        ours = [triple for triple in triples if triple.is_ours]
        users = [triple for triple in triples if not triple.is_ours and triple.predicate != KG.dateOfBirth.value]
        published = {triple.predicate for triple in ours if triple.graph == PUBLISHED}
        return KnownEntity(
            iri=iri,
            type=self._type(triples),
            names=list(dict.fromkeys([*names, *_values(ours, [KG.formerName.value])])),
            given_ids=set(_values(ours, [KG.givenId.value])),
            users=bool(users),
            referenced=bool(users) and all(triple.graph for triple in users),
            recorded=any(triple.is_ours for triple in labels),
            published=not published.isdisjoint([*self.names.predicates, KG.mergedInto.value]),
            merged_into=next(map(KnownEntity, _values(ours, [KG.mergedInto.value])), None),
        )

    def _type(self, triples: list[Triple]) -> str | None:
        classes = [t for t in triples if t.predicate in self._typing or t.predicate == KG.formerType.value]
        if kind := self._kinds.of(classes):
            return kind
        if any(triple.predicate in self._births for triple in theirs(triples)):
            return "person"
        return NOT_A_PERSON if any(triple.predicate.startswith(WIKIDATA) for triple in classes) else None


def _values(triples: Iterable[Triple], predicates: Collection[str]) -> list[str]:
    return sorted(triple.value.value for triple in triples if triple.predicate in predicates)
