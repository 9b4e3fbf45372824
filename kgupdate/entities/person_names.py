"""The names of people: their parts, and which of them can be one person's."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import combinations, groupby
from typing import NamedTuple

from kgupdate.entities import japanese
from kgupdate.entities.text import fold, is_slip

_HONORIFICS = frozenset("mr mrs ms miss dr prof sir dame rev hon".split())
_HONORIFICS_OF_FULL_NAMES = frozenset("datuk dato seri sheik sheikh".split())
"""Before one word they are as good as a given name: Sheikh Hasina."""
_ARTICLES = frozenset({"al", "el"})
_GENERATIONS = frozenset("jr sr ii iii iv".split())
_NICKNAMES = """
    william|bill|billy|will robert|bob|bobby|rob richard|dick|rick james|jim|jimmy john|jack|johnny
    edward|ted|teddy|ed|eddie anthony|tony michael|mike|mick joseph|joe thomas|tom|tommy charles|chuck|charlie
    stephen|steve steven|steve david|dave andrew|andy margaret|maggie elizabeth|liz|beth|betty
    katherine|kate|kathy lawrence|larry gerald|jerry|gerry henry|hank nicholas|nick bernard|bernie
    daniel|dan|danny samuel|sam benjamin|ben christopher|chris matthew|matt timothy|tim kenneth|ken donald|don
    ronald|ron peter|pete jeffrey|jeff gregory|greg douglas|doug philip|phil patrick|pat joshua|josh
    frederick|fred edwin|ed|eddie edmund|ed alexander|alex albert|al alan|al jonathan|jon raymond|ray
    russell|russ rudolph|rudy susan|sue jennifer|jenny deborah|debbie rebecca|becky vincent|vince stanley|stan
    walter|walt zachary|zach
"""
_NICKNAME_GROUPS = [group.split("|") for group in _NICKNAMES.split()]


class PersonName(NamedTuple):
    words: tuple[str, ...]
    generation: str | None

    @property
    def middle(self) -> list[str]:
        return [word for word in self.words[1:-1] if word not in _ARTICLES]

    @property
    def spoken(self) -> tuple[str, ...]:
        """C. Ray Nagin goes by Ray."""
        skips_initial = len(self.words) > 2 and len(self.words[0]) == 1 < len(self.words[1])
        return self.words[skips_initial:]


@lru_cache(maxsize=50_000)
def parse(name: str) -> PersonName:
    if japanese.has_kanji(name) and "・" not in name:
        return PersonName(japanese.person_words(fold(name)), None)
    words = list(fold(name.replace(".", ". ")))
    generation = words.pop() if len(words) > 2 and words[-1] in _GENERATIONS else None
    while (len(words) > 1 and words[0] in _HONORIFICS) or (len(words) > 2 and words[0] in _HONORIFICS_OF_FULL_NAMES):
        del words[0]
    return PersonName(tuple(words), generation)


def is_full(name: str) -> bool:
    words = parse(name).words
    return len(words) > 2 or sum(len(word) > 1 for word in words) > 1


def key(name: str) -> str:
    words = parse(name).words
    return " ".join(words if len(words) < 3 else (words[0], words[-1]))


def rough_key(name: str) -> str:
    """Shared by most variants of a name, and by few others: "Bob Haniyeh" and "Robert Haniya" give "r hn"."""
    words = parse(name).spoken
    formal = next((group[0] for group in _NICKNAME_GROUPS if words[0] in group), words[0])
    consonants = re.sub(r"\B[aeiouyh]", "", words[-1])
    return f"{formal[0]} {''.join(letter for letter, _ in groupby(consonants))}"


def agree(one: str, other: str) -> bool:
    """False where two names with one key belong to two people: George W. and George H. W. Bush."""
    a, b = parse(one), parse(other)
    if (a.generation or "sr") != (b.generation or "sr"):
        return False
    pairs = list(zip(a.middle, b.middle, strict=False))
    if len(a.middle) != len(b.middle):
        return all(x == y and len(x) > 1 for x, y in pairs)
    return all(is_slip(x, y) or x[0] == y or x == y[0] for x, y in pairs)


def all_agree(names: Iterable[str], others: Collection[str]) -> bool:
    """Wherever one of each has the same key."""
    return all(agree(one, other) for one in names for other in others if key(one) == key(other))


def shortens(short: str, full: str) -> bool:
    part, whole = parse(short).words, parse(full).words
    if len(part) == 1:
        return part[0] in whole
    if len(part) == len(whole) and not agree(short, full):
        return False
    if key(short) == key(full):
        return agree(short, full) and len(part) <= len(whole)
    return any(
        _same_given_name(part[0], words[0]) and part[1:] == words[1:] for words in combinations(whole[:8], len(part))
    )


def _same_given_name(one: str, other: str) -> bool:
    return one in (other, other[0]) or one[0] == other or any(one in g and other in g for g in _NICKNAME_GROUPS)


def nest(one: str, other: str) -> bool:
    return not set(parse(one).words).isdisjoint(parse(other).words) and (shortens(one, other) or shortens(other, one))


def are_spellings(one: str, other: str) -> bool:
    """One name, mistyped or transcribed another way: Zawahiri and Zawahri."""
    (a, generation), (b, other_generation) = parse(one), parse(other)
    if generation != other_generation or len(a) != len(b) or len(a) < 2 or not all(map(is_slip, a, b)):
        return False
    # At the end of a given name one letter makes another person: Daniel and Daniela.
    return a[0] == b[0] or a[0][-1] == b[0][-1]


def are_variants(one: str, other: str) -> bool:
    """One full name in two forms. One that only nests in a longer one may be a relative's."""
    same_length = len(parse(one).spoken) == len(parse(other).spoken)
    return are_spellings(one, other) or (same_length and nest(one, other))
