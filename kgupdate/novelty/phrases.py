"""Compare titles, awards and causes of death."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgupdate.entities.countries import split_countries
from kgupdate.entities.text import FILLERS, fold, singular
from kgupdate.novelty import thesaurus
from kgupdate.novelty.values import Match, by_containment

_IDLE = FILLERS | set(
    """former ex then current new late longtime veteran famous famed renowned legendary celebrated acclaimed
    great wonderful brilliant talented popular prominent noted leading beloved prestigious young""".split()
)
_RANKS = frozenset("vice deputy assistant associate under shadow lieutenant junior emeritus supporting".split())
_OPPOSITES = [
    frozenset(pair.split("/"))
    for pair in "majority/minority gold/silver gold/bronze silver/bronze state/federal offensive/defensive".split()
]
_SENATE_RANKS = frozenset({"junior"})
_TRAILING = frozenset({"elect", "designate"})
_PROVISIONAL = _TRAILING | {"acting", "interim", "caretaker", "incoming"}
_PUBLIC_OFFICES = frozenset("prime-minister mayor senator parliamentarian king queen emperor".split())
_PUBLIC_IF_OF_A_COUNTRY = frozenset({"president", "chancellor"})
_OFFICES = frozenset(
    """president prime-minister minister secretary secretary-general governor governor-general mayor
    senator representative parliamentarian ambassador envoy chancellor king queen emperor leader speaker chair
    attorney-general chief-of-staff chief-executive chief-financial-officer chief-operating-officer
    chief-technology-officer commissioner spokesperson councillor chief head director-general head-of-state
    press-secretary first-lady""".split()
)
# Titles that count only as a phrase's head: a general manager is no general.
_ONLY_AS_HEAD = _OFFICES | set("general major private executive principal model pilot student doctor".split())
_COMPANY_POSTS = frozenset(
    """chief-executive chief-financial-officer chief-operating-officer chief-technology-officer chair president
    director manager coach""".split()
)
_UNSPECIFIC_ROLES = frozenset("head boss chief leader executive official officer".split())
_PARTICLE = re.compile(r"(?<=[a-z])[- ](up|out|off)\b")
"""Start-up, start up and startup are one word."""
_HEAD_ENDS = re.compile(r"[,(]| (?:of|for|in|at|to|on|from) ")
_RANK_BEFORE_NAME = re.compile(
    r"\b(spokes\w+|lawyer|chief|head|expert|officer|official|investigator|soldier|dictator"
    r"|(?i:commander|leader|chair\w*|president|minister))"
    r"(?:[ -](?:Lieut|Lt|Maj|Brig|Col|Gen|Capt|Sergeant|Sgt|Lance|Corporal|Cpl|Adm|Rear|Commander|Commodore|Cmdr"
    r"|Sen|Prof|President|King|Ayatollah|Mullah)[a-z]*\.?)+$"
)
"""In "spokesman Major General Caldwell", the rank is a title of its own."""
_SINGULARS = {
    r"((?<!mast)er|or|ist|yst|ian|[ae]nt|ive|eur|aut|pilot|person|attorney|jockey|athlete|umpire|cardinal)s$": r"\1",
    r"(MP|CEO|aide|judge|justice|general|award|medal|prize|title)s$": r"\1",
    r"(coach|tress)es$": r"\1",
    r"(deput|\blad|secretar)ies$": r"\1y",
    r"(s|chair|church|police|wo)men$": r"\1man",
}
"""By the endings of titles and awards alone, so that "Masters" and "head injuries" stay as they are."""


class Phrase(NamedTuple):
    words: frozenset[str]
    head: str
    countries: frozenset[str]

    def excludes(self, other: "Phrase") -> bool:
        """Another rank or another country makes it another post, however well the rest agrees."""
        ranks = (self.words ^ other.words) & _RANKS - (_SENATE_RANKS if self.head == "senator" == other.head else set())
        opposed = any(pair <= self.words ^ other.words and not pair <= self.words for pair in _OPPOSITES)
        return bool(
            ranks or opposed or (self.countries and other.countries and self.countries.isdisjoint(other.countries))
        )


def _words(text: str) -> tuple[tuple[str, ...], list[str]]:
    countries, others = split_countries(fold(_PARTICLE.sub(r"\1", text)))
    return countries, [singular(word) for word in thesaurus.terms(others) if word not in _IDLE]


@lru_cache(maxsize=20_000)
def read_phrase(text: str) -> Phrase:
    countries, words = _words(text)
    words = words or list(fold(text))
    opening = [word for word in _words(_HEAD_ENDS.split(text)[0])[1] if word in words and word not in _TRAILING]
    # An office has a jurisdiction, while "English actor" only describes.
    return Phrase(frozenset(words), (opening or words[:1])[-1], frozenset(countries if _OFFICES & {*words} else ()))


@lru_cache(maxsize=20_000)
def as_value(written: str) -> str:
    """What holds of one subject: each of two "chess players" is a chess player, and a "Sen." is a Senator."""
    text = thesaurus.spelled_out(_RANK_BEFORE_NAME.sub(r"\1", " ".join(written.split())))
    head = _HEAD_ENDS.split(text)[0]
    rest = text[len(head) :]
    for plural, one in _SINGULARS.items():
        head = re.sub(plural, one, head, flags=re.IGNORECASE)
    return head + rest


def compare_phrases(new: str, known: str) -> Match:
    a, b = read_phrase(new), read_phrase(known)
    if a.excludes(b):
        return Match.DIFFERENT
    if a.words == b.words:
        return by_containment(len(a.countries) >= len(b.countries), len(a.countries) <= len(b.countries))
    return by_containment(_narrows(a, b), _narrows(b, a))


def _narrows(longer: Phrase, shorter: Phrase) -> bool:
    """An "adviser to the president" holds the word, but is no president."""
    return shorter.words < longer.words and (longer.head in shorter.words or shorter.head not in _ONLY_AS_HEAD)


def is_narrower(new: str, known: str) -> bool:
    """By the thesaurus, as "columnist" is than "journalist"."""
    a, b = read_phrase(new), read_phrase(known)
    return b.head in thesaurus.broader([a.head]) and a.head not in thesaurus.broader([b.head])


def is_office(title: str) -> bool:
    """A post that someone holds, as against an occupation."""
    return bool(read_phrase(title).words & _OFFICES)


def is_public_office(title: str) -> bool:
    """One that is held in a state, and at no organisation: a "Labour Prime Minister" is not the party's."""
    _, head, countries = read_phrase(title)
    return head in _PUBLIC_OFFICES or (bool(countries) and head in _PUBLIC_IF_OF_A_COUNTRY)


def is_provisional(title: str) -> bool:
    return not _PROVISIONAL.isdisjoint(read_phrase(title).words)


def names_jurisdiction(title: str) -> bool:
    return bool(read_phrase(title).countries)


def is_specific(phrase: str) -> bool:
    """Says enough to tell one Smith from another: "Governor of Ohio", and not "spokesman"."""
    return len(read_phrase(phrase).words) + len(read_phrase(phrase).countries) > 1


def is_company_post(title: str) -> bool:
    """One that many bodies have, so that it says little without the body's name."""
    return read_phrase(title).head in _COMPANY_POSTS and not names_jurisdiction(title)


def is_post(title: str) -> bool:
    return is_office(title) or is_company_post(title)


def names_role(title: str) -> bool:
    return not read_phrase(title).words <= _UNSPECIFIC_ROLES
