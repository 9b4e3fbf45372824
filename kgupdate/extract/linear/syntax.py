"""Parse sentences with spaCy, and list the phrases in them that may be a value."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import Span

from kgupdate.errors import ModelError

PIPELINE = "en_core_web_sm"
"""Fixed, and not read from a model folder: loading a pipeline by name runs that package's code."""
ENTITY_TYPE_OF = {"PERSON": "person", "ORG": "organization", "FAC": "facility"}
_NUMBERS = frozenset("CARDINAL MONEY ORDINAL PERCENT QUANTITY".split())
_NO_PART = frozenset("DT PRP PRP$ WP WP$ WDT POS CC , . : `` '' -LRB- -RRB- HYPH _SP".split())
_SPACES = str.maketrans("\r\n\t\u00a0", "    ")
_ONE_AT_A_TIME = threading.Lock()
_LONGEST_SENTENCE = 2_000
"""Characters. What is longer is a list or a table."""


@cache
def _pipeline() -> Language:
    try:
        return spacy.load(PIPELINE, exclude=["lemmatizer", "senter"])
    except OSError:
        raise ModelError(f"this needs spaCy's English pipeline. Run: python -m spacy download {PIPELINE}") from None


def require_pipeline() -> None:
    _pipeline()


@contextmanager
def parsed(sentences: Iterable[str]) -> Iterator[list[Span]]:
    """Each as one sentence, with its offsets unchanged. Afterwards the parses are invalid, and their memory is free."""
    pipeline = _pipeline()
    with _ONE_AT_A_TIME, pipeline.memory_zone():
        docs = [pipeline.make_doc(sentence[:_LONGEST_SENTENCE].translate(_SPACES)) for sentence in sentences]
        for token in (token for doc in docs for token in doc[1:]):
            token.is_sent_start = False
        yield [doc[:] for doc in pipeline.pipe(docs, batch_size=64)]


def at(sentence: Span, start: int, end: int) -> Span | None:
    """The tokens that a range of characters touches."""
    return sentence.doc.char_span(start, end, alignment_mode="expand") if end <= sentence.end_char else None


def phrases(sentence: Span) -> list[Span]:
    """Named entities and noun phrases. The latter are cut at names, so "Apple CEO Steve Jobs" gives "CEO"."""
    doc = sentence.doc
    found = [(entity.start, entity.end) for entity in doc.ents if entity.label_ not in _NUMBERS]
    for chunk in doc.noun_chunks:
        inner = [(entity.start, entity.end) for entity in chunk.ents if entity.label_ in ENTITY_TYPE_OF]
        inner += [(token.i, token.i + 1) for token in chunk if token.tag_ in ("POS", "CC", ",")]
        edges = [chunk.start, *(edge for pair in sorted(inner) for edge in pair), chunk.end]
        found += zip(edges[::2], edges[1::2], strict=True)
    starting_at = {chunk.start: chunk.end for chunk in doc.noun_chunks}
    of_phrases = ((start, end) for start, end in found if doc[end : end + 1].text == "of" and end + 1 in starting_at)
    found += [(start, starting_at[end + 1]) for start, end in of_phrases]
    trimmed = (_trimmed(doc[start:end]) for start, end in found if start < end)
    return list({(span.start, span.end): span for span in trimmed if len(span)}.values())


def _trimmed(span: Span) -> Span:
    while len(span) and span[0].tag_ in _NO_PART:
        span = span[1:]
    while len(span) and span[-1].tag_ in _NO_PART:
        span = span[:-1]
    return span


def around(phrase: Span, subject: Span) -> Iterator[Span]:
    """The phrase, or what is left of it before the subject's name: "actor" of "actor Alan Rickman"."""
    if phrase.end <= subject.start or phrase.start >= subject.end:
        yield phrase
    elif len(rest := _trimmed(phrase.doc[phrase.start : max(phrase.start, subject.start)])):
        yield rest
