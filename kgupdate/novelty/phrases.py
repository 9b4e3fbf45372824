"""Compare titles, awards and causes of death."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgupdate.entities.countries import split_countries
from kgupdate.entities.text import FILLERS, fold, singular
from kgupdate.novelty.values import Match, by_containment

# Each wording on the left is read as the one on the right. A hyphen binds words into one name.
_WORDINGS = {
    "ceo|chief executive officer|chief exec|chief executive": "chief-executive",
    "cfo|chief financial officer|finance chief": "chief-financial-officer",
    "coo|chief operating officer": "chief-operating-officer",
    "cto|chief technology officer|chief technical officer": "chief-technology-officer",
    "pm|prime minister|taoiseach": "prime-minister",
    "vp": "vice president",
    "mp|member of parliament": "parliamentarian",
    "attorney general": "attorney-general",
    "secretary general|general secretary": "secretary-general",
    "governor general": "governor-general",
    "chief of staff": "chief-of-staff",
    "chairman|chairwoman|chairperson": "chair",
    "spokesman|spokeswoman": "spokesperson",
    "congressman|congresswoman|rep": "representative",
    "businessman|businesswoman": "businessperson",
    "actress": "actor",
    "attorney|solicitor": "lawyer",
    "football player|soccer player": "footballer",
    "sen": "senator",
    "gov": "governor",
    "gen": "general",
    "lt": "lieutenant",
    "col": "colonel",
    "sgt": "sergeant",
    "capt": "captain",
    "prof": "professor",
    "defense": "defence",
    "advisor": "adviser",
    "oscar": "academy award",
    "myocardial infarction": "heart attack",
    "shooting|gunshot wound|gunshot wounds|gunshot|gunned down": "shot",
    "stabbing|stab wound|stab wounds": "stabbed",
    "assassination": "assassinated",
    "drowning": "drowned",
    "hanging": "hanged",
    "execution": "executed",
    "murder": "murdered",
    "accident|collision": "crash",
    "tumor": "tumour",
    "leukemia": "leukaemia",
}
_READ_AS = {wording: meaning for wordings, meaning in _WORDINGS.items() for wording in wordings.split("|")}
_WORDING = re.compile(rf"\b({'|'.join(sorted(_READ_AS, key=len, reverse=True))})\b")
_IDLE = FILLERS | set(
    """former ex then current new late longtime veteran famous famed renowned legendary celebrated acclaimed
    great wonderful brilliant talented popular prominent noted leading beloved prestigious young""".split()
)
# With one of these words it is another office, however well the rest agrees.
_RANKS = frozenset("vice deputy assistant associate under shadow lieutenant junior emeritus supporting".split())
_OFFICES = frozenset(
    """president prime-minister premier minister secretary secretary-general governor governor-general mayor
    senator representative parliamentarian ambassador envoy chancellor king queen emperor leader speaker chair
    attorney-general chief-of-staff chief-executive chief-financial-officer chief-operating-officer
    chief-technology-officer commissioner spokesperson councillor chief head""".split()
)
# Titles that count only as a phrase's head: a general manager is no general.
_ONLY_AS_HEAD = _OFFICES | set("general major private executive principal model pilot student doctor".split())
_UNSPECIFIC_ROLES = frozenset("head boss chief leader executive official officer".split())
_HEAD_ENDS = re.compile(r"[,(]| (?:of|for|in|at|to|on|from) ")
_PLURAL = re.compile(
    r"(?:(?<!Mast)er|or|ist|ian|[ae]nt|ive|eur|aut|MP|aide|judge|eneral|[Aa]ward|[Mm]edal|[Pp]rize|itle)s$"
)
_SHORT_TITLES = {"Rep": "Representative", "Sen": "Senator", "Gov": "Governor", "Prof": "Professor", "Gen": "General"}
_SHORT_TITLES |= {"Lt": "Lieutenant", "Col": "Colonel", "Maj": "Major", "Capt": "Captain", "Sgt": "Sergeant"}
_SHORT_TITLE = re.compile(rf"\b({'|'.join(_SHORT_TITLES)})s?\b\.?")


class _Phrase(NamedTuple):
    words: frozenset[str]
    head: str
    countries: frozenset[str]


def _words(text: str) -> tuple[tuple[str, ...], list[str]]:
    countries, others = split_countries(fold(text))
    reworded = _WORDING.sub(lambda found: _READ_AS[found[1]], " ".join(others))
    return countries, [singular(word) for word in reworded.split() if word not in _IDLE]


@lru_cache(maxsize=20_000)
def _read(text: str) -> _Phrase:
    countries, words = _words(text)
    words = words or list(fold(text))
    opening = [word for word in _words(_HEAD_ENDS.split(text)[0])[1] if word in words]
    # An office has a jurisdiction, while "English actor" only describes.
    return _Phrase(frozenset(words), (opening or words[:1])[-1], frozenset(countries if _OFFICES & {*words} else ()))


def as_value(written: str) -> str:
    """What holds of one subject: each of two "chess players" is a chess player, and a "Sen." is a Senator."""
    text = _SHORT_TITLE.sub(lambda short: _SHORT_TITLES[short[1]], " ".join(written.split()))
    head = _HEAD_ENDS.split(text)[0]
    return head[:-1] + text[len(head) :] if _PLURAL.search(head) else text


def compare_phrases(new: str, known: str) -> Match:
    a, b = _read(new), _read(known)
    if (a.words ^ b.words) & _RANKS or (a.countries and b.countries and a.countries.isdisjoint(b.countries)):
        return Match.DIFFERENT
    if a.words == b.words:
        return by_containment(len(a.countries) >= len(b.countries), len(a.countries) <= len(b.countries))
    return by_containment(_narrows(a, b), _narrows(b, a))


def _narrows(longer: _Phrase, shorter: _Phrase) -> bool:
    """An "adviser to the president" holds the word, but is no president."""
    return shorter.words < longer.words and (longer.head in shorter.words or shorter.head not in _ONLY_AS_HEAD)


def is_office(title: str) -> bool:
    """A post that someone holds, as against an occupation."""
    return bool(_read(title).words & _OFFICES)


def names_jurisdiction(title: str) -> bool:
    return bool(_read(title).countries)


def is_specific(phrase: str) -> bool:
    """Says enough to tell one Smith from another: "Governor of Ohio", and not "spokesman"."""
    return len(_read(phrase).words) + len(_read(phrase).countries) > 1


def names_role(title: str) -> bool:
    return not _read(title).words <= _UNSPECIFIC_ROLES
