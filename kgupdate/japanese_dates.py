"""Turn Japanese dates into ISO 8601: "平成16年4月", "二〇〇四年", "昨年3月14日"."""

import re
import unicodedata
from calendar import month_name
from datetime import date

from kgupdate.dates import resolve
from kgupdate.numerals import read_numeral

_ERAS = {"明治": 1868, "大正": 1912, "昭和": 1926, "平成": 1989, "令和": 2019}
_YEARS_BACK = {"今年": 0, "本年": 0, "昨年": 1, "去年": 1, "一昨年": 2}
_RELATIVE = {"今日": "today", "本日": "today", "昨日": "yesterday", "今月": "this month", "先月": "last month"}
_NUMBER = "[0-9\u3007一二三四五六七八九十百千]"
_YEAR = (
    rf"(?:(?P<era>{'|'.join(_ERAS)}) ?(?P<of_era>元|{_NUMBER}{{1,4}})|(?:西暦)?(?P<year>{_NUMBER}{{1,7}}))"
    r" ?(?:\([^()]{1,8}\))?年(?:\([^()]{1,8}年\))?"
    rf"|(?P<back>{'|'.join(_YEARS_BACK)})"
)
DATE = re.compile(
    rf"(?<!{_NUMBER})(?<!紀元前)(?:{_YEAR}|(?={_NUMBER}{{1,2}}月))"
    rf"(?: ?(?P<month>{_NUMBER}{{1,2}})月(?: ?(?P<day>{_NUMBER}{{1,3}})日)?)?"
)
"""It expects text in NFKC."""


def resolve_japanese(phrase: str, document_date: str | None, *, recent_only: bool = False) -> str | None:
    """As `dates.resolve`, for a phrase that is a date and nothing else."""
    text = unicodedata.normalize("NFKC", phrase).strip()
    if text in _RELATIVE:
        return resolve(_RELATIVE[text], document_date)
    if not (match := DATE.fullmatch(re.sub("(?<=年)度$|末$", "", text))):
        return None
    month, day = _number(match["month"]), _number(match["day"])
    if month not in (None, *range(1, 13)):
        return None
    if not (match["era"] or match["year"] or match["back"]):
        return resolve(f"{month_name[month or 0]} {day or ''}", document_date, recent_only=recent_only)
    try:
        whole = date(_year(match, document_date), month or 1, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return whole[: 4 if month is None else 7 if day is None else 10]


def _year(match: re.Match[str], document_date: str | None) -> int:
    """0 where it can't be told."""
    if match["back"]:
        return int(document_date[:4]) - _YEARS_BACK[match["back"]] if document_date else 0
    if match["era"]:
        of_era = 1 if match["of_era"] == "元" else _number(match["of_era"])
        return _ERAS[match["era"]] + of_era - 1 if of_era and of_era < 100 else 0
    year = _number(match["year"]) or 0
    return year if year >= 100 else 0


def _number(written: str | None) -> int | None:
    return None if written is None else int(read_numeral(written.lstrip("0") or "0") or 0)
