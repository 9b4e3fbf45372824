"""The labels under which a store may hold a name. Asking for each uses the store's index, where a scan would not."""

import re
from unicodedata import normalize

from kgupdate.entities.japanese import is_japanese, without_legal_form
from kgupdate.novelty.phrases import read_phrase

_INITIAL = re.compile(r"\b([A-Z])(?:\. ?| )(?=\w)")
_MIDDLE_INITIAL = re.compile(r"^(\w\w+) [A-Z]\.? (\w\w+)$")
_PARTICLE = re.compile(r"(?<= )(Al|Bin|Da|De|Del|Der|Di|El|Ibn|La|Le|Van|Von)(?=[ -])")
_LEGAL_FORM = re.compile(r",? (Inc|Corp|Corporation|Co|Company|Ltd|Limited|plc|PLC|LLC)\.?$")
_LEGAL_FORMS = ("", " Inc.", " Inc", ", Inc.", " Corporation", " Corp.", " Corp", " Ltd", " Ltd.", " Limited", " plc")
_APOSTROPHES = ("'", "\u2019"), ("\u2019", "'")


def spellings(name: str, kind: str | None) -> list[str]:
    may_be_a_body = kind not in ("person", "place")
    if is_japanese(name):
        core = without_legal_form(name)
        return list(dict.fromkeys([name, core, f"株式会社{core}", f"{core}株式会社"])) if may_be_a_body else [name]
    forms = [name, name.title()] if (name.isupper() and " " in name) or name.islower() else [name]
    if may_be_a_body:
        core = _LEGAL_FORM.sub("", forms[-1]).removeprefix("The ")
        forms += [f"The {core}", *(core + legal_form for legal_form in _LEGAL_FORMS)]
    elif kind == "person":
        forms += [_INITIAL.sub(r"\1. ", name), _INITIAL.sub(r"\1 ", name), _MIDDLE_INITIAL.sub(r"\1 \2", name)]
        forms.append(_PARTICLE.sub(lambda particle: particle[0].lower(), name))
    forms += [normalize("NFD", form) for form in forms if not form.isascii()]
    return list(dict.fromkeys(form.replace(old, new) for form in forms for old, new in _APOSTROPHES))


def phrase_spellings(phrase: str) -> set[str]:
    """Of a title, award or cause of death. The "Indian Prime Minister" may be labelled "Prime Minister of India"."""
    forms = {phrase, phrase.lower(), phrase.capitalize(), phrase.title()}
    words = phrase.title().replace("-", " ").partition(" Of ")[0].split()
    offices = [" ".join(words[start:]) for start in range(len(words))]
    reworded = (
        f"{office} of {article}{country}"
        for country in read_phrase(phrase).countries
        for office in offices
        for article in ("", "the ")
    )
    return forms | {form for form in reworded if read_phrase(form) == read_phrase(phrase)}
