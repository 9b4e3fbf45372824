"""Look at what is known, what is new, and on what evidence."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import Literal, NamedNode

from kgupdate.errors import NotFoundError
from kgupdate.graph import candidates, lookup
from kgupdate.graph.lookup import Record
from kgupdate.graph.memory import Memory
from kgupdate.graph.minting import DEFAULT_BASE
from kgupdate.graph.model import Head, KnownEntity, Period, Status
from kgupdate.graph.users_data import spellings
from kgupdate.graph.vocabulary import DCT, KG, PROV, SCHEMA, as_iri
from kgupdate.novelty.claims import Claim
from kgupdate.ontology import relation_named
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill

_MAX_LINKS = 2_000


@dataclass(frozen=True, slots=True)
class FactView:
    """A fact as it stands. One of the user's own triples has no `iri`."""

    iri: str | None
    subject: str | None
    subject_name: str
    relation: str
    value: str
    object: str | None
    qualifier: str | None
    status: Status = "accepted"
    in_force: bool = True
    confidence: float | None = None
    reason: str | None = None
    """Why it is only proposed."""


@dataclass(frozen=True, slots=True)
class Citation:
    """A mention with its document."""

    document: str
    title: str | None
    date: str | None
    url: str | None
    value: str
    sentence: str | None
    verdict: str
    ended: bool
    confidence: float
    model: str | None


@dataclass(frozen=True, slots=True)
class Explanation:
    fact: FactView
    periods: list[Period]
    evidence: list[Citation]


@dataclass(frozen=True, slots=True)
class Change:
    kind: str
    """added, proposed, conflict, refined, ended, reopened, confirmed, rejected or withdrawn."""
    time: str
    statement: str
    """The fact as it read then."""
    fact: FactView | None
    """None once the fact is withdrawn."""
    cause: Citation | None


def _claim_view(claim: Claim, seen_from: str | None = None) -> FactView:
    subject, relation, value, qualifier = claim
    if seen_from and seen_from == value.iri and relation.inverse:
        subject, relation, value = value, relation_named(relation.inverse), subject
    return FactView(
        None, subject.iri, subject.text, relation.name, value.text, value.iri, qualifier.text if qualifier else None
    )


def _view(iri: str, record: Record, seen_from: str | None = None) -> FactView:
    state = lookup.state_of(record)
    view = _claim_view(state.claim, seen_from)
    return replace(
        view, iri=iri, status=state.status, in_force=state.in_force, confidence=state.confidence, reason=state.reason
    )


def _memory(store: Store) -> Memory:
    return Memory(store, lookup.read_head(store) or Head(DEFAULT_BASE))


def find_entities(memory: Memory, entity: str) -> list[KnownEntity]:
    """By IRI, id, name or alias, and failing those by surname."""
    if as_iri(entity):
        memory.recall_entities([entity])
        return [memory.entities[entity]]
    keys = [candidates.id_key(entity), *candidates.name_keys(entity, None), *candidates.name_keys(entity, "place")]
    labels, surname = spellings(entity, None), candidates.surname_key(entity)
    memory.recall_candidates([*keys, surname], labels)
    found = {iri for key in keys for iri in memory.by_key[key]} | {
        i for label in labels for i in memory.by_label[label]
    }
    # Bare and generic names are in no index of keys, since they link nothing.
    rows = lookup.select_for(memory.store, "pointing-at", "objects", [Literal(entity)], property=KG.name)
    links = lookup.fetch_records(memory.store, (row["s"].value for row in rows[:_MAX_LINKS]))
    found.update(_all(links.values(), KG.entity))
    if not found and " " not in entity.strip():
        found.update(memory.by_key[surname])
    memory.recall_entities(found)
    return [memory.entities[iri] for iri in sorted(found)]


def facts_of(store: Store, entity: str) -> list[FactView]:
    memory, views = _memory(store), []
    for known in find_entities(memory, entity):
        records = lookup.fetch_records(store, lookup.facts_about(store, [known.iri]))
        found = [_view(iri, record, known.iri) for iri, record in records.items()]
        echoed = {lookup.state_of(record).claim[:3] for record in records.values()}
        users = (claim for claim in dict.fromkeys(memory.users_claims(known.iri)) if claim[:3] not in echoed)
        found += [_claim_view(claim, known.iri) for claim in users]
        views += sorted(found, key=lambda view: (view.subject != known.iri, view.relation, view.value))
    if not views:
        raise NotFoundError(f"the store has no facts about {entity!r}")
    return views


def fact_iri(store: Store, fact: str) -> str:
    """Takes a whole IRI, or the code at its end, as tables show it."""
    iri = fact if as_iri(fact) else f"{_memory(store).head.base}fact/{fact.removeprefix('fact/')}"
    if as_iri(iri) is None or not lookup.fetch_records(store, [iri]).get(iri, Record()).term(KG.status):
        raise NotFoundError(f"the store has no fact {fact!r}; `kgupdate facts ENTITY` lists facts with their ids")
    return iri


def explain(store: Store, fact: str) -> Explanation:
    iri = fact_iri(store, fact)
    record = lookup.fetch_records(store, [iri])[iri]
    periods = lookup.fetch_records(store, record.all(KG.period))
    mentions = lookup.fetch_referrers(store, KG.supports, [iri])
    in_order = sorted(mentions, key=lambda mention: int(mentions[mention][KG.arrival]))
    citations = _citations(store, mentions)
    return Explanation(
        _view(iri, record),
        [
            Period(p.get(KG["from"]), p.get(KG.until), p.flag(KG.ended))
            for _, p in sorted(periods.items(), key=lambda i: _number(i[0]))
        ],
        [citations[mention] for mention in in_order],
    )


def changes(
    store: Store, *, since: str | None = None, run: str | None = None, limit: int | None = None
) -> list[Change]:
    """Those since a day, of one run, or else of the last run. In order; with `limit`, the latest."""
    lookup.read_head(store)
    revisions = sorted(store.select(fill("revisions")), key=lambda row: _number(row["revision"].value))
    if since is None and revisions:
        run = run or revisions[-1]["run"].value
    times = {
        row["revision"].value: row["time"].value
        for row in revisions
        if row["time"].value >= (since or "") and run in (None, row["run"].value)
    }
    iris = lookup.pointing_at(store, KG.inRevision, times)
    iris.sort(key=lambda iri: (_number(iri.partition("#")[0]), _number(iri)))
    return _describe_changes(store, iris[-limit:] if limit else iris, times)


def _describe_changes(store: Store, iris: Sequence[str], times: dict[str, str]) -> list[Change]:
    records = lookup.fetch_records(store, iris)
    facts = lookup.fetch_records(store, (record[KG.fact] for record in records.values()))
    citations = _citations(store, lookup.fetch_records(store, _all(records.values(), KG.cause)))
    described = []
    for record in map(records.__getitem__, iris):
        iri = record[KG.fact]
        view = _view(iri, facts[iri]) if iri in facts else None
        cause = citations.get(record.get(KG.cause) or "")
        described.append(Change(record[KG.kind], times[record[KG.inRevision]], record[KG.statement], view, cause))
    return described


def _citations(store: Store, mentions: dict[str, Record]) -> dict[str, Citation]:
    documents = lookup.fetch_records(store, _all(mentions.values(), PROV.wasDerivedFrom))

    def citation(mention: Record) -> Citation:
        document = documents[mention[PROV.wasDerivedFrom]]
        return Citation(
            document=document[DCT.identifier],
            title=document.get(DCT.title),
            date=document.get(DCT.issued),
            url=document.get(SCHEMA.url),
            value=mention[KG.valueText],
            sentence=mention.get(KG.quote),
            verdict=mention[KG.verdict],
            ended=mention.flag(KG.ended),
            confidence=float(mention[KG.confidence]),
            model=mention.get(KG.model),
        )

    return {iri: citation(mention) for iri, mention in mentions.items()}


def _all(records: Iterable[Record], predicate: NamedNode) -> list[str]:
    return [value for record in records for value in record.all(predicate)]


def _number(iri: str) -> int:
    return int(re.split("[/-]", iri)[-1])
