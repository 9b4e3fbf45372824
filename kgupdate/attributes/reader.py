"""Read documents for the store: their open attributes, alone or beside their other facts."""

from typing import TYPE_CHECKING

from kgupdate.attributes.given import GivenEntities
from kgupdate.attributes.mentions import mentions_of
from kgupdate.attributes.triples import Triple
from kgupdate.entities import countries, japanese_bodies
from kgupdate.entities.japanese import is_japanese, is_mostly_japanese
from kgupdate.records import Document, Reading, Source, digest

if TYPE_CHECKING:
    from kgupdate.attributes.extractor import AttributeExtractor
    from kgupdate.extract.extractor import Extractor


class AttributeReader:
    """Takes the place of an `Extractor` in a run. Of several `finders`, a document goes to the one of its language.

    `facts` reads the English ones too, and its tracked entities limit the attributes' objects.
    """

    def __init__(self, *finders: "AttributeExtractor", facts: "Extractor | None" = None) -> None:
        self._finders, self._facts = finders, facts
        self._tracked = None if facts is None or facts.tracked is None else GivenEntities(facts.tracked)

    def fingerprint(self, document: Document) -> str:
        parts = self._fingerprints(document)
        return parts[0] if len(parts) == 1 else digest(*parts)

    def has_subject(self, document: Document) -> bool:
        facts = self._facts_in(document)
        return facts is None or facts.has_subject(document)

    def knows_language(self, document: Document) -> bool:
        if facts := self._facts_in(document):
            return facts.knows_language(document)
        text = document.content
        return is_japanese(text) if self._finder(document).language == "ja" else not is_mostly_japanese(text)

    def read(self, document: Document) -> Reading:
        finder, facts = self._finder(document), self._facts_in(document)
        triples = finder.extract(document)
        others = facts.read(document) if facts else Reading(Source.of(document, _country(document, triples)), ())
        mentions = mentions_of(triples, others.source, finder.version, self._given(document))
        parts = self._fingerprints(document)
        return Reading(others.source, (*others.mentions, *mentions), self.fingerprint(document), parts)

    def _finder(self, document: Document) -> "AttributeExtractor":
        language = "ja" if is_mostly_japanese(document.content) else "en"
        return next((finder for finder in self._finders if finder.language == language), self._finders[0])

    def _facts_in(self, document: Document) -> "Extractor | None":
        return self._facts if self._finder(document).language == "en" else None

    def _given(self, document: Document) -> GivenEntities | None:
        return self._tracked if document.entities is None else GivenEntities(document.entities)

    def _fingerprints(self, document: Document) -> tuple[str, ...]:
        given, facts = self._given(document), self._facts_in(document)
        own = digest(self._finder(document).fingerprint(document), given and given.fingerprint)
        return (own, facts.fingerprint(document)) if facts else (own,)


def _country(document: Document, triples: list[Triple]) -> str | None:
    """It tells which "Senate" or 民主党 is meant."""
    if is_mostly_japanese(document.content):
        return japanese_bodies.country_of((term.text for triple in triples for term in triple.terms), document.content)
    return countries.country_of_story(document.content)
