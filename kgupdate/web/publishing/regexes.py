"""Keep costly regular expressions from a server. Java's backtrack, and Fuseki can't cancel a query within one."""

import re

from kgupdate.web.publishing.tokens import Brackets, Item, Source, Token, is_word

_MOST_REPEATS = 3
_MOST_CHOICES = 10
_EXPLOSIVE = re.compile(r"\)[*+{]|\\[1-9k]|\(\?(?!:|i\))")
"""A repeated group, a back reference, or an inline flag that could hide either."""
_FLAGS_AT = {"REGEX": 2, "REPLACE": 3}


def refuse_costly_regexes(source: Source, items: list[Item]) -> None:
    for before, item in zip([None, *items], items, strict=False):
        if isinstance(item, Brackets):
            if isinstance(before, Token) and is_word(before, *_FLAGS_AT) and not _is_cheap(before.text, item.items):
                raise source.error(
                    "this store can't stop a costly regular expression, so it must be a plain string, with no repeated "
                    f"group, back reference or x flag, and {_MOST_REPEATS} repeats at most",
                    before,
                )
            refuse_costly_regexes(source, item.items)


def _is_cheap(function: str, items: list[Item]) -> bool:
    arguments: list[list[Item]] = [[]]
    for item in items:
        if isinstance(item, Token) and (item.kind, item.text) == ("other", ","):
            arguments.append([])
        else:
            arguments[-1].append(item)
    pattern, flags = (_string(arguments[at]) if at < len(arguments) else "" for at in (1, _FLAGS_AT[function]))
    if pattern is None or flags is None or "x" in flags or _EXPLOSIVE.search(pattern):
        return False
    return sum(map(pattern.count, "*+{")) <= _MOST_REPEATS and sum(map(pattern.count, "?(")) <= _MOST_CHOICES


def _string(argument: list[Item]) -> str | None:
    match argument:
        case [Token(kind="string", text=text)]:
            return text
    return None
