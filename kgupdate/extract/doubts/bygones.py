"""Notice a post that its sentence gives as held back then. Nothing says that it has ended, nor that it hasn't."""

import re

from kgupdate.dates import YEAR_IN_PROSE
from kgupdate.extract.candidate import Candidate
from kgupdate.extract.doubts.parties import ONE as HOLDER
from kgupdate.extract.doubts.parties import marked
from kgupdate.extract.words import Words
from kgupdate.novelty.phrases import is_post

_YEARS_IN_A_POST = 5
_OPENS_WITH_A_YEAR = re.compile(rf"(?:In|On|During|Back in) (?:\w+,? ){{0,2}}{YEAR_IN_PROSE.pattern}")
_STILL = re.compile(r"\b(?:now|current(?:ly)?|since|still|today)\b")
_BACK_THEN = re.compile(
    rf"\b(?:[Tt]hen-|(?:[Tt]he|of|to|for|by|under|'s) then |[Tt]he late )(?:[\w.-]+ ){{0,4}}{HOLDER}(?!['\u2019])"
    rf"|{HOLDER}, [^,;.]{{1,80}} at th(?:e|at) time\b(?! of)"
)


def is_bygone(candidate: Candidate, words: Words, day: str | None) -> bool:
    """True of "Ann Lee, its chair at the time", and of "In 1998, its chair Ann Lee" when that is long before `day`."""
    if candidate.has_ended or not _states_a_post(candidate, words):
        return False
    sentence = words.written(words.around(candidate.span))
    dated = _OPENS_WITH_A_YEAR.match(sentence)
    if dated and day and int(day[:4]) - int(dated[1]) >= _YEARS_IN_A_POST and not _STILL.search(sentence):
        return True
    people = (end for end in (candidate.subject, candidate.object) if end and end.type == "person")
    return _BACK_THEN.search(marked(sentence, dict.fromkeys(people, HOLDER))) is not None


def _states_a_post(candidate: Candidate, words: Words) -> bool:
    """An occupation is for life, and a post is not."""
    if candidate.relation.name == "title":
        return is_post(words.written(candidate.span))
    return candidate.relation.name in ("employeeOf", "topMember")
