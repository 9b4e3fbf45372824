"""Tell whether a triple is stated as something that no longer holds."""

import re

from kgupdate.attributes.triples import Term, Triple

_FORMER = re.compile(
    r"(?:\b(?:former|ex|then|one-?time|ousted|deposed|retired|late)[- ](?:(?-i:[A-Z])[\w.&]* ){0,3}"
    r"|(?<![地還復紀次身以年月日駅])[元前旧]・?|当時の?|かつての)$",
    re.IGNORECASE,
)
_AT_THE_TIME = re.compile(r" ?[(\uff08](?:当時|at the time)")
_HELD_ONCE = re.compile(
    r"\b(?:(?<!has )(?<!have )served as|(?:resigned|retired|stepped down|quit|ousted|fired|sacked|replaced) as"
    r"|was|were)"
    r" (?:(?:the|an?|its|first|founding|\d+\w\w|[A-Z][\w.&]*(?:['\u2019]s)?) ){0,5}$"
)
_HELD_ONCE_JAPANESE = re.compile(r"(?:など)?(?:を(?:務め(?:てい)?た|歴任|[辞退]任し|解任され)|だった|であった)")


def is_over(triple: Triple, *, by_tense: bool) -> bool:
    """The past tense counts only `by_tense`: who "was the mayor" is so no more, while a number keeps its date."""
    sentence, attribute = triple.sentence, triple.attribute

    def before(term: Term) -> str:
        return sentence[: max(term.start - triple.sentence_start, 0)]

    def after(term: Term) -> str:
        return sentence[term.end - triple.sentence_start :]

    # In "former Acme chairman" and 元オリックス監督, the word stands before the object.
    opening = triple.object if 0 <= attribute.start - triple.object.end <= 1 else attribute
    # 前 may also be the end of a name: 大前社長.
    in_name = any(term.end == attribute.start for term in (triple.object, triple.value))
    if (_FORMER.search(before(attribute)) and not in_name) or (
        opening != attribute and _FORMER.search(before(opening))
    ):
        return True
    if not by_tense:
        return False
    if any(_AT_THE_TIME.match(after(term)) for term in (attribute, triple.value)):
        return True
    return bool(_HELD_ONCE.search(before(attribute)) or _HELD_ONCE_JAPANESE.match(after(attribute)))
