"""Put right the edges of a name or value, where the model is least sure."""

import re

from kgupdate.extract.words import LINE_BREAK, Span, Words

_AFFIX = re.compile(r"ex|then|former|anti|pro|born|area|winner|\w+ed|\w+ing", re.IGNORECASE)
"""Hyphenated to a value, and no part of it."""


def tidy(span: Span, words: Words) -> Span | None:
    """Trim the punctuation and articles that a span's edges may have caught, and stop at a line's end."""
    start, end = span
    forms = words.forms
    while start < end and (not forms[start][0].isalnum() or forms[start] in ("the", "a", "an", "and", "of")):
        start += 1
    if LINE_BREAK in forms[start:end]:
        end = forms.index(LINE_BREAK, start)
    while start < end and _is_loose_end(forms, start, end):
        end -= 1
    return Span(start, end) if start < end else None


def _is_loose_end(forms: list[str], start: int, end: int) -> bool:
    last = forms[end - 1]
    if last == ".":
        return not (len(forms[end - 2]) == 1 or forms[end - 2] in ("Inc", "Corp", "Co", "Ltd", "Jr", "Sr", "Bros"))
    if last == ")":
        return "(" not in forms[start:end]
    return last in ("the", "and", "of", "for", "in", "to") or not (last[0].isalnum() or last in "!+")


def mend_value(span: Span, words: Words) -> Span | None:
    trimmed = tidy(span, words)
    return _unbroken(trimmed, words) if trimmed else None


def _unbroken(span: Span, words: Words) -> Span:
    """Widen a value that stops inside a compound: "pin" of "pin-up", or "U" of "U.S.A"."""

    def joins(mark: int, other: int) -> bool:
        if not 0 < mark < len(words) - 1 or " " in words.written(Span(mark - 1, mark + 2)):
            return False
        part = words.forms[other]
        if words.forms[mark] == "-":
            return part.isalpha() and not _AFFIX.fullmatch(part)
        return words.forms[mark] == "." and len(part) == 1 and part.isupper()

    start, end = span
    while joins(start - 1, start - 2):
        start -= 2
    while joins(end, end + 1):
        end += 2
    return Span(start, end)
