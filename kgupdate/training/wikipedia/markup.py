"""Turn wikitext into text. The parser is the slow part, so all that it needn't see is cut out first."""

import html
import re
from collections.abc import Iterator
from itertools import takewhile

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from kgupdate.dates import in_words, resolve
from kgupdate.entities.countries import country_named

_NOISE = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref[^<>]*/>|<(ref|gallery|math|timeline|score|source|syntaxhighlight)\b[^<>]*>.*?(?:</\1\s*>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_BRACES = re.compile(r"\{\{|\}\}")
_BLOCK_OPENING = re.compile(r"^[ \t]*\{\{", re.MULTILINE)
_INFOBOX_OPENING = re.compile(r"\{\{\s*infobox\b", re.IGNORECASE)
_NO_PROSE = re.compile(r"[=|!{}*#:;<]|\[\[(?:File|Image|Category):", re.IGNORECASE)
_ROUGH_MARKUP = re.compile(r"\{\{[^{}]*\}\}|\[\[[^][|]*\||\[https?:\S+|<[^<>]*>")
_DATE_TEMPLATE = re.compile(r"(birth|death|start|end)(date|year)(andage|andgivenage|text)?|dob|bda|dda|date|dts")
_LISTS = frozenset("plainlist flatlist ubl ublist unbulletedlist bulletedlist hlist collapsiblelist cslist".split())
_FIRST_ARGUMENT = frozenset(
    "marriage married nowrap nobr flag flagcountry flagu ill interlanguagelink nihongo abbr".split()
)
_FIXED = {"ndash": "\u2013", "mdash": "\u2014", "snd": " \u2013 ", "spacedndash": " \u2013 ", "nbsp": " ", "'s": "'s"}
_FIXED |= dict.fromkeys(["br", "break", "dot", "·", "•"], "\n")


def infoboxes(wikitext: str) -> str:
    """Those parts of a page, unparsed."""
    if not _INFOBOX_OPENING.search(wikitext):
        return ""
    text = _NOISE.sub("", wikitext)
    return "\n".join(text[start:end] for start, end in _templates(text, _INFOBOX_OPENING))


def paragraphs(wikitext: str) -> list[str]:
    """The prose, still as wikitext: no references, boxes, tables, lists, headings or pictures."""
    text = _NOISE.sub("", wikitext)
    edges = [0, *(edge for pair in _templates(text, _BLOCK_OPENING) for edge in pair), len(text)]
    lines = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)).split("\n")
    return [line for line in map(str.strip, lines) if len(line) > 30 and not _NO_PROSE.match(line)]


def rough_text(paragraph: str) -> str:
    """Good enough to look for a word in, or to train word vectors on."""
    return html.unescape(_ROUGH_MARKUP.sub("", paragraph)).replace("[[", "").replace("]]", "").replace("''", "")


def parse(wikitext: str) -> Wikicode:
    """Quotes for bold and italics are often unbalanced, and would hide what follows them."""
    return mwparserfromhell.parse(wikitext, skip_style_tags=True)


def plain_text(code: Wikicode) -> str:
    """The items of a list come on lines of their own."""
    return re.sub(r"'{2,}", "", "".join(map(_text_of, code.nodes))).replace("\u00a0", " ")


def template_name(template: Template) -> str:
    return re.sub(r"[\s_-]", "", str(template.name).lower())


def _templates(text: str, opening: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """The outermost that open so. One that never closes ends the search."""
    end = 0
    while found := opening.search(text, end):
        depth = 0
        for brace in _BRACES.finditer(text, found.start()):
            depth += 1 if brace[0] == "{{" else -1
            if depth == 0:
                break
        if depth:
            return
        end = brace.end()
        yield found.start(), end


def _text_of(node: Node) -> str:
    match node:
        case Text():
            return str(node)
        case HTMLEntity():
            return node.normalize()
        case Wikilink() if not str(node.title).strip().lower().startswith(("file:", "image:", "category:")):
            return plain_text(node.text or node.title)
        case ExternalLink() if node.title:
            return plain_text(node.title)
        case Tag() if str(node.tag).lower() in ("br", "li") and not node.contents:
            return "\n"
        case Tag() if str(node.tag).lower() != "sup":
            return plain_text(node.contents)
        case Template():
            return _expanded(node)
    return ""


def _expanded(template: Template) -> str:
    """What a template shows, for the kinds that hold a value. The others show nothing."""
    name = template_name(template)
    given = [plain_text(part.value).strip() for part in template.params if str(part.name).strip().isdigit()]
    if name in _LISTS:
        return "".join(f"\n{item}\n" for item in given)
    if _DATE_TEMPLATE.fullmatch(name):
        return _written_date(given[: 1 if "year" in name else 3])
    if name in _FIRST_ARGUMENT:
        return "".join(given[:1])
    if name.startswith("lang"):
        return "".join(given[-1:])
    if name in ("convert", "cvt", "sortname"):
        return " ".join(given[:2])
    may_be_flag = len(name) <= 3 and not given  # as {{USA}} is
    return _FIXED.get(name) or (may_be_flag and country_named(name)) or ""


def _written_date(parts: list[str]) -> str:
    numbers = list(takewhile(str.isdecimal, parts))
    if not numbers:
        return "".join(parts[:1])
    iso = "-".join(number.zfill(2) for number in numbers)
    return in_words(iso) if resolve(iso, None) == iso else numbers[0]
