"""A mention's sentence, with the places where it names the fact's subject and value."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import urlsplit

from kgupdate.graph.looking.views import Citation, citations
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.vocabulary import KG, OA
from kgupdate.stores.base import Store

Span = tuple[int, int]

_PRONOUNS = [re.compile(rf"\b(?:{forms})\b", re.IGNORECASE) for forms in ("he|she", "his|her|him")]


class Piece(NamedTuple):
    text: str
    role: str | None = None
    """Either "subject" or "value"."""


@dataclass(frozen=True, slots=True)
class Quote:
    citation: Citation
    site: str | None
    pieces: tuple[Piece, ...]
    """Together they are the sentence."""
    arrival: int


def site_name(url: str | None) -> str | None:
    """None for any address that is not the web's."""
    try:
        parts = urlsplit(url or "")
        return parts.hostname.removeprefix("www.") if parts.hostname and parts.scheme in ("http", "https") else None
    except ValueError:
        return None


def quotes(store: Store, mentions: dict[str, Record], subjects: Mapping[str, str], *, public: bool) -> dict[str, Quote]:
    """`subjects` has the subject of each fact, since a mention may state it from the other end."""
    ends = [link for role in (KG.subjectLink, KG.valueLink) for link in lookup.all_values(mentions.values(), role)]
    related = lookup.fetch_records(store, [*ends, *(f"{iri}#position" for iri in mentions)])

    def quote(iri: str, citation: Citation) -> Quote:
        mention, site = mentions[iri], site_name(citation.url)
        link, position = (related.get(part, Record()) for part in (mention[KG.subjectLink], f"{iri}#position"))
        offset = int(position.get(OA.start) or 0) - int(mention.get(KG.quoteStart) or 0)
        names = [*link.all(KG.name), *link.all(KG.otherName)]
        subject, value = spans(citation.sentence or "", names, citation.value, offset, link.get(KG.entityType))
        other_end = related.get(mention.get(KG.valueLink) or "", Record()).get(KG.entity)
        if other_end == subjects[mention[KG.supports]] != link.get(KG.entity):
            subject, value = value, subject
        if public:  # an id, or a URL that is not the web's, may be a local path
            citation = replace(citation, document="", url=citation.url if site else None)
        pieces = tuple(cut(citation.sentence or "", {"subject": subject, "value": value}))
        return Quote(citation, site, pieces, int(mention[KG.arrival]))

    return {iri: quote(iri, citation) for iri, citation in citations(store, mentions).items()}


def spans(
    sentence: str, names: Iterable[str], value: str, offset: int, kind: str | None
) -> tuple[Span | None, Span | None]:
    """Of the subject and the value. The subject has no stored offsets, so its name nearest the value is taken."""
    start = offset if offset >= 0 and sentence.startswith(value, offset) else sentence.find(value)
    at = (start, start + len(value)) if start >= 0 and value else None
    names = sorted(names, key=len, reverse=True)
    surnames = [name.split()[-1] for name in names if kind == "person" and " " in name.strip()]
    patterns = [re.compile(rf"(?<![a-zA-Z]){re.escape(name)}(?![a-zA-Z])") for name in (*names, *surnames) if name]
    for pattern in [*patterns, *(_PRONOUNS if kind == "person" else [])]:
        found = [m.span() for m in pattern.finditer(sentence) if not at or m.end() <= at[0] or m.start() >= at[1]]
        if found:
            return min(found, key=lambda span: abs(span[0] - start)), at
    return None, at


def cut(sentence: str, roles: Mapping[str, Span | None]) -> Iterator[Piece]:
    done = 0
    for (start, end), role in sorted((span, role) for role, span in roles.items() if span):
        yield from (piece for piece in (Piece(sentence[done:start]), Piece(sentence[start:end], role)) if piece.text)
        done = end
    if sentence[done:]:
        yield Piece(sentence[done:])
