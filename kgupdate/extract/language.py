"""Tell English prose from text on which the model would only guess."""

import re
from collections.abc import Sequence

from kgupdate.extract.features import Vocabulary
from kgupdate.extract.words import Words

_ENGLISH = frozenset(
    """the of and to is was are were has have had that with for by at from his her its their he she it they said
    who which this been after""".split()
)
_FOREIGN = frozenset(
    """der und das ist von mit den nicht eine ein im zu auf wurde hat dem sich für le la les des et est une du dans
    qui pour sur au été il el los las del que es en por una fue se ha di che della è nel un não uma da em foi
    het een zijn voor och att är av som på og til się jest nie na w z ve bir dan yang de""".split()
)
_CODE = frozenset("{}=;<>_|\\")
_TAG_OF_PROSE = re.compile(r"</?(?:b|i|em|strong|p|br)/?>")
_LETTERS = re.compile(r"[^\W\d_]+")
_SAMPLES, _SAMPLE_CHARACTERS = 8, 600
_LAST_LATIN = "\u024f"


def is_in_english(text: str, vocabulary: Vocabulary) -> bool:
    """Judged by samples from all through it. One English one in four will do, since each passage is judged again."""
    step = max(_SAMPLE_CHARACTERS, len(text) // _SAMPLES)
    samples = (_LETTERS.findall(text, start, start + _SAMPLE_CHARACTERS) for start in range(0, len(text), step))
    first, *others = [forms for forms in samples if forms] or [[]]
    judged = [first, *(forms for forms in others if sum(map(len, forms)) > _SAMPLE_CHARACTERS // 3)]
    return not first or 4 * sum(_is_english(forms, vocabulary) for forms in judged) >= len(judged)


def is_english_prose(words: Words, positions: Sequence[int], vocabulary: Vocabulary) -> bool:
    """Errs towards yes: a headline may have no function word at all."""
    forms = [words.forms[word] for word in positions]
    letters = [form for form in forms if form.isalpha()]
    calls = sum(words.forms[word] == "(" and words.starts[word] == words.ends[word - 1] for word in positions)
    code = calls + sum(form in _CODE for form in forms) - 2 * len(_TAG_OF_PROSE.findall("".join(forms)))
    numbers = sum(form.isdigit() for form in forms)
    return 8 * code < len(forms) and numbers < len(letters) and _is_english(letters, vocabulary)


def _is_english(forms: list[str], vocabulary: Vocabulary) -> bool:
    """The encoder's vocabulary has most English words whole, and breaks those of other languages into pieces."""
    if 2 * sum(len(form) for form in forms if form[0] > _LAST_LATIN) >= sum(map(len, forms)):
        return False
    english = sum(form.lower() in _ENGLISH for form in forms)
    common = [form for form in forms if form.islower()]
    strange = sum(form in _FOREIGN or len(vocabulary.pieces(form)) > 1 for form in common)
    foreign = sum(form in _FOREIGN for form in common)
    return foreign <= max(1, english) and (strange <= 2 * english or 2 * strange <= len(common))
