"""Notice which vocabularies a graph uses: the shipped ones, Wikibases with their own numbers, and the user's own."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from pyoxigraph import BlankNode

from kgupdate.graph import mappings
from kgupdate.graph.lookup import nodes
from kgupdate.graph.mappings import WIKIBASE, Declaration, Property, Vocabulary
from kgupdate.graph.users.triples import LANGUAGES, Triple, Triples, theirs
from kgupdate.graph.vocabulary import KG, OWL, SKOS
from kgupdate.stores.sparql import fill

_TIES = mappings.EQUAL, mappings.NARROWER, mappings.INVERSE
_NOTES = KG.role.value, KG.forOffices.value, KG.ended.value, mappings.TYPE
_EQUATES = re.compile("equivalent|same as|exact match|wikidata", re.IGNORECASE)
_RELATES = re.compile("inverse|see also|related|sub.?prop|super.?prop", re.IGNORECASE)
_OF_WIKIDATA = re.compile(r"(?:https?://www\.wikidata\.org/(?:entity/|prop/direct/|wiki/Property:))?(P\d+)")


class Usage:
    """The vocabularies in use, and all that their properties mean."""

    def __init__(self, triples: Triples, attributes: str) -> None:
        """`attributes` is how the IRIs of the store's open attributes begin."""
        shipped = mappings.shipped()
        naming = [one for one in (*mappings.our_properties(), *_shipped_properties()) if one.meaning in mappings.NAMING]
        telling = {name: _telling(vocabulary) for name, vocabulary in shipped.items()}
        in_use = triples.first_in_use([*telling.values(), *([one.iri] for one in naming), [OWL.sameAs.value]])
        self.has_twins = OWL.sameAs.value in in_use
        self.vocabularies = {name: shipped[name] for name in shipped if in_use & telling[name]}

        asked = nodes([*_TIES, OWL.equivalentClass.value, WIKIBASE.directClaim.value, WIKIBASE.propertyType.value])
        declared = [t for t in triples.matching(fill("users-declarations"), ["p"], asked) if not t.is_ours]
        ties = [triple for triple in declared if not triple.predicate.startswith(WIKIBASE.iri)]
        sites = _wikibase_properties(
            {t.subject for t in theirs(declared) if t.predicate.startswith(WIKIBASE.iri)}, triples
        )
        own = _own_vocabulary(ties, sites, attributes, triples)
        # What the user declares of a Wikibase's property overrides what its label suggests.
        for one in (sites | own.properties).values():
            name = "wikidata" if one.wikibase == mappings.WIKIDATA else one.wikibase or "own"
            known = self.vocabularies.get(name) or shipped.get(name) or Vocabulary(name, classes=own.classes)
            self.vocabularies[name] = replace(known, properties=known.properties | {one.iri: one})

        found = (one for vocabulary in self.vocabularies.values() for one in vocabulary.properties.values())
        self.properties = {one.iri: one for one in (*mappings.our_properties(), *found)}
        self.properties |= {one.iri: one for one in naming if one.iri in in_use}
        self.unused_for_names = {one.iri for one in naming} - in_use

    def meaning(self, *meanings: str) -> list[str]:
        """The predicates that have one of these meanings."""
        return [iri for iri, one in self.properties.items() if one.meaning in meanings]


def _shipped_properties() -> list[Property]:
    return [one for vocabulary in mappings.shipped().values() for one in vocabulary.properties.values()]


def _telling(vocabulary: Vocabulary) -> set[str]:
    """Wikidata's exports have schema:name too, so names don't tell which vocabulary is in use."""
    stating = [one for one in vocabulary.properties.values() if one.meaning not in mappings.NAMING]
    return {one.iri for one in stating} | {one.predicate("") for one in stating if one.wikibase}


def _wikibase_properties(entities: Iterable[str], triples: Triples) -> dict[str, Property]:
    """Each means what the property of Wikidata does that it names as its like, or else the one with its label."""
    wikidata = mappings.shipped()["wikidata"].properties.values()
    by_id, by_label = {one.id: one for one in wikidata}, {text.lower(): one for one in wikidata for text in one.labels}
    about: dict[str, list[Triple]] = defaultdict(list)
    for triple in theirs(triples.matching(fill("users-any-triples"), ["s"], nodes(entities))):
        about[triple.subject].append(triple)
    labels = ((t.subject, t.value.value) for said in about.values() for t in said if t.predicate == mappings.LABEL)
    equating = {
        mappings.direct(entity) for entity, label in labels if _EQUATES.search(label) and not _RELATES.search(label)
    }
    equating |= {OWL.sameAs.value, SKOS.exactMatch.value}
    found = {}
    for entity, said in sorted(about.items()):
        texts = sorted((t.predicate, t.value.value) for t in said if getattr(t.value, "language", None) in LANGUAGES)
        named = {match[1] for p, text in texts if p in equating and (match := _OF_WIKIDATA.fullmatch(text))}
        labelled = (by_label.get(text.lower()) for predicate, text in texts if predicate == mappings.LABEL)
        like = by_id.get(min(named)) if len(named) == 1 else next(filter(None, labelled), None)
        if like and (iri := mappings.direct(entity)) != entity:
            takes_text = any(triple.value in (WIKIBASE.String, WIKIBASE.Monolingualtext) for triple in said)
            found[iri] = replace(like, iri=iri, takes_things=like.takes_things and not takes_text)
    return found


def _own_vocabulary(ties: list[Triple], sites: dict[str, Property], attributes: str, triples: Triples) -> Vocabulary:
    declarations = sorted(map(_declaration, ties))
    declared = {mappings.direct(subject) for subject, *_ in declarations}
    known = _shipped_properties()
    known += (one for one in sites.values() if one.iri not in declared)
    known += (Property(iri, iri) for declaration in declarations for iri in declaration if iri.startswith(attributes))
    mapped = Vocabulary.from_declarations("own", declarations, known).properties
    subjects = (triple.subject for triple in theirs(ties) if mappings.direct(triple.subject) in mapped)
    notes = sorted(map(_declaration, theirs(triples.of(subjects, _NOTES))))
    return Vocabulary.from_declarations("own", declarations + notes, known)


def _declaration(triple: Triple) -> Declaration:
    value = triple.value
    return triple.subject, triple.predicate, str(value) if isinstance(value, BlankNode) else getattr(value, "value", "")
