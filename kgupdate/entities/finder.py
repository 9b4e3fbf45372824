"""Find where given names stand in a text."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from kgupdate.records import Entity

# One character for one, so that offsets hold. İ is the only letter that grows in lower case.
_LOOKALIKES = dict(zip("İ\u2019\u2018\u00a0\u202f\u2010\u2011\n\t", "I''  --  ", strict=True))


class NameSpan(NamedTuple):
    start: int
    end: int
    entities: tuple[Entity, ...]
    """All that bear this name."""


def _fold(text: str) -> str:
    for odd, plain in _LOOKALIKES.items():  # `translate` takes ten times as long beyond ASCII
        text = text.replace(odd, plain)
    return text.lower()


def _inside_word(text: str, position: int) -> bool:
    return 0 < position < len(text) and text[position - 1].isalnum() and text[position].isalnum()


def _case_fits(written: str, name: str) -> bool:
    """One word must keep its capitals, or "bush" and "who" would be Bush and the WHO."""
    if " " in name or written == name or written.isupper():
        return True
    return not written.islower() and not (name.isupper() and len(name) <= 4)


class NameFinder:
    """Scans in one pass, so the cost doesn't grow with the number of names."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        bearers: dict[str, list[tuple[str, Entity]]] = defaultdict(list)
        for entity in entities:
            for name in entity.names:
                bearers[_fold(name)].append((name, entity))
        self._bearers = list(bearers.values())
        self._automaton = AhoCorasick(list(bearers))

    def find(self, text: str) -> list[NameSpan]:
        """Whole-word matches in text order. Of two that overlap, the first and longest wins."""
        matches = self._automaton.find_matches_as_indexes(_fold(text), overlapping=True)
        uncased = bool(matches) and text.islower()
        spans: list[NameSpan] = []
        for pattern, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            if (spans and start < spans[-1].end) or _inside_word(text, start) or _inside_word(text, end):
                continue
            written = text[start:end]
            bearers = [entity for name, entity in self._bearers[pattern] if uncased or _case_fits(written, name)]
            if bearers:
                spans.append(NameSpan(start, end, tuple(dict.fromkeys(bearers))))
        return spans
