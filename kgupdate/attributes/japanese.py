"""Japanese words for the tagger: Sudachi's shortest units, with the word vectors that come with GiNZA."""

import re
import threading
import unicodedata
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from zlib import crc32

import numpy as np
import srsly
from spacy.strings import get_string_id
from sudachipy import Dictionary, SplitMode

from kgupdate.attributes.sentences import sentences
from kgupdate.attributes.tokens import Tokens, Word

_CHARACTERS = 6_007
_TAGS = 1_009
"""Characters and parts of speech are hashed into this many rows each."""
_LONGEST_WORD = 8
_SCRIPTS = tuple(map(re.compile, ("[ぁ-ん]", "[ァ-ヶ]", "[一-龥]", "[A-Za-z]", "[0-9]")))
_SHAPES = 2 ** (len(_SCRIPTS) + 2)


class JapaneseTokenizer:
    table_size = _CHARACTERS + _TAGS + _LONGEST_WORD + _SHAPES

    def __init__(self) -> None:
        # Read from their files: loading the whole pipeline takes seconds.
        vocabulary = next(Path(str(files("ja_ginza"))).glob("ja_ginza-*/vocab"))
        self.vectors = np.pad(np.load(vocabulary / "vectors"), ((1, 0), (0, 0)))
        self._rows: dict[int, int] = srsly.read_msgpack(vocabulary / "key2row")
        self._sudachi = Dictionary().create(SplitMode.A)
        self._one_at_a_time = threading.Lock()
        self._word = lru_cache(maxsize=100_000)(self._describe)

    def __call__(self, text: str) -> Tokens:
        tokens = Tokens.empty(text)
        for sentence in sentences(text, "ja"):
            with self._one_at_a_time:
                morphemes = [each for each in self._sudachi.tokenize(sentence.text) if each.surface().strip()]
            for number, morpheme in enumerate(morphemes):
                word = self._word(
                    morpheme.surface(), morpheme.normalized_form(), morpheme.part_of_speech(), number == 0
                )
                start, end = sentence.start + morpheme.begin(), sentence.start + morpheme.end()
                tokens.append(word, start, end, opens_sentence=number == 0)
        return tokens

    def _describe(self, surface: str, normal: str, tags: tuple[str, ...], opens: bool) -> Word:
        """Each kind of feature has its own range of rows. Vector 0 is for unknown words."""
        form = unicodedata.normalize("NFKC", surface)
        vector = self._rows.get(get_string_id(normal), self._rows.get(get_string_id(form), -1)) + 1
        traits = opens, vector > 0, *(bool(script.search(form)) for script in _SCRIPTS)
        features = (
            *(ord(form[place]) % _CHARACTERS for place in (0, len(form) // 2, -1)),
            _CHARACTERS + crc32("".join((*tags[:4], tags[5])).encode()) % _TAGS,
            _CHARACTERS + _TAGS + min(len(form), _LONGEST_WORD) - 1,
            _CHARACTERS + _TAGS + _LONGEST_WORD + sum(trait << bit for bit, trait in enumerate(traits)),
        )
        return Word(form, features, vector, may_be_name=tags[0] == "名詞" and tags[1] != "数詞")
