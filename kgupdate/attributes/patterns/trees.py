"""A parsed sentence, and the dependency patterns between its phrases."""

from bisect import bisect_left, bisect_right
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from kgupdate.attributes.triples import Term

_LONGEST_PATH = 4


class Phrase(NamedTuple):
    term: Term
    head: int
    type: str = ""
    """Its entity type, which is the paper's class."""
    kind: str | None = None
    """One of `KINDS` if it is a name, and so can be an object."""

    @property
    def key(self) -> str:
        return self.term.text.casefold()


@dataclass(frozen=True, slots=True)
class Tree:
    sentence: Term
    starts: list[int]
    words: list[str]
    heads: list[int]
    roles: list[str]
    """Each word's dependency label, with its particles."""
    entities: list[Phrase]
    """Names, numbers and dates: what can be a value."""
    compounds: list[Phrase]
    """Whole runs of nouns outside names."""
    nouns: list[Phrase]
    """Their short parts."""

    @property
    def names(self) -> list[Phrase]:
        return [entity for entity in self.entities if entity.kind]

    def attributes(self, known: Container[str]) -> list[Phrase]:
        """The longest known ones."""
        found: list[Phrase] = []
        for noun in sorted(self.nouns, key=lambda noun: (-len(noun.key), -noun.term.start)):
            if noun.key in known and not any(noun.term.overlaps(other.term) for other in found):
                found.append(noun)
        return found

    def phrase(self, term: Term) -> Phrase:
        """Its head is the word nearest the root."""
        words = range(max(bisect_right(self.starts, term.start) - 1, 0), bisect_left(self.starts, term.end))
        return Phrase(term, min(reversed(words), key=lambda word: len(self._ancestors(word))))

    def path(self, phrase: Phrase, attribute: Phrase) -> str | None:
        """The pattern of a pair, with both as variables: `X ↑nmod の A`. None if they overlap or are far apart."""
        up, down = self._ancestors(phrase.head), self._ancestors(attribute.head)
        if phrase.term.overlaps(attribute.term) or up[-1] != down[-1]:
            return None
        while len(up) > 1 and len(down) > 1 and up[-2] == down[-2]:
            del up[-1], down[-1]
        steps = [f"↑{self.roles[word]}" for word in up[:-1]] + [f"↓{self.roles[word]}" for word in down[-2::-1]]
        if not 0 < len(steps) <= _LONGEST_PATH:
            return None
        passed = [self._passed(word) for word in (up + down[-2::-1])[1:-1]]
        return " ".join(["X", *(f"{step} {word}" for step, word in zip(steps, [*passed, "A"], strict=True))])

    def pattern(self, owner: Phrase, attribute: Phrase, value: Phrase) -> str | None:
        """The pattern of a triple: the order of its terms, and the paths from object and value to the attribute."""
        paths = self.path(owner, attribute), self.path(value, attribute)
        if not (paths[0] and paths[1]) or owner.term.overlaps(value.term):
            return None
        places = {"O": owner.term.start, "A": attribute.term.start, "V": value.term.start}
        return f"{''.join(sorted(places, key=places.__getitem__))}: O{paths[0][1:]}, V{paths[1][1:]}"

    def _passed(self, word: int) -> str:
        """A noun on the way is a variable too."""
        is_noun = any(p.term.start <= self.starts[word] < p.term.end for p in (*self.entities, *self.compounds))
        return "N" if is_noun else self.words[word]

    def _ancestors(self, word: int) -> list[int]:
        line = [word]
        while self.heads[line[-1]] != line[-1]:
            line.append(self.heads[line[-1]])
        return line
