"""A query as a list of tokens, nested by its brackets."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

Kind = Literal["string", "iri", "variable", "blank", "word", "other"]


class Token(NamedTuple):
    kind: Kind
    text: str
    """Of a string its value, and of an IRI or a prefixed name the whole IRI."""
    offset: int | None = None
    """Where the user wrote it, if they did."""


class Brackets(NamedTuple):
    opening: Token
    items: list["Token | Brackets"]
    closing: Token


Item = Token | Brackets


def word(text: str) -> Token:
    return Token("word", text)


def braces(items: Iterable[Item]) -> Brackets:
    return Brackets(Token("other", "{"), list(items), Token("other", "}"))


def is_word(item: Item | None, *words: str) -> bool:
    return isinstance(item, Token) and item.kind == "word" and item.text in words


def is_kind(item: Item | None, *kinds: Kind) -> bool:
    return isinstance(item, Token) and item.kind in kinds


def opens_with(item: Item | None, bracket: str) -> bool:
    return isinstance(item, Brackets) and item.opening.text == bracket


def flattened(items: Iterable[Item]) -> Iterator[Token]:
    for item in items:
        yield from [item] if isinstance(item, Token) else (item.opening, *flattened(item.items), item.closing)


def pattern_index(query: list[Item]) -> int:
    """Where the braces of a query's WHERE clause stand. A CONSTRUCT has its template before them."""
    start = 2 if is_word(query[0], "CONSTRUCT") else 1
    return next((at for at in range(start, len(query)) if opens_with(query[at], "{")), len(query))
