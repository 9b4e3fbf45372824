"""The text of a piece of HTML that holds nothing but an article, such as a feed's entry."""

import re

_MARKUP = re.compile(r"</(p|div|a|span|li|h\d|b|i|em|strong)>|<(p|br ?/?)>", re.IGNORECASE)
_NOT_PROSE = "script style noscript template head nav aside footer form figure svg iframe".split()
STRUCK_OUT = ("del", "s", "strike")
_BLOCKS = "p div br hr li dt dd tr pre blockquote section article header h1 h2 h3 h4 h5 h6".split()
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BREAK = "\u2029"


def has_markup(text: str) -> bool:
    return "<" in text and _MARKUP.search(text) is not None


def text_of(html: str) -> str:
    from lxml import etree

    tree = etree.fromstring(f"<body>{_CONTROLS.sub(' ', html)}", etree.HTMLParser(huge_tree=True))
    etree.strip_elements(tree, *_NOT_PROSE, *STRUCK_OUT, etree.Comment, with_tail=False)
    parts = []
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        parts.append(_BREAK if element.tag in _BLOCKS else " " if element.tag in ("td", "th") else "")
        parts.append((element.text if event == "start" else element.tail) or "")
    # Without blocks it is plain text with a few tags, and its blank lines part the paragraphs.
    text = "".join(parts)
    return paragraphs(text.split(_BREAK) if _BREAK in text else re.split(r"\n\s*\n", text))


def paragraphs(lines: list[str]) -> str:
    return "\n\n".join(filter(None, (" ".join(line.split()) for line in lines)))
