"""What the published method learns, and its file."""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from kgupdate.attributes.patterns.scores import Pair
from kgupdate.attributes.patterns.trees import Phrase, Tree
from kgupdate.errors import ModelError

PATTERNS = "patterns.json.gz"
_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Side:
    """The patterns that join objects, or values, to attributes, and how often each pair matched one."""

    patterns: frozenset[str]
    pairs: Counter[Pair]

    def joined_to(self, attribute: Phrase, phrases: Iterable[Phrase], tree: Tree) -> list[Phrase]:
        return [phrase for phrase in phrases if tree.path(phrase, attribute) in self.patterns]


@dataclass(frozen=True, slots=True)
class PatternModel:
    language: str
    attributes: frozenset[str]
    patterns: frozenset[str]
    objects: Side
    values: Side

    def pairs(self, trees: Iterable[Tree]) -> tuple[Counter[Pair], Counter[Pair]]:
        """The matches of the pair patterns, for objects and for values."""
        objects, values = Counter[Pair](), Counter[Pair]()
        for tree in trees:
            for attribute in tree.attributes(self.attributes):
                for owner in self.objects.joined_to(attribute, tree.names, tree):
                    objects[Pair(owner.key, owner.type, attribute.key)] += 1
                for value in self.values.joined_to(attribute, tree.entities, tree):
                    values[Pair(value.key, value.type, attribute.key)] += 1
        return objects, values

    def write(self, folder: Path) -> None:
        fields = {
            "format": _FORMAT,
            "language": self.language,
            "attributes": sorted(self.attributes),
            "patterns": sorted(self.patterns),
            "sides": [[sorted(side.patterns), sorted(side.pairs.items())] for side in (self.objects, self.values)],
        }
        (folder / PATTERNS).write_bytes(gzip.compress(json.dumps(fields, ensure_ascii=False).encode(), mtime=0))

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            fields = json.loads(gzip.decompress((folder / PATTERNS).read_bytes()))
            if fields["format"] > _FORMAT:
                raise ModelError(f"{folder}: the patterns have format {fields['format']}, and need a later kgupdate")
            sides = (
                Side(frozenset(patterns), Counter({Pair(*pair): count for pair, count in pairs}))
                for patterns, pairs in fields["sides"]
            )
            return cls(fields["language"], frozenset(fields["attributes"]), frozenset(fields["patterns"]), *sides)
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{folder / PATTERNS} is damaged: {error}") from error
