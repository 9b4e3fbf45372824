"""The names of organisations and facilities: which single one out, and which can be one body's."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgupdate.entities import japanese, japanese_bodies
from kgupdate.entities.countries import country_named, split_countries
from kgupdate.entities.text import FILLERS, contains, fold, singular

_LEGAL_FORMS = frozenset(
    """inc incorporated corp corporation co company ltd limited plc llc llp lp gmbh ag sa nv bv pty spa fc oy oyj
    ab asa aps se kgaa sarl srl pte pvt sdn bhd pjsc ojsc and""".split()  # as in "Acme & Co."
)
_WORD = re.compile(r"\w+")
_SPELLED_OUT = {
    "us": ("united", "states"),
    "uk": ("united", "kingdom"),
    "un": ("united", "nations"),
    "eu": ("european", "union"),
    "utd": ("united",),
}
# Words of which many countries make the same names: "Supreme Court", "Green Party", "Ministry of Health".
_GENERIC = frozenset(
    map(
        singular,
        """senate house congress parliament assembly council cabinet government court supreme high appeal
        constitutional ministry department office agency bureau commission committee board authority service
        police army navy air force armed military marine corps guard coast fire national federal central state
        bank reserve treasury representatives commons lords legislature legislative chamber deputies city county
        district foreign affairs interior home defence defense justice health education finance transport
        transportation energy agriculture environment trade commerce security intelligence public electoral
        election party democratic democrat republican liberal conservative labour labor green socialist social
        communist christian people libertarian progressive tory new union university college school hospital
        church football association federation team league sheriff general attorney judiciary
        airport museum stadium library station prison embassy""".split(),
    )
)
_ONLY_AMERICAN = [
    frozenset(name.split())
    for name in (
        "central intelligence agency",
        "federal reserve",
        "national football league",
        "national security agency",
        "state department",
    )
]
_MOSTLY_AMERICAN = frozenset({"republican"})
"""In a story about another country, this is as often the American party as one of its own."""
_OF_THE_UN = (frozenset({"security", "council"}), frozenset({"general", "assembly"}))
_KINDS_OF_BODY = frozenset(
    """agency airport association authority bank board bureau center centre chapter church club college commission
    committee company corporation council court department embassy foundation group hall hospital hotel institute
    ministry museum network news ngo office organisation organization partnership party plant prison school society
    state station trust union university""".split()
)
# Words that a second mention leaves out: "Labour" for "Labour Party". "Sony" is not "Sony Pictures".
_DESCRIPTORS = frozenset(
    """party group holding company corporation inc university college club football fc ac afc city united town
    computer system motor airline airway international technology software entertainment bank newspaper magazine
    agency news service representative movement band team enterprise industrie communication network royal
    shipping air line energy oil steel mining radio food pharmaceutical insurance department federal national
    market store institution chemical""".split()
)
_OF_A_TEAM = frozenset({"national", "football", "team"})
_AMERICAN_ENDINGS = {"isation": "ization", "our": "or", "mme": "m", "ence": "ense", "tre": "ter"}
_BRITISH_ENDING = re.compile(rf"(?<=\w{{3}})(?:{'|'.join(_AMERICAN_ENDINGS)})$")


class _Generic(NamedTuple):
    countries: tuple[str, ...]
    words: frozenset[str]


@lru_cache(maxsize=50_000)
def body_words(name: str) -> tuple[str, ...]:
    """The name without "the" and its legal form."""
    name = japanese.without_legal_form(name) if japanese.is_japanese(name) else name
    words = [part for word in fold(name) for part in _SPELLED_OUT.get(word, (word,))]
    while len(words) > 1 and words[-1] in _LEGAL_FORMS:
        words.pop()
    return tuple(words[1:] if len(words) > 1 and words[0] == "the" else words)


def is_legal_form(ending: str) -> bool:
    """Such as "Inc.", "S.A." or "& Co. Ltd". It is asked of every tracked name, so it does without `fold`."""
    words = _WORD.findall(ending.lower().replace(".", "").replace("&", " and "))
    return bool(words) and _LEGAL_FORMS.issuperset(words)


@lru_cache(maxsize=50_000)
def _as_generic(name: str) -> _Generic | None:
    """None unless the name is made of generic words and countries alone."""
    if japanese.is_japanese(name) and (split := japanese_bodies.split_generic(name)):
        country, body = split
        return _Generic((country,) if country else (), frozenset([body]))
    countries, others = split_countries(body_words(name))
    words = frozenset(singular(word) for word in others) - FILLERS
    if not words or not words <= _GENERIC:
        return None
    countries = countries or (("United States",) if words in _ONLY_AMERICAN else ())
    spelled_one_way = {{"democrat": "democratic", "defense": "defence"}.get(word, word) for word in words}
    return _Generic(countries, frozenset(spelled_one_way - {"party"} or spelled_one_way))


def is_distinctive(name: str) -> bool:
    if generic := _as_generic(name):
        return bool(generic.countries)
    # A country's name alone is one of its many teams.
    return country_named(name) is None and not is_common_noun(name)


def is_common_noun(name: str) -> bool:
    """Such as "the Trust", which stands for a name that was given elsewhere."""
    return len(fold(name)) == 1 and singular(fold(name)[0]) in _KINDS_OF_BODY


def within_country(name: str, country: str | None) -> str:
    """Make a generic name distinctive by the country that its story is about: "Senate (Canada)"."""
    generic = _as_generic(name)
    if not generic or generic.countries or generic.words in _OF_THE_UN or is_common_noun(name):
        return name
    if generic.words == _MOSTLY_AMERICAN:
        country = "United States" if country in (None, "United States") else None
    if not country:
        return name
    return japanese_bodies.with_country(name, country) if japanese.is_japanese(name) else f"{name} ({country})"


def key(name: str) -> str:
    if (generic := _as_generic(name)) and generic.countries:
        return " ".join([*fold(" ".join(generic.countries)), *sorted(generic.words)])
    return " ".join(body_words(name))


def rough_key(name: str) -> str:
    """Equal for British and American spellings, and whatever the spaces, "the", "and" or plurals of a longer name."""
    words = key(name).split()
    words = [singular(word) for word in words if word not in ("the", "and")] if len(words) > 2 else words
    return "".join(_BRITISH_ENDING.sub(lambda ending: _AMERICAN_ENDINGS[ending[0]], word) for word in words)


def is_acronym(name: str) -> bool:
    return name.isupper() and not japanese.is_japanese(name) and len(fold(name)) == 1 and 1 < len(fold(name)[0]) <= 7


@lru_cache(maxsize=50_000)
def _initials(name: str) -> frozenset[str]:
    countries, without_country = split_countries(fold(name))
    return frozenset(
        "".join(word[0] for word in words if keep_fillers or word not in FILLERS)
        for words in (fold(name), body_words(name), without_country if countries else ())
        for keep_fillers in (False, True)
    )


def abbreviates(acronym: str, name: str) -> bool:
    return is_acronym(acronym) and len(fold(name)) > 1 and fold(acronym)[0] in _initials(name)


def shortens(short: str, full: str) -> bool:
    words, all_words = (tuple(map(singular, body_words(name))) for name in (short, full))
    return contains(all_words, words) or abbreviates(short, full)


def same_body(short: str, full: str) -> bool:
    """Whether `short` is `full` without the words that only describe it."""
    if abbreviates(short, full) or key(short) == key(full):
        return True
    if not shortens(short, full):
        return False
    harmless = {singular(word) for word in body_words(short)} | FILLERS | _DESCRIPTORS
    countries, others = split_countries(body_words(full))
    # "Sony Australia" is a branch of Sony, as "UN Radio" is of the UN, but "the Australian Senate" is the Senate.
    is_station = is_acronym(short) and "radio" in others
    branch = (countries or is_station) and is_distinctive(short) and fold(full)[0] == fold(short)[0]
    return not branch and all(word in harmless or singular(word) in harmless for word in others)


def _drops_opening(short: str, full: str) -> bool:
    """The "Astros" are the Houston Astros, but York University is not New York University."""
    words = body_words(short)
    brief = len(words) == 1 or singular(words[-1]) != words[-1] or not is_distinctive(short)
    return brief and body_words(full)[-len(words) :] == words


def _is_brief_for(short: str, full: str) -> bool:
    """A country's name may stand for Team Canada, but not for Air Canada."""
    if country_named(short):
        return same_body(short, full) and _OF_A_TEAM.issuperset(split_countries(body_words(full))[1])
    return same_body(short, full) or _drops_opening(short, full)


def nest(one: str, other: str) -> bool:
    if _is_brief_for(one, other) or _is_brief_for(other, one):
        return True
    a, b = _as_generic(one), _as_generic(other)
    if a is None or b is None:
        return False
    return a.words == b.words and (a.countries == b.countries or not (a.countries and b.countries))


def are_spellings(one: str, other: str) -> bool:
    """TradeMe and Trade Me, or the same words in another order."""
    a, b = body_words(one), body_words(other)
    return "".join(a) == "".join(b) or (len(a) > 1 and set(a) - FILLERS == set(b) - FILLERS)
