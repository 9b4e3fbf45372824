"""Read the terms of a deal between two bodies. The model takes nearly any deal for ownership."""

import re

from kgupdate.extract.candidate import Candidate
from kgupdate.extract.doubts.parties import ONE as OWNER
from kgupdate.extract.doubts.parties import OTHER as OWNED
from kgupdate.extract.doubts.parties import marked
from kgupdate.extract.words import Span, Words

_WORDS_AROUND = 400
_MARKS = {"subsidiary": (OWNER, OWNED), "parentOrganization": (OWNED, OWNER)}

_GAP = rf"(?:[^{OWNER}{OWNED}.;\n]|\.(?! [A-Z])){{0,100}}?"
_DESCRIPTION = r"(?:(?!(?:from|to|by|with|for|in|of|and)\b)(?:[\w'\u2019-]|(?<=[A-Z])\.)+,? ){0,6}"
_THE_OWNER, _THE_OWNED = _DESCRIPTION + OWNER, _DESCRIPTION + OWNED
_WILL = r"\b(?i:to|will|would|could|may|might)(?: \w+ly)?"
_DEAL = r"(?i:acquisition|purchase|takeover|buyout|merger|deal|sale)"
_UP_TO_HALF = (
    r"(?<![\w.,-])(?:[1-4]?\d(?:[.,]\d+)?|50|five|ten|fifteen|(?:twenty|thirty|forty)(?:-[a-z]+)?)(?: ?%|[ -]per ?cent)"
)
_NO_MORE = r"(?<!remaining )(?<!other )(?<!further )(?<!additional )"

_PENDING = re.compile(
    rf"{OWNER}{_GAP}{_WILL} (?:be )?(?i:buy|acquir|purchas|tak\w+ over)\w* {_THE_OWNED}"
    rf"|{OWNED}{_GAP}{_WILL} be (?:(?:bought|acquired|purchased|taken over)(?: out)? by|sold to) {_THE_OWNER}"
    rf"|{_WILL} sell {_THE_OWNED} to {_THE_OWNER}"
    rf"|{OWNER}{_GAP}\b(?:(?:bid|offer)s? for|(?:proposed|planned|pending) {_DEAL} of) {_THE_OWNED}"
)
_COMPLETED = re.compile(rf"\b(?i:complet|finali[sz]|clos)e[sd] (?:\S+ ){{0,4}}{_DEAL}\b")
_MINORITY = re.compile(
    rf"{OWNER}{_GAP}{_NO_MORE}(?:{_UP_TO_HALF}|minority)(?: stake| share| interest| holding)? (?:in|of) {_THE_OWNED}"
    rf"|{OWNED}{_GAP}{_UP_TO_HALF}[ -]owned by {_THE_OWNER}"
)
_SOLD = re.compile(
    rf"{OWNER}(?:{_GAP}\b(?:after|said|that) (?:it|they))? (?:ha[sd] )?(?i:sold|sells)(?: off)? "
    rf"(?:(?:its|the) {_THE_OWNED}|{OWNED})(?: (?:unit|division|business|subsidiary|arm|chain|brand))?"
    r"(?:[.\n]|$| (?:to|for|on|last) | in (?:[A-Z][a-z]+ )?\d{4})"
)


def falls_short_of_owning(candidate: Candidate, words: Words) -> bool:
    """True of a takeover that is only planned or agreed, and of a stake of half or less."""
    text = _story_of_ownership(candidate, words)
    return bool(_MINORITY.search(text) or (_PENDING.search(text) and not _COMPLETED.search(text)))


def is_sold(candidate: Candidate, words: Words) -> bool:
    return _SOLD.search(_story_of_ownership(candidate, words)) is not None


def _story_of_ownership(candidate: Candidate, words: Words) -> str:
    """More than the fact's sentence, since often the headline alone has the terms. Empty for any other relation."""
    marks = _MARKS.get(candidate.relation.name)
    if marks is None or candidate.object is None:
        return ""
    around = Span(max(0, candidate.span.start - _WORDS_AROUND), min(len(words), candidate.span.end + _WORDS_AROUND))
    return marked(words.written(around), dict(zip((candidate.subject, candidate.object), marks, strict=True)))
