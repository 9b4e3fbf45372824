"""Tell English prose from text on which the model would only guess."""

from collections.abc import Sequence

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
_LAST_LATIN = "\u024f"


def is_english_prose(forms: Sequence[str]) -> bool:
    """Errs towards yes: a headline may have no function word at all."""
    words = [form for form in forms if form.isalpha()]
    english = sum(word.lower() in _ENGLISH for word in words)
    foreign = sum(word in _FOREIGN for word in words)
    other_script = sum(len(word) for word in words if word[0] > _LAST_LATIN)
    return (
        foreign <= max(1, english)
        and 2 * other_script < sum(map(len, words))
        and 8 * sum(form in _CODE for form in forms) < len(forms)
    )
