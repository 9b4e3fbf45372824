"""Fetch triples from the store and from its reference graph, and tell the user's from ours."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from kgupdate.graph.lookup import nodes
from kgupdate.graph.vocabulary import INTERNAL, PUBLISHED, UNPUBLISHED
from kgupdate.stores.base import Row, Store
from kgupdate.stores.sparql import Fragment, Term, fill, terms

LANGUAGES = ("en", None, "mul", "en-gb", "en-us", "ja")
"""Of names, the preferred first."""
REFERENCE = NamedNode("urn:kgupdate:reference")

_LANGUAGE_TAGS = terms((Literal(language or "") for language in LANGUAGES), ", ")


class Triple(NamedTuple):
    subject: str
    predicate: str
    value: Any
    graph: NamedNode | None
    """One of our graphs, `REFERENCE`, or None for the user's triples in the store."""

    @property
    def is_ours(self) -> bool:
        return self.graph not in (None, REFERENCE)


class Triples:
    """`facts` is how the names of our facts' graphs begin."""

    def __init__(self, store: Store, facts: str) -> None:
        self._store, self._facts = store, facts
        self.has_reference = store.reference is not None

    def of(self, subjects: Iterable[str], predicates: Collection[str]) -> list[Triple]:
        return self._triples(self.rows(_with_predicates(predicates), ["s"], nodes(subjects) if predicates else ()))

    def towards(self, values: Iterable[Term], predicates: Collection[str]) -> list[Triple]:
        """This reads all that has the value, so ask `with_values` for one that many of our records have."""
        return self._triples(self.rows(_with_predicates(predicates), ["o"], values if predicates else ()))

    def with_values(self, predicate: str, values: Iterable[Term]) -> list[Triple]:
        rows = self.rows(fill("users-triples-with", predicate=NamedNode(predicate)), ["o"], values)
        return self._triples(row | {"p": NamedNode(predicate)} for row in rows)

    def matching(self, pattern: str, keys: Sequence[str], items: Iterable[Term]) -> list[Triple]:
        return self._triples(self.rows(pattern, keys, items))

    def rows(self, pattern: str, keys: Sequence[str], items: Iterable[Term]) -> list[Row]:
        """The solutions of a pattern whose `keys` take each of the items. No items, no request."""
        wanted, reference = list(dict.fromkeys(items)), self._store.reference
        query = partial(_query, pattern, keys)
        rows = [row for chunk in self._store.chunks(wanted) for row in self._store.select(query(chunk))]
        if reference and wanted:
            found = reference.select_each(partial(query, graphs=reference.has_graphs), keys, wanted)
            rows += (row | {"g": REFERENCE} for row in found)
        return rows

    def first_in_use(self, groups: Iterable[Collection[str]]) -> set[str]:
        """Of each group of predicates one that some triple has, if there is one."""
        groups, reference = list(groups), self._store.reference

        def query(*, graphs: bool) -> str:
            each = (_query(fill("users-any-triples"), ["p"], nodes(group), graphs=graphs) for group in groups)
            return fill("users-first-of-each", queries=Fragment(" UNION ".join(f"{{ {one} LIMIT 1 }}" for one in each)))

        rows = self._store.select(query(graphs=True))
        rows += reference.select_cached(query(graphs=reference.has_graphs)) if reference else []
        return {row["p"].value for row in rows}

    def _triples(self, rows: Iterable[Row]) -> list[Triple]:
        elsewhere, theirs, in_default = set(), set(), set()
        for row in rows:
            subject, graph = row["s"], row.get("g")
            triple = Triple(
                subject.value if isinstance(subject, NamedNode) else str(subject), row["p"].value, row["o"], None
            )
            if graph is None:
                in_default.add(triple)
            elif graph in (PUBLISHED, UNPUBLISHED, INTERNAL, REFERENCE) or graph.value.startswith(self._facts):
                elsewhere.add(triple._replace(graph=graph))
            else:
                theirs.add(triple)
        # A server may show the union of all graphs, ours included, as its default graph.
        in_default -= {triple._replace(graph=None) for triple in elsewhere if triple.is_ours}
        return [*elsewhere, *theirs | in_default]


def theirs(triples: Iterable[Triple]) -> Iterator[Triple]:
    """The user's triples about things that have an IRI."""
    return (triple for triple in triples if not triple.is_ours and not triple.subject.startswith("_:"))


def listed(predicates: Iterable[str]) -> Fragment:
    return terms(nodes(sorted(predicates)), ", ")


def _with_predicates(predicates: Iterable[str]) -> str:
    return fill("users-triples", predicates=listed(predicates), languages=_LANGUAGE_TAGS)


def _query(pattern: str, keys: Sequence[str], items: Sequence[Term], *, graphs: bool = True) -> str:
    variables = " ".join(f"?{key}" for key in keys)
    values = Fragment(f"VALUES {variables if len(keys) == 1 else f'({variables})'} {{ {terms(items)} }}")
    return fill("users-all-graphs" if graphs else "users-default-graph", values=values, pattern=Fragment(pattern))
