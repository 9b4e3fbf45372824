"""The entities to track, from RDF or from the answer to a SPARQL query."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, QuerySolutions, Triple

from kgupdate.errors import InputError
from kgupdate.ontology import kind_of_class, local_name
from kgupdate.records import ENTITY_TYPES, Entity
from kgupdate.stores.base import QueryResult
from kgupdate.stores.sparql import fill, terms

Ask = Callable[[str], QueryResult]

_NAMES = ("prefLabel", "label", "name", "legalName", "altLabel", "alternateName")
_TYPES = ("type", "P31")
_SUBJECTS_AT_ONCE = 500


def entities_in(triples: Iterable[Quad | Triple]) -> Iterator[Entity]:
    """Whatever has a name and may be a person, organisation or facility."""
    names, classes, terms_of_vocabulary = defaultdict[str, list[tuple[int, str]]](list), defaultdict(set), set()
    for triple in triples:
        subject, property_name = triple.subject, local_name(triple.predicate.value)
        value: Any = triple.object
        terms_of_vocabulary.add(triple.predicate.value)
        if isinstance(subject, NamedNode) and property_name in _NAMES and _is_name(value):
            names[subject.value].append((_NAMES.index(property_name), " ".join(value.value.split())))
        elif isinstance(subject, NamedNode) and property_name in _TYPES and isinstance(value, NamedNode):
            classes[subject.value].add(local_name(value.value).lower())
            terms_of_vocabulary.add(value.value)
    for iri, ranked in names.items():
        kinds = {kind_of_class().get(name) for name in classes[iri]} - {None}
        kind = next((kind for kind in ENTITY_TYPES if kind in kinds), None)
        # A Wikibase export names every value that it uses, as an item of no further class.
        if kind or not (kinds or iri in terms_of_vocabulary or classes[iri] == {"item"}):
            yield Entity(iri, kind, tuple(dict.fromkeys(name for _, name in sorted(ranked))), "global")


def entities_selected(query: str, ask: Ask) -> Iterator[Entity]:
    """Each row's first IRI is an entity. Its names are those in the row, or else those in the store."""
    result = ask(query)
    if not isinstance(result, QuerySolutions):
        raise InputError("a query for --track must be a SELECT")
    variables, unnamed = [variable.value.lower() for variable in result.variables], dict[NamedNode, None]()
    for solution in list(result):
        row = {name: term for name, term in zip(variables, solution, strict=True) if term is not None}
        kind = kind_of_class().get(local_name(row.pop("type").value).lower()) if "type" in row else None
        iri = next((term for term in row.values() if isinstance(term, NamedNode)), None)
        named = [t for name, t in row.items() if iri is None or any(p in name for p in ("name", "label", "alias"))]
        if names := tuple(term.value for term in named if _is_name(term)):
            yield Entity(iri.value if iri else names[0], kind if kind in ENTITY_TYPES else None, names, "global")
        elif iri:
            unnamed[iri] = None
    remaining = iter(unnamed)
    while group := list(islice(remaining, _SUBJECTS_AT_ONCE)):
        rows: Any = ask(fill("tracked", subjects=terms(group)))
        yield from entities_in(Triple(*row) for row in rows)


def _is_name(term: Any) -> bool:
    is_text = isinstance(term, Literal) and bool(term.value.strip())
    return is_text and (term.language or "en").partition("-")[0] in ("en", "mul")
