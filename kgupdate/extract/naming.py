"""Settle who is named where, from the names that the user gave and those that the model found."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kgupdate.entities import names
from kgupdate.entities.finder import NameFinder, NameSpan
from kgupdate.entities.forms import gather_forms
from kgupdate.extract.edges import tidy
from kgupdate.extract.windows import Tagged
from kgupdate.extract.words import Span, Words
from kgupdate.records import Entity

_MAX_NAME_WORDS = 16
_KIN = frozenset("mother father parents son daughter grandmother grandfather grandson granddaughter uncle aunt".split())
_AFTER_NAMES = frozenset("OBE MBE CBE KBE DBE QC KC MP MEP MSP PhD MD".split())
_BIRTH_NAME_FOLLOWS = re.compile(r"(?:(?:was|[,(]) born|(?:^|[.¶] )Born|née)$")


class Named(NamedTuple):
    span: Span
    entity: Entity


def name_entities(words: Words, given: Sequence[NameSpan], tagged: Sequence[Tagged]) -> list[Named]:
    """Every naming of an entity, in text order and without overlaps."""
    found = [name for name in _tidied(tagged, words) if _can_be_name(name.span, words)]
    found_at = {word: name for name in found for word in range(*name.span)}
    named = list(_given(words, given, found_at))
    taken = {word for name in named for word in range(*name.span)}
    found = [name for name in found if taken.isdisjoint(range(*name.span))]

    present = dict.fromkeys(name.entity for name in named)
    form_at = {name.span: clean(words.written(name.span)) for name in found}
    first_named = {form: span for span, form in reversed(form_at.items())}
    relatives = {name for name, span in first_named.items() if not _KIN.isdisjoint(_before(span, words, 3))}
    by_form = gather_forms(((form_at[name.span], name.type) for name in found), present, relatives)
    named += [Named(span, by_form[form]) for span, form in form_at.items()]
    taken.update(word for name in found for word in range(*name.span))

    # The model may miss a name in one sentence that it found in another.
    finder = NameFinder(entity for entity in dict.fromkeys(by_form.values()) if entity not in present)
    for start, end, bearers in finder.find(words.text):
        span = words.covering(start, end)
        if taken.isdisjoint(range(*span)) and words.text[start].isupper() and span.end - span.start > 1:
            named.append(Named(span, bearers[0]))
    return sorted(named, key=lambda name: name.span)


def unclearly_named(named: Iterable[Named], tagged: Sequence[Tagged], words: Words) -> set[Entity]:
    """Those whose name may be only a part of one, as "Nine" is of "Bali Nine", or may run on past its end."""
    clear = {clean(words.written(name.span)) for name in _tidied(tagged, words) if name.clear}
    return {entity for _, entity in named if entity.scope == "found" and entity.name not in clear}


def _tidied(tagged: Iterable[Tagged], words: Words) -> Iterator[Tagged]:
    for name in tagged:
        span = tidy(name.span, words)
        if span and name.type == "person" and span.end - span.start > 2 and words.forms[span.end - 1] in _AFTER_NAMES:
            span = tidy(Span(span.start, span.end - 1), words)
        if span:
            yield name._replace(span=span)


def _given(words: Words, matches: Sequence[NameSpan], found_at: dict[int, Tagged]) -> Iterable[Named]:
    certain = Counter(match.entities[0] for match in matches if len(match.entities) == 1)
    last_seen: dict[Entity, int] = {}
    types: dict[Entity, str] = {}
    for start, end, bearers in matches:
        span = words.covering(start, end)
        found = found_at.get(span.start)
        tracked = bearers[0].scope == "global"
        if tracked:
            bearers = tuple(entity for entity in bearers if _is_meant(entity, span, found, words))
        if len(bearers) > 1:
            # Of two tracked namesakes, only another of their names in the text can tell which is meant.
            bearers = tuple(entity for entity in bearers if certain[entity]) or (() if tracked else bearers)
        if bearers:
            entity = max(bearers, key=lambda entity: last_seen.get(entity, -1))
            if len(bearers) == 1:
                last_seen[entity] = start
            guess = found.type if found else "organization"
            yield Named(span, replace(entity, type=entity.type or types.setdefault(entity, guess)))


def _is_meant(entity: Entity, span: Span, found: Tagged | None, words: Words) -> bool:
    """A tracked name may stand in the text and mean something else: "Apple" in "Apple Corps", or "Ford" the man."""
    single_word = span.end - span.start == 1
    if found is None:
        return not single_word or words.written(span).isupper()
    if single_word and not names.types_agree(found.type, entity.type):
        return False
    if found.span.start >= span.start and found.span.end <= span.end:
        return True
    longer = words.written(found.span)
    if found.type == "person":
        return any(names.is_distinctive(name, "person") and names.nest(name, longer, "person") for name in entity.names)
    return gather_forms([(longer, found.type)], [entity])[longer] == entity


def clean(written: str) -> str:
    return " ".join(written.split())


def _before(span: Span, words: Words, count: int) -> list[str]:
    return words.forms[max(0, span.start - count) : span.start]


def _can_be_name(span: Span, words: Words) -> bool:
    """A birth name ("she was born Norma Mortenson") is no second person."""
    written = words.written(span)
    if _BIRTH_NAME_FOLLOWS.search(" ".join(_before(span, words, 2))):
        return False
    return span.end - span.start <= _MAX_NAME_WORDS and len(written) > 1 and any(map(str.isalpha, written))
