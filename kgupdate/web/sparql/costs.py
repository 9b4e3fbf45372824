"""Keep costly calls from a server. Fuseki can't cancel a query within one, and Java's regular expressions backtrack."""

import re
from collections.abc import Iterator

from kgupdate.web.sparql.source import Source
from kgupdate.web.sparql.tokens import Brackets, Item, Token, flattened, is_word

_USUAL_LENGTH = 1_000
"""What a stored string is taken to have."""
_LONGEST_STRING = 20_000_000
_MOST_REPEATS = 3
_MOST_CHOICES = 10
_EXPLOSIVE = re.compile(r"\)[*+{]|\\[1-9k]|\(\?(?!:|i\))")
"""A repeated group, a back reference, or an inline flag that could hide either."""
_FLAGS_AT = {"REGEX": 2, "REPLACE": 3}
"""The functions that take a regular expression, and the index of their flags."""


def refuse_costly_calls(source: Source) -> None:
    """Each call may take the result of the last, so their growth is multiplied."""
    length = max([_USUAL_LENGTH, *(len(token.text) for token in flattened(source.items))])
    for name, arguments in _calls(source.items):
        if name.text in _FLAGS_AT and not _is_cheap(name.text, arguments):
            raise source.error(
                "this store can't stop a costly regular expression, so it must be a plain string, with no repeated "
                f"group, back reference or x flag, and {_MOST_REPEATS} repeats at most",
                name,
            )
        if (length := length * _growth(name.text, arguments, length)) > _LONGEST_STRING:
            raise source.error("this store can't stop a string from growing huge; use CONCAT and REPLACE less", name)


def _calls(items: list[Item]) -> Iterator[tuple[Token, list[list[Item]]]]:
    for before, item in zip([None, *items], items, strict=False):
        if isinstance(item, Brackets):
            yield from _calls(item.items)
            if isinstance(before, Token) and is_word(before, "CONCAT", *_FLAGS_AT):
                yield before, _arguments(item.items)


def _arguments(items: list[Item]) -> list[list[Item]]:
    arguments: list[list[Item]] = [[]]
    for item in items:
        if isinstance(item, Token) and (item.kind, item.text) == ("other", ","):
            arguments.append([])
        else:
            arguments[-1].append(item)
    return arguments


def _growth(function: str, arguments: list[list[Item]], longest: int) -> int:
    """How many times longer its result can be than its longest argument, leaving aside what the query spells out."""
    if function == "CONCAT":
        return sum(_string(argument) is None for argument in arguments) or 1
    if function == "REPLACE" and len(arguments) > 2:
        return longest if (replacement := _string(arguments[2])) is None else len(replacement) or 1
    return 1


def _is_cheap(function: str, arguments: list[list[Item]]) -> bool:
    pattern, flags = (_string(arguments[at]) if at < len(arguments) else "" for at in (1, _FLAGS_AT[function]))
    if pattern is None or flags is None or "x" in flags or _EXPLOSIVE.search(pattern):
        return False
    return sum(map(pattern.count, "*+{")) <= _MOST_REPEATS and sum(map(pattern.count, "?(")) <= _MOST_CHOICES


def _string(argument: list[Item]) -> str | None:
    match argument:
        case [Token(kind="string", text=text)]:
            return text
    return None
