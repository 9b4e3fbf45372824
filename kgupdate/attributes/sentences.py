"""Cut a text into sentences, none too long for a tokenizer or a parser."""

import re
from collections.abc import Iterator

from kgupdate.attributes.triples import Term
from kgupdate.extract.words import Words

_LONGEST = {"en": 1_000, "ja": 400}
"""Characters. Sudachi refuses 49,150 bytes, and a parser's memory grows with the sentence."""
_JAPANESE_SENTENCE = re.compile(r"\S[^\r\n。｡\uff01\uff1f]*[。｡\uff01\uff1f]*[」』)\uff09]*")
_UP_TO_LAST_PAUSE = re.compile(r".+[\s、,\uff0c\uff0e]", re.DOTALL)
_UNREADABLE = re.compile("[\ud800-\udfff\x00-\x1f]")


def sentences(text: str, language: str) -> Iterator[Term]:
    """Each keeps its length, with spaces for line breaks and for what is no character."""
    for start, end in _english(text) if language == "en" else _japanese(text):
        while start < end:
            piece = text[start : min(end, start + _LONGEST[language])]
            if start + len(piece) < end and (paused := _UP_TO_LAST_PAUSE.match(piece)):
                piece = paused.group()
            if kept := _UNREADABLE.sub(" ", piece).rstrip():
                yield Term(kept, start, start + len(kept))
            start += len(piece)


def _english(text: str) -> Iterator[tuple[int, int]]:
    words = Words.from_text(text)
    return (words.offsets(words.sentence(number)) for number in range(len(words.sentence_starts)))


def _japanese(text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _JAPANESE_SENTENCE.finditer(text))
