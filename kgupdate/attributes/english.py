"""English words for the tagger, described by the word pieces of the main model."""

from functools import lru_cache

import numpy as np

from kgupdate.attributes.tokens import Tokens, Word
from kgupdate.extract.features import Vocabulary
from kgupdate.extract.manifest import TOKENIZER
from kgupdate.extract.words import LINE_BREAK, Words
from kgupdate.resources import DEFAULT_MODEL

PIECE_COUNT = 30_522
_MOST_PIECES = 4
_SHAPES = 64
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_NO_NAMES = frozenset(
    """A After An And As At But For He Her His However I If In It Its Many No On One She So Some That The Their There
    These They This Those We What When While You""".split()
)


class EnglishTokenizer:
    table_size = PIECE_COUNT + _MOST_PIECES + _SHAPES

    def __init__(self) -> None:
        self.vectors = np.zeros((1, 1), dtype=np.float32)  # English has none
        self.vocabulary = Vocabulary(DEFAULT_MODEL / TOKENIZER)
        self._word = lru_cache(maxsize=100_000)(self._describe)

    def __call__(self, text: str) -> Tokens:
        split = Words.from_text(text)
        openings = set(split.sentence_starts)
        tokens = Tokens.empty(text)
        for number, (form, start, end) in enumerate(zip(split.forms, split.starts, split.ends, strict=True)):
            if form != LINE_BREAK:
                opens = number in openings or not tokens.words
                joined = not opens and start == tokens.ends[-1]
                tokens.append(self._word(form, opens, joined), start, end, opens_sentence=opens)
        return tokens

    def _describe(self, form: str, opens: bool, joined: bool) -> Word:
        """It may open a sentence, or be joined to the word before. Each kind of feature has its own range of rows."""
        plain = form.translate(_PLAIN_MARKS).encode(errors="replace").decode()
        pieces = self.vocabulary.pieces(plain)
        traits = opens, joined, form[0].isupper(), form.isupper(), form.islower(), form[0].isdigit()
        shape = sum(trait << bit for bit, trait in enumerate(traits))
        size = PIECE_COUNT + min(len(pieces), _MOST_PIECES) - 1
        features = pieces[0], pieces[len(pieces) // 2], pieces[-1], size, PIECE_COUNT + _MOST_PIECES + shape
        return Word(plain, features, vector=0, may_be_name=form != form.lower() and form not in _NO_NAMES)
