"""Read the user's own triples: their entities' labels and classes, and their facts in our vocabulary."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from kgupdate.dates import resolve
from kgupdate.entities.countries import country_named
from kgupdate.graph.lookup import nodes, select_for
from kgupdate.graph.minting import Minter
from kgupdate.graph.model import KnownEntity
from kgupdate.graph.vocabulary import FOAF, INTERNAL, KG, OWL, PUBLISHED, RDF, RDFS, SCHEMA, SKOS, UNPUBLISHED, XSD
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation, kind_of_class, local_name, target_relations
from kgupdate.stores.base import Row, Store
from kgupdate.stores.sparql import Fragment, Term, terms

_OLD_SCHEMA = "http://schema.org/"
_LABELS = [RDFS.label, SKOS.prefLabel, SCHEMA.name, NamedNode(_OLD_SCHEMA + "name"), FOAF.name]
_LABELS += [SKOS.altLabel, SCHEMA.alternateName, NamedNode(_OLD_SCHEMA + "alternateName")]
_INSTANCE_OF = NamedNode("http://www.wikidata.org/prop/direct/P31")
_LANGUAGES = ("en", None, "mul", "en-gb", "en-us")
_LEGAL_FORM = re.compile(r",? (Inc|Corp|Corporation|Co|Company|Ltd|Limited|plc|PLC|LLC)\.?$")
_LEGAL_FORMS = ("", " Inc.", " Inc", ", Inc.", " Corporation", " Corp.", " Corp", " Ltd", " Ltd.", " Limited", " plc")

NOT_A_PERSON = "not a person"
"""The type of a Wikidata item whose class we don't know. Every person there has one class, which we do."""


class Triple(NamedTuple):
    subject: str
    predicate: NamedNode
    value: Any
    graph: NamedNode | None
    """One of our graphs, or None if the triple is the user's."""


def spellings(name: str, kind: str | None) -> list[str]:
    """The labels under which a store may hold a name. Asking for each uses the index, where a scan would not."""
    found = [name, name.title()] if (name.isupper() and " " in name) or name.islower() else [name]
    if kind not in ("person", "place"):
        core = _LEGAL_FORM.sub("", found[-1]).removeprefix("The ")
        found += [f"The {core}", *(core + form for form in _LEGAL_FORMS)]
    return list(dict.fromkeys(form.replace(a, b) for form in found for a, b in ("'\u2019", "\u2019'")))


class UsersData:
    def __init__(self, store: Store, minter: Minter) -> None:
        self._store, self._facts = store, f"{minter.base}fact/"

    def labelled(self, labels: Collection[str]) -> list[tuple[str, str]]:
        """Each label, with the IRI of something of the user's that bears it."""
        if not labels:
            return []
        tagged = (Literal(label, language=language) for label in labels for language in _LANGUAGES if language)
        triples = self._triples("triples-with-value", "values", tagged, _LABELS)
        triples += self._triples("triples-with", "pairs", product(self._labels_in_use, map(Literal, labels)))
        return sorted({(triple.value.value, triple.subject) for triple in triples if triple.graph is None})

    def describe(self, iris: Iterable[str]) -> dict[str, KnownEntity]:
        """What our records and the user's triples together say about who these are."""
        about: dict[str, list[Triple]] = defaultdict(list)
        predicates = [*_LABELS, RDF.type, _INSTANCE_OF, KG.givenId, KG.mergedInto, KG.formerName, KG.formerType]
        for triple in self._triples("triples-of", "subjects", nodes(iris), predicates):
            about[triple.subject].append(triple)
        return {iri: _entity(iri, triples) for iri, triples in about.items()}

    def claims(self, entities: Iterable[str], end: str = "?s") -> list[Claim]:
        """The user's triples that have one of these as subject, or with `end` "?o" as object."""
        return self._claims(nodes(entities), end)

    def claims_of(self, relations: Collection[Relation]) -> list[Claim]:
        """All of them, in these relations and in those that the user declares equal or narrower."""
        return self._claims([term for term, relation in self._relations.items() if relation in relations], "?p")

    def _claims(self, items: list[NamedNode], part: str) -> list[Claim]:
        predicates, ours = terms(self._relations, ", "), Literal(self._facts)
        rows = select_for(
            self._store, "users-claims", "terms", items, part=Fragment(part), predicates=predicates, facts=ours
        )
        triples = sorted((Triple(row["s"].value, row["p"], row["o"], None) for row in rows if _is_plain(row)), key=str)
        ends = {t.subject for t in triples} | {t.value.value for t in triples if isinstance(t.value, NamedNode)}
        described = self.describe(ends)

        def thing(iri: str) -> Value:
            return described.get(iri, KnownEntity(iri)).value

        claims = []
        for subject, predicate, term, _ in triples:
            relation = self._relations[predicate]
            value = thing(term.value) if isinstance(term, NamedNode) else _literal_value(term, relation)
            claims.append(Claim.stated(thing(subject), relation, value))
        return claims

    @cached_property
    def _labels_in_use(self) -> list[NamedNode]:
        return [row["p"] for row in select_for(self._store, "predicates-in-use", "predicates", _LABELS)]

    @cached_property
    def _relations(self) -> dict[NamedNode, Relation]:
        """Our properties, and those that the user declares equal to them or narrower."""
        relations = {NamedNode(relation.iri): relation for relation in target_relations().values()}
        newest = dict(relations)
        while newest:
            links = self._triples(
                "triples-with", "pairs", product([RDFS.subPropertyOf, OWL.equivalentProperty], newest)
            )
            found = {NamedNode(link.subject): relations[link.value] for link in links}
            for link in self._triples("triples-of", "subjects", newest, [OWL.equivalentProperty]):
                if isinstance(link.value, NamedNode):
                    found[link.value] = relations[NamedNode(link.subject)]
            newest = {term: relation for term, relation in found.items() if term not in relations}
            relations |= newest
        return relations

    def _triples(
        self, query: str, placeholder: str, items: Iterable[Term], predicates: Sequence[NamedNode] = ()
    ) -> list[Triple]:
        ours, theirs, in_default = set(), set(), set()
        for row in select_for(self._store, query, placeholder, items, predicates=terms(predicates, ", ")):
            if not _is_plain(row):
                continue
            graph, triple = row.get("g"), Triple(row["s"].value, row["p"], row["o"], None)
            if graph is None:
                in_default.add(triple)
            elif graph in (PUBLISHED, UNPUBLISHED, INTERNAL) or graph.value.startswith(self._facts):
                ours.add(triple._replace(graph=graph))
            else:
                theirs.add(triple)
        # A server may show the union of all graphs, ours included, as its default graph.
        return [*ours, *theirs | (in_default - {triple._replace(graph=None) for triple in ours})]


def _is_plain(row: Row) -> bool:
    return isinstance(row["s"], NamedNode) and isinstance(row["o"], NamedNode | Literal)


def _entity(iri: str, triples: list[Triple]) -> KnownEntity:
    labels = [t for t in triples if t.predicate in _LABELS and getattr(t.value, "language", "") in _LANGUAGES]
    labels.sort(key=lambda t: (_LABELS.index(t.predicate), _LANGUAGES.index(t.value.language), t.value.value))
    classes = [t for t in triples if t.predicate in (RDF.type, _INSTANCE_OF, KG.formerType)]
    kinds = {kind_of_class().get(local_name(t.value.value).lower()) for t in classes}
    fallback = NOT_A_PERSON if any(t.predicate == _INSTANCE_OF for t in classes) else None
    ours = sorted((t.predicate.value, t.value.value) for t in triples if t.graph is not None)
    former_names = (name for predicate, name in ours if predicate == KG.formerName.value)
    return KnownEntity(
        iri=iri,
        type=next((kind for kind in kind_of_class().values() if kind in kinds), fallback),
        names=list(dict.fromkeys([*(t.value.value for t in labels), *former_names])),
        given_ids={t.value.value for t in triples if t.predicate == KG.givenId},
        users=any(t.graph is None for t in triples),
        recorded=any(t.graph is not None for t in labels),
        published=any(t.graph == PUBLISHED and t.predicate in (*_LABELS, KG.mergedInto) for t in triples),
        merged_into=next((KnownEntity(to) for predicate, to in ours if predicate == KG.mergedInto.value), None),
    )


def _literal_value(term: Literal, relation: Relation) -> Value:
    if relation.kind == "date":
        year_only = term.datatype == XSD.gYear
        return Value(term.value, date=resolve(re.sub(r"^\+|Z$", "", term.value)[: 4 if year_only else None], None))
    return Value((relation.kind == "place" and country_named(term.value)) or term.value)
