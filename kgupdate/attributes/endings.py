"""Tell whether a triple is stated as something that no longer holds."""

import re

from kgupdate.attributes.triples import Triple

_FORMER = re.compile(
    r"(?:\b(?:former|ex|then|one-?time|ousted|deposed|retired|late)[- ](?:(?-i:[A-Z])[\w.&]* ){0,3}"
    r"|(?<![地還復紀次身以年月日駅])[元前旧]・?|当時の?|かつての)$",
    re.IGNORECASE,
)
_NO_LONGER = re.compile(r"\bno longer (?:\w+ ){0,2}$")
_AT_THE_TIME = re.compile(r" ?[(\uff08](?:当時|at the time)")
_HELD_ONCE = re.compile(
    r"\b(?:(?<!has )(?<!have )served as|(?:resigned|retired|stepped down|quit|ousted|fired|sacked|replaced) as"
    r"|was|were)"
    r" (?:(?:the|an?|its|first|founding|\d+\w\w|[A-Z][\w.&]*(?:['\u2019]s)?) ){0,5}$"
)
_HELD_ONCE_JAPANESE = re.compile(r"(?:など)?(?:を(?:務め(?:てい)?た|歴任|[辞退]任し|解任され)|だった|であった)")


def is_over(triple: Triple, *, by_tense: bool) -> bool:
    """The past tense counts only `by_tense`: who "was the mayor" is so no more, while a number keeps its date."""
    return _is_called_former(triple) or (by_tense and _is_in_the_past(triple))


def _is_called_former(triple: Triple) -> bool:
    owner, attribute, value = triple.terms
    # In "former Acme chairman" and 元オリックス監督, the word stands before the object.
    if 0 <= attribute.start - owner.end <= 1 and _FORMER.search(triple.before(owner)):
        return True
    # 前 may also be the end of a name: 大前社長.
    follows_a_name = attribute.start in (owner.end, value.end)
    return not follows_a_name and any(sign.search(triple.before(attribute)) for sign in (_FORMER, _NO_LONGER))


def _is_in_the_past(triple: Triple) -> bool:
    return bool(
        any(_AT_THE_TIME.match(triple.after(term)) for term in (triple.attribute, triple.value))
        or _HELD_ONCE.search(triple.before(triple.attribute))
        or _HELD_ONCE_JAPANESE.match(triple.after(triple.attribute))
    )
