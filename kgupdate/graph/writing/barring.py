"""Keep erased people out. The store holds only hashes of their names, so as not to hold the names."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache

from kgupdate.entities import japanese, names
from kgupdate.entities.text import fold
from kgupdate.graph.working.memory import Memory
from kgupdate.records import THING, Entity, Mention, Reading, digest

ERASED_QUOTE = "[erased]"
_LONGEST_NAME = 4
"""In words."""


def hashes(iris: Iterable[str], all_names: Iterable[str]) -> set[str]:
    return {*map(_hash, iris), *(_hash(names.key(name, "person")) for name in all_names)}


@lru_cache(maxsize=100_000)
def _hash(text: str) -> str:
    return digest("erased", text)


def names_barred(text: str | None, barred: Collection[str]) -> bool:
    """Whether a text or URL holds such a full name, with or without middle names."""
    words = fold(text or "")
    pairs = (f"{first} {last}" for i, first in enumerate(words) for last in words[i + 1 : i + _LONGEST_NAME])
    in_japanese = (names.key(name, "person") for name in japanese.possible_names(text or ""))
    return any(_hash(key) in barred for keys in (pairs, in_japanese) for key in keys)


def holds_barred_word(text: str | None, barred: Collection[str], but: Collection[str] = ()) -> bool:
    """A one-word name, or a surname that no one else in the store had. `but` are the surnames of others."""
    words = (fold(word)[0] for word in re.findall(r"\w+", text or "") if word[0].isupper())
    return any(_hash(word) in barred and word not in but for word in words)


def holds_any_name(text: str | None, person_names: Iterable[str]) -> bool:
    """In a document that is known to speak of someone, their surname is enough."""
    words = fold(text or "")
    surnames = {names.surname(name) for name in person_names}
    return any(name in word if japanese.is_japanese(name) else name == word for name in surnames for word in words)


def without_erased(reading: Reading, memory: Memory) -> Reading:
    """Less the mentions of erased people, and the quotes, title and URL that name them."""
    barred = memory.barred
    if not barred:
        return reading

    parties = [entity for mention in reading.mentions for entity in (mention.subject, mention.object) if entity]
    erased = {entity for entity in parties if _is_barred(entity, barred)}
    erased_names = [name for entity in erased for name in entity.names]
    others_words = {word for entity in parties if entity not in erased for word in fold(entity.name)}

    def is_about_them(mention: Mention) -> bool:
        in_phrase = mention.object is None and names_barred(mention.value, barred)
        return in_phrase or mention.subject in erased or mention.object in erased

    sentences = {mention.sentence for mention in reading.mentions if mention.sentence and is_about_them(mention)}

    def tells_of_them(text: str | None) -> bool:
        named = names_barred(text, barred) or holds_barred_word(text, barred, but=others_words)
        return named or text in sentences or holds_any_name(text, erased_names)

    title, url = (None if tells_of_them(text) else text for text in (reading.source.title, reading.source.url))
    source = replace(reading.source, title=title, url=url)
    kept = [replace(mention, source=source) for mention in reading.mentions if not is_about_them(mention)]
    mentions = (
        replace(m, sentence=ERASED_QUOTE, sentence_start=None) if tells_of_them(m.sentence) else m for m in kept
    )
    return replace(reading, source=source, mentions=tuple(mentions))


def _is_barred(entity: Entity, barred: frozenset[str]) -> bool:
    if entity.type not in (None, THING, "person"):
        return False
    full_names = [name for name in entity.names if names.is_distinctive(name, "person")]
    return not barred.isdisjoint(hashes([entity.id], full_names or entity.names[:1]))
