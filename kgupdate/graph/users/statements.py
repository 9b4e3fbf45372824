"""What the user's graph states: plain triples, Wikibase statements, and blank nodes such as schema.org's roles."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode

from kgupdate.dates import resolve
from kgupdate.graph.stored.lookup import nodes
from kgupdate.graph.stored.vocabulary import KG, XSD
from kgupdate.graph.users import mappings
from kgupdate.graph.users.mappings import WIKIBASE, Property
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.triples import Triple, Triples, is_readable, listed, theirs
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
    def iri(self) -> str | None:
        return self.term.value if isinstance(self.term, NamedNode) else None

    @property
    def years(self) -> range | None:
        """The years that it may lie in, where it is too vague or too early to be a `date`."""
        year = year_in(self.term.value) if isinstance(self.term, Literal) else None
        if year is None or self.date:
            return None
        precision = _YEAR_PRECISION if self.precision is None else min(self.precision, _YEAR_PRECISION)
        width = 10 ** (_YEAR_PRECISION - precision)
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
        self._triples = triples
        self.properties = {iri: mapped for iri, mapped in usage.properties.items() if mapped.states_fact}
        self._full = {mapped.predicate(""): mapped for mapped in self.properties.values() if mapped.wikibase}
        """By the predicate that leads to a Wikibase's full statement."""
        qualifying = (usage.properties[iri] for iri in usage.predicates_for(*_OF_A_NODE, *_AS_QUALIFIERS))
        self._qualifiers = {iri: mapped.meaning for mapped in qualifying for iri in _on_a_node(mapped, "qualifier/")}

    def of(self, subjects: Iterable[str]) -> list[Statement]:
        return self._statements(self._triples.of(subjects, [*self.properties, *self._full]))

    def towards(self, values: Collection[str], properties: Collection[Property], limit: int | None) -> list[Statement]:
        """With a `limit`, those of so many subjects at most."""
        triples = list(theirs(self._triples.towards(nodes(values), [mapped.iri for mapped in properties])))
        if full := [mapped.predicate("statement/") for mapped in properties if mapped.wikibase]:
            rows = self._triples.rows(fill("users-referrers", predicates=listed(full)), ["o"], nodes(values))
            triples += (Triple(r["s"].value, r["p"].value, r["node"], None) for r in rows if r["p"].value in self._full)
        subjects = set(sorted({triple.subject for triple in triples})[:limit])
        found = self._statements(triple for triple in triples if triple.subject in subjects)
        return [statement for statement in found if statement.value.iri in values]

    def having(self, properties: Collection[Property]) -> list[Statement]:
        predicates = [mapped.iri for mapped in properties]
        predicates += (mapped.predicate("") for mapped in properties if mapped.wikibase)
        return self._statements(self._triples.matching(fill("users-any-triples"), "p", nodes(predicates)))

    def _statements(self, triples: Iterable[Triple]) -> list[Statement]:
        """A Wikibase's direct triples only repeat its best statements, so they count where those are absent."""
        triples = list(theirs(triples))
        to_nodes = [t for t in triples if t.predicate in self._full or isinstance(t.value, BlankNode)]
        found = list(self._from_nodes(to_nodes)) if to_nodes else []
        covered = {(statement.subject, statement.property.iri) for statement in found if statement.full}
        direct = {t[:3] for t in triples if t.predicate in self.properties and t[:2] not in covered}
        for subject, predicate, value in sorted(direct, key=str):
            mapped = self.properties[predicate]
            if mapped.wikibase or (isinstance(value, NamedNode | Literal) and is_readable(value)):
                found.append(Statement(subject, mapped, Timed(value)))
        return found

    def _from_nodes(self, triples: Collection[Triple]) -> Iterator[Statement]:
        """These triples lead to a Wikibase's statements, or to blank nodes that have a value or a name."""
        for (subject, predicate, _), rows_by_meaning in sorted(self._said_of_nodes(triples).items()):
            mapped = self._property(predicate)
            parts = {meaning: timed for meaning, rows in rows_by_meaning.items() if (timed := _timed(rows))}
            deprecated = parts.pop(WIKIBASE.rank.value, None) == Timed(WIKIBASE.DeprecatedRank)
            name = None if mapped.wikibase else parts.get(mappings.LOCALITY) or parts.get(mappings.LABEL)
            if value := parts.pop(_VALUE, name):
                yield Statement(subject, mapped, value, deprecated, parts, full=predicate in self._full)

    def _said_of_nodes(self, triples: Collection[Triple]) -> dict[tuple[str, str, str], dict[str, list[Row]]]:
        """By the subject and predicate that lead to a node, the node, and what a row means."""
        giving_value = {t.predicate: _on_a_node(self._property(t.predicate), "statement/") for t in triples}
        asked = {WIKIBASE.rank.value, *self._qualifiers, *chain.from_iterable(giving_value.values())}
        pairs = ((NamedNode(triple.subject), NamedNode(triple.predicate)) for triple in triples)
        said: dict[tuple[str, str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self._triples.rows(fill("users-nodes", predicates=listed(asked)), ["s", "p"], pairs):
            predicate, node, part = row["p"].value, row["node"], row["q"].value
            if predicate in self._full or isinstance(node, BlankNode):
                meaning = _VALUE if part in giving_value[predicate] else self._qualifiers.get(part, part)
                said[row["s"].value, predicate, node.value][meaning].append(row)
        return said

    def _property(self, predicate: str) -> Property:
        return self._full.get(predicate) or self.properties[predicate]


def _on_a_node(mapped: Property, role: str) -> list[str]:
    """The property's predicate on a node, and in a Wikibase also the one that leads to a date's precision."""
    return [mapped.predicate(role), mapped.predicate(f"{role}value/")] if mapped.wikibase else [mapped.iri]


def _timed(rows: list[Row]) -> Timed | None:
    terms = [row["o"] for row in rows if "/value/" not in row["q"].value and is_readable(row["o"])]
    precisions = (row["precision"].value for row in rows if "precision" in row)
    return Timed(min(terms, key=str), min(map(int, filter(str.isdecimal, precisions)), default=None)) if terms else None
