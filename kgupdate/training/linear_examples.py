"""Turn labelled passages into examples for the context classifier. Only a sentence that holds both ends is parsed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from spacy import tokens

from kgupdate.entities.finder import NameFinder
from kgupdate.extract.linear import context, syntax
from kgupdate.extract.linear.classifiers import UNRELATED
from kgupdate.extract.words import Span, Words
from kgupdate.records import Entity
from kgupdate.training.labels import LabelledDocument, find_forms

_UNRELATED_PER_SENTENCE = 2
_SENTENCES_AT_ONCE = 500

Range = tuple[int, int]


class Example(NamedTuple):
    relation: str
    value: str
    features: list[int]


class _Sentence(NamedTuple):
    text: str
    subject: Entity
    names: list[Range]
    values: list[tuple[str, Range]]


def linear_examples(passages: Iterable[LabelledDocument], *, with_unrelated: bool) -> list[Example]:
    """`with_unrelated` adds a few of each sentence's other phrases, as examples of no relation."""
    sentences, examples = [sentence for passage in passages for sentence in _with_both_ends(passage)], list[Example]()
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        group = sentences[start : start + _SENTENCES_AT_ONCE]
        texts = list(dict.fromkeys(sentence.text for sentence in group))
        with syntax.parsed(texts) as parses:
            by_text = dict(zip(texts, parses, strict=True))
            examples += (example for s in group for example in _examples(s, by_text[s.text], with_unrelated))
    return examples


def _with_both_ends(passage: LabelledDocument) -> Iterator[_Sentence]:
    words = Words.from_text(passage.document.content)
    names: dict[tuple[int, str], list[Span]] = defaultdict(list)
    for start, end, entities in NameFinder(passage.document.entities or ()).find(words.text):
        span = words.covering(start, end)
        for entity in entities:
            names[words.sentence_number(span.start), entity.id].append(span)
    values: dict[tuple[int, str], list[tuple[str, Span]]] = defaultdict(list)
    for fact in passage.facts:
        for span in find_forms(fact.forms, words):
            place = words.sentence_number(span.start), fact.subject
            if place in names and not any(map(span.overlaps, names[place])):
                values[place].append((fact.relation, span))
    by_id = {entity.id: entity for entity in passage.document.entities or ()}
    for (number, subject), found in values.items():
        offset = words.starts[words.sentence(number).start]

        def within(span: Span, offset: int = offset) -> Range:
            start, end = words.offsets(span)
            return start - offset, end - offset

        ranges = [(relation, within(span)) for relation, span in found]
        yield _Sentence(
            words.written(words.sentence(number)), by_id[subject], list(map(within, names[number, subject])), ranges
        )


def _examples(sentence: _Sentence, parse: tokens.Span, with_unrelated: bool) -> Iterator[Example]:
    names = [name for edges in sentence.names if (name := _whole_name(syntax.at(parse, *edges), sentence.subject))]
    values = [(relation, value) for relation, edges in sentence.values if (value := syntax.at(parse, *edges))]
    if with_unrelated:
        taken = {token.i for span in (*names, *(value for _, value in values)) for token in span}
        others = [phrase for phrase in syntax.phrases(parse) if taken.isdisjoint(range(phrase.start, phrase.end))]
        chosen = Random(sentence.text).sample(others, min(len(others), _UNRELATED_PER_SENTENCE))
        values += ((UNRELATED, phrase) for phrase in chosen)
    for relation, value in values if names else ():
        name = min(names, key=lambda name: abs(name.start - value.start))
        if context.are_close(name, value):
            yield Example(relation, value.text, context.hashed_features(name, sentence.subject.type, value))


def _whole_name(found: tokens.Span | None, subject: Entity) -> tokens.Span | None:
    """A surname may be the end of the subject's full name, or of a relative's."""
    if found is None or subject.type != "person" or found.root.ent_type_ != "PERSON":
        return found
    whole = next(entity for entity in found.doc.ents if entity.start <= found.root.i < entity.end)
    if len(whole) <= len(found):
        return found
    return whole if any(whole[0].text in name.split() for name in subject.names) else None
