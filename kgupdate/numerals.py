"""Numbers as English and Japanese write them: "7.5 million", "twenty-five", "64億6400万", "三七七六"."""

import re
from decimal import Decimal

_KANJI_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_KANJI_SCALES = {"十": 10, "百": 100, "千": 1_000, "万": 10**4, "億": 10**8, "兆": 10**12}
_SMALL_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = {word: value for value, word in enumerate(_SMALL_WORDS)} | {word: 20 + 10 * i for i, word in enumerate(_TENS)}
_SCALES = _KANJI_SCALES | {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SCALES |= {"mn": 10**6, "bn": 10**9, "lakh": 10**5, "crore": 10**7}
_WITHIN_A_GROUP = frozenset(["十", "百", "千", "hundred"])

_DIGITS = r"(?:[1-9][0-9]{0,2}(?:[, ][0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|[〇零一二三四五六七八九]+"
_IN_WORDS = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL_WORDS[1:10])})\b)?|{'|'.join(_SMALL_WORDS)})\b"
_SCALE = rf"[{''.join(_KANJI_SCALES)}]|(?i:{'|'.join(scale for scale in _SCALES if scale.isascii())})s?\b"
_TOKEN = re.compile(rf"(?P<digits>{_DIGITS})|(?P<words>{_IN_WORDS})|(?P<scale>{_SCALE})")

_COUNT = f"(?:{_DIGITS}|{_IN_WORDS})"
NUMERAL = rf"(?>(?:{_COUNT}|(?=[十百千]))(?:[- ]?(?:{_SCALE})(?:(?: and)? ?{_COUNT})?)*)"
"""A pattern for what `read_numeral` takes. Number words must be in lower case, since "Seven" is a film."""


def read_numeral(numeral: str) -> Decimal | None:
    """None where its parts don't descend, and for "007", which is a code.

    Digits and small scales add up to a group, which a large scale then multiplies: 6千4百万, "two hundred million".
    """
    parts: list[Decimal] = []
    group: list[Decimal] = []
    digits: Decimal | None = None
    for token in _TOKEN.finditer(numeral):
        if token["words"]:
            digits = Decimal(sum(_WORDS[word] for word in re.split("[- ]", token[0])))
        elif token["digits"]:
            plain = re.sub("[, ]", "", token[0].translate(_KANJI_DIGITS))
            if token.start() == 0 and re.match("0[0-9]", plain):
                return None
            digits = Decimal(plain)
        elif (scale := token[0].lower().removesuffix("s")) in _WITHIN_A_GROUP:
            group, digits = [*group, (1 if digits is None else digits) * Decimal(_SCALES[scale])], None
        elif not (amount := _sum([*group, digits])):
            return None
        else:
            parts, group, digits = [*parts, amount * _SCALES[scale]], [], None
    return _sum([*parts, *group, digits])


def _sum(parts: list[Decimal | None]) -> Decimal | None:
    given = [part for part in parts if part is not None]
    return sum(given, Decimal()) if given and given == sorted(set(given), reverse=True) else None
