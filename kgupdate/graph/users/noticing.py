"""Notice which vocabularies a graph uses: the shipped ones, Wikibases with their own numbers, and the user's own."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from kgupdate.graph.stored.lookup import nodes
from kgupdate.graph.stored.vocabulary import OWL, SKOS
from kgupdate.graph.users import mappings
from kgupdate.graph.users.mappings import WIKIBASE, Declaration, Property, Vocabulary, shipped, shipped_properties
from kgupdate.graph.users.triples import Triple, Triples, is_readable, theirs
from kgupdate.stores.sparql import fill

_MARKS_OF_A_PROPERTY = WIKIBASE.directClaim.value, WIKIBASE.propertyType.value
_EQUATES = re.compile("equivalent|same as|exact match|wikidata", re.IGNORECASE)
_RELATES = re.compile("inverse|see also|related|sub.?prop|super.?prop", re.IGNORECASE)
_OF_WIKIDATA = re.compile(r"(?:https?://www\.wikidata\.org/(?:entity/|prop/direct/|wiki/Property:))?(P\d+)")


class Usage:
    """The vocabularies in use, and all that their properties mean.

    `attribute_prefix` is how the IRIs of the store's open attributes begin.
    """

    def __init__(self, triples: Triples, attribute_prefix: str) -> None:
        naming = [p for p in (*mappings.our_properties(), *shipped_properties()) if p.meaning in mappings.NAMING]
        telling = {name: _telling_predicates(vocabulary) for name, vocabulary in shipped().items()}
        in_use = triples.first_in_use([*telling.values(), *([p.iri] for p in naming), [OWL.sameAs.value]])
        self.has_same_as = OWL.sameAs.value in in_use
        self.unused_for_names = {p.iri for p in naming} - in_use

        self.vocabularies = {name: shipped()[name] for name in telling if in_use & telling[name]}
        declared = _declared_vocabulary(triples, attribute_prefix)
        for mapped in declared.properties.values():
            name = "wikidata" if mapped.wikibase == mappings.WIKIDATA else mapped.wikibase or "own"
            known = self.vocabularies.get(name) or shipped().get(name) or Vocabulary(name, classes=declared.classes)
            self.vocabularies[name] = replace(known, properties=known.properties | {mapped.iri: mapped})

        self.properties = {p.iri: p for p in mappings.our_properties()}
        for vocabulary in self.vocabularies.values():
            self.properties |= vocabulary.properties
        self.properties |= {p.iri: p for p in naming if p.iri in in_use}

    def predicates_for(self, *meanings: str) -> list[str]:
        return [iri for iri, mapped in self.properties.items() if mapped.meaning in meanings]


def _telling_predicates(vocabulary: Vocabulary) -> set[str]:
    """Wikidata's exports have schema:name too, so names don't tell which vocabulary is in use."""
    stating = [p for p in vocabulary.properties.values() if p.meaning not in mappings.NAMING]
    return {p.iri for p in stating} | {p.predicate("") for p in stating if p.wikibase}


def _declared_vocabulary(triples: Triples, attribute_prefix: str) -> Vocabulary:
    """The properties of the graph's Wikibases, and those that the user has mapped, which overrides a guess."""
    asked = nodes([*mappings.TIES, OWL.equivalentClass.value, *_MARKS_OF_A_PROPERTY])
    found = [triple for triple in triples.matching(fill("users-declarations"), "p", asked) if not triple.is_ours]
    guessed = _wikibase_properties({t.subject for t in theirs(found) if t.predicate in _MARKS_OF_A_PROPERTY}, triples)
    ties = [triple for triple in found if triple.predicate not in _MARKS_OF_A_PROPERTY]

    declarations = _declarations(ties)
    tied = {mappings.direct(subject) for subject, *_ in declarations}
    known = [*shipped_properties(), *(p for p in guessed.values() if p.iri not in tied)]
    known += (Property(iri, iri) for parts in declarations for iri in parts if iri.startswith(attribute_prefix))
    mapped = Vocabulary.from_declarations("own", declarations, known).properties
    # Only now is it known which properties' notes are worth fetching.
    subjects = (triple.subject for triple in theirs(ties) if mappings.direct(triple.subject) in mapped)
    notes = _declarations(theirs(triples.of(subjects, mappings.NOTES)))
    own = Vocabulary.from_declarations("own", declarations + notes, known)
    return replace(own, properties=guessed | own.properties)


def _declarations(triples: Iterable[Triple]) -> list[Declaration]:
    return sorted((triple.subject, triple.predicate, mappings.text_of(triple.value)) for triple in triples)


def _wikibase_properties(entities: Iterable[str], triples: Triples) -> dict[str, Property]:
    about: dict[str, list[Triple]] = defaultdict(list)
    for triple in theirs(triples.matching(fill("users-any-triples"), "s", nodes(entities))):
        about[triple.subject].append(triple)
    equating = {OWL.sameAs.value, SKOS.exactMatch.value}
    for entity, said in about.items():
        labels = (triple.value.value for triple in said if triple.predicate == mappings.LABEL)
        if any(_EQUATES.search(label) and not _RELATES.search(label) for label in labels):
            equating.add(mappings.direct(entity))
    found = {}
    for entity, said in sorted(about.items()):
        if (like := _like_on_wikidata(said, equating)) and (iri := mappings.direct(entity)) != entity:
            takes_text = any(triple.value in (WIKIBASE.String, WIKIBASE.Monolingualtext) for triple in said)
            found[iri] = replace(like, iri=iri, takes_things=like.takes_things and not takes_text)
    return found


def _like_on_wikidata(said: Iterable[Triple], equating: Collection[str]) -> Property | None:
    """The property that one is equated with, or else the one with its label."""
    texts = sorted((triple.predicate, triple.value.value) for triple in said if is_readable(triple.value))
    ids = {match[1] for predicate, text in texts if predicate in equating and (match := _OF_WIKIDATA.fullmatch(text))}
    wikidata = shipped()["wikidata"].properties.values()
    if len(ids) == 1:
        return next((p for p in wikidata if p.id in ids), None)
    labels = (text.lower() for predicate, text in texts if predicate == mappings.LABEL)
    return next((p for label in labels for p in wikidata if label in map(str.lower, p.labels)), None)
