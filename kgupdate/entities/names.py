"""What a name tells about its bearer: whether it singles one out, and which other names can be the same's."""

import re
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kgupdate.entities import japanese, japanese_bodies
from kgupdate.entities.countries import country_named, split_countries
from kgupdate.entities.text import FILLERS, contains, fold, singular
from kgupdate.records import THING

_HONORIFICS = frozenset("mr mrs ms miss dr prof sir dame rev hon".split())
_GENERATIONS = frozenset("jr sr ii iii iv".split())
_LEGAL_FORMS = frozenset(
    "inc incorporated corp corporation co company ltd limited plc llc llp lp gmbh ag sa nv bv pty spa fc oy oyj".split()
)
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
        "national security agency",
        "federal reserve",
        "national football league",
    )
]
# Words that a second mention leaves out: "Labour" for "Labour Party". "Sony" is not "Sony Pictures".
_DESCRIPTORS = frozenset(
    """party group holding company corporation inc university college club football fc ac afc city united town
    computer system motor airline airway international technology software entertainment bank newspaper magazine
    agency news service representative movement band team enterprise industrie communication network royal
    shipping air line energy oil steel mining radio food pharmaceutical insurance department federal national""".split()
)
_NICKNAMES = [
    set(group.split())
    for group in """william bill billy will|robert bob bobby rob|richard dick rick|james jim jimmy|john jack johnny
    |edward ted teddy ed eddie|anthony tony|michael mike mick|joseph joe|thomas tom tommy|charles chuck charlie
    |stephen steve|steven steve|david dave|andrew andy|margaret maggie|elizabeth liz beth betty|katherine kate kathy
    |lawrence larry|gerald jerry gerry|henry hank|nicholas nick|bernard bernie|daniel dan danny|samuel sam
    |benjamin ben|christopher chris|matthew matt|timothy tim|kenneth ken|donald don|ronald ron|peter pete
    |jeffrey jeff|gregory greg|douglas doug|philip phil|patrick pat|joshua josh|frederick fred
    |edwin ed eddie|edmund ed|alexander alex|albert al|alan al|jonathan jon|raymond ray|russell russ|rudolph rudy
    |susan sue|jennifer jenny|deborah debbie|rebecca becky|vincent vince|stanley stan|walter walt|zachary zach""".split(
        "|"
    )
]


class PersonName(NamedTuple):
    words: tuple[str, ...]
    generation: str | None


@lru_cache(maxsize=50_000)
def _person(name: str) -> PersonName:
    if japanese.has_kanji(name) and "・" not in name:
        return PersonName(japanese.person_words(fold(name)), None)
    words = list(fold(re.sub(r"\.", ". ", name)))
    generation = words.pop() if len(words) > 2 and words[-1] in _GENERATIONS else None
    while len(words) > 1 and words[0] in _HONORIFICS:
        del words[0]
    return PersonName(tuple(words), generation)


@lru_cache(maxsize=50_000)
def body_words(name: str) -> tuple[str, ...]:
    """An organisation's name without "the" and its legal form."""
    name = japanese.without_legal_form(name) if japanese.is_japanese(name) else name
    words = [part for word in fold(name) for part in _SPELLED_OUT.get(word, (word,))]
    while len(words) > 1 and words[-1] in _LEGAL_FORMS | {"and"}:
        words.pop()
    return tuple(words[1:] if len(words) > 1 and words[0] == "the" else words)


@lru_cache(maxsize=50_000)
def _generic_parts(name: str) -> tuple[tuple[str, ...], frozenset[str]] | None:
    """For a name made of generic words and countries alone: those countries, and those words."""
    if japanese.is_japanese(name) and (split := japanese_bodies.split_generic(name)):
        country, body = split
        return (country,) if country else (), frozenset([body])
    countries, others = split_countries(body_words(name))
    words = frozenset(singular(word) for word in others) - FILLERS
    if not words or not words <= _GENERIC:
        return None
    countries = countries or (("United States",) if words in _ONLY_AMERICAN else ())
    spelled_one_way = {{"democrat": "democratic", "defense": "defence"}.get(word, word) for word in words}
    return countries, frozenset(spelled_one_way - {"party"} or spelled_one_way)


def is_distinctive(name: str, kind: str | None) -> bool:
    """False for a name that many bear: a bare surname, or "Senate" without its country."""
    if kind == "person":
        return sum(len(word) > 1 for word in _person(name).words) > 1 or len(_person(name).words) > 2
    if kind == "place":
        return True
    generic = _generic_parts(name)
    # A country's name alone is one of its many teams.
    return bool(generic[0]) if generic else country_named(name) is None


def within_country(name: str, country: str | None) -> str:
    """Make a generic name distinctive: "Senate (Canada)"."""
    generic = _generic_parts(name)
    if not (country and generic) or generic[0]:
        return name
    return japanese_bodies.with_country(name, country) if japanese.is_japanese(name) else f"{name} ({country})"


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


def key(name: str, kind: str | None) -> str:
    """Equal for all spellings of one name. Stores index entities by it, and IRIs are minted from it."""
    if kind == "person":
        words = _person(name).words
        return " ".join(words if len(words) < 3 else (words[0], words[-1]))
    if kind == "place":
        in_english = (japanese.country_names(name) or [name])[0]
        return " ".join(word for word in fold(in_english) if word != "the")
    if (generic := _generic_parts(name)) and generic[0]:
        return " ".join([*fold(" ".join(generic[0])), *sorted(generic[1])])
    return " ".join(body_words(name))


def surname(name: str) -> str:
    return _person(name).words[-1]


def people_agree(one: str, other: str) -> bool:
    """False where two names with one key belong to two people: George W. and George H. W. Bush."""
    a, b = _person(one), _person(other)
    if (a.generation or "sr") != (b.generation or "sr"):
        return False
    middles = a.words[1:-1], b.words[1:-1]
    if not all(middles):
        return True
    return len(middles[0]) == len(middles[1]) and all(
        x == y or x[0] == y or x == y[0] for x, y in zip(*middles, strict=True)
    )


def _same_given_name(one: str, other: str) -> bool:
    return one in (other, other[0]) or one[0] == other or any({one, other} <= group for group in _NICKNAMES)


def shortens(short: str, full: str, kind: str | None) -> bool:
    """Whether `short` can be `full` said briefly, in a context that suggests it."""
    if kind != "person":
        words, all_words = (tuple(map(singular, body_words(name))) for name in (short, full))
        return contains(all_words, words) or abbreviates(short, full)
    part, whole = _person(short), _person(full)
    if len(part.words) == 1:
        return part.words[0] in whole.words
    if len(part.words) == len(whole.words) and not people_agree(short, full):
        return False
    if key(short, kind) == key(full, kind):
        return people_agree(short, full) and len(part.words) <= len(whole.words)
    return any(
        _same_given_name(part.words[0], words[0]) and part.words[1:] == words[1:]
        for words in combinations(whole.words[:8], len(part.words))
    )


def same_body(short: str, full: str) -> bool:
    """Whether `short` is `full` without the words that only describe it."""
    if abbreviates(short, full) or key(short, None) == key(full, None):
        return True
    if not shortens(short, full, None):
        return False
    harmless = {singular(word) for word in body_words(short)} | FILLERS | _DESCRIPTORS
    countries, others = split_countries(body_words(full))
    # "Sony Australia" is a branch of Sony, as "UN Radio" is of the UN, but "the Australian Senate" is the Senate.
    is_station = is_acronym(short) and "radio" in others
    branch = (countries or is_station) and is_distinctive(short, None) and fold(full)[0] == fold(short)[0]
    return not branch and all(word in harmless or singular(word) in harmless for word in others)


def _drops_opening(short: str, full: str) -> bool:
    """The "Astros" are the Houston Astros, but York University is not New York University."""
    words = body_words(short)
    brief = len(words) == 1 or singular(words[-1]) != words[-1] or not is_distinctive(short, None)
    return brief and body_words(full)[-len(words) :] == words


@lru_cache(maxsize=50_000)
def nest(one: str, other: str, kind: str | None) -> bool:
    """Whether either name is the other said briefly."""
    pairs = (one, other), (other, one)
    if kind == "person":
        return not set(_person(one).words).isdisjoint(_person(other).words) and any(shortens(*p, kind) for p in pairs)
    if any(same_body(*pair) or _drops_opening(*pair) for pair in pairs):
        return True
    generic = _generic_parts(one), _generic_parts(other)
    if generic[0] is None or generic[1] is None:
        return False
    (countries, words), (other_countries, other_words) = generic[0], generic[1]
    return words == other_words and (countries == other_countries or not (countries and other_countries))


def is_slip(one: str, other: str) -> bool:
    comparable = min(len(one), len(other)) >= 5 and one[0] == other[0] and (one + other).isalpha()
    comparable = comparable and not japanese.has_kanji(one)  # brothers' names differ in one
    return one == other or (comparable and OSA.distance(one, other) == 1)


def are_spellings(one: str, other: str, kind: str | None) -> bool:
    """One name, mistyped or transcribed another way: Zawahiri and Zawahri, TradeMe and Trade Me."""
    if kind != "person":
        a, b = body_words(one), body_words(other)
        return "".join(a) == "".join(b) or (len(a) > 1 and set(a) - FILLERS == set(b) - FILLERS)
    (a, generation), (b, other_generation) = _person(one), _person(other)
    if generation != other_generation or len(a) != len(b) or len(a) < 2 or not all(map(is_slip, a, b)):
        return False
    # At the end of a given name one letter makes another person: Daniel and Daniela.
    return a[0] == b[0] or a[0][-1] == b[0][-1]


def are_namesakes(one: str, other: str, kind: str | None) -> bool:
    same = _person(one) == _person(other) if kind == "person" else one == other and not is_acronym(one)
    return same and is_distinctive(one, kind)


def types_agree(one: str | None, other: str | None) -> bool:
    """The news often treats a facility as an organisation, so those two agree."""
    if THING in (one, other):
        return True
    if one is None or other is None:
        return "place" not in (one, other)
    return one == other or {one, other} == {"organization", "facility"}
