"""The default method: a small network that links the words of each triple. It needs no parser."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from kgupdate.attributes.english import EnglishTokenizer
from kgupdate.attributes.links import Link, links
from kgupdate.attributes.tokens import Tokenizer, Tokens, Window
from kgupdate.attributes.triples import KINDS, Triple
from kgupdate.errors import ModelError, extra
from kgupdate.extract.features import Floats
from kgupdate.extract.model import open_session
from kgupdate.extract.words import Span

TAGGER = "tagger.onnx"
_SURE_OF_KIND = 0.9


def tokenizer_for(language: str) -> Tokenizer:
    if language == "en":
        return EnglishTokenizer()
    with extra("japanese"):
        from kgupdate.attributes.japanese import JapaneseTokenizer

        return JapaneseTokenizer()


class Tagger:
    def __init__(self, folder: Path, language: str, calibrated: Callable[[float], float]) -> None:
        self._tokenizer, self._calibrated = tokenizer_for(language), calibrated
        try:
            self._session = open_session(folder / TAGGER)
        except Exception as error:  # the library has no base class for its errors
            raise ModelError(f"{folder}: the model is damaged: {error}") from error

    def triples(self, text: str) -> Iterator[Triple]:
        tokens = self._tokenizer(text)
        return (triple for window in tokens.windows() for triple in self._read(tokens, window))

    def _read(self, tokens: Tokens, window: Window) -> Iterator[Triple]:
        """One window at a time: int8 scales are taken over the whole input, so a batch would change the result."""
        words = tokens.words[window.start : window.end]
        features = np.array([[word.features for word in words]], dtype=np.int64)
        vectors = self._tokenizer.vectors[[word.vector for word in words]][None]
        [scores], [kinds] = self._session.run(None, {"features": features, "vectors": vectors})
        own = window.own - window.start
        found = (link for link in links(scores) if max(link.attribute.end, link.value.end) > own)
        named = (link for link in found if any(word.may_be_name for word in words[slice(*link.object)]))
        for link, probability in pooled(named, lambda span: {word.form for word in words[slice(*span)]}):
            yield _triple(link, self._calibrated(probability), kinds, tokens, window)


def _triple(link: Link, confidence: float, kinds: Floats, tokens: Tokens, window: Window) -> Triple:
    """The link and the `kinds` count words from the window's start."""
    spans = link.object, link.attribute, link.value
    owner, attribute, value = (Span(window.start + start, window.start + end) for start, end in spans)
    first = tokens.sentence_of(min(attribute.start, value.start))
    last = tokens.sentence_of(max(attribute.end, value.end) - 1)
    quote = tokens.term(Span(max(first.start, window.start), min(last.end, window.end)))
    object_kind, value_kind = _kind(kinds[link.object.end - 1]), _kind(kinds[link.value.end - 1])
    return Triple(
        object=tokens.term(owner),
        attribute=tokens.term(attribute),
        value=tokens.term(value),
        confidence=confidence,
        sentence=quote.text,
        sentence_start=quote.start,
        object_kind=None if object_kind == "other" else object_kind,
        value_kind=value_kind,
    )


def pooled(found: Iterable[Link], forms: Callable[[Span], set[str]]) -> list[tuple[Link, float]]:
    """The network spreads its belief over a name's mentions and a term's possible ends. The likeliest gets the sum."""

    def same_triple(one: Link, other: Link) -> bool:
        if not (one.attribute.overlaps(other.attribute) and one.value.overlaps(other.value)):
            return False
        shorter, longer = sorted([forms(one.object), forms(other.object)], key=len)
        return one.object.overlaps(other.object) or shorter <= longer

    kept: dict[Link, float] = {}
    for link in sorted(found, key=lambda link: -link.probability):
        if link.value.overlaps(link.attribute) or link.value.overlaps(link.object) or link.object == link.attribute:
            continue
        best = next((other for other in kept if same_triple(other, link)), link)
        kept[best] = min(kept.get(best, 0) + link.probability, 1)
    return list(kept.items())


def _kind(logits: Floats) -> str | None:
    probability_of_best = 1 / np.exp(logits - logits.max()).sum()
    return KINDS[int(logits.argmax())] if probability_of_best >= _SURE_OF_KIND else None
