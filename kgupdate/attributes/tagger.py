"""The default method: a small network that links the words of each triple. It needs no parser."""

import re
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
# The labels have too few denials for the network to learn them, and a false fact costs more than a missed one.
_DENIAL_BEFORE = re.compile(r"(?:\bnot|\bnever|n['\u2019]t)(?: be(?:en|come)?)?(?: the| an?)? $")
_DENIAL_AFTER = re.compile("(氏|さん)?((では?|じゃ)(な[いかく]|ありません)|に(なる|就任する)(かも|可能性|予定|見込))")
_DENIAL_REACH = 24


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
        found = (triple for window in tokens.windows() for triple in self._read(tokens, window))
        return (triple for triple in found if not _is_denied(triple, text))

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
            owner, attribute, value = (Span(window.start + start, window.start + end) for start, end in link[:3])
            both = Span(min(attribute.start, value.start), max(attribute.end, value.end))
            around = tokens.sentences_around(both)
            quote = tokens.term(Span(max(around.start, window.start), min(around.end, window.end)))
            yield Triple(
                object=tokens.term(owner),
                attribute=tokens.term(attribute),
                value=tokens.term(value),
                confidence=self._calibrated(probability),
                sentence=quote.text,
                sentence_start=quote.start,
                object_kind=None if (kind := _kind(kinds[link.object.end - 1])) == "other" else kind,
                value_kind=_kind(kinds[link.value.end - 1]),
            )


def pooled(found: Iterable[Link], forms: Callable[[Span], set[str]]) -> list[tuple[Link, float]]:
    """The network spreads its belief over a name's mentions and a term's possible ends. The likeliest gets the sum."""

    def same_thing(one: Span, other: Span) -> bool:
        return one.overlaps(other) or forms(one) <= forms(other) or forms(other) <= forms(one)

    kept: dict[Link, float] = {}
    for link in sorted(found, key=lambda link: -link.stated * link.owned):
        if link.value.overlaps(link.attribute) or link.value.overlaps(link.object) or link.object == link.attribute:
            continue
        rivals = (other for other in kept if other.attribute.overlaps(link.attribute))
        best = next((r for r in rivals if r.value.overlaps(link.value) and same_thing(r.object, link.object)), link)
        kept[best] = min(kept.get(best, 0) + link.stated * link.owned, 1)
    return list(kept.items())


def _is_denied(triple: Triple, text: str) -> bool:
    return any(
        _DENIAL_BEFORE.search(text, max(term.start - _DENIAL_REACH, 0), term.start)
        or _DENIAL_AFTER.match(text, term.end)
        for term in triple.terms
    )


def _kind(logits: Floats) -> str | None:
    weights = np.exp(logits - logits.max())
    return KINDS[int(logits.argmax())] if 1 / weights.sum() >= _SURE_OF_KIND else None
