"""Fetch triples from the store and from its reference graph, and tell the user's from ours."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from kgupdate.graph.stored.journal import RECORDS_GRAPHS
from kgupdate.graph.stored.lookup import nodes
from kgupdate.stores.base import Row, Store
from kgupdate.stores.sparql import Fragment, Term, fill, terms

REFERENCE = NamedNode("urn:kgupdate:reference")
_LANGUAGES = ("en", None, "mul", "en-", "ja")
"""Those that are read, the preferred first. "en-" stands for the English of any region."""
_STEPS_UP = 3
_SAMPLE_SIZE = 10_000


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
    """A pattern is one of `queries/internal/users-*.rq`. It is matched in every graph, and in the reference.

    `fact_prefix` is how the names of our facts' graphs begin.
    """

    def __init__(self, store: Store, fact_prefix: str) -> None:
        self._store, self._fact_prefix = store, fact_prefix
        self.has_reference = store.reference is not None

    def of(self, subjects: Iterable[str], predicates: Collection[str]) -> list[Triple]:
        return self.matching(_with_predicates(predicates), "s", nodes(subjects)) if predicates else []

    def by_subject(self, subjects: Iterable[str], predicates: Collection[str]) -> dict[str, list[Triple]]:
        """Without those whose value is a blank node."""
        found: dict[str, list[Triple]] = defaultdict(list)
        for triple in self.of(subjects, predicates):
            if isinstance(triple.value, NamedNode | Literal):
                found[triple.subject].append(triple)
        return found

    def above(self, iris: Collection[str], predicates: Collection[str]) -> dict[str, list[str]]:
        """What a few steps along these predicates lead to, the nearest first: wider classes, or wider places."""
        reached: dict[str, list[str]] = {iri: [] for iri in iris}
        parents: dict[str, list[str]] = {}
        for _ in range(_STEPS_UP):
            unasked = {node for iri, above in reached.items() for node in (iri, *above)} - parents.keys()
            about = self.by_subject(unasked, predicates)
            for iri in unasked:
                parents[iri] = sorted(t.value.value for t in about[iri] if isinstance(t.value, NamedNode))
            for iri, above in reached.items():
                steps = (parent for node in (iri, *above) for parent in parents[node] if parent != iri)
                reached[iri] = list(dict.fromkeys([*above, *steps]))
        return reached

    def towards(self, values: Iterable[Term], predicates: Collection[str]) -> list[Triple]:
        """This reads all that has the value, so ask `with_values` for one that many of our records have."""
        return self.matching(_with_predicates(predicates), "o", values) if predicates else []

    def with_values(self, predicate: str, values: Iterable[Term]) -> list[Triple]:
        rows = self.rows(fill("users-triples-with", predicate=NamedNode(predicate)), ["o"], values)
        return self._triples(row | {"p": NamedNode(predicate)} for row in rows)

    def matching(self, pattern: str, variable: str, values: Iterable[Term]) -> list[Triple]:
        """The `?s ?p ?o` of a pattern, where the variable takes each of the values."""
        return self._triples(self.rows(pattern, [variable], values))

    def rows(self, pattern: str, variables: Sequence[str], values: Iterable[Term]) -> list[Row]:
        """The solutions of a pattern, where the variables take each of the values. No values, no request."""
        wanted, reference = list(dict.fromkeys(values)), self._store.reference
        query = partial(_query, pattern, variables)
        rows = [row for chunk in self._store.chunks(wanted) for row in self._store.select(query(chunk))]
        if reference and wanted:
            found = reference.select_each(partial(query, graphs=reference.has_graphs), variables, wanted)
            rows += (row | {"g": REFERENCE} for row in found)
        return rows

    def first_in_use(self, groups: Sequence[Collection[str]]) -> set[str]:
        """Of each group of predicates one that some triple has, if there is one."""

        def query(*, graphs: bool) -> str:
            each = (_query(fill("users-any-triples"), ["p"], nodes(group), graphs=graphs) for group in groups)
            return fill("users-union", queries=_union(f"{text} LIMIT 1" for text in each))

        rows = self._store.select(query(graphs=True))
        if reference := self._store.reference:
            rows += reference.select_cached(query(graphs=reference.has_graphs))
        return {row["p"].value for row in rows}

    def language_tags(self, predicates: Collection[str], usual: Collection[str]) -> dict[str, set[str]]:
        """Those of the user's texts under each predicate, by a sample. Where it isn't all of them, the `usual` too."""
        ours, size = terms(sorted(RECORDS_GRAPHS, key=str), ", "), Fragment(_SAMPLE_SIZE)
        samples = [fill("users-languages", predicate=node, size=size, ours=ours) for node in nodes(predicates)]
        rows = self._store.select(fill("users-union", queries=_union(samples))) if samples else []
        tags: dict[str, set[str]] = {}
        for predicate in predicates:
            sample = [row for row in rows if row.get("p") == NamedNode(predicate)]
            tags[predicate] = {row["tag"].value.lower() for row in sample if "tag" in row}
            if self.has_reference or sum(int(row["texts"].value) for row in sample) >= _SAMPLE_SIZE:
                tags[predicate].update(usual)
        return tags

    def _triples(self, rows: Iterable[Row]) -> list[Triple]:
        ours_or_referenced, in_named_graph, in_default_graph = set(), set(), set()
        for row in rows:
            subject, graph = row["s"].value if isinstance(row["s"], NamedNode) else str(row["s"]), row.get("g")
            triple = Triple(subject, row["p"].value, row["o"], None)
            if graph is None:
                in_default_graph.add(triple)
            elif graph == REFERENCE or graph in RECORDS_GRAPHS or graph.value.startswith(self._fact_prefix):
                ours_or_referenced.add(triple._replace(graph=graph))
            else:
                in_named_graph.add(triple)
        # A server may show the union of all graphs, ours included, as its default graph.
        in_default_graph -= {triple._replace(graph=None) for triple in ours_or_referenced if triple.is_ours}
        return [*ours_or_referenced, *in_named_graph | in_default_graph]


def theirs(triples: Iterable[Triple]) -> Iterator[Triple]:
    """The user's triples about things that have an IRI."""
    return (triple for triple in triples if not triple.is_ours and not triple.subject.startswith("_:"))


def language_rank(term: Any) -> int | None:
    """The lower the better, and None for a text in a language that isn't read."""
    tag = getattr(term, "language", None)
    tag = tag[:3] if tag and tag.startswith("en-") else tag
    return _LANGUAGES.index(tag) if tag in _LANGUAGES else None


def is_readable(term: Any) -> bool:
    return language_rank(term) is not None


def listed(predicates: Iterable[str]) -> Fragment:
    return terms(nodes(sorted(predicates)), ", ")


def _union(queries: Iterable[str]) -> Fragment:
    return Fragment(" UNION ".join(f"{{ {query} }}" for query in queries))


def _with_predicates(predicates: Iterable[str]) -> str:
    return fill("users-triples", predicates=listed(predicates))


def _query(pattern: str, variables: Sequence[str], values: Sequence[Term], *, graphs: bool = True) -> str:
    names = " ".join(f"?{name}" for name in variables)
    clause = Fragment(f"VALUES {names if len(variables) == 1 else f'({names})'} {{ {terms(values)} }}")
    return fill("users-all-graphs" if graphs else "users-default-graph", values=clause, pattern=Fragment(pattern))
