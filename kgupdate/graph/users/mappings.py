"""What other vocabularies' properties mean in ours: those of `ontology/mappings/`, and those that a user declares."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self

from pyoxigraph import BlankNode, NamedNode, RdfFormat, parse

from kgupdate.errors import InputError
from kgupdate.graph.stored.vocabulary import DCT, KG, OWL, RDF, RDFS, SCHEMA, SKOS, Namespace
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.phrases import compare_phrases, is_office
from kgupdate.novelty.values import Match
from kgupdate.ontology import relation_named, target_relations
from kgupdate.resources import bundled

WIKIBASE = Namespace("http://wikiba.se/ontology#")
WIKIDATA = "http://www.wikidata.org/"
DBPEDIA = "http://dbpedia.org/resource/"

# What a property may mean, other than a relation.
LABEL, ALIAS, TYPE, SUBCLASS = RDFS.label.value, SKOS.altLabel.value, RDF.type.value, RDFS.subClassOf.value
WITHIN, LOCALITY = SCHEMA.containedInPlace.value, SCHEMA.addressLocality.value
START, END, DATE, QUALIFIER = KG["from"].value, KG.until.value, DCT.date.value, KG.qualifier.value
URL, QUOTE, RETRIEVED = SCHEMA.url.value, KG.quote.value, "http://purl.org/pav/retrievedOn"
DISSOLVED = SCHEMA.dissolutionDate.value
PREFERRED_LABEL = SKOS.prefLabel.value
NAMING = LABEL, ALIAS

EQUAL, NARROWER, INVERSE = OWL.equivalentProperty.value, RDFS.subPropertyOf.value, OWL.inverseOf.value
TIES = EQUAL, NARROWER, INVERSE
NOTES = KG.role.value, KG.forOffices.value, KG.forValue.value, KG.ended.value, KG.unmarried.value, TYPE
"""What a mapping may say of a property beside tying it."""
_OF_THINGS = LABEL, ALIAS, TYPE, SUBCLASS, WITHIN, LOCALITY, DISSOLVED
_OTHER_MEANINGS = *_OF_THINGS, START, END, DATE, QUALIFIER, URL, QUOTE, RETRIEVED
_IN_WIKIBASE = re.compile(r"(.+/)(?:entity|prop/direct|prop)/(P\d+)")

Declaration = tuple[str, str, str]
"""A triple of a mapping."""


@dataclass(frozen=True, slots=True)
class Property:
    """A property of another vocabulary. In a Wikibase, `iri` is the direct (`wdt:`) predicate."""

    iri: str
    meaning: str
    """The IRI of one of our relations, or one of the constants above."""
    inverse: bool = False
    """Its subject is our value."""
    exact: bool = True
    """All that ours states may be stated with it. A narrower one is only read, unless it `is_made_for` a claim."""
    takes_things: bool = False
    """Its values are IRIs even where ours are text, as Wikidata's occupations are."""
    roles: tuple[str, ...] = ()
    """The roles of a top member that it implies."""
    for_offices: bool = False
    """It is for posts, and not for occupations."""
    for_values: tuple[str, ...] = ()
    """It is the one for these texts."""
    ended: bool = False
    """What it states is over."""
    unmarried: bool = False
    """It is for couples who aren't married."""
    labels: tuple[str, ...] = ()

    @property
    def wikibase(self) -> str | None:
        """The base IRI of its site, such as `WIKIDATA`."""
        site, found, _ = self.iri.partition("/prop/direct/P")
        return f"{site}/" if found else None

    @property
    def states_fact(self) -> bool:
        return self.meaning not in _OTHER_MEANINGS

    @property
    def id(self) -> str:
        return self.iri.rpartition("/")[2]

    def predicate(self, path: str) -> str:
        """In a Wikibase: "" gives its `p:`, "statement/" its `ps:`, "qualifier/value/" its `pqv:`."""
        return f"{self.wikibase}prop/{path}{self.id}"

    def is_made_for(self, claim: Claim) -> bool:
        """Whether a property that isn't `exact` fits this claim."""
        if self.for_values:
            return claim.value.text.lower() in self.for_values
        if self.for_offices:
            return claim.qualifier is not None or is_office(claim.value.text)
        role = claim.qualifier
        return role is not None and any(compare_phrases(role.text, own) is Match.SAME for own in self.roles)


@dataclass(slots=True)
class Vocabulary:
    """`name` is that of a file in `ontology/mappings/`, the base IRI of a Wikibase, or "own" for the user's."""

    name: str
    properties: dict[str, Property] = field(default_factory=dict)
    classes: dict[str, str] = field(default_factory=dict)
    """Their class for each type of entity: "person", "organization", "facility" and "place"."""

    @classmethod
    def from_declarations(cls, name: str, declarations: Iterable[Declaration], known: Iterable[Property] = ()) -> Self:
        """A property may be tied to one of ours, to one of `known`, or to another that is."""
        said: dict[tuple[str, str], list[str]] = defaultdict(list)
        ties: dict[str, list[tuple[str, str]]] = defaultdict(list)
        vocabulary = cls(name)
        for subject, predicate, value in declarations:
            subject, value = direct(subject), direct(value)
            said[subject, predicate].append(value)
            if predicate in TIES:
                ties[value].append((subject, predicate))
                if predicate != NARROWER:
                    ties[subject].append((value, predicate))
            elif predicate == OWL.equivalentClass.value and value.startswith(KG.iri):
                vocabulary.classes[value.removeprefix(KG.iri).lower()] = subject
        reached = [*our_properties(), *known]
        seen = {mapped.iri for mapped in reached}
        for above in reached:  # it grows as it is walked
            for iri, tie in ties[above.iri]:
                if iri not in seen:
                    seen.add(iri)
                    reached.append(_tied(iri, tie, above, said))
                    if not iri.startswith("_:"):
                        vocabulary.properties[iri] = reached[-1]
        return vocabulary

    @property
    def wikibase(self) -> str | None:
        """The base IRI, if it is a Wikibase. Its items are that, "entity/" and an id."""
        return WIKIDATA if self.name == "wikidata" else self.name if "://" in self.name else None

    def item_id(self, iri: str) -> str | None:
        """The "Q42" of one of this Wikibase's items."""
        found = re.fullmatch(rf"{re.escape(self.wikibase or ' ')}entity/(Q\d+)", iri)
        return found[1] if found else None

    def term(self, meaning: str) -> Property | None:
        """The property to write for `START`, `URL`, `LABEL` and so on."""
        return next((mapped for mapped in self._meaning(meaning) if mapped.exact), None)

    def property_for(self, claim: Claim) -> Property | None:
        """The one that states it best, which is a narrower one that fits. If `inverse`, swap the claim's ends."""
        relation = claim.relation
        found = self._meaning(relation.iri)
        if relation.inverse and not relation.symmetric:
            other_way = self._meaning(relation_named(relation.inverse).iri)
            found += (replace(mapped, inverse=not mapped.inverse) for mapped in other_way)
        fitting = (mapped for mapped in found if mapped.exact or mapped.is_made_for(claim))
        return min(fitting, key=lambda mapped: (mapped.exact, mapped.inverse), default=None)

    def _meaning(self, meaning: str) -> list[Property]:
        return [mapped for mapped in self.properties.values() if mapped.meaning == meaning]


def our_properties() -> list[Property]:
    meanings = (*(relation.iri for relation in target_relations().values()), *_OTHER_MEANINGS)
    return [*(Property(iri, iri) for iri in meanings), Property(PREFERRED_LABEL, LABEL, exact=False)]


def is_encyclopedic(iri: str) -> bool:
    return iri.startswith((WIKIDATA, DBPEDIA))


def is_item(iri: str) -> bool:
    """Of any Wikibase."""
    return "/entity/Q" in iri


def direct(iri: str) -> str:
    """A Wikibase's property may be named by its entity or by its `p:` predicate as well."""
    found = _IN_WIKIBASE.fullmatch(iri)
    return f"{found[1]}prop/direct/{found[2]}" if found else iri


def _tied(iri: str, tie: str, above: Property, said: dict[tuple[str, str], list[str]]) -> Property:
    """A property that inherits from the one `above` it, to which it is tied."""

    def is_noted(flag: NamedNode) -> bool:
        return said[iri, flag.value] in (["true"], ["1"])

    same = tie != NARROWER
    return Property(
        iri=iri,
        meaning=above.meaning,
        inverse=above.inverse != (tie == INVERSE),
        exact=above.exact and same,
        takes_things=above.takes_things or OWL.ObjectProperty.value in said[iri, TYPE],
        roles=tuple(said[iri, KG.role.value]) or (above.roles if same else ()),
        for_offices=is_noted(KG.forOffices) or (same and above.for_offices),
        for_values=tuple(map(str.lower, said[iri, KG.forValue.value])) or (above.for_values if same else ()),
        ended=is_noted(KG.ended) or above.ended,
        unmarried=is_noted(KG.unmarried) or above.unmarried,
        labels=tuple(said[iri, LABEL]),
    )


def text_of(term: object) -> str:
    """A term as a `Declaration` has it."""
    return str(term) if isinstance(term, BlankNode) else getattr(term, "value", "")


def read_mapping(name: str, turtle: str, known: Iterable[Property] = ()) -> Vocabulary:
    try:
        triples = [(text_of(q.subject), q.predicate.value, text_of(q.object)) for q in parse(turtle, RdfFormat.TURTLE)]
    except SyntaxError as error:
        raise InputError(f"{name}: not valid Turtle: {error.msg}") from None
    return Vocabulary.from_declarations(name, triples, known)


@cache
def shipped() -> dict[str, Vocabulary]:
    """By name. "schema-http" is schema.org under its older IRIs."""
    texts = {path.stem: path.read_text(encoding="utf-8") for path in (bundled("ontology") / "mappings").glob("*.ttl")}
    texts["schema-http"] = texts["schema"].replace(f"schema: <{SCHEMA.iri}>", "schema: <http://schema.org/>")
    return {name: read_mapping(name, texts[name]) for name in sorted(texts)}


def shipped_properties() -> list[Property]:
    return [mapped for vocabulary in shipped().values() for mapped in vocabulary.properties.values()]
