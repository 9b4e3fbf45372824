"""The tagger's view of a text: words, and the windows in which it reads them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from kgupdate.attributes.triples import Term
from kgupdate.extract.features import Floats
from kgupdate.extract.words import Span

OWN_WORDS = 128
_CONTEXT_WORDS = 56


class Word(NamedTuple):
    form: str
    features: tuple[int, ...]
    """Rows of the tagger's embedding table."""
    vector: int
    """A row of the tokenizer's `vectors`."""
    may_be_name: bool


class Window(NamedTuple):
    """A range of words. Those before `own` were the last window's, and may hold an object or a triple's first half."""

    start: int
    own: int
    end: int


@dataclass(frozen=True, slots=True)
class Tokens:
    text: str
    words: list[Word]
    starts: list[int]
    ends: list[int]
    sentence_starts: list[int]

    def term(self, span: Span) -> Term:
        start, end = self.starts[span.start], self.ends[span.end - 1]
        return Term(self.text[start:end], start, end)

    def covering(self, start: int, end: int) -> Span:
        return Span(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def sentences_around(self, span: Span) -> Span:
        following = bisect_left(self.sentence_starts, span.end)
        end = self.sentence_starts[following] if following < len(self.sentence_starts) else len(self.words)
        return Span(self._sentence_start(span.start), end)

    def windows(self, size: int = OWN_WORDS) -> Iterator[Window]:
        """Whole sentences where they fit. A window in which nothing can be a name holds no triple, and is left out."""
        own = 0
        while own < len(self.words):
            end = min(own + size, len(self.words))
            if end < len(self.words) and self._sentence_start(end) > own:
                end = self._sentence_start(end)
            start = max(own - _CONTEXT_WORDS, self._sentence_start(max(own - 1, 0)))
            if any(word.may_be_name for word in self.words[start:end]):
                yield Window(start, own, end)
            own = end

    def _sentence_start(self, word: int) -> int:
        return self.sentence_starts[bisect_right(self.sentence_starts, word) - 1]


class Tokenizer(Protocol):
    table_size: int
    vectors: Floats
    """Fixed word vectors that come from elsewhere, and so cost the model no space."""

    def __call__(self, text: str) -> Tokens: ...
