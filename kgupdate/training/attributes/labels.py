"""Triples that a user gives, as seeds or as the labels of a text, and where they stand in it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple

from kgupdate.attributes.triples import Term
from kgupdate.errors import InputError, at_place
from kgupdate.records import Document
from kgupdate.sources.fields import Fields
from kgupdate.sources.files import FilePath, shown
from kgupdate.sources.json_records import read_json_lines
from kgupdate.sources.listings import file_records
from kgupdate.sources.origin import ReadOptions
from kgupdate.sources.tables import Columns
from kgupdate.training.labels import with_text

_MOST_OCCURRENCES = 12
_OVERLAP_COST = 1_000
_INSIDE_WORD = re.compile(r"[A-Za-z0-9]{2}")


class Statement(NamedTuple):
    object: str
    attribute: str
    value: str


class LabelledText(NamedTuple):
    document: Document
    statements: list[Statement]


def read_seeds(path: FilePath, options: ReadOptions | None = None) -> list[Statement]:
    """A table or JSON Lines with `object`, `attribute` and `value`; or labelled texts, for their `triples`."""
    seeds = []
    for place, record in file_records(path, Columns([[name] for name in Statement._fields]), options):
        with at_place(place):
            fields = Fields(record)
            if fields.has("triples"):
                seeds += _triples(fields)
            else:
                seeds.append(Statement(*map(fields.required, Statement._fields)))
    if not seeds:
        raise InputError(f"{shown(path)}: no seeds")
    return list(dict.fromkeys(seeds))


def read_labelled(paths: Iterable[FilePath], articles: Mapping[str, Document] = {}) -> list[LabelledText]:
    """In place of `text`, a record may give `article`, `start` and `end`."""
    parse = partial(_labelled_text, articles=articles)
    return [text for path in paths for text in read_json_lines(path, parse)]


def _labelled_text(record: Mapping[str, Any], articles: Mapping[str, Document]) -> LabelledText:
    fields = Fields(with_text(record, articles))
    return LabelledText(Document(fields.required("id"), fields.required("text")), _triples(fields))


def _triples(fields: Fields) -> list[Statement]:
    given = fields.raw("triples") or []
    if not isinstance(given, list) or not all(map(_is_triple, given)):
        raise InputError("the field 'triples' must be a list of [object, attribute, value]")
    return [Statement(*triple) for triple in given]


def _is_triple(given: object) -> bool:
    return isinstance(given, list) and len(given) == 3 and all(isinstance(term, str) and term.strip() for term in given)


def locate(statement: Statement, text: Term) -> tuple[Term, ...] | None:
    """The occurrences of its terms that stand closest together, and if possible apart from each other."""
    found = [list(islice(_occurrences(term, text), _MOST_OCCURRENCES)) for term in statement]
    return min(product(*found), key=lambda terms: _spread(*terms), default=None)


def _occurrences(term: str, text: Term) -> Iterator[Term]:
    for match in re.finditer(re.escape(term), text.text):
        if not any(edge and _INSIDE_WORD.match(text.text, edge - 1) for edge in match.span()):
            yield Term(term, text.start + match.start(), text.start + match.end())


def _spread(owner: Term, attribute: Term, value: Term) -> int:
    def gap(one: Term, other: Term) -> int:
        return _OVERLAP_COST if one.overlaps(other) else max(one.start - other.end, other.start - one.end)

    return 2 * gap(attribute, value) + gap(owner, attribute) + _OVERLAP_COST * owner.overlaps(value)
