"""What the wording of an open attribute means, from `ontology/attributes.tsv`."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from kgupdate.resources import table

_HEAD_ENDS = re.compile(" (?:of|for|to|in|at|on) ")
_NO_PLURAL = re.compile(
    r"(?:[isu]s|ics|series|species|news|sales|earnings|savings|quarters|barracks|means|arms|vocals|alias|\b\w{0,2}s)$"
)
_SINGULAR_ENDINGS = [("(?<=movie)s|(?<=[^aeiou]o)s", ""), ("ies", "y"), ("(?<=ch|sh|ss)es|(?<=x)es|s", "")]


class Meaning(NamedTuple):
    relation: str | None = None
    label: str | None = None
    """Of the property that it shares with its synonyms."""
    object: str | None = None
    """The type that whatever has the attribute must have."""
    value: str | None = None
    """The type of the value, or `date`, `number` or `text`."""
    single_valued: bool = False
    one_holder: bool = False
    """It is an office that one person holds at a time."""


@cache
def _meanings() -> dict[str, Meaning]:
    found: dict[str, Meaning] = {}
    for wordings, becomes, owner, value, single in table("attributes.tsv"):
        relation, label = (becomes.removeprefix("kg:"), None) if becomes.startswith("kg:") else (None, becomes or None)
        meaning = Meaning(relation, label, owner or None, value or None, single == "yes", single == "at a time")
        found |= dict.fromkeys(wordings.split("|"), meaning)
    return found


def label_of(attribute: str) -> str:
    """One spelling for all that differ only in letter case, width or spacing."""
    lower = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", attribute).lower())
    return " ".join("".join(c if c.isprintable() and c != "_" else " " for c in lower).split())


def in_singular(label: str) -> str:
    """Each of a game's "platforms" is a platform."""
    head = _HEAD_ENDS.split(label)[0]
    for ending, replacement in () if _NO_PLURAL.search(head) else _SINGULAR_ENDINGS:
        if found := re.search(f"(?:{ending})$", head):
            return head[: found.start()] + replacement + label[len(head) :]
    return label


@lru_cache(maxsize=10_000)
def meaning_of(label: str) -> Meaning:
    """A "minister of finance" is a person, as a minister is. But only a whole label can stand for a relation."""
    meanings, head = _meanings(), _HEAD_ENDS.split(label)[0]
    if label in meanings:
        return meanings[label]
    starts = (found.start() for found in re.finditer(r"\b[a-z]|[^\x00-\u024f]", head))
    meaning = next(filter(None, (meanings.get(f"*{head[start:]}") for start in starts)), Meaning())
    return meaning if head == label else meaning._replace(relation=None)
