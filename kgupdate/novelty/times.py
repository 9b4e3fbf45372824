"""Find the date as of which a sentence gives a number. Other dates in it, such as a founding's, must not count."""

import re
import unicodedata
from calendar import month_name

from kgupdate import japanese_dates
from kgupdate.dates import resolve
from kgupdate.entities.japanese import is_japanese

_MONTH = f"(?:{'|'.join(month_name[1:])})"
_DATE = (
    rf"(?P<date>(?:(?:\d\d? )?{_MONTH}(?: \d\d?,?)? )?(?:1[5-9]|20)\d\d\b(?![,.]\d|s)"
    rf"|(?:\d\d? )?{_MONTH}(?: \d\d?\b)?|(?:last|this) (?:year|month))"
)
_AT = r"(?i:in|as of|as at|at|for|during|by|according to) (?:the )?(?:end of |fiscal |fiscal year |year )?"
_SURVEY = r"(?:[\w.]+ ){0,2}(?i:census|estimate|survey)"
_AFTER = re.compile(rf"(?: [a-z]+)?(?:,? {_AT}| ?\(| (?=last |this )){_DATE}")
_BEFORE = (
    rf"[Aa]s (?:of|at) (?:the )?(?:end of )?{_DATE}",
    rf"\b{_DATE} {_SURVEY}",
    rf"(?:^|[.;] |, (?:and|but) ){_AT}{_DATE},? ",
)
_EVENT = re.compile(r"\b(?:founded|established|built|opened|incorporated|since|now|today|currently)\b")
_JAPANESE_AS_OF = "度|期|末|の$|の?時点|現在|当時|の?(?:国勢)?調査|の?統計|の?推計|に?は|における|[にで]?、?$"


def stated_time(before: str, after: str, label: str, document_date: str | None) -> str | None:
    """`before` and `after` stand around the number, and `label` is the attribute's."""
    before, after = (unicodedata.normalize("NFKC", text) for text in (before, after))
    if is_japanese(label):
        phrase = _in_japanese(before.rpartition("。")[2], after, label)
        return japanese_dates.resolve_japanese(phrase, document_date) if phrase else None
    phrase = _in_english(before, after, label)
    return resolve(phrase, document_date) if phrase else None


def _in_english(before: str, after: str, label: str) -> str | None:
    if found := _AFTER.match(after):
        return found["date"]
    if re.search(r"\bfrom $", before):  # "down from 5%" is the figure of an earlier time
        return None
    noun = re.escape(label)
    beside = rf"\b{_DATE} (?i:{noun})", rf"(?i:{noun}) (?:{_AT}|\(){_DATE}"
    matches = [found for pattern in (*beside, *_BEFORE) for found in re.finditer(pattern, before)]
    last = max(matches, key=lambda found: found.end(), default=None)
    if last is None or _EVENT.search(before, last.end()):
        return None
    return last["date"]


def _in_japanese(before: str, after: str, label: str) -> str | None:
    following = japanese_dates.DATE.match(after, 1)
    if following and (after[0] == "(" or re.match("現在|時点", after[following.end() :])):
        return following[0]
    as_of = rf"{_JAPANESE_AS_OF}|(?:の[^、。の]{{1,12}})?の?.?{re.escape(label)}"
    dates = list(japanese_dates.DATE.finditer(before))
    if not dates or re.search("(?:現在|今)(?:は|の|では)", before[dates[-1].end() + 2 :]):
        return None
    return dates[-1][0] if re.match(as_of, before[dates[-1].end() :]) else None
