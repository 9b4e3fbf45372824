"""Look at what is known, and on what evidence."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial

from pyoxigraph import Literal

from kgupdate.dates import last_day
from kgupdate.errors import NotFoundError
from kgupdate.graph.linking.finding import find_entities
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.minting import DEFAULT_BASE, Minter
from kgupdate.graph.stored.model import Action, Decision, Head, Period, State, Status, number_of
from kgupdate.graph.stored.vocabulary import DCT, KG, PROV, SCHEMA, as_iri
from kgupdate.graph.users.held import Held
from kgupdate.graph.working.memory import Memory
from kgupdate.novelty.claims import Claim
from kgupdate.ontology import relation_named
from kgupdate.stores.base import Store


@dataclass(frozen=True, slots=True)
class FactView:
    """A fact as it stands. One of the user's own triples has no `iri`."""

    iri: str | None
    subject: str | None
    subject_name: str
    relation: str
    relation_label: str
    """In words: "date of birth" for dateOfBirth."""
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
class DecisionView:
    id: int
    action: Action
    about: str | None
    """The IRI of the fact, or of the entity that was merged into, split off or linked to."""
    statement: str
    time: str
    reviewer: str | None
    undone_at: str | None


@dataclass(frozen=True, slots=True)
class Explanation:
    fact: FactView
    periods: list[Period]
    evidence: list[Citation]
    decisions: list[DecisionView]


def decision_view(made: Decision) -> DecisionView:
    return DecisionView(made.number, made.action, made.about, made.statement, made.time, made.reviewer, made.undone_at)


def turned(claim: Claim, seen_from: str | None) -> Claim:
    """With that entity as its subject, where the relation has an inverse."""
    subject, relation, value, qualifier = claim
    if seen_from and seen_from == value.iri and relation.inverse:
        return Claim(value, relation_named(relation.inverse), subject, qualifier)
    return claim


def _claim_view(claim: Claim, seen_from: str | None = None) -> FactView:
    subject, relation, value, qualifier = turned(claim, seen_from)
    return FactView(
        iri=None,
        subject=subject.iri,
        subject_name=subject.text,
        relation=relation.name,
        relation_label=relation.label,
        value=value.text,
        object=value.iri,
        qualifier=qualifier.text if qualifier else None,
    )


def fact_view(iri: str, record: Record, seen_from: str | None = None) -> FactView:
    return state_view(iri, lookup.state_of(record), seen_from)


def state_view(iri: str, state: State, seen_from: str | None = None) -> FactView:
    view = _claim_view(state.claim, seen_from)
    return replace(
        view, iri=iri, status=state.status, in_force=state.in_force, confidence=state.confidence, reason=state.reason
    )


def memory_of(store: Store) -> Memory:
    return Memory(store, lookup.read_head(store) or Head(DEFAULT_BASE))


def facts_of(store: Store, entity: str, at: str | None = None) -> list[FactView]:
    """With `at`, only the accepted facts that held on that day, as `queries/facts-at.rq` has it."""
    memory, day, views, is_known = memory_of(store), last_day(at) if at else None, [], False
    for known in find_entities(memory, entity):
        ours = lookup.fetch_records(store, lookup.facts_about(store, [known.iri]))
        echoed = {gist(lookup.state_of(record).claim) for record in ours.values()}
        theirs = [held for held in users_statements(memory, [known.iri], [known.iri]) if gist(held.claim) not in echoed]
        is_known |= bool(ours or theirs)
        if day:
            ours, theirs = held_on(store, ours, day), [held for held in theirs if _stated_for(held, day)]
        found = [fact_view(iri, record, known.iri) for iri, record in ours.items()]
        found += [held_view(held, known.iri) for held in theirs]
        views += sorted(found, key=lambda view: (view.subject != known.iri, view.relation, view.value))
    if not is_known:
        raise NotFoundError(f"the store has no facts about {entity!r}")
    return views


def users_statements(memory: Memory, subjects: Collection[str], values: Collection[str]) -> list[Held]:
    """Those with one of these subjects or values, less those that their data marks as wrong."""
    stated = [*memory.users.held_about(subjects), *(memory.users.held_towards(values) if values else ())]
    return list({(held.claim, held.ended): held for held in stated if not held.deprecated}.values())


def gist(claim: Claim) -> tuple[str | None, ...]:
    """The same for a user's statement and our fact that echoes it. Their title may have an IRI, and ours has none."""
    subject, relation, value, _ = claim
    return subject.iri, relation.iri, value.iri if relation.kind == "entity" else value.date or value.text.lower()


def held_view(held: Held, seen_from: str | None = None) -> FactView:
    return replace(_claim_view(held.claim, seen_from), in_force=not held.ended)


def _stated_for(held: Held, day: str) -> bool:
    return Period(held.claim.value.date or held.start, held.end, held.ended).includes(day)


def held_on(store: Store, facts: dict[str, Record], day: str) -> dict[str, Record]:
    periods = lookup.fetch_records(store, lookup.all_values(facts.values(), KG.period))

    def held(record: Record) -> bool:
        if date := lookup.state_of(record).claim.value.date:
            return date <= day
        return any(period_of(periods[iri]).includes(day) for iri in record.all(KG.period))

    return {iri: record for iri, record in facts.items() if record[KG.status] == "accepted" and held(record)}


def period_of(record: Record) -> Period:
    over_by = record.get(KG.overBy)
    return Period(record.get(KG["from"]), over_by or record.get(KG.until), record.flag(KG.ended), over_by is not None)


def explain(store: Store, fact: str) -> Explanation:
    iri, record = find_fact(fact, memory_of(store).minter, partial(lookup.fetch_records, store))
    mentions = lookup.fetch_referrers(store, KG.supports, [iri])
    in_order = sorted(mentions, key=lambda mention: int(mentions[mention][KG.arrival]))
    cited = citations(store, mentions)
    evidence = [cited[mention] for mention in in_order]
    return Explanation(fact_view(iri, record), periods_of(store, record), evidence, decisions_about(store, iri))


def periods_of(store: Store, fact: Record) -> list[Period]:
    periods = lookup.fetch_records(store, fact.all(KG.period))
    return [period_of(periods[iri]) for iri in sorted(periods, key=number_of)]


def decisions_about(store: Store, iri: str) -> list[DecisionView]:
    return list(map(decision_view, lookup.fetch_decisions(store, lookup.pointing_at(store, KG.decides, [iri]))))


def decisions_numbered(store: Store, numbers: Collection[int]) -> list[Decision]:
    """In order. A correction comes without its parts."""
    rows = lookup.select_for(store, "decisions-numbered", "numbers", map(Literal, numbers))
    found = lookup.fetch_decisions(store, (row["decision"].value for row in rows))
    iris = {made.iri for made in found}
    return [made for made in found if made.number in numbers and made.part_of not in iris]


def find_fact(fact: str, minter: Minter, fetch: Callable[[Iterable[str]], dict[str, Record]]) -> tuple[str, Record]:
    """By its id or IRI, or by that of a fact which has become part of it."""
    iri = minter.expand("fact", fact)
    record = fetch(filter(as_iri, [iri])).get(iri, Record())
    if record.term(KG.mergedInto):
        return find_fact(record[KG.mergedInto], minter, fetch)
    if not record.term(KG.status):
        raise NotFoundError(f"the store has no fact {fact!r}; `kgupdate facts ENTITY` lists facts with their ids")
    return iri, record


def citations(store: Store, mentions: dict[str, Record]) -> dict[str, Citation]:
    documents = lookup.fetch_records(store, lookup.all_values(mentions.values(), PROV.wasDerivedFrom))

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
