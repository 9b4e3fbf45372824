"""Whether a report of an ending tells when that was. "She resigned on Monday" does, and "a former director" doesn't."""

import re

from kgupdate.dates import MONTHS, YEAR_IN_PROSE, in_words
from kgupdate.graph.stored.model import Evidence, Period

_GOING = (
    r"(?:step|stand)(?:s|ping|ing)? (?:down|aside)|resign(?:s|ing)?|quit(?:s|ting)|retires|replaces|out-?going"
    r"|is (?:leaving|retiring)|(?:will|is to|has decided to) (?:leave|retire)"
)
_GONE = (
    r"resigned|resignation|(?:stepped|stood) (?:down|aside)|quit|retired|left (?:his|her|the|as|(?-i:[A-Z]\w+))"
    r"|departure|fired|sacked|dismissed|ousted|removed|relieved|forced out|replaced|succeeded|expelled"
    r"|divorced|sold|moved"
)
_LATELY = r"(?:to|yester|mon|tues|wednes|thurs|fri|satur|sun)day|tonight|(?:this|last) (?:week|month|night)"
_PLAINLY_NEWS = re.compile(
    rf"\b(?:{_GOING}|ha(?:s|ve) (?:\w+ ){{0,2}}(?:{_GONE})|(?:{_GONE})\b[^,;.]{{0,80}}\b(?:{_LATELY}))\b",
    re.IGNORECASE,
)
_ANY_DEPARTURE = re.compile(rf"\b(?:{_GONE})\b", re.IGNORECASE)
_LOOKS_BACK = re.compile(r"\b(?:former(?:ly)?|ex|then|had|ago|since|previously|last year)\b", re.IGNORECASE)
_MONTH = re.compile(rf"\b(?:{'|'.join(MONTHS).title()})\b")


def closed_by(ending: Evidence, start: str | None) -> Period:
    """An extractor that gives no sentence is taken at its word. A reviewer says only that a fact is over by now."""
    day, quote = ending.document_date, ending.quote
    earlier = day is not None and (ending.decision is not None or (quote is not None and not is_news(quote, day)))
    return Period(start, day, ended=True, ended_earlier=earlier)


def is_news(sentence: str, day: str) -> bool:
    """The sentence tells of an ending at about the time of its document, whose ISO date is `day`."""
    if _PLAINLY_NEWS.search(sentence):
        return True
    return bool(_ANY_DEPARTURE.search(sentence)) and not looks_back(sentence, day)


def looks_back(sentence: str, day: str) -> bool:
    return (
        _LOOKS_BACK.search(sentence) is not None
        or any(year < day[:4] for year in YEAR_IN_PROSE.findall(sentence))
        or any(month not in in_words(day) for month in _MONTH.findall(sentence))
    )
