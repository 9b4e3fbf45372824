"""The head scores each subject and value on its own. Here a document's candidates are weighed together."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kgupdate.entities.text import fold, singular
from kgupdate.extract.candidate import Candidate
from kgupdate.extract.words import Words
from kgupdate.ontology import Relation
from kgupdate.records import Entity

_YEAR = re.compile(r"(?:in|for|of|\() (?:[A-Z][a-z]+ )?([12]\d{3})")
_RIVALRY = 2
"""How steeply a candidate loses to a stronger one that rules it out."""


def reconcile(candidates: Iterable[Candidate], words: Words) -> list[Candidate]:
    """One candidate for each subject, relation and value, in text order."""
    weighed = _one_value_each(_best_of_each_fact(_one_subject_each(list(candidates), words), words), words)
    return sorted(weighed, key=lambda candidate: (candidate.span, candidate.relation.name, candidate.subject.id))


def _against(candidate: Candidate, rival: float) -> Candidate:
    return candidate._replace(score=candidate.score * (candidate.score / rival) ** _RIVALRY)


def _one_subject_each(candidates: list[Candidate], words: Words) -> Iterator[Candidate]:
    """One "actor" in the text is said of one person, while "actors" may be said of several."""
    strongest: dict[tuple[Relation, int], float] = defaultdict(float)
    for phrase in (candidate for candidate in candidates if candidate.relation.kind == "phrase"):
        for word in range(*phrase.span):
            strongest[phrase.relation, word] = max(strongest[phrase.relation, word], phrase.score)
    for candidate in candidates:
        forms = words.forms[slice(*candidate.span)]
        if candidate.relation.kind == "phrase" and all(singular(form) == form for form in forms):
            yield _against(candidate, max(strongest[candidate.relation, word] for word in range(*candidate.span)))
        else:
            yield candidate


def _best_of_each_fact(candidates: Iterable[Candidate], words: Words) -> Iterator[Candidate]:
    """The two directions of a fact share their scores."""
    best: dict[tuple[Entity, str | None, object], Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        value = candidate.object or (fold(words.written(candidate.span)), _year_after(candidate, words))
        best.setdefault((candidate.subject, candidate.relation.name, value), candidate)
    for candidate in best.values():
        if candidate.object and candidate.relation.inverse:
            reverse = best.get((candidate.object, candidate.relation.inverse, candidate.subject))
            score = (candidate.score + (reverse.score if reverse else 0)) / 2
            ended = (candidate.ended + (reverse or candidate).ended) / 2
            yield candidate._replace(score=score, ended=ended, other_end=reverse.span if reverse else None)
        else:
            yield candidate


def _year_after(candidate: Candidate, words: Words) -> str | None:
    """A prize that was won "in 2004", and again "in 2009", is two facts."""
    after = " ".join(words.forms[candidate.span.end : candidate.span.end + 3])
    found = _YEAR.match(after) if candidate.relation.qualified_by_year else None
    return found[1] if found else None


def _one_value_each(candidates: Iterable[Candidate], words: Words) -> Iterator[Candidate]:
    """Someone is born in one place. A value that holds the likeliest one only says it more finely."""
    likeliest: dict[tuple[Entity, Relation], Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        rival = likeliest.setdefault((candidate.subject, candidate.relation), candidate)
        ruled_out = candidate.relation.functional and not _holds(candidate, rival, words)
        yield _against(candidate, rival.score) if ruled_out else candidate


def _holds(candidate: Candidate, other: Candidate, words: Words) -> bool:
    return {*fold(words.written(other.span))} <= {*fold(words.written(candidate.span))}
