"""What the likeness model sees of two statements of one subject and relation."""

import math
import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rapidfuzz import fuzz

from kgupdate.dates import last_day
from kgupdate.entities import names
from kgupdate.entities.body_names import body_words, is_acronym
from kgupdate.entities.countries import country_around, split_countries
from kgupdate.entities.text import FILLERS, fold, is_slip, singular
from kgupdate.novelty import thesaurus
from kgupdate.novelty.claims import Claim, are_office_and_post, qualifiers_differ, sole_type
from kgupdate.novelty.phrases import Phrase, is_office, is_post, names_role, read_phrase
from kgupdate.novelty.values import Value, were_told_apart

Features = dict[str, float]
SPECIALITIES = "two specialities"
"""As physicist and chemist are, or sales director and finance director. They are never merged without review."""
CORROBORATING = "shared words", "spelling", "same stem", "compound", "broader word", "same tie", "shared names", "cause"
Similarity = Callable[[Phrase, Phrase], float]

_NAME = r"[A-Z][\w&.'\u2019-]*(?: (?:of |the |al-)?[A-Z][\w&.'\u2019-]*){0,8}"
_NAME_AFTER = re.compile(rf"(?: and [\w-]+)? (?:of|at|for|with|in) (?:the )?(?:[a-z-]+ ){{0,2}}({_NAME})")
_NAME_BEFORE = re.compile(rf"({_NAME}) (?:[a-z-]+ )?$")
_NO_NAMES = FILLERS | {"former", "he", "she", "his", "her"}
_REACH = 100
_STEM = 5
_EPITHETS = frozenset("star icon legend personality".split())
_RULERS = frozenset({"president", "prime-minister"})
_NO_COUNTRY = frozenset("opposition army military staff majority minority rebel".split())
_USUAL_DAYS_APART = 30


class Wording(NamedTuple):
    """A claim, with whatever is known of where it was stated."""

    claim: Claim
    written: str = ""
    sentence: str | None = None
    document: str | None = None
    date: str | None = None


class _Context(NamedTuple):
    words: frozenset[str]
    capitalised: frozenset[str]
    tied_to: frozenset[str]
    """The words of the name that the title stands beside: "IAEA chief", "head of the IAEA"."""


def of_phrases(new: Wording, known: Wording, similarity: Similarity) -> Features | None:
    """None where they can't be one fact."""
    a, b = read_phrase(new.claim.value.text), read_phrase(known.claim.value.text)
    if a.excludes(b) or new.claim.subject.iri != known.claim.subject.iri or are_office_and_post(new.claim, known.claim):
        return None
    other_body = qualifiers_differ(new.claim.qualifier, known.claim.qualifier)
    if (other_body and not _one_name_holds_other(new.claim.qualifier, known.claim.qualifier)) or _name_two_things(
        new, known
    ):
        return None
    here, there = _context(new), _context(known)
    rests = a._replace(words=a.words - b.words), b._replace(words=b.words - a.words)
    unshared = list(product(*(rest.words for rest in rests)))
    slip = any(is_slip(*pair) for pair in unshared)
    both_differ = bool(a.words & b.words and rests[0].words and rests[1].words)
    modifiers = a.words - {a.head}, b.words - {b.head}
    vague = not (names_role(a.head) and names_role(b.head))
    kin = a.head in thesaurus.broader([b.head]) or b.head in thesaurus.broader([a.head])
    cause = new.claim.relation.states_death
    offices = is_office(new.claim.value.text) + is_office(known.claim.value.text)
    if offices == 2 and not (vague or kin or is_slip(a.head, b.head)):
        return None
    if _leads_no_country(a, b) or _leads_no_country(b, a):
        return None
    return {
        "similarity": similarity(a, b),
        "same head": a.head == b.head,
        "shared words": _overlap(a.words, b.words),
        "spelling": slip,
        "same stem": any(len(x) >= _STEM and x[:_STEM] == y[:_STEM] for x, y in unshared),
        "compound": any(len(x) > _STEM and y.endswith(x) for pair in unshared for x, y in (pair, pair[::-1])),
        "each has more": both_differ,
        "similarity of the rest": similarity(*rests) if both_differ else 0,
        "each has a name": both_differ and _each_has_a_name(new.claim.value.text, known.claim.value.text),
        "broader head": kin,
        "broader word": bool(a.words & thesaurus.broader(b.words) or b.words & thesaurus.broader(a.words)),
        "other modifiers": all(modifiers) and modifiers[0].isdisjoint(modifiers[1]),
        "vague": vague,
        "one office": offices == 1,
        "same tie": bool((here.tied_to | modifiers[0]) & there.tied_to or here.tied_to & modifiers[1]),
        "vague with same tie": vague and bool(here.tied_to & there.tied_to),
        "other ties": bool(here.tied_to and there.tied_to) and here.tied_to.isdisjoint(there.tied_to),
        "tie in other sentence": bool(here.tied_to & there.capitalised or there.tied_to & here.capitalised),
        "shared names": _overlap(here.capitalised, there.capitalised),
        "side by side": _holds(here, known) or _holds(there, new),
        "same document": new.document is not None and new.document == known.document,
        "time apart": math.log1p(_days_apart(new.date, known.date)) / 8,
        SPECIALITIES: not (kin or vague or cause or slip) and _are_specialities(a, b, both_differ),
        "other body": other_body,
        "cause": cause,
        "award": new.claim.relation.qualified_by_year,
    }


def _leads_no_country(post: Phrase, office: Phrase) -> bool:
    """A "leader" may be the prime minister, but the "opposition leader" is not, nor is the "army chief" president."""
    return office.head in _RULERS and bool(post.words & _NO_COUNTRY - office.words)


def of_bodies(new: Claim, known: Claim) -> Features | None:
    """For two claims that tie one person to organisations. None unless their names are akin."""
    if new.subject.iri == known.subject.iri:
        one, other, types = new.value, known.value, new.relation.value_types
    elif new.value.iri == known.value.iri:
        one, other, types = new.subject, known.subject, new.relation.subject_types
    else:
        return None
    # Of a company's subsidiaries and partners, many have names that are akin.
    of_a_person = frozenset(["person"]) in (new.relation.subject_types, new.relation.value_types)
    if sole_type(types) != "organization" or not of_a_person or qualifiers_differ(new.qualifier, known.qualifier):
        return None
    if were_told_apart(one, other, None):
        return None
    (countries, a), (other_countries, b) = _name_words(one.text), _name_words(other.text)
    common = set(a) & set(b)
    initials = _initials_fit(one.text, b) or _initials_fit(other.text, a)
    numbers = [{word for word in words if word[0].isdigit()} for words in (a, b)]
    if not (initials or (common and not _each_has_a_name(one.text, other.text))) or numbers[0] != numbers[1]:
        return None
    areas = countries | _regions(one.text), other_countries | _regions(other.text)
    if all(areas) and areas[0].isdisjoint(areas[1]):
        return None
    return {
        "shared words": _overlap(frozenset(a), frozenset(b)),
        "contained": common in ({*a}, {*b}),
        "same opening": a[0] == b[0],
        "same ending": a[-1] == b[-1],
        "spelling": _nearly(fuzz.ratio(" ".join(a), " ".join(b))),
        "initials": initials,
        "only generic words shared": bool(common) and not names.is_distinctive(" ".join(common), None),
    }


@lru_cache(maxsize=20_000)
def _name_words(name: str) -> tuple[frozenset[str], tuple[str, ...]]:
    countries, others = split_countries(body_words(name))
    words = tuple(singular(word) for word in others if word not in FILLERS)
    return frozenset(countries), words or body_words(name)


def _one_name_holds_other(one: Value | None, other: Value | None) -> bool:
    if one is None or other is None:
        return False
    a, b = _name_words(one.text)[1], _name_words(other.text)[1]
    return {*a} <= {*b} or {*b} <= {*a} or _initials_fit(one.text, b) or _initials_fit(other.text, a)


def _regions(name: str) -> set[str]:
    return {word for word in fold(name) if country_around(word)}


def _are_specialities(one: Phrase, other: Phrase, both_differ: bool) -> bool:
    if one.head == other.head:
        return both_differ and is_post(one.head)
    return bool(thesaurus.broader([one.head]) & thesaurus.broader([other.head]) - _EPITHETS)


def _each_has_a_name(one: str, other: str) -> bool:
    """A capitalised word that the other lacks, as in "Emmy Award" and "Grammy Award"."""
    words = _terms(one), _terms(other)
    own = (_terms(" ".join(re.findall(r"\b[A-Z]\w+", text))) - FILLERS - (words[0] & words[1]) for text in (one, other))
    return all(any(word.islower() for word in found) for found in own)  # a country's name is not in lower case


def _initials_fit(acronym: str, words: tuple[str, ...]) -> bool:
    """Loosely, as "PNA" fits "Palestinian Authority"."""
    initials = "".join(word[:1] for word in words)
    return is_acronym(acronym) and len(words) > 1 and fuzz.ratio(fold(acronym)[0], initials) >= 80


@lru_cache(maxsize=20_000)
def _context(wording: Wording) -> _Context:
    claim, sentence = wording.claim, wording.sentence or ""
    before, found, after = sentence.partition(wording.written or claim.value.text)
    beside = (_NAME_BEFORE.search(before[-_REACH:]), _NAME_AFTER.match(after[:_REACH])) if found else ()
    ties = [*(name[1] for name in beside if name), *([claim.qualifier.text] if claim.qualifier else [])]
    own = {*fold(claim.subject.text), *_NO_NAMES}
    countries = split_countries(fold(claim.value.text))[0]
    capitalised = _terms(" ".join(re.findall(r"(?<=.)\b[A-Z][\w-]+", before + " " + after)))
    return _Context(
        frozenset(fold.__wrapped__(sentence)), capitalised - own, _terms(" ".join(ties)).union(countries) - own
    )


def _terms(text: str) -> frozenset[str]:
    countries, others = split_countries(fold.__wrapped__(text)) if text else ((), ())
    return frozenset([*countries, *map(singular, others)])


def _name_two_things(one: Wording, other: Wording) -> bool:
    """As "Minister of Health" and "Minister of Defence" do, or the awards of two years."""
    named = [re.findall(r" (?:of|at|for|in) (?:the )?([A-Z].*)|(\d+)", w.claim.value.text) for w in (one, other)]
    words = [_terms(" ".join(map("".join, found))) - FILLERS for found in named]
    return all(words) and words[0].isdisjoint(words[1])


def _holds(context: _Context, wording: Wording) -> bool:
    return context.words.issuperset(fold(wording.written or wording.claim.value.text))


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(1, len(one | other))


def _nearly(percent: float) -> float:
    return max(0, percent - 70) / 30


def _days_apart(one: str | None, other: str | None) -> int:
    if not (one and other):
        return _USUAL_DAYS_APART
    return abs((date.fromisoformat(last_day(one)) - date.fromisoformat(last_day(other))).days)
