"""The user's statements as claims in our relations, under all the names that their ends go by."""

from collections.abc import Collection
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kgupdate.entities.countries import country_named
from kgupdate.entities.names import is_distinctive
from kgupdate.graph.stored.vocabulary import KG, XSD
from kgupdate.graph.users import mappings
from kgupdate.graph.users.statements import Statement, Timed
from kgupdate.graph.users.things import Things
from kgupdate.novelty.claims import Claim, sole_type
from kgupdate.novelty.open_values import open_value
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation, relation_at

_MOST_NAMES, _MOST_QUALIFIER_NAMES = 30, 3
_DATE_TYPES = XSD.date, XSD.dateTime, XSD.gYearMonth, XSD.gYear

_ByIri = dict[str, list[str]]


class Held(NamedTuple):
    """Something that the user's graph holds."""

    claim: Claim
    wordings: tuple[Claim, ...]
    """The claim under each alias of its ends, and under each precision that its date may have."""
    deprecated: bool = False
    ended: bool = False
    start: str | None = None
    end: str | None = None
    unnamed: bool = False
    """Its value has no label, so it may be anything."""
    unmarried: bool = False
    """It makes two people a couple, which our `spouse` covers, but not a married one."""
    years: range | None = None
    """Of a date that is vaguer than a year, or before the year 1."""
    full_statement: tuple[str, str, str] | None = None
    """Its subject, property's id and value as the Wikibase has them, if it was read with its qualifiers."""


def held_in(statements: Collection[Statement], things: Things) -> list[Held]:
    statements = list(filter(_says_something, statements))
    heirs = things.twins.redirects(filter(None, (statement.value.iri for statement in statements)))
    for statement in statements:
        if heir := heirs.get(statement.value.iri or ""):
            statement.value = Timed(NamedNode(heir))
    values = (timed.iri for statement in statements for timed in (statement.value, *statement.qualifiers.values()))
    names = things.names.of({*filter(None, values), *(statement.subject for statement in statements)})
    areas = things.areas({s.value.iri for s in statements if s.value.iri and _relation(s).kind == "place"})
    own_iris = things.twins.own_iris(names)
    return list(dict.fromkeys(_held(statement, names, areas, own_iris) for statement in statements))


def _relation(statement: Statement) -> Relation:
    return relation_at(statement.property.meaning)


def _says_something(statement: Statement) -> bool:
    """An unknown date of death still tells that someone has died. Any other unknown value tells nothing."""
    term = statement.value.term
    is_known = isinstance(term, NamedNode | Literal) and term.value.strip() and "/.well-known/genid/" not in term.value
    return bool(is_known) or _relation(statement).kind == "date"


def _held(statement: Statement, names: _ByIri, areas: _ByIri, own_iris: dict[str, str]) -> Held:
    def as_own(end: Value) -> Value:
        return end._replace(iri=own_iris[end.iri]) if end.iri in own_iris else end

    mapped, relation, value_iri = statement.property, _relation(statement), statement.value.iri
    pairs = _ends(statement, names, areas)
    pairs = [(value, subject) for subject, value in pairs] if mapped.inverse else pairs
    wordings = tuple(
        Claim.stated(as_own(subject), relation, as_own(value), qualifier and as_own(qualifier))
        for qualifier in _qualifiers(statement, names)
        for subject, value in pairs
    )
    start, end = (statement.qualifiers.get(meaning) for meaning in (mappings.START, mappings.END))
    return Held(
        claim=wordings[0],
        wordings=wordings,
        deprecated=statement.deprecated,
        ended=relation.can_end and (mapped.ended or end is not None),
        start=start.date if start else None,
        end=end.date if end else None,
        unnamed=relation.kind != "date" and value_iri is not None and not names[value_iri],
        unmarried=mapped.unmarried,
        years=statement.value.years if relation.kind == "date" else None,
        full_statement=(statement.subject, mapped.id, statement.value.term.value) if statement.full else None,
    )


def _ends(statement: Statement, names: _ByIri, areas: _ByIri) -> list[tuple[Value, Value]]:
    """The statement's subject and value, first by their labels, and then by each other name of either."""
    relation = _relation(statement)
    subject_kind, value_kind = sole_type(relation.subject_types), sole_type(relation.value_types)
    if statement.property.inverse:
        subject_kind, value_kind = value_kind, subject_kind
    subject, *aliases = _by_each_name(statement.subject, names, subject_kind)
    if relation.kind == "entity" and statement.value.iri:
        values = _by_each_name(statement.value.iri, names, value_kind)
    else:
        values = _plain_values(statement, names, areas)
    pairs = [(subject, value) for value in values]
    return pairs + [(alias, values[0]) for alias in aliases if relation.kind == "entity"]


def _by_each_name(iri: str, names: _ByIri, kind: str | None) -> list[Value]:
    """An alias such as "Bush" would fit the whole family, so it is left out."""
    label, *aliases = names[iri] or [iri]
    return [Value(label, iri), *(Value(name, iri) for name in aliases[:_MOST_NAMES] if is_distinctive(name, kind))]


def _plain_values(statement: Statement, names: _ByIri, areas: _ByIri) -> list[Value]:
    """The wordings of a date, a text, a place, or a thing such as an occupation."""
    relation, term = _relation(statement), statement.value.term
    if relation.kind == "date" or (relation.kind == "open" and getattr(term, "datatype", None) in _DATE_TYPES):
        return _dates(statement)
    if isinstance(term, Literal):
        if relation.kind == "open":
            return [open_value(term.value, relation)]
        return [Value((relation.kind == "place" and country_named(term.value)) or term.value)]
    texts = names[term.value][:_MOST_NAMES] or [term.value]
    if around := areas.get(term.value):
        texts.append(", ".join([texts[0], *around]))
    return [Value(text, term.value) for text in texts]


def _dates(statement: Statement) -> list[Value]:
    """A Wikibase's direct triple writes a year as its first day, and a month likewise."""
    date, (term, precision) = statement.value.date, statement.value
    if date is None:
        return [Value(term.value.partition("T")[0] if isinstance(term, Literal) else "unknown")]
    may_be_padded = statement.property.wikibase and precision is None and term.datatype == XSD.dateTime
    shortest = date.removesuffix("-01-01") if date.endswith("-01-01") else date.removesuffix("-01")
    return [Value(form, date=form) for form in dict.fromkeys([shortest, date] if may_be_padded else [date])]


def _qualifiers(statement: Statement, names: _ByIri) -> list[Value | None]:
    """The wordings of the claim's qualifier. One without a label would only make the claim seem to differ."""
    relation, given = _relation(statement), statement.qualifiers
    if relation.qualified_by_year:
        date = given[mappings.DATE].date if mappings.DATE in given else None
        return [Value(date[:4]) if date else None]
    if relation.qualified_by:
        found = given.get(KG[relation.qualified_by].value) or given.get(mappings.QUALIFIER)
        if found and found.iri and names[found.iri]:
            iri = found.iri if relation.kind == "phrase" else None
            return [Value(name, iri) for name in names[found.iri][:_MOST_QUALIFIER_NAMES]]
    return [*map(Value, statement.property.roles)] or [None]
