"""The extractor: a document in, its mentions out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgupdate.dates import resolve
from kgupdate.entities.countries import country_of_story
from kgupdate.entities.finder import NameFinder, NameSpan
from kgupdate.errors import InputError, ModelError, extra
from kgupdate.extract.candidate import Candidate
from kgupdate.extract.doubts.bygones import is_bygone
from kgupdate.extract.doubts.deals import falls_short_of_owning, is_sold
from kgupdate.extract.doubts.supposing import is_supposed
from kgupdate.extract.lessons import read_lessons, taught
from kgupdate.extract.manifest import EXTRACTORS, ONTOLOGY, TOKENIZER, Manifest
from kgupdate.extract.words import Span, Words
from kgupdate.novelty.qualifiers import find_qualifiers
from kgupdate.ontology import OF_MODELS, OwnRelations
from kgupdate.records import Document, Mention, Reading, Source, digest, fingerprint_of
from kgupdate.resources import DEFAULT_MODEL
from kgupdate.sources.files import FilePath
from kgupdate.sources.relations import define_from
from kgupdate.sources.tracked import Tracked, read_tracked, with_aliases, with_short_names

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from kgupdate.extract.linear.reader import LinearReader
    from kgupdate.extract.neural import NeuralReader

_QUOTE_MARGIN = 400
IN_DOUBT = 0.6
"""The most confidence that a fact gets when there is a reason to doubt it. That leaves it to a reviewer."""


class Extractor:
    """Finds facts in text. It needs no store.

    `track` limits the subjects to the given entities, or to those in a file, and `aliases` is a file with more
    names for them. `threshold` is the least confidence reported; the default is the one with the best F1.
    `extractor`, if given, must be the kind that the `model` is: "neural" or "linear". A model brings the
    definitions of its own relations; those of an `ontology` file come before them.
    """

    def __init__(
        self,
        *,
        model: FilePath | None = None,
        extractor: str | None = None,
        ontology: FilePath | None = None,
        track: Tracked | None = None,
        aliases: FilePath | None = None,
        threshold: float | None = None,
    ) -> None:
        self._model = Path(model).absolute() if model else None
        self.manifest = Manifest.read(self.folder)
        self._lessons = read_lessons(self.folder).get(self.manifest.version)
        if extractor and checked_kind(extractor) != self.manifest.extractor:
            raise ModelError(
                f"{self.folder} holds a {self.manifest.extractor} model, and no {extractor} one"
                if model
                else "no linear model is shipped; make one with `kgupdate train wikipedia`, and give it to --model"
            )
        if aliases and track is None:
            raise InputError("--aliases adds names to the entities of --track, so give that too")
        self.threshold = self.manifest.threshold if threshold is None else threshold
        self.tracked = None if track is None else with_short_names(with_aliases(read_tracked(track), aliases))
        self.relations = OwnRelations()
        define_from(ontology, self.relations)
        if (self.folder / ONTOLOGY).exists():
            define_from(self.folder / ONTOLOGY, self.relations, replace=False)
        OF_MODELS.define(self.relations.by_name.values(), replace=True)

    def __getstate__(self) -> dict[str, Any]:
        """Each worker loads the model for itself, and the shipped one from its own installation."""
        loaded = ("_reader", "_tracked_names")
        return {name: value for name, value in vars(self).items() if name not in loaded}

    @property
    def folder(self) -> Path:
        return self._model or DEFAULT_MODEL

    @cached_property
    def _reader(self) -> "NeuralReader | LinearReader":
        if Manifest.read(self.folder).version != self.manifest.version:
            raise ModelError(f"{self.folder} holds another model than the one that the job began with")
        if self.manifest.extractor == "neural":
            from kgupdate.extract.neural import NeuralReader  # a run with nothing new needs no ONNX Runtime

            return NeuralReader(self.folder)
        with extra("linear"):
            from kgupdate.extract.linear.reader import LinearReader
        return LinearReader(self.folder)

    @cached_property
    def _tracked_names(self) -> NameFinder:
        return NameFinder(self.tracked or ())

    @cached_property
    def settings(self) -> str:
        """A hash of all, besides a document, that decides what is found in it."""
        return digest(self.manifest.version, self.threshold, fingerprint_of(self.tracked))

    def fingerprint(self, document: Document) -> str:
        """Changes whenever reading the document again could give something else."""
        return digest(document.id, document.version, fingerprint_of(document.entities), self.settings)

    def has_subject(self, document: Document) -> bool:
        """False if it names none of the entities that are wanted. Then the model is spared it."""
        return self._given_names(document) != []

    def knows_language(self, document: Document) -> bool:
        from kgupdate.extract.features import load_vocabulary  # nor the tokenizer
        from kgupdate.extract.language import is_in_english

        return is_in_english(document.content, load_vocabulary(DEFAULT_MODEL / TOKENIZER))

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
        source = Source.of(document, country)
        with self.relations.in_use():
            found = [] if given == [] else list(self._mentions(Words.from_text(document.content), source, given))
            return Reading(source, tuple(found if given is None else _of_wanted(found)), self.fingerprint(document))

    def _given_names(self, document: Document) -> list[NameSpan] | None:
        """Where the wanted subjects are named, or None if all are wanted."""
        if document.entities is not None:
            return NameFinder(document.entities).find(document.content)
        return None if self.tracked is None else self._tracked_names.find(document.content)

    def _mentions(self, words: Words, source: Source, given: list[NameSpan] | None) -> Iterator[Mention]:
        for candidate in self._reader.candidates(words, given):
            confidence = self.manifest.confidence(candidate.score, candidate.relation.name)
            if confidence > IN_DOUBT and _is_in_doubt(candidate, words, source.date):
                confidence = IN_DOUBT
            # Reviewers see nothing under the model's own threshold, so their lessons say nothing of it.
            weights = self._lessons if confidence >= self.manifest.threshold else None
            if weights or confidence >= self.threshold:
                mention = self._mention(candidate, confidence, words, source)
                mention = taught(mention, weights) if weights else mention
                if mention.confidence >= self.threshold:
                    yield mention

    def _mention(self, candidate: Candidate, confidence: float, words: Words, source: Source) -> Mention:
        start, end = words.offsets(candidate.span)
        quote_start, quote_end = _quote(candidate, words)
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
            ended=candidate.has_ended or is_sold(candidate, words),
            confidence=confidence,
            start=start,
            end=end,
            sentence=words.text[quote_start:quote_end].rstrip(),
            sentence_start=quote_start,
            model=self.manifest.version,
        )


def _is_in_doubt(candidate: Candidate, words: Words, day: str | None) -> bool:
    return (
        not candidate.clearly_named
        or is_supposed(candidate, words)
        or falls_short_of_owning(candidate, words)
        or is_bygone(candidate, words, day)
    )


def _quote(candidate: Candidate, words: Words) -> tuple[int, int]:
    """The value's sentence. For "her husband Henrik", the value is her name in an earlier one, so both are quoted."""

    def sentences_of(span: Span) -> tuple[int, int]:
        (start, end), numbers = words.offsets(span), map(words.sentence_number, (span.start, span.end - 1))
        first, last = map(words.sentence, numbers)
        return max(words.starts[first.start], start - _QUOTE_MARGIN), min(words.ends[last.end - 1], end + _QUOTE_MARGIN)

    start, end = sentences_of(candidate.span)
    if candidate.other_end and not any(name in words.text[start:end] for name in candidate.subject.names):
        further = sentences_of(candidate.other_end)[1]
        end = further if end < further <= end + 2 * _QUOTE_MARGIN else end
    return start, end


def _of_wanted(mentions: list[Mention]) -> Iterator[Mention]:
    """A leader's role comes from their title, so it is noted before the titles of those not asked for are dropped."""
    for mention, qualifier in zip(mentions, find_qualifiers(mentions), strict=True):
        if mention.subject.scope != "found":
            dropped = mention.object and mention.object.scope == "found"
            yield replace(mention, qualifier=qualifier) if dropped and isinstance(qualifier, str) else mention


def checked_kind(extractor: str) -> str:
    if extractor.lower() not in EXTRACTORS:
        raise InputError(f"the extractor must be 'neural' or 'linear', not {extractor!r}")
    return extractor.lower()
