"""Notice a fact that its sentence only asks about or supposes."""

import re

from kgupdate.extract.candidate import Candidate
from kgupdate.extract.words import Words

_SUPPOSING = re.compile(r"(?:^\W*(?:Is|Was|Did|Does|Has|Had|Should)|\b(?i:if|whether|unless)) ([^,;:(]*)")
_TITLES = r"(?:[A-Z][\w.]* )*"
_PREDICATE = r"(?!of |from |at )(.*)"


def is_supposed(candidate: Candidate, words: Words) -> bool:
    """True of "If Ann Lee becomes chair", and false of "If chair Ann Lee resigns", which takes her post for granted."""
    value, subject, other = candidate.span, candidate.subject, candidate.object
    ends = [(subject, other.names), (other, subject.names)] if other else [(subject, (words.written(value),))]
    clauses = _SUPPOSING.findall(words.written(words.around(value)))
    return any(_says(clause, who.names, what) for clause in clauses for who, what in ends if who.type == "person")


def _says(clause: str, of_whom: tuple[str, ...], what: tuple[str, ...]) -> bool:
    """Whether the clause opens with the one, and has the other in its predicate."""
    found = (re.match(rf"{_TITLES}{re.escape(name)} {_PREDICATE}", clause) for name in of_whom)
    return any(name in match[1] for match in found if match for name in what)
