"""Find out, in little memory, whether a query would make a server gather too many rows.

A sort, a GROUP_CONCAT and a CONSTRUCT hold all their rows before the first is sent, and GROUP BY holds one for each
group. So the limit on the size of an answer comes too late for them.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from kgupdate.web.sparql.tokens import Brackets, Item, Token, braces, flattened, is_kind, is_word, pattern_index, word
from kgupdate.web.sparql.writing import Written

_TOP_ROWS = 1_000
"""With a smaller LIMIT and OFFSET, Fuseki keeps only the best rows of a sort."""


def overflow_checks(query: Written, rows: int) -> Iterator[Written]:
    """ASK queries, each true if some part gathers more than so many rows. Subqueries come before what holds them."""
    for part in _queries_in(query.items):
        at = pattern_index(part)
        if at < len(part) and (gathered := _gathered(part[:at], part[at + 1 :], rows)):
            values = dropwhile(lambda item: not is_word(item, "VALUES"), part[at + 1 :])
            one_more = word("OFFSET"), Token("other", str(rows)), word("LIMIT"), Token("other", "1")
            yield replace(query, items=[word("ASK"), braces([word("SELECT"), *gathered, part[at], *one_more, *values])])


def _queries_in(items: list[Item]) -> Iterator[list[Item]]:
    for item in items:
        if isinstance(item, Brackets):
            yield from _queries_in(item.items)
    if items and is_word(items[0], "SELECT", "CONSTRUCT", "ASK"):
        yield items


def _gathered(head: list[Item], modifiers: list[Item], rows: int) -> list[Token]:
    """The projection that gives as many rows as the query holds at once. It is empty if that holds few."""
    every_row, used = [Token("other", "*")], {item.text for item in modifiers if isinstance(item, Token)}
    if any(is_word(token, "GROUP_CONCAT") for token in flattened([*head, *modifiers])):
        return every_row
    if "GROUP" in used:
        keys = takewhile(lambda item: not is_word(item, "HAVING", "ORDER", "VALUES"), modifiers)
        variables = sorted({token.text[1:] for token in flattened(keys) if is_kind(token, "variable")})
        return [word("DISTINCT"), *(Token("variable", f"?{name}") for name in variables)] if variables else every_row
    wanted = _number_after("LIMIT", modifiers, math.inf) + _number_after("OFFSET", modifiers, 0)
    if ("ORDER" in used and wanted >= _TOP_ROWS) or (is_word(head[0], "CONSTRUCT") and wanted > rows):
        return every_row
    return []


def _number_after(keyword: str, modifiers: list[Item], default: float) -> float:
    following = (item.text for before, item in pairwise(flattened(modifiers)) if is_word(before, keyword))
    return next((float(text) for text in following if text.isdecimal()), default)
