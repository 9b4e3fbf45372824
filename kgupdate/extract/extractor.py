"""The default extractor: a document in, its mentions out."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgupdate.dates import resolve
from kgupdate.entities.countries import country_of_story
from kgupdate.entities.finder import NameFinder, NameSpan
from kgupdate.extract.decode import Candidate, decode_window
from kgupdate.extract.manifest import Manifest
from kgupdate.extract.model import Model
from kgupdate.extract.naming import Named, name_entities
from kgupdate.extract.reconcile import reconcile
from kgupdate.extract.windows import Tagged, read_windows
from kgupdate.extract.words import Words
from kgupdate.records import Document, Entity, Mention, Reading, Source, digest
from kgupdate.resources import DEFAULT_MODEL
from kgupdate.sources.tracked import Tracked, read_tracked

if TYPE_CHECKING:
    from spacy.tokens import Doc

_WINDOWS_AT_ONCE = 200
"""About 25,000 words. Their vectors are held until the names in them are settled."""
_QUOTE_MARGIN = 400


class Extractor:
    """Finds facts in text. It needs no store.

    `track` limits the subjects to the given entities, or to those in a file. `threshold` is the least
    confidence reported; the default is the one with the best F1.
    """

    def __init__(
        self, *, model: str | PathLike[str] | None = None, track: Tracked | None = None, threshold: float | None = None
    ) -> None:
        self.folder = Path(model) if model else DEFAULT_MODEL
        self.manifest = Manifest.read(self.folder)
        self.threshold = self.manifest.threshold if threshold is None else threshold
        self.tracked = None if track is None else read_tracked(track)

    def __getstate__(self) -> dict[str, Any]:
        """Each worker process loads the model for itself."""
        return {name: value for name, value in vars(self).items() if name not in ("_model", "_tracked_names")}

    @cached_property
    def _model(self) -> Model:
        return Model(self.folder)

    @cached_property
    def _tracked_names(self) -> NameFinder:
        return NameFinder(self.tracked or ())

    @cached_property
    def _settings(self) -> str:
        return digest(self.manifest.version, self.threshold, _describe(self.tracked))

    def fingerprint(self, document: Document) -> str:
        """Changes whenever reading the document again could give something else."""
        return digest(document.id, document.version, _describe(document.entities), self._settings)

    def extract(self, document: Document | str) -> list[Mention]:
        """The mentions in a document, or in a bare text, in text order."""
        if isinstance(document, str):
            document = Document(digest(document), document)
        return list(self.read(document).mentions)

    def __call__(self, doc: "Doc") -> "Doc":
        """As a spaCy component: sets `doc._.facts`, and their values as `doc.spans["facts"]`."""
        from kgupdate.extract.spacy_component import annotate

        return annotate(doc, self)

    def read(self, document: Document) -> Reading:
        given = self._given_names(document)
        country = None if given == [] else country_of_story(document.content)
        source = Source(document.id, document.title, document.date, document.url, document.version, country)
        mentions = () if given == [] else tuple(self._mentions(Words.from_text(document.content), source, given))
        return Reading(source, mentions, self.fingerprint(document))

    def _given_names(self, document: Document) -> list[NameSpan] | None:
        """Where the wanted subjects are named, or None if all are wanted."""
        if document.entities is not None:
            return NameFinder(document.entities).find(document.content)
        return None if self.tracked is None else self._tracked_names.find(document.content)

    def _mentions(self, words: Words, source: Source, given: list[NameSpan] | None) -> Iterator[Mention]:
        for candidate in reconcile(self._candidates(words, given or []), words):
            confidence = self.manifest.confidence(candidate.score)
            if confidence >= self.threshold and (given is None or candidate.subject.scope != "found"):
                yield self._mention(candidate, confidence, words, source)

    def _candidates(self, words: Words, given: list[NameSpan]) -> Iterator[Candidate]:
        windows = read_windows(words, self._model)
        earlier: list[Tagged] = []
        while section := list(islice(windows, _WINDOWS_AT_ONCE)):
            tagged = [name for window in section for name in window.names]
            named: list[Named] = name_entities(words, given, [*earlier, *tagged])
            for window in section:
                yield from decode_window(window, words, named, self._model)
            earlier = tagged

    def _mention(self, candidate: Candidate, confidence: float, words: Words, source: Source) -> Mention:
        start, end = words.offsets(candidate.span)
        first, last = (words.sentence(words.sentence_number(w)) for w in (candidate.span.start, candidate.span.end - 1))
        quote_start = max(words.starts[first.start], start - _QUOTE_MARGIN)
        quote_end = min(words.ends[last.end - 1], end + _QUOTE_MARGIN)
        value, relation = words.text[start:end], candidate.relation
        return Mention(
            source=source,
            subject=candidate.subject,
            relation=relation.name,
            value=value,
            object=candidate.object,
            date=resolve(value, source.date, recent_only=not relation.states_death)
            if relation.kind == "date"
            else None,
            ended=candidate.ended > 0.5,
            confidence=confidence,
            start=start,
            end=end,
            sentence=words.text[quote_start:quote_end].rstrip(),
            sentence_start=quote_start,
            model=self.manifest.version,
        )


def _describe(entities: Iterable[Entity] | None) -> str | None:
    if entities is None:
        return None
    return digest(*sorted(digest(entity.id, entity.type, *entity.names) for entity in entities))
