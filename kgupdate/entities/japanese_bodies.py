"""Tell apart the bodies that many countries have under one Japanese name, such as 民主党 and 外務省."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

from kgupdate.entities.japanese import KANJI, countries

_GENERIC = (
    "(?:民主|共和|労働|保守|自由|社会|共産|国民|人民|進歩|統一|緑の){1,3}党"
    "|[上下]院|(?:連邦|国民)?議会|国会|政府|内閣|大統領府|首相府|(?:最高|憲法)裁(?:判所)?"
    "|(?:外務|内務|国防|財務|法務|司法|教育|保健|運輸|農業|商務|労働|環境|文化)省"
    "|[陸海空国]?軍|海兵隊|沿岸警備隊|警察|中央銀行|選挙管理委員会|サッカー協会|オリンピック委員会"
)
_NAME = re.compile(rf"(?P<before>.*?)[の・]?(?P<body>{_GENERIC})(?: \((?P<after>.+)\))?")
_SIGN_OF_JAPAN = re.compile(f"東京|北海道|大阪|京都|[衆参]議?院|自民党|(?<=[{KANJI}]{{2}})県")
_DOMINANT_SHARE = 0.75


@cache
def _country_pattern() -> str:
    """It takes タイ but not タイトル, 米大統領 but not 南米, and not 日本時間, which is no sign of a story's place."""
    names = "|".join(sorted((re.escape(name) for name in countries() if len(name) > 1), key=len, reverse=True))
    in_full, abbreviated = f"(?<![ァ-ー])(?:{names})(?![ァ-ー])", f"(?<![{KANJI}])[米英仏独露](?=[{KANJI}の])"
    return f"(?:{in_full}|{abbreviated})(?!時間|[円語立自])"


def split_generic(name: str) -> tuple[str | None, str] | None:
    """Of a generic name alone: the English name of its country, if it has one, and the rest."""
    if not (found := _NAME.fullmatch(unicodedata.normalize("NFKC", name))):
        return None
    if not (place := found["before"] or found["after"]):
        return None, found["body"]
    return (countries()[place].english, found["body"]) if place in countries() else None


def with_country(name: str, country: str) -> str:
    """民主党 and "Japan" give "民主党 (日本)"."""
    usual = next((known.japanese for known in countries().values() if known.english == country), country)
    return f"{name} ({usual})"


def country_of(names: Iterable[str], text: str) -> str | None:
    """Of a text's generic names: the country before them, as in アメリカの民主党, or else the story's."""
    generic = "|".join(re.escape(name) for name in set(names) if split_generic(name) == (None, name))
    stated = set(_countries_in(text, followed_by=f"[の・]?(?:{generic})")) if generic else set()
    if not stated:
        return _country_of_story(text)
    return stated.pop() if len(stated) == 1 else None


def _countries_in(text: str, followed_by: str = "") -> list[str]:
    return [countries()[name].english for name in re.findall(f"({_country_pattern()}){followed_by}", text)]


def _country_of_story(text: str) -> str | None:
    """Japanese news seldom names Japan, and speaks of its bodies in stories of other countries too.

    So Japan wins a tie, and another country counts only where nothing points to Japan.
    """
    counts = Counter(_countries_in(text))
    at_home = counts.pop("Japan", 0) + len(_SIGN_OF_JAPAN.findall(text))
    country, abroad = max(counts.items(), key=lambda item: item[1], default=(None, 0))
    if at_home >= abroad:
        return "Japan"
    return country if not at_home and abroad >= _DOMINANT_SHARE * (counts.total() + 1) else None
