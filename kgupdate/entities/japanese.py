"""Japanese names, which have no spaces or capitals to go by."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kgupdate.resources import table

KANJI = "\u3005\u3006\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_KANJI_LETTER = re.compile(f"[{KANJI}]")
_JAPANESE_LETTER = re.compile(f"[\u3041-\u30fa\uff66-\uff9d{KANJI}]")
_IN_KATAKANA = re.compile("[\u30a1-\u30faー]+(?:[・=][\u30a1-\u30faーA-Z]+)+")
_LONGEST_NAME = 7
_READING = re.compile(r"\([\u3041-\u3096ー・ ]+\)")
_COURTESY = re.compile("(?<=..)(?:氏|さん|様|容疑者|被告)$")
_COMPANY = r"株式会社|有限会社|合同会社|\([株有]\)|(?:一般|公益)?[社財]団法人|独立行政法人"
_LEGAL_FORM = re.compile(rf"^(?:{_COMPANY})(?=.)|(?<=.)(?:{_COMPANY})$|(?<=[\u30a1-\u30fcA-Za-z])社$")
_LONG_SURNAMES = frozenset(
    """佐々木 長谷川 五十嵐 久保田 大久保 小笠原 佐久間 長谷部 小野寺 宇佐美 小野田 波多野 三木谷 日比野 海老原 海老沢
    阿久津 大和田 小田切 小宮山 宇都宮 宇田川 西園寺 二階堂 与謝野 小田島 喜多村 宇野沢 早乙女 伊集院 大河内 小山田
    加賀谷 小早川 小山内 野々村 仲井真 竹野内 東国原 三遊亭 小日向 真喜志 宇喜多 日下部 曽我部""".split()
)
_AREA = re.compile(r"東京都|北海道|..府|[^・、 ]{2,3}県|[^・、 ]{2,}?[州省郡市区町村](?![州郡市区町村])|[^・、 ]+")
_KIND_OF_AREA = re.compile("(?<=..)[都府県州省郡市区町村]$")
_PLACE_ENDING = re.compile("..(?:[都府県州郡市区町村]|共和国|王国|帝国)$")


class Country(NamedTuple):
    english: str
    japanese: str


def is_japanese(text: str) -> bool:
    return _JAPANESE_LETTER.search(text) is not None


def is_mostly_japanese(text: str) -> bool:
    """A Japanese letter says as much as three Latin ones."""
    return 3 * len(_JAPANESE_LETTER.findall(text)) > len(re.findall("[A-Za-z]", text))


def has_kanji(text: str) -> bool:
    return _KANJI_LETTER.search(text) is not None


def plain_name(written: str) -> str:
    """In ordinary width, and without its reading or a courtesy."""
    name = _READING.sub("", " ".join(unicodedata.normalize("NFKC", written).split()))
    return _COURTESY.sub("", name) or written


def without_legal_form(name: str) -> str:
    """Japanese has no fixed spacing either, so this leaves spaces and dots out."""
    return re.sub("[ ・]", "", _LEGAL_FORM.sub("", unicodedata.normalize("NFKC", name))) or name


def person_words(words: tuple[str, ...]) -> tuple[str, ...]:
    """Of a name in kanji: all of it, and then its surname if it is more than that.

    Nothing marks where the surname ends, and most have two letters.
    """
    name = "".join(words)
    surname = name[:3] if name[:3] in _LONG_SURNAMES else name[:2]
    return (name,) if name == surname else (name, surname)


def possible_names(text: str) -> Iterator[str]:
    """Every stretch that could be a person's full name. No space marks where one begins or ends."""
    plain = unicodedata.normalize("NFKC", text) if is_japanese(text) else ""
    yield from _IN_KATAKANA.findall(plain)
    for letter in _KANJI_LETTER.finditer(plain):
        run = plain[letter.start() : letter.start() + _LONGEST_NAME]
        yield from (run[:end] for end in range(3, len(run) + 1) if run[:end].replace(" ", "").isalpha())


@cache
def countries() -> dict[str, Country]:
    """By each of their Japanese names."""
    rows = ((country, names.split("|")) for country, names in table("countries-ja.tsv"))
    return {name: Country(country, names[0]) for country, names in rows for name in names}


def country_names(name: str) -> Country | None:
    return countries().get(name)


def areas(place: str) -> list[str]:
    """The widest first: 愛知県豊田市 gives 愛知県 and 豊田市."""
    return _AREA.findall(place.removesuffix("内") if re.search("[都道府県市]内$", place) else place) or [place]


def same_area(one: str, other: str) -> bool:
    """東京 is 東京都, but 大阪市 is not 大阪府."""
    return one in (other, _KIND_OF_AREA.sub("", other)) or other == _KIND_OF_AREA.sub("", one)


def looks_like_place(name: str) -> bool:
    return name == "北海道" or _PLACE_ENDING.search(name) is not None
