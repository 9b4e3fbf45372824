"""Find what qualifies a mention: a title's organisation, a top member's role, an award's year, a number's date."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kgupdate.dates import YEAR_IN_PROSE
from kgupdate.entities.countries import country_named
from kgupdate.entities.text import fold
from kgupdate.novelty.open_values import REPORTED, open_value
from kgupdate.novelty.phrases import (
    is_company_post,
    is_office,
    is_post,
    is_public_office,
    names_jurisdiction,
    names_role,
    read_phrase,
)
from kgupdate.novelty.times import stated_time
from kgupdate.ontology import Relation, relation_named
from kgupdate.records import Entity, Mention

_ADJECTIVES = r"(?:(?:new|former|then|current|outgoing|incoming|acting|interim|longtime|first|next)[ -])*"
_OTHER_TITLE = r"(?:[\w-]+ ){0,2}[\w-]+(?<!ed)(?<!works)(?<!writes)"
"""It ends in no verb: a "novelist and poet worked for Acme" was not its novelist."""
_EMPLOYER_THEN_TITLE = re.compile(rf"(?:['\u2019]s?)? {_ADJECTIVES}(?:{_OTHER_TITLE}(?:,| and) )?")
_NEXT_TITLE = re.compile(rf"(?:,| and) {_OTHER_TITLE}(?= (?:of|at|for|with) )")
_TITLE_THEN_EMPLOYER = re.compile(r" (?:of|at|for|with) (?:the )?(?:(?!and )[a-z-]+ ){0,3}")
_NOT_POSSESSIVE = r"(?![\w'\u2019])"
"""The head of "Acme's research unit" is not the head of Acme."""
_DESCRIPTION_ENDS = (
    r"(?=[,.;]|$| (?:in|on|at|after|and|last|this|today|yesterday|following|amid|when|for|to|from|of)\b)"
)
_WORD = r"(?:(?:[A-Z]\.){2,}|[A-Z][\w&-]*)"
_NAME = rf"{_WORD}(?: {_WORD})*"
_WHOLE_NAME = rf"(?>{_NAME}(?: (?:(?:branch |chapter |office )?of|for|&)(?: the| a)? {_NAME})*)"
_NO_BODY = frozenset("board republic company state nation country directors firm organization organisation".split())
_LONGEST_NAME = 100
_YEAR = YEAR_IN_PROSE.pattern


def find_qualifiers(mentions: Sequence[Mention]) -> list[Entity | str | None]:
    """One for each of a document's mentions."""
    stated: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in mentions:
        stated[mention.subject.name, mention.relation].append(mention)

    def qualifier(mention: Mention) -> Entity | str | None:
        relation = relation_named(mention.relation)
        if relation.kind == "open":
            return _time(mention, relation)
        if mention.qualifier and (relation.qualified_by or relation.qualified_by_year):
            return mention.qualifier
        if relation.qualified_by_year:
            return _year(mention)
        if relation.qualified_by is None:
            return None
        if mention.object is None:
            titles = stated[mention.subject.name, mention.relation]
            sole = len({read_phrase(title.value).words for title in titles if is_office(title.value)}) == 1
            return _employer(mention, stated[mention.subject.name, relation.qualified_by], sole_office=sole)
        roles = [
            title
            for title in stated[mention.object.name, relation.qualified_by]
            if title.ended == mention.ended and names_role(title.value) and _is(qualifier(title), mention.subject)
        ]
        return roles[0].value if roles else None

    return [qualifier(mention) for mention in mentions]


def _employer(title: Mention, employments: Sequence[Mention], *, sole_office: bool) -> Entity | str | None:
    """The employer that the title's own sentence ties it to: "Acme's new CEO", "CEO of Acme"."""
    if is_public_office(title.value):
        return None
    before, after = _around(title)
    employers = {employment.object: employment for employment in employments if employment.object}
    # A "president and chair of Acme" is its president, but a "hotel owner and chair of Acme" is not its hotel owner.
    next_title = _NEXT_TITLE.match(after) if _is_post_at_a_body(title.value) else None
    after_titles = after[next_title.end() :] if next_title else after
    # And a "Treasury minister and chair of Acme" does not chair the Treasury.
    leading_up = "" if re.match(r" of (?:the )?[A-Z]", after) and before.endswith((" and ", ", ")) else before
    for employer in employers:
        if any(_ties_title_to(name, leading_up, after_titles) for name in employer.names):
            return employer
    # "Acme has named Jane Doe chief executive" leaves no doubt either.
    if sole_office and len(employers) == 1 and is_office(title.value) and not names_jurisdiction(title.value):
        [(employer, employment)] = employers.items()
        plain = not re.search(r" (of|for|to|at) ", title.value + after[:4]) and not title.value.istitle()
        if plain and employment.ended == title.ended and any(name in before + after for name in employer.names):
            return employer
    # Even where its employer was missed, "CEO of Globex" is not the post at Acme.
    if (title.ended or is_company_post(title.value)) and (named := _name_beside(title)) and not country_named(named):
        return named if fold(named)[-1] not in _NO_BODY else None
    return _body_left(after, employers) if title.ended and is_company_post(title.value) else None


def _name_beside(title: Mention) -> str | None:
    """It stops before the holder's own, as in "President of Venezuela Hugo Chavez"."""
    before, after = _around(title)
    after = min((after.partition(f" {name}")[0] for name in title.subject.names), key=len)
    named = re.match(rf" (?:of|at) (?:the )?({_WHOLE_NAME}){_NOT_POSSESSIVE}", after) or re.search(
        rf"\b({_NAME})['\u2019]s {_ADJECTIVES}$", before[-_LONGEST_NAME:]
    )
    return named[1] if named else None


def _is_post_at_a_body(title: str) -> bool:
    return is_post(title) and not (names_jurisdiction(title) or " of " in title)


def _body_left(after: str, employers: dict[Entity, Mention]) -> Entity | str | None:
    """Who "stepped down as chairman of the charity" has not left the only chair that we know of, at Acme."""
    left = [employer for employer, employment in employers.items() if employment.ended]
    described = re.match(rf" (?:of|at) (the (?:[a-z-]+ ){{0,2}}?[a-z]+){_DESCRIPTION_ENDS}", after)
    if len(left) == len(employers) == 1 and (described or not re.match(" (?:of|at|for) ", after)):
        return left[0]
    return described[1] if described and fold(described[1])[-1] not in _NO_BODY else None


def _ties_title_to(name: str, before: str, after: str) -> bool:
    def places(text: str) -> Iterator[tuple[int, int]]:
        text, start = text.lower(), -1
        while (start := text.find(name.lower(), start + 1)) >= 0:
            yield start, start + len(name)

    return any(
        _TITLE_THEN_EMPLOYER.fullmatch(after, 0, start) and re.match(_NOT_POSSESSIVE, after[end : end + 1])
        for start, end in places(after)
    ) or any(
        not before[start - 1 : start].isalnum() and _EMPLOYER_THEN_TITLE.fullmatch(before, end)
        for start, end in places(before)
    )


def _time(mention: Mention, relation: Relation) -> str | None:
    """A number that may change has the date that the text gives it, or else the year of the report."""
    if relation.functional or mention.object or mention.date or not open_value(mention.value, relation).quantity:
        return None
    day = mention.source.date
    return mention.qualifier or stated_time(*_around(mention), relation.label, day) or (day and REPORTED + day[:4])


def _year(mention: Mention) -> str | None:
    before, after = _around(mention)
    found = (
        re.search(_YEAR, mention.value)
        or re.search(rf"{_YEAR} $", before)
        or re.match(rf"(?: (?:in|for|of)(?: [A-Z][a-z]+)? |,? \(?){_YEAR}", after)
        or (re.match(rf"In (?:[A-Z][a-z]+ )?{_YEAR}", before) if len(re.findall(_YEAR, before + after)) == 1 else None)
    )
    return found[1] if found else None


def _around(mention: Mention) -> tuple[str, str]:
    """The sentence before and after the value."""
    sentence = mention.sentence or ""
    if mention.start is not None and mention.sentence_start is not None:
        start = mention.start - mention.sentence_start
    elif (start := sentence.find(mention.value)) < 0:
        return "", ""
    return sentence[:start], sentence[start + len(mention.value) :]


def _is(qualifier: Entity | str | None, entity: Entity) -> bool:
    return isinstance(qualifier, Entity) and qualifier.name == entity.name
