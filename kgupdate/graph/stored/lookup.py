"""Fetch kgupdate's own records from the store, many at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, cast

from pyoxigraph import Literal, NamedNode

from kgupdate.errors import StoreError, at_place
from kgupdate.graph.stored.model import Action, Certainty, Decision, Head, KnownDocument, Move, State, Status
from kgupdate.graph.stored.vocabulary import FORMAT_VERSION, KG, PROV, PUBLISHED, RDF, XSD
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation, define, read_relations, relation_at
from kgupdate.quantities import read_quantity
from kgupdate.records import Source
from kgupdate.stores.base import Row, Store
from kgupdate.stores.sparql import Fragment, PlainQuad, Term, fill, terms

_NO_LIMIT = 2**31


class Record:
    """The properties of one subject."""

    __slots__ = ("values",)

    def __init__(self) -> None:
        self.values: dict[NamedNode, list[Any]] = {}

    def term(self, predicate: NamedNode) -> Any:
        return self.values[predicate][0] if predicate in self.values else None

    def all(self, predicate: NamedNode) -> list[str]:
        return sorted(term.value for term in self.values.get(predicate, ()))

    def get(self, predicate: NamedNode) -> str | None:
        return self[predicate] if predicate in self.values else None

    def __getitem__(self, predicate: NamedNode) -> str:
        if predicate not in self.values:
            raise StoreError(f"a record in the store lacks {predicate}; `kgupdate validate` shows which")
        return str(self.values[predicate][0].value)

    def flag(self, predicate: NamedNode) -> bool:
        return self.get(predicate) in ("true", "1")


def all_values(records: Iterable[Record], predicate: NamedNode) -> list[str]:
    return [value for record in records for value in record.all(predicate)]


def nodes(iris: Iterable[str]) -> list[NamedNode]:
    return [NamedNode(iri) for iri in iris]


def _queries(
    store: Store, query: str, placeholder: str, items: Iterable[Term], **others: Term | Fragment
) -> Iterator[str]:
    return (fill(query, **{placeholder: terms(chunk)}, **others) for chunk in store.chunks(items))


def select_for(
    store: Store, query: str, placeholder: str, items: Iterable[Term], **others: Term | Fragment
) -> list[Row]:
    """Run a query for many terms at once. No terms, no request."""
    return [row for text in _queries(store, query, placeholder, items, **others) for row in store.select(text)]


def read_head(store: Store) -> Head | None:
    rows = store.select(fill("head"))
    if not rows:
        return None
    if (version := max(int(row["format"].value) for row in rows)) > FORMAT_VERSION:
        raise StoreError(f"the store {store.location} has format {version}, and needs a later kgupdate")
    if "restoring" in rows[0]:
        raise StoreError(f"{store.location} holds an unfinished restore; `kgupdate load` the same backup to finish it")
    if len({(row.get("revision"), row.get("base"), row.get("arrivals")) for row in rows}) > 1 or "base" not in rows[0]:
        raise StoreError(f"the record of the store {store.location} is damaged: it must have exactly one revision")
    definitions = frozenset(row["definition"].value for row in rows if "definition" in row)
    with at_place(f"the store {store.location}"):
        for definition in sorted(definitions):
            define(_relations_in(definition), replace=False)
    return Head(rows[0]["base"].value, int(rows[0]["revision"].value), int(rows[0]["arrivals"].value), definitions)


def revision_tokens(store: Store, revision: str) -> list[str]:
    """One, once the revision is written. It is random, and so tells who wrote it, and in which store."""
    return [row["token"].value for row in store.select(fill("revision-token", revision=NamedNode(revision)))]


_relations_in = lru_cache(maxsize=1_000)(read_relations)


def _stored(store: Store, query: str, iris: Iterable[str]) -> Iterator[Any]:
    """Solutions, indexed by position. There are so many of these that a `Row` for each would cost too much."""
    for text in _queries(store, query, "subjects", nodes(iris)):
        yield from store.query(text)  # type: ignore[misc]


def fetch_records(store: Store, iris: Iterable[str]) -> dict[str, Record]:
    records: dict[str, Record] = defaultdict(Record)
    for row in _stored(store, "record-values", iris):
        records[row[0].value].values.setdefault(row[1], []).append(row[2])
    return dict(sorted(records.items()))


def fetch_quads(store: Store, iris: Iterable[str]) -> set[PlainQuad]:
    return {PlainQuad(row[0], row[1], row[2], row[3]) for row in _stored(store, "records", iris)}


def pointing_at(store: Store, predicate: NamedNode, iris: Iterable[str]) -> list[str]:
    rows = select_for(store, "pointing-at", "objects", nodes(iris), property=predicate)
    return sorted({row["s"].value for row in rows})


def fetch_referrers(store: Store, predicate: NamedNode, iris: Iterable[str]) -> dict[str, Record]:
    return fetch_records(store, pointing_at(store, predicate, iris))


def facts_by_slot(store: Store, entities: Iterable[str], limit: int) -> dict[tuple[str, Relation], list[str] | None]:
    """The facts that each entity has of each relation, at either end. None where they are more than `limit`."""
    rows = select_for(store, "facts-about", "entities", nodes(entities), limit=Literal(limit))
    return {
        (row["entity"].value, relation_at(row["relation"].value)): row["facts"].value.split() or None for row in rows
    }


def facts_about(store: Store, entities: Iterable[str], relation: Relation | None = None) -> set[str]:
    slots = facts_by_slot(store, entities, _NO_LIMIT).items()
    return {fact for (_, of), facts in slots if relation in (None, of) for fact in facts or ()}


def facts_using(store: Store, links: Iterable[str]) -> set[str]:
    return {row["fact"].value for row in select_for(store, "facts-using", "links", nodes(links))}


def fetch_decisions(store: Store, iris: Iterable[str]) -> list[Decision]:
    """In the order in which they were made."""
    records = {iri: record for iri, record in fetch_records(store, iris).items() if record.term(KG.outcome)}
    moves = fetch_records(store, (move for record in records.values() for move in record.all(KG.move)))

    def move(record: Record) -> Move:
        certainty = cast(Certainty, record[KG.formerCertainty])
        return Move(record[KG.link], record[KG.formerEntity], certainty, tuple(record.all(KG.formerCandidate)))

    decisions = (
        Decision(
            iri=iri,
            about=record.get(KG.decides),
            action=cast(Action, record[KG.outcome]),
            number=int(record.get(KG.number) or record[KG.arrival]),
            arrival=int(record[KG.arrival]),
            time=record[PROV.generatedAtTime],
            statement=record.get(KG.statement) or "",
            reviewer=record.get(KG.reviewer),
            undone_at=record.get(PROV.invalidatedAtTime),
            part_of=record.get(PROV.wasInfluencedBy),
            anchor=record.get(KG.anchor),
            moves=tuple(move(moves[part]) for part in record.all(KG.move) if part in moves),
            barred=tuple(record.all(KG.bars)),
        )
        for iri, record in records.items()
    )
    return sorted(decisions, key=lambda decision: decision.arrival)


def fetch_documents(store: Store, ids: Iterable[str]) -> list[KnownDocument]:
    documents: dict[str, KnownDocument] = {}
    for row in select_for(store, "documents", "ids", map(Literal, ids)):
        said = {name: term.value for name, term in row.items()}
        source = Source(said["id"], version=said.get("version"))
        document = documents.setdefault(said["document"], KnownDocument(said["document"], source))
        document.fingerprints.update(filter(None, [said.get("fingerprint")]))
        document.successor = said.get("successor")
        document.recorded, document.published = "records" in row, row.get("records") == PUBLISHED
    return [documents[iri] for iri in sorted(documents)]


def value_of(term: Any, label: str | None = None) -> Value:
    if isinstance(term, NamedNode):
        return Value(label or term.value, term.value)
    is_date = term.datatype in (XSD.date, XSD.gYearMonth, XSD.gYear)
    quantity = read_quantity(label or term.value) if term.datatype in (XSD.integer, XSD.decimal) else None
    return Value(label or term.value, date=term.value if is_date else None, quantity=quantity)


def state_of(record: Record) -> State:
    """A fact's stored state, without its periods."""
    qualifier = record.term(KG.qualifier)
    claim = Claim(
        Value(record[KG.subjectLabel], record[RDF.subject]),
        relation_at(record[RDF.predicate]),
        value_of(record.term(RDF.object), record[KG.valueLabel]),
        None if qualifier is None else value_of(qualifier, record.get(KG.qualifierLabel)),
    )
    return State(
        claim=claim,
        status=cast(Status, record[KG.status]),
        confidence=float(record[KG.confidence]),
        in_force=record.flag(KG.inForce),
        arrival=int(record[KG.arrival]),
        reason=record.get(KG.reason),
        resembles=record.get(KG.resembles),
        in_users_data=record.flag(KG.inUsersData),
    )
