"""What the user's graph states: plain triples, Wikibase statements, and blank nodes such as schema.org's roles."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode

from kgupdate.dates import resolve
from kgupdate.graph import mappings
from kgupdate.graph.lookup import nodes
from kgupdate.graph.mappings import WIKIBASE, Property
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.triples import LANGUAGES, Triple, Triples, listed, theirs
from kgupdate.graph.vocabulary import KG, XSD
from kgupdate.stores.base import Row
from kgupdate.stores.sparql import fill

_ISO_DATE = re.compile(r"\+?(\d{4})(-(?!00)\d\d)?(-(?!00)\d\d)?(?:$|[-T+Z])")
_LENGTH_OF_TYPE = {XSD.gYear: 4, XSD.gYearMonth: 7}
_LENGTH_OF_PRECISION = {9: 4, 10: 7}
_YEAR_PRECISION = 9
_VALUE = "value"
_OF_A_NODE = mappings.START, mappings.END, mappings.DATE, mappings.QUALIFIER, mappings.LABEL, mappings.LOCALITY
_AS_QUALIFIERS = KG.employeeOf.value, KG.title.value
"""A post's employer and a director's post are qualifiers under their usual properties."""


def year_in(date: str) -> int | None:
    """Negative before the year 1."""
    found = re.match(r"[-+]?\d{4,}", date)
    return int(found[0]) if found else None


class Timed(NamedTuple):
    """A term, with Wikibase's precision where it is a date that has one."""

    term: Any
    precision: int | None = None

    @property
    def years(self) -> range | None:
        """Those that it may lie in, where it is no `date`."""
        year = year_in(self.term.value) if isinstance(self.term, Literal) else None
        if year is None or self.date:
            return None
        width = 10 ** max(_YEAR_PRECISION - (_YEAR_PRECISION if self.precision is None else self.precision), 0)
        # Editors differ on whether 1900 stands for the century before it or after it.
        return range(year - year % 10, year - year % 10 + 10) if width == 10 else range(year - width, year + width)

    @property
    def date(self) -> str | None:
        """None for one that is unknown, before the year 1, or vaguer than a year."""
        text = self.term.value if isinstance(self.term, Literal) else "-"
        if text.startswith(("-", "0000")) or (self.precision is not None and self.precision < _YEAR_PRECISION):
            return None
        iso = _ISO_DATE.match(text)
        length = _LENGTH_OF_PRECISION.get(self.precision or 0) or _LENGTH_OF_TYPE.get(self.term.datatype)
        return resolve("".join(filter(None, iso.groups()))[:length] if iso else text, None)


@dataclass(slots=True)
class Statement:
    subject: str
    property: Property
    value: Timed
    deprecated: bool = False
    qualifiers: dict[str, Timed] = field(default_factory=dict)
    """By their meaning."""
    full: bool = False
    """It is a Wikibase's statement node."""


class Statements:
    def __init__(self, triples: Triples, usage: Usage) -> None:
        self._triples, self._usage = triples, usage
        self.properties = {iri: one for iri, one in usage.properties.items() if one.states_fact}
        self._full = {one.predicate(""): one for one in self.properties.values() if one.wikibase}

    def of(self, subjects: Iterable[str]) -> list[Statement]:
        return self._statements(self._triples.of(subjects, [*self.properties, *self._full]))

    def towards(self, values: Collection[str], properties: Collection[Property], limit: int | None) -> list[Statement]:
        """With a `limit`, those of so many subjects at most."""
        triples = list(theirs(self._triples.towards(nodes(values), [one.iri for one in properties])))
        if full := [one.predicate("statement/") for one in properties if one.wikibase]:
            rows = self._triples.rows(fill("users-referrers", predicates=listed(full)), ["o"], nodes(values))
            triples += (Triple(r["s"].value, r["p"].value, r["node"], None) for r in rows if r["p"].value in self._full)
        chosen = set(sorted({triple.subject for triple in triples})[:limit])
        found = self._statements(triple for triple in triples if triple.subject in chosen)
        return [one for one in found if isinstance(one.value.term, NamedNode) and one.value.term.value in values]

    def having(self, properties: Collection[Property]) -> list[Statement]:
        predicates = [one.iri for one in properties] + [one.predicate("") for one in properties if one.wikibase]
        return self._statements(self._triples.matching(fill("users-any-triples"), ["p"], nodes(predicates)))

    def _statements(self, triples: Iterable[Triple]) -> list[Statement]:
        """A Wikibase's direct triples only repeat its best statements, so they count where those are absent."""
        triples = list(theirs(triples))
        deep = [t for t in triples if t.predicate in self._full or isinstance(t.value, BlankNode)]
        found = list(self._from_nodes(deep)) if deep else []
        covered = {(one.subject, one.property.iri) for one in found if one.full}
        direct = {t[:3] for t in triples if t.predicate in self.properties and t[:2] not in covered}
        for subject, predicate, value in sorted(direct, key=str):
            one = self.properties[predicate]
            if one.wikibase or isinstance(value, NamedNode) or getattr(value, "language", "") in LANGUAGES:
                found.append(Statement(subject, one, Timed(value)))
        return found

    def _from_nodes(self, triples: Collection[Triple]) -> Iterator[Statement]:
        stated = {p: self._full.get(p) or self.properties[p] for p in {triple.predicate for triple in triples}}
        value_forms = {predicate: _forms(one, "statement/") for predicate, one in stated.items()}
        qualifying = (self._usage.properties[iri] for iri in self._usage.meaning(*_OF_A_NODE, *_AS_QUALIFIERS))
        meanings = {iri: one.meaning for one in qualifying for iri in _forms(one, "qualifier/")}
        asked = {WIKIBASE.rank.value, *meanings, *(iri for forms in value_forms.values() for iri in forms)}
        pairs = ((NamedNode(triple.subject), NamedNode(triple.predicate)) for triple in triples)
        said: dict[tuple[str, str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self._triples.rows(fill("users-nodes", predicates=listed(asked)), ["s", "p"], pairs):
            predicate, node, of_node = row["p"].value, row["node"], row["q"].value
            if predicate in self._full or isinstance(node, BlankNode):
                meaning = _VALUE if of_node in value_forms[predicate] else meanings.get(of_node, of_node)
                said[row["s"].value, predicate, node.value][meaning].append(row)
        for (subject, predicate, _), parts in sorted(said.items()):
            found = {meaning: timed for meaning, rows in parts.items() if (timed := _timed(rows))}
            rank, full = found.pop(WIKIBASE.rank.value, None), predicate in self._full
            named = None if stated[predicate].wikibase else found.get(mappings.LOCALITY) or found.get(mappings.LABEL)
            if value := found.pop(_VALUE, named):
                yield Statement(subject, stated[predicate], value, rank == (WIKIBASE.DeprecatedRank, None), found, full)


def _forms(one: Property, role: str) -> list[str]:
    """Its predicate on a node, and in a Wikibase also the one that leads to a date's precision."""
    return [one.predicate(role), one.predicate(f"{role}value/")] if one.wikibase else [one.iri]


def _timed(rows: list[Row]) -> Timed | None:
    terms = [row["o"] for row in rows if "/value/" not in row["q"].value]
    terms = [term for term in terms if getattr(term, "language", None) in LANGUAGES]
    precisions = (row["precision"].value for row in rows if "precision" in row)
    return Timed(min(terms, key=str), min(map(int, filter(str.isdecimal, precisions)), default=None)) if terms else None
