"""Reduce a name or phrase to the words that matter when comparing."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import OSA

from kgupdate.entities.japanese import has_kanji

_ACCENT = re.compile(r"[\u00ad\u0300-\u036f]")  # with the soft hyphen
_POSSESSIVE = re.compile(r"['\u2019]s\b")
_INSIDE_ABBREVIATION = re.compile(r"(?<=\b\w)\.(?=\w\b)|['\u2019]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "&": " and "})
FILLERS = frozenset("the a an of for in at on to and from with".split())


@lru_cache(maxsize=50_000)
def fold(text: str) -> tuple[str, ...]:
    """Lower-case words without accents or punctuation: "U.S. Côte's" gives ("us", "cote")."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_PLAIN_LETTERS)
    plain = unicodedata.normalize("NFC", plain)  # the marks of バ and パ are no accents
    return tuple(re.findall(r"[^\W_]+", _INSIDE_ABBREVIATION.sub("", _POSSESSIVE.sub("", plain)))) or (plain,)


def lower_words(text: str) -> list[str]:
    """The words that word vectors are trained on."""
    return re.findall(r"\w+", text.lower())


def singular(word: str) -> str:
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith("ss") and word != "news"
    return word[:-1] if is_plural else word


def contains(longer: tuple[str, ...], shorter: tuple[str, ...]) -> bool:
    """Whether `shorter` is an unbroken run of words in `longer`."""
    return any(longer[i : i + len(shorter)] == shorter for i in range(len(longer) - len(shorter) + 1))


def is_slip(one: str, other: str) -> bool:
    """Whether two folded words are the same, but for one slip of the pen."""
    comparable = min(len(one), len(other)) >= 5 and one[0] == other[0] and (one + other).isalpha()
    comparable = comparable and not has_kanji(one)  # brothers' names differ in one
    return one == other or (comparable and OSA.distance(one, other) == 1)
