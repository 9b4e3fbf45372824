"""Tell a triple that a sentence asserts from one that it denies, doubts, asks about or foresees.

The labels hold too few of those for a model to learn them, and a false fact costs more than a missed one.
"""

import re

from kgupdate.attributes.triples import Triple

_MODIFIERS = r"(?:(?:the|an?|its|new|next|first|[A-Z][\w.&]*(?:['\u2019]s)?) ){0,4}"
_NEGATION = r"(?:\bnot|\bnever|n['\u2019]t)(?: currently| yet)?(?: be| been| become| have)?"
_FORECAST = r"\b(?:will|would|could|may|might|should|(?:expected|likely|projected|rumou?red|set|tipped|hopes|wants) to)"
_BEFORE_ANY_TERM = re.compile(rf"(?:{_NEGATION}|{_FORECAST} (?:be|become|have|reach)|\b[Nn]either|\bnor) {_MODIFIERS}$")
_BEFORE_ATTRIBUTE = re.compile(rf"\b(?i:future|incoming|next|would-be|prospective) {_MODIFIERS}$|次期.{{0,3}}$")
_BEFORE_A_CHANGE = re.compile(r"\b(?:rose|fell|grew|up|down|\w+creased?|dropped|declined|jumped) by $")
_AFTER_ANY_TERM = re.compile(
    "(?:氏|さん)?(?:"
    "(?:では?|じゃ)(?:な[いかく]|ありません)"  # is not
    "|に(?:なる|就任する|達する)(?:かも|可能性|予定|見込|見通|と予|との[噂見])|に(?:なれば|就任すれば)"  # may become
    "|を(?:目指|見込|予定)|に(?:立候補|出馬)"  # aims at, runs for
    ")"
)
_AFTER_A_CHANGE = re.compile("の?(?:増加|減少|上昇|下落|増え|減っ|減り|[増減](?:の|と|で|だ|、))")
_CONDITION = re.compile(r"(?:^|, )(?:If|if|Whether|Unless|unless) [^,;:]*$")
_QUESTION = re.compile(r"(?:Is|Was|Are|Were|Will|Would|Could|Does|Did) .*\?$|.*(?:の|です|だろう)か[。?\uff1f]$")


def is_asserted(triple: Triple) -> bool:
    return not (_is_denied_or_foreseen(triple) or _is_a_change(triple) or _is_asked_or_supposed(triple))


def _is_denied_or_foreseen(triple: Triple) -> bool:
    return bool(_BEFORE_ATTRIBUTE.search(triple.before(triple.attribute))) or any(
        _BEFORE_ANY_TERM.search(triple.before(term)) or _AFTER_ANY_TERM.match(triple.after(term))
        for term in triple.terms
    )


def _is_a_change(triple: Triple) -> bool:
    """Revenue that "fell by $5 billion" is not $5 billion."""
    return bool(
        _BEFORE_A_CHANGE.search(triple.before(triple.value)) or _AFTER_A_CHANGE.match(triple.after(triple.value))
    )


def _is_asked_or_supposed(triple: Triple) -> bool:
    """One can ask whether "Ann is the chair of Acme". But "Acme chair Ann" is taken for granted even in a question."""
    first, second = sorted([triple.attribute, triple.value], key=lambda term: term.start)
    between = triple.after(first)[: max(second.start - first.end, 0)]
    if between.strip(" ,、") in ("", triple.object.text):
        return False
    return bool(_CONDITION.search(triple.before(triple.attribute)) or _QUESTION.match(triple.sentence))
