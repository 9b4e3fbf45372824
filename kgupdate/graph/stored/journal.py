"""Each revision notes which records it touched, so that a copy can be brought up to date.

The note outlives an erasure, so it holds no content. An IRI that may name someone stands in it as a hash.
"""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256

from pyoxigraph import Literal, NamedNode

from kgupdate.graph.stored.vocabulary import INTERNAL, KG, PUBLISHED, RDFS, UNPUBLISHED
from kgupdate.stores.sparql import PlainQuad

RECORDS_GRAPHS = frozenset([PUBLISHED, UNPUBLISHED, INTERNAL])
HASH_LENGTH = 20
OF_HASHED_RECORDS = (RDFS.label, KG.nameKey, KG.givenId, KG.mergedInto, KG.definition)
"""A record that goes by a hash has one of these, by which it is searched for."""
_NAMELESS = re.compile(r"(decision|document|fact|link|mention|revision|run)/[0-9a-f]+(#[a-z0-9-]+)?")
_WORDS_PER_LITERAL = 200


def word_for(iri: str, base: str) -> str:
    """How a record stands in a note: by the end of its IRI if that names no one, or else by a hash."""
    if iri.startswith(base) and _NAMELESS.fullmatch(iri, len(base)):
        return iri[len(base) :]
    return sha256(iri.encode()).hexdigest()[:HASH_LENGTH]


def is_hash(word: str) -> bool:
    return "/" not in word


def entry(revision: str, base: str, changed: Iterable[PlainQuad]) -> Iterator[PlainQuad]:
    """A fact's own graph counts as part of its record."""
    records = {quad.subject if quad.graph_name in RECORDS_GRAPHS else quad.graph_name for quad in changed}
    words = sorted(word_for(record.value, base) for record in records - {KG.store})
    for start in range(0, len(words), _WORDS_PER_LITERAL):
        text = " ".join(words[start : start + _WORDS_PER_LITERAL])
        yield PlainQuad(NamedNode(revision), KG.touched, Literal(text), INTERNAL)
