"""The names and types of the things in the user's graph, and the places that they lie in."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode

from kgupdate.entities.japanese import is_japanese
from kgupdate.graph import mappings
from kgupdate.graph.lookup import nodes
from kgupdate.graph.mappings import DBPEDIA, WIKIDATA
from kgupdate.graph.model import KnownEntity
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.statements import year_in
from kgupdate.graph.users.triples import LANGUAGES, Triple, Triples, theirs
from kgupdate.graph.vocabulary import KG, OWL, PUBLISHED, as_iri
from kgupdate.ontology import kind_of_class, local_name
from kgupdate.records import THING
from kgupdate.resources import table
from kgupdate.stores.sparql import fill

NOT_A_PERSON = "not a person"
"""The type of a Wikidata item whose class we don't know. Every person there has one class, which we do."""

_OUR_RECORD = [term.value for term in (KG.givenId, KG.mergedInto, KG.formerName, KG.formerType)]
_DISAMBIGUATION = re.compile(r"(?<=\S) \([^()]*\)$")
_AFTER_HEAD = re.compile(r" (?:of|in|for|with|from|on|at) | \(")
_STEPS_UP = 3
"""From a class to those above it, or from a place to those around it."""


class Things:
    def __init__(self, triples: Triples, usage: Usage) -> None:
        self._triples, self._usage = triples, usage
        self._naming = usage.meaning(mappings.LABEL) + usage.meaning(mappings.ALIAS)
        self._typing, self._births = usage.meaning(mappings.TYPE), usage.meaning(KG.dateOfBirth.value)
        self._endings = usage.meaning(mappings.DISSOLVED)
        self.dissolved: dict[str, int] = {}
        self._kinds: dict[str, str | None] = {}

    def labelled(self, labels: Collection[str]) -> list[tuple[str, str]]:
        """Each label, with the IRI of something of the user's that bears it."""
        naming = [iri for iri in self._naming if iri not in self._usage.unused_for_names]
        tagged = (Literal(label, language=language) for label in labels for language in _languages(label))
        triples = self._triples.towards(tagged, naming)
        triples += (triple for iri in naming for triple in self._triples.with_values(iri, map(Literal, labels)))
        found = {(triple.value.value, triple.subject) for triple in theirs(triples)}
        unknown = set(labels) - {label for label, _ in found} if self._uses_dbpedia else ()
        guessed = {DBPEDIA + label.replace(" ", "_"): label for label in unknown}
        found |= {(guessed[iri], iri) for iri in self._named_by_iri(filter(as_iri, guessed))}
        own = self.own_iris(iri for _, iri in found)
        return sorted({(label, own.get(iri, iri)) for label, iri in found})

    def twins(self, iris: Iterable[str]) -> dict[str, str]:
        """What the store says that these are the same as in Wikidata or DBpedia, each with the IRI that says so."""
        return _twins(self._triples.of(iris if self._usage.has_twins else (), [OWL.sameAs.value]))

    def own_iris(self, twins: Iterable[str]) -> dict[str, str]:
        """The same, looked up from the other end."""
        asked = nodes(filter(mappings.is_encyclopedic, twins)) if self._usage.has_twins else []
        return _twins(self._triples.with_values(OWL.sameAs.value, asked))

    def redirects(self, iris: Iterable[str]) -> dict[str, str]:
        """Where a Wikibase has merged one item into another. Statements may go on naming the old one."""
        items = (iri for iri in iris if "/entity/Q" in iri and self._usage.has_twins)
        pairs = ((t.subject, t.value.value) for t in theirs(self._triples.of(items, [OWL.sameAs.value])))
        return {old: new for old, new in pairs if old.rpartition("/")[0] == new.rpartition("/")[0]}

    def describe(self, iris: Iterable[str]) -> dict[str, KnownEntity]:
        """What our records and the user's triples together say about who these are."""
        iris = list(iris)
        about = self._about(iris, [*self._naming, *self._typing, *self._births, *self._endings, *_OUR_RECORD])
        ends = (
            (iri, year_in(t.value.value)) for iri, said in about.items() for t in said if t.predicate in self._endings
        )
        self.dissolved |= {iri: year for iri, year in ends if year is not None}
        classes = {iri: {t.value.value for t in said if t.predicate in self._typing} for iri, said in about.items()}
        self._learn_kinds(
            one for some in classes.values() if set(map(_listed_kind, some)) <= {None, THING} for one in some
        )
        found = {iri: self._entity(iri, triples) for iri, triples in about.items()}
        for iri in self._named_by_iri(iri for iri in iris if iri not in found or not found[iri].names):
            known = found.setdefault(iri, KnownEntity(iri))
            known.names, known.users = self._names(iri, []), True
            known.referenced = self._triples.has_reference
        return found

    def names(self, iris: Iterable[str]) -> dict[str, list[str]]:
        """The label first. What the graph doesn't label may yet be known by its IRI."""
        about = self._about(iris := set(iris), self._naming)
        return {iri: self._names(iri, about.get(iri, [])) or _well_known_items().get(iri, []) for iri in iris}

    def areas(self, places: Collection[str]) -> dict[str, list[str]]:
        """The labels of the places that each lies in, the nearest first."""
        around = self._above(places, self._usage.meaning(mappings.WITHIN))
        names = self.names(area for areas in around.values() for area in areas)
        return {place: [names[area][0] for area in areas if names[area]] for place, areas in around.items()}

    @property
    def _uses_dbpedia(self) -> bool:
        return "dbpedia" in self._usage.vocabularies

    def _named_by_iri(self, iris: Iterable[str]) -> set[str]:
        """An extract of DBpedia says nothing of its values, but their IRIs are their names."""
        resources = nodes(iri for iri in iris if iri.startswith(DBPEDIA) and self._uses_dbpedia)
        return {t.value.value for t in theirs(self._triples.matching(fill("users-mentioned"), ["o"], resources))}

    def _about(self, iris: Iterable[str], predicates: Collection[str]) -> dict[str, list[Triple]]:
        about: dict[str, list[Triple]] = defaultdict(list)
        for triple in self._triples.of(iris, predicates):
            about[triple.subject] += [triple] if isinstance(triple.value, NamedNode | Literal) else []
        return about

    def _above(self, iris: Collection[str], predicates: Collection[str]) -> dict[str, list[str]]:
        """What a few steps along these predicates lead to, the nearest first."""
        found: dict[str, list[str]] = {iri: [] for iri in iris}
        parents: dict[str, list[str]] = {}
        for _ in range(_STEPS_UP):
            missing = {one for iri, above in found.items() for one in (iri, *above)} - parents.keys()
            about = self._about(missing, predicates)
            for iri in missing:
                parents[iri] = sorted(t.value.value for t in about[iri] if isinstance(t.value, NamedNode))
            for iri, above in found.items():
                steps = (parent for one in (iri, *above) for parent in parents[one] if parent != iri)
                found[iri] = list(dict.fromkeys([*above, *steps]))
        return found

    def _names(self, iri: str, triples: list[Triple]) -> list[str]:
        labels = [t for t in triples if t.predicate in self._naming and isinstance(t.value, Literal)]
        labels.sort(key=lambda t: (self._naming.index(t.predicate), LANGUAGES.index(t.value.language), t.value.value))
        names = [triple.value.value for triple in labels if triple.value.value.strip()]
        if iri.startswith(DBPEDIA):
            names = names or [unquote(iri.removeprefix(DBPEDIA)).replace("_", " ")]
            names = [_DISAMBIGUATION.sub("", names[0]), *names]
        return list(dict.fromkeys(names))

    def _entity(self, iri: str, triples: list[Triple]) -> KnownEntity:
        labels = [triple for triple in triples if triple.predicate in self._naming]
        ours = sorted((t.predicate, t.value.value) for t in triples if t.is_ours)
        former_names = (name for predicate, name in ours if predicate == KG.formerName.value)
        users = [triple for triple in triples if not triple.is_ours and triple.predicate != KG.dateOfBirth.value]
        return KnownEntity(
            iri=iri,
            type=self._type(triples),
            names=list(dict.fromkeys([*(self._names(iri, labels) if labels else ()), *former_names])),
            given_ids={value for predicate, value in ours if predicate == KG.givenId.value},
            users=bool(users),
            referenced=bool(users) and all(triple.graph for triple in users),
            recorded=any(triple.is_ours for triple in labels),
            published=any(
                t.graph == PUBLISHED and t.predicate in (*self._naming, KG.mergedInto.value) for t in triples
            ),
            merged_into=next((KnownEntity(to) for predicate, to in ours if predicate == KG.mergedInto.value), None),
        )

    def _type(self, triples: list[Triple]) -> str | None:
        classes = [t for t in triples if t.predicate in self._typing or t.predicate == KG.formerType.value]
        kinds = {_listed_kind(t.value.value) or self._kinds.get(t.value.value) for t in classes}
        kinds -= {THING} if any(theirs(classes)) else set()  # owl:Thing tells nothing
        if kind := next((kind for kind in kind_of_class().values() if kind in kinds), None):
            return kind
        if any(triple.predicate in self._births for triple in theirs(triples)):
            return "person"
        return NOT_A_PERSON if any(t.predicate.startswith(WIKIDATA) for t in classes) else None

    def _learn_kinds(self, classes: Iterable[str]) -> None:
        """By the nearest class, itself or above it, that `classes.tsv` lists under its name or its label."""
        unknown = {iri for iri in classes if iri not in self._kinds and as_iri(iri) and not iri.startswith(KG.iri)}
        above = self._above(unknown, [*self._usage.meaning(mappings.SUBCLASS), OWL.equivalentClass.value])
        names = self.names(one for iri in unknown for one in (iri, *above[iri]))
        for iri in unknown:
            kinds = (_listed_kind(c) or self._kinds.get(c) or _kind_by_label(names[c]) for c in (iri, *above[iri]))
            self._kinds[iri] = next(filter(None, kinds), None)


def _twins(triples: Iterable[Triple]) -> dict[str, str]:
    """Wikidata's own owl:sameAs leads from an item that was merged away, so it doesn't count."""
    stated = (t for t in theirs(triples) if t.graph is None and isinstance(t.value, NamedNode))
    pairs = sorted((t.value.value, t.subject) for t in stated if not t.subject.startswith(WIKIDATA))
    return {twin: own for twin, own in pairs if mappings.is_encyclopedic(twin)}


def _languages(label: str) -> tuple[str, ...]:
    return ("ja", "mul") if is_japanese(label) else ("en", "mul", "en-gb", "en-us")


def _listed_kind(iri: str) -> str | None:
    """Another Wikibase has its own Q5."""
    name = local_name(iri).lower()
    return None if re.fullmatch(r"q\d+", name) and not iri.startswith(WIKIDATA) else kind_of_class().get(name)


def _kind_by_label(names: list[str]) -> str | None:
    """An "association football club" is a club, but a "fictional human" is no person."""
    words = _AFTER_HEAD.split(names[0].lower())[0].split() if names else []
    if not words or words[0] == "fictional":
        return "other" if words else None
    by_head = kind_of_class().get(words[-1])
    return kind_of_class().get("".join(words)) or (by_head if by_head != "person" else None)


@cache
def _well_known_items() -> dict[str, list[str]]:
    return {f"{WIKIDATA}entity/{item}": [label] for item, label in table("mappings/wikidata-items.tsv")}
