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
from kgupdate.stores.sparql import fill

_ISO_DATE = re.compile(r"\+?(\d{4})(-(?!00)\d\d)?(-(?!00)\d\d)?(?:$|[-T+Z])")
_LENGTH_OF_TYPE = {XSD.gYear: 4, XSD.gYearMonth: 7}
_LENGTH_OF_PRECISION = {9: 4, 10: 7}
_YEAR_PRECISION = 9
_OF_A_NODE = mappings.START, mappings.END, mappings.DATE, mappings.QUALIFIER, mappings.LABEL, mappings.LOCALITY
_AS_QUALIFIERS = KG.employeeOf.value, KG.title.value
"""A post's employer and a director's post are qualifiers under their usual properties."""


class Timed(NamedTuple):
    """A term, with Wikibase's precision where it is a date that has one."""

    term: Any
    precision: int | None = None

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
        triples = sorted({triple._replace(graph=None) for triple in theirs(triples)}, key=str)
        deep = [t for t in triples if t.predicate in self._full or isinstance(t.value, BlankNode)]
        found = list(self._from_nodes(deep))
        covered = {(one.subject, one.property.iri) for one in found if one.property.wikibase}
        for subject, predicate, value, _ in triples:
            one = self.properties.get(predicate)
            plain = isinstance(value, NamedNode) or getattr(value, "language", "") in LANGUAGES
            if one and (subject, predicate) not in covered and (plain or one.wikibase):
                found.append(Statement(subject, one, Timed(value)))
        return found

    def _from_nodes(self, triples: Collection[Triple]) -> Iterator[Statement]:
        if not triples:
            return
        used = {self._full.get(triple.predicate) or self.properties[triple.predicate] for triple in triples}
        qualifying = [self._usage.properties[iri] for iri in self._usage.meaning(*_OF_A_NODE, *_AS_QUALIFIERS)]
        meanings = {iri: one.meaning for one in qualifying for iri in _forms(one, "qualifier/")}
        asked = [WIKIBASE.rank.value, *meanings, *(iri for one in used for iri in _forms(one, "statement/"))]
        pairs = ((NamedNode(triple.subject), NamedNode(triple.predicate)) for triple in triples)
        said: dict[tuple[str, str, str], dict[str, list[Timed]]] = defaultdict(lambda: defaultdict(list))
        for row in self._triples.rows(fill("users-nodes", predicates=listed(asked)), ["s", "p"], pairs):
            subject, predicate, node = row["s"].value, row["p"].value, row["node"]
            in_language = getattr(row["o"], "language", None) in LANGUAGES
            if in_language and (predicate in self._full or isinstance(node, BlankNode)):
                precision = row["precision"].value if "precision" in row else ""
                timed = Timed(row["o"], int(precision) if precision.isdigit() else None)
                said[subject, predicate, str(node)][row["q"].value].append(timed)
        for (subject, predicate, _), of_node in sorted(said.items()):
            stated = self._full.get(predicate) or self.properties[predicate]
            given = ((one.meaning, _value(of_node, one, "qualifier/")) for one in qualifying)
            qualifiers = {meaning: value for meaning, value in given if value}
            named = qualifiers.get(mappings.LOCALITY) or qualifiers.get(mappings.LABEL)
            if value := _value(of_node, stated, "statement/") or (None if stated.wikibase else named):
                deprecated = Timed(WIKIBASE.DeprecatedRank) in of_node[WIKIBASE.rank.value]
                yield Statement(subject, stated, value, deprecated, qualifiers, predicate in self._full)


def _forms(one: Property, role: str) -> list[str]:
    """Its predicate on a node, and in a Wikibase also the one that leads to a date's precision."""
    return [one.predicate(role), one.predicate(f"{role}value/")] if one.wikibase else [one.iri]


def _value(of_node: dict[str, list[Timed]], one: Property, role: str) -> Timed | None:
    simple, *full = (of_node[predicate] for predicate in _forms(one, role))
    precision = min((timed.precision for some in full for timed in some if timed.precision is not None), default=None)
    return Timed(min((timed.term for timed in simple), key=str), precision) if simple else None
