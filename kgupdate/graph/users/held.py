"""The user's statements as claims in our relations, under all the names that their ends go by."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kgupdate.entities.countries import country_named
from kgupdate.entities.names import is_distinctive
from kgupdate.graph import mappings
from kgupdate.graph.users.statements import Statement, Timed
from kgupdate.graph.users.things import Things
from kgupdate.graph.vocabulary import KG, XSD
from kgupdate.novelty.claims import Claim, sole_type
from kgupdate.novelty.open_values import open_value
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation, relation_at

_MAX_NAMES = 30
_DATES = XSD.date, XSD.dateTime, XSD.gYearMonth, XSD.gYear


class Held(NamedTuple):
    claim: Claim
    wordings: tuple[Claim, ...]
    """The claim under each alias of its ends, and under each precision that its date may have."""
    deprecated: bool = False
    ended: bool = False
    start: str | None = None
    end: str | None = None
    unnamed: bool = False
    """Its value has no label, so it may be anything."""
    years: range | None = None
    """Of a date that is vaguer than a year, or before the year 1."""
    full_statement: tuple[str, str, str] | None = None
    """Its subject, property and value as the Wikibase has them, if it was read with its qualifiers."""


def held_in(statements: Collection[Statement], things: Things) -> list[Held]:
    merged = things.redirects(one.value.term.value for one in statements if isinstance(one.value.term, NamedNode))
    for one in (one for one in statements if merged and getattr(one.value.term, "value", None) in merged):
        one.value = Timed(NamedNode(merged[one.value.term.value]))
    terms = (timed.term for one in statements for timed in (one.value, *one.qualifiers.values()))
    iris = {term.value for term in terms if isinstance(term, NamedNode)}
    names = things.names(iris | {one.subject for one in statements})
    places = {one.value.term.value for one in statements if relation_at(one.property.meaning).kind == "place"}
    areas = things.areas(places & iris)
    found = (held for one in statements for held in _held(one, names, areas))
    own = things.own_iris(names)
    return list(dict.fromkeys(_under_own_iris(held, own) if own else held for held in found))


def _under_own_iris(held: Held, own: dict[str, str]) -> Held:
    def moved(end: Value) -> Value:
        return end._replace(iri=own[end.iri]) if end.iri in own else end

    wordings = tuple(
        Claim.stated(moved(subject), relation, moved(value), qualifier and moved(qualifier))
        for subject, relation, value, qualifier in held.wordings
    )
    return held._replace(claim=wordings[0], wordings=wordings)


def _held(statement: Statement, names: dict[str, list[str]], areas: dict[str, list[str]]) -> Iterator[Held]:
    stated, term = statement.property, statement.value.term
    relation = relation_at(stated.meaning)
    unknown = not isinstance(term, NamedNode | Literal) or "/.well-known/genid/" in term.value
    if relation.kind != "date" and (unknown or not term.value.strip()):
        return
    subject_kind, value_kind = sole_type(relation.subject_types), sole_type(relation.value_types)
    subjects = _thing(statement.subject, names, value_kind if stated.inverse else subject_kind)
    if relation.kind == "date" or (isinstance(term, Literal) and term.datatype in _DATES and relation.kind == "open"):
        values = _dates(statement)
    elif isinstance(term, Literal) and relation.kind == "open":
        values = [open_value(term.value, relation)]
    elif isinstance(term, Literal):
        values = [Value((relation.kind == "place" and country_named(term.value)) or term.value)]
    elif relation.kind == "entity":
        values = _thing(term.value, names, subject_kind if stated.inverse else value_kind)
    else:
        around = areas.get(term.value, [])
        values = [Value(name, term.value) for name in names[term.value][:_MAX_NAMES] or [term.value]]
        values += [Value(", ".join([values[0].text, *around]), term.value)] if around else []
    pairs = [(subjects[0], value) for value in values]
    pairs += [(subject, values[0]) for subject in subjects[1:] if relation.kind == "entity"]
    wordings = tuple(
        Claim.stated(value, relation, subject, role) if stated.inverse else Claim.stated(subject, relation, value, role)
        for role in _qualifiers(statement, relation, names)
        for subject, value in pairs
    )
    start, end = (statement.qualifiers.get(meaning) for meaning in (mappings.START, mappings.END))
    yield Held(
        claim=wordings[0],
        wordings=wordings,
        deprecated=statement.deprecated,
        ended=relation.can_end and (stated.ended or end is not None),
        start=start.date if start else None,
        end=end.date if end else None,
        unnamed=relation.kind != "date" and isinstance(term, NamedNode) and not names[term.value],
        years=statement.value.years if relation.kind == "date" else None,
        full_statement=(statement.subject, stated.iri, term.value) if statement.full else None,
    )


def _thing(iri: str, names: dict[str, list[str]], kind: str | None) -> list[Value]:
    """An alias such as "Bush" would fit the whole family."""
    label, *aliases = names[iri] or [iri]
    return [Value(label, iri), *(Value(name, iri) for name in aliases[:_MAX_NAMES] if is_distinctive(name, kind))]


def _dates(statement: Statement) -> list[Value]:
    """A Wikibase's direct triple writes a year as its first day, and a month likewise."""
    date, (term, precision) = statement.value.date, statement.value
    if date is None:
        return [Value(term.value.partition("T")[0] if isinstance(term, Literal) else "unknown")]
    padded = statement.property.wikibase and precision is None and term.datatype == XSD.dateTime
    shortest = date.removesuffix("-01-01") if date.endswith("-01-01") else date.removesuffix("-01")
    return [Value(form, date=form) for form in dict.fromkeys([shortest, date] if padded else [date])]


def _qualifiers(statement: Statement, relation: Relation, names: dict[str, list[str]]) -> list[Value | None]:
    """Its wordings. One without a label would only make the claim seem to differ."""
    given, roles = statement.qualifiers, statement.property.roles
    if relation.qualified_by_year:
        date = given[mappings.DATE].date if mappings.DATE in given else None
        return [Value(date[:4]) if date else None]
    of = relation.qualified_by and (given.get(KG[relation.qualified_by].value) or given.get(mappings.QUALIFIER))
    if isinstance(of, Timed) and isinstance(of.term, NamedNode) and names[of.term.value]:
        iri = of.term.value if relation.kind == "phrase" else None
        return [Value(name, iri) for name in names[of.term.value][:3]]
    return [*map(Value, roles)] or [None]
