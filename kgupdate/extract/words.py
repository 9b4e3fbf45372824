"""Split a text into words and sentences, keeping each word's offsets."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import NamedTuple, Self

LINE_BREAK = "¶"
_NEAR = 40
_WORD = re.compile(r"(?:[^\W_]+[\u00ad\u0300-\u036f]*)++|[\r\n]\s*|\S")
_CLOSERS = frozenset("\"'\u201d\u2019)]")
_LAST_IN_SENTENCE = _CLOSERS | {".", "!", "?", LINE_BREAK}
_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st mt ft jr sr gen lt lieut col sgt maj capt cmdr adm cpl pfc pvt spc brig det insp supt
    sen rep gov pres rev hon fr rt amb atty asst sec ald cllr mgr msgr sens reps govs drs profs gens sgts messrs
    inc corp co ltd bros dept univ no vs
    jan feb mar apr jun jul aug sep sept oct nov dec calif fla mass conn mich minn penn tenn ariz""".split()
)
# After an abbreviation, only a word like these shows that the sentence has ended.
_OPENERS = frozenset("The He She It They We In On But His Her Their This That As After When According".split())


class Span(NamedTuple):
    """A range of words, end exclusive."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def gap(self, other: "Span") -> int:
        return max(0, self.start - other.end, other.start - self.end)


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    forms: list[str]
    starts: list[int]
    ends: list[int]
    sentence_starts: list[int]

    @classmethod
    def from_text(cls, text: str) -> Self:
        forms, starts, ends = [], [], []
        for match in _WORD.finditer(text):
            form = match.group()
            if form[0] in "\r\n":
                if _wraps_line(text, match):
                    continue
                form = LINE_BREAK
            forms.append(form)
            starts.append(match.start())
            ends.append(match.end())
        after_marks = (i for i, form in enumerate(forms[:-1], 1) if form in _LAST_IN_SENTENCE)
        openings = [0, *(i for i in after_marks if _opens_sentence(forms, starts, ends, i))] if forms else []
        return cls(text, forms, starts, ends, openings)

    def __len__(self) -> int:
        return len(self.forms)

    def covering(self, start: int, end: int) -> Span:
        """The words that touch a range of characters."""
        return Span(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.starts[span.start], self.ends[span.end - 1]

    def written(self, span: Span) -> str:
        start, end = self.offsets(span)
        return self.text[start:end]

    def sentence_number(self, word: int) -> int:
        return bisect_right(self.sentence_starts, word) - 1

    def sentence(self, number: int) -> Span:
        last = number + 1 == len(self.sentence_starts)
        return Span(self.sentence_starts[number], len(self) if last else self.sentence_starts[number + 1])

    def around(self, span: Span) -> Span:
        """The span's sentence, or the part of an endless one that is near it."""
        start, end = self.sentence(self.sentence_number(span.start))
        return Span(max(start, span.start - _NEAR), min(end, span.end + _NEAR))


def _wraps_line(text: str, line_break: re.Match[str]) -> bool:
    """Plain text files break lines in mid-sentence. Such a break is a space."""
    if line_break.group().count("\n") > 1:
        return False
    start, end = line_break.span()
    line = text[text.rfind("\n", max(0, start - 200), start) + 1 : start].rstrip()
    return len(line) > 40 and (line.endswith(",") or (text[end : end + 1].islower() and line[-1].isalnum()))


def _opens_sentence(forms: list[str], starts: list[int], ends: list[int], i: int) -> bool:
    if forms[i - 1] == LINE_BREAK:
        return True
    if starts[i] == ends[i - 1] or forms[i] == LINE_BREAK or forms[i][0].islower():
        return False
    stop = i - 1
    while stop > 0 and forms[stop] in _CLOSERS:
        stop -= 1
    if forms[stop] != ".":
        return forms[stop] in "!?"
    before = forms[stop - 1] if stop else ""
    is_unit = before.islower() and stop > 1 and forms[stop - 2].isdigit()
    abbreviated = before.lower() in _ABBREVIATIONS or (len(before) == 1 and before.isalpha() and not is_unit)
    return not abbreviated or forms[i] in _OPENERS
