"""The tagger's view of a text: words, and the windows in which it reads them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

from kgupdate.attributes.triples import Term
from kgupdate.extract.features import Floats
from kgupdate.extract.words import Span, Words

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
class Tokens(Words):
    words: list[Word]
    """What the tagger sees of each."""

    @classmethod
    def empty(cls, text: str) -> Self:
        return cls(text=text, forms=[], starts=[], ends=[], sentence_starts=[], words=[])

    def append(self, word: Word, start: int, end: int, *, opens_sentence: bool) -> None:
        if opens_sentence:
            self.sentence_starts.append(len(self.words))
        self.words.append(word)
        self.forms.append(word.form)
        self.starts.append(start)
        self.ends.append(end)

    def term(self, span: Span) -> Term:
        return Term(self.written(span), *self.offsets(span))

    def sentence_of(self, word: int) -> Span:
        return self.sentence(self.sentence_number(word))

    def windows(self, size: int = OWN_WORDS) -> Iterator[Window]:
        """Whole sentences where they fit. A window in which nothing can be a name holds no triple, and is left out."""
        own = 0
        while own < len(self.words):
            end = min(own + size, len(self.words))
            if end < len(self.words) and self.sentence_of(end).start > own:
                end = self.sentence_of(end).start
            start = max(own - _CONTEXT_WORDS, self.sentence_of(max(own - 1, 0)).start)
            if any(word.may_be_name for word in self.words[start:end]):
                yield Window(start, own, end)
            own = end


class Tokenizer(Protocol):
    table_size: int
    """The number of rows that `Word.features` point into."""
    vectors: Floats
    """Fixed word vectors that come from elsewhere, and so cost the model no space."""

    def __call__(self, text: str) -> Tokens: ...
