"""The published way to read (Kawahara, 2016): average two linear classifiers over each pair of a name and a phrase."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from spacy import tokens

from kgupdate.entities.finder import NameSpan
from kgupdate.extract.candidate import Candidate
from kgupdate.extract.linear import context, syntax
from kgupdate.extract.linear.classifiers import Classifiers, Probabilities
from kgupdate.extract.manifest import Manifest
from kgupdate.extract.naming import Named, name_entities
from kgupdate.extract.windows import Tagged
from kgupdate.extract.words import Span, Words
from kgupdate.ontology import Relation, target_relations
from kgupdate.records import Entity

_SENTENCES_AT_ONCE = 1_000


class LinearReader:
    context_share = 0.5
    """The paper's plain average."""

    def __init__(self, folder: Path) -> None:
        self._classes = Manifest.read(folder).relations
        self._classifiers = Classifiers.read(folder, len(self._classes))
        syntax.require_pipeline()

    def candidates(self, words: Words, given: list[NameSpan] | None) -> list[Candidate]:
        """The best phrase for each subject and relation."""
        numbers: Sequence[int] = range(len(words.sentence_starts))
        if given is not None:
            numbers = sorted({words.sentence_number(words.covering(start, end).start) for start, end, _ in given})
        best: dict[tuple[Entity, Relation], Candidate] = {}
        remaining = map(words.sentence, numbers)
        while section := list(islice(remaining, _SENTENCES_AT_ONCE)):
            for candidate in self._of_section(words, section, given):
                key = candidate.subject, candidate.relation
                if key not in best or candidate.score > best[key].score:
                    best[key] = candidate
        return sorted(best.values(), key=lambda found: (found.span, found.relation.name, found.subject.id))

    def _of_section(self, words: Words, section: list[Span], given: list[NameSpan] | None) -> Iterator[Candidate]:
        with syntax.parsed(map(words.written, section)) as parses:
            sentences = [_Sentence(words, span, parse) for span, parse in zip(section, parses, strict=True)]
            named = name_entities(words, given or [], [name for sentence in sentences for name in sentence.tagged()])
            for sentence in sentences:
                first, last = (bisect_left(named, edge, key=lambda name: name.span.start) for edge in sentence.span)
                subjects = [name for name in named[first:last] if given is None or name.entity.scope != "found"]
                yield from self._of_sentence(sentence, subjects, named[first:last])

    def _of_sentence(
        self, sentence: "_Sentence", subjects: Sequence[Named], named: Sequence[Named]
    ) -> Iterator[Candidate]:
        phrases = [*syntax.phrases(sentence.parse), *filter(None, (sentence.tokens(name.span) for name in named))]
        for place, subject in subjects:
            if (name := sentence.tokens(place)) is None:
                continue
            for value in (part for phrase in phrases for part in syntax.around(phrase, name)):
                if context.are_close(name, value):
                    scores = self._scores(name, subject, value)
                    # An abstract relation, like no relation, is no answer.
                    relation = target_relations().get(self._classes[int(scores.argmax())])
                    if relation and (found := _fitting(subject, relation, sentence, value, named)):
                        yield Candidate(subject, relation, *found, float(scores.max()), 0)

    def _scores(self, name: tokens.Span, subject: Entity, value: tokens.Span) -> Probabilities:
        by_context = self._classifiers.of_context(context.hashed_features(name, subject.type, value))
        return self.context_share * by_context + (1 - self.context_share) * self._classifiers.of_phrase(value.text)


class _Sentence:
    """Maps between our words and spaCy's tokens."""

    def __init__(self, words: Words, span: Span, parse: tokens.Span) -> None:
        self.words, self.span, self.parse = words, span, parse
        self._offset = words.starts[span.start]

    def tagged(self) -> Iterator[Tagged]:
        names = (entity for entity in self.parse.ents if entity.label_ in syntax.ENTITY_TYPE_OF)
        return (Tagged(self.covering(name), syntax.ENTITY_TYPE_OF[name.label_]) for name in names)

    def covering(self, phrase: tokens.Span) -> Span:
        return self.words.covering(self._offset + phrase.start_char, self._offset + phrase.end_char)

    def tokens(self, span: Span) -> tokens.Span | None:
        start, end = self.words.offsets(span)
        return syntax.at(self.parse, start - self._offset, end - self._offset)


def _fitting(
    subject: Entity, relation: Relation, sentence: _Sentence, value: tokens.Span, named: Sequence[Named]
) -> tuple[Span, Entity | None] | None:
    """The value's place and entity, if both ends are of the types that the relation takes."""
    span = sentence.covering(value)
    name = next((name for name in named if name.span.overlaps(span)), None)
    if subject.type not in relation.subject_types or span.start >= span.end or (name and name.entity == subject):
        return None
    if relation.kind == "entity":
        return (name.span, name.entity) if name and name.entity.type in relation.value_types else None
    is_date, is_person = value.root.ent_type_ in ("DATE", "TIME"), name and name.entity.type == "person"
    return None if is_person or is_date != (relation.kind == "date") else (span, None)
