"""Stream the selected facts, a batch at a time, in the order of their subjects' names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from kgupdate.dates import last_day
from kgupdate.export.changes import touched_since
from kgupdate.export.job import Job, Unmatched
from kgupdate.export.rdf import solutions
from kgupdate.export.selection import Selection
from kgupdate.export.spool import sorted_once
from kgupdate.graph.looking import views
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.journal import word_for
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.model import Period, State, number_of
from kgupdate.graph.stored.vocabulary import DCT, KG, PROV, RDF, SCHEMA, records_graph
from kgupdate.graph.writing.barring import ERASED_QUOTE
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value
from kgupdate.ontology import relation_at, relation_named
from kgupdate.sources.urls import is_on_the_web
from kgupdate.stores.base import Store, in_groups
from kgupdate.stores.sparql import fill

_FACTS_AT_ONCE = 1_000


class Report(NamedTuple):
    """A mention, with what may be published of its document."""

    mention: str
    document: str
    url: str | None
    title: str | None
    date: str | None
    value: str
    """As written, or the date that it means."""
    quote: str | None
    ended: bool
    retrieved: str
    """The day on which it was read."""

    @property
    def day(self) -> str:
        return self.date or self.retrieved


@dataclass(frozen=True, slots=True)
class Fact:
    iri: str
    record: Record
    state: State
    claims: list[Claim]
    """As recorded and from the other end, but only those in the selected relations."""

    def unmatched(self, reason: str) -> Unmatched:
        return Unmatched(self.iri, str(self.claims[0]), reason)

    def term(self, end: Value) -> Any:
        """The RDF term for an end of one of its claims."""
        return NamedNode(end.iri) if end.iri else self.record.term(RDF.object)

    def best_of(self, reports: list[Report]) -> Report | None:
        """A report that gives the fact as it stands now, and that others can look up."""
        relation, value = self.state.claim.relation, self.state.claim.value
        written = (value.date or value.text).casefold()

        def rank(report: Report) -> tuple[bool, ...]:
            is_vaguer = relation.kind != "entity" and report.value.casefold() != written
            return report.ended == self.state.in_force, is_vaguer, not report.url, not report.quote

        return min(reports, key=rank, default=None)


def selected(job: Job) -> Iterator[list[Fact]]:
    """In batches. They are the accepted ones, unless a status is asked for."""
    selection, statuses = job.selection, job.selection.statuses or ("accepted",)
    for keys in in_groups(sorted_once(_sort_keys(job, statuses)), _FACTS_AT_ONCE):
        iris = [key.rpartition("\t")[2] for key in keys]
        records = lookup.fetch_records(job.store, iris)
        records = {iri: record for iri, record in records.items() if record.get(KG.status) in statuses}
        if selection.since or selection.until:
            records = _reported_between(job.store, records, selection.since or "0", selection.until or "9999-12-31")
        if selection.at:
            records = views.held_on(job.store, records, selection.at)
        if facts := [_fact(iri, records[iri], selection) for iri in iris if iri in records]:
            yield facts


def holding(job: Job) -> Iterator[list[Fact]]:
    """For formats whose plain triples can't say that a fact has ended."""
    for facts in selected(job):
        yield [fact for fact in facts if fact.state.in_force or job.selection.at]


def _sort_keys(job: Job, statuses: Collection[str]) -> Iterator[str]:
    selection = job.selection
    touched = set(touched_since(job)) if selection.revision else None
    for iri, relation, name in _candidates(job, statuses):
        changed = touched is None or word_for(iri, job.head.base) in touched
        if changed and (selection.relations is None or not selection.relations.isdisjoint(_with_inverse(relation))):
            yield f"{name.casefold()}\t{relation}\t{iri}"


def _candidates(job: Job, statuses: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """The IRI, relation and subject's name of each fact that may be selected."""
    if job.selection.entities is None:
        for status in statuses:
            query = fill("facts-with-status", records=records_graph(status == "accepted"), status=Literal(status))
            yield from ((row[0].value, row[1].value, row[2].value) for row in solutions(job.store, query))
        return
    for iris in in_groups(lookup.facts_about(job.store, job.selection.entities), _FACTS_AT_ONCE):
        for iri, record in lookup.fetch_records(job.store, iris).items():
            yield iri, record[RDF.predicate], record[KG.subjectLabel]


def _with_inverse(iri: str) -> list[str]:
    inverse = relation_at(iri).inverse
    return [iri, relation_named(inverse).iri] if inverse else [iri]


def _reported_between(store: Store, facts: dict[str, Record], first: str, last: str) -> dict[str, Record]:
    return {
        iri: facts[iri]
        for iri, reports in reports_of(store, facts).items()
        if any(first <= last_day(report.day) and report.day <= last for report in reports)
    }


def _fact(iri: str, record: Record, selection: Selection) -> Fact:
    state = lookup.state_of(record)
    subject, relation, value, qualifier = state.claim
    claims = [state.claim]
    if relation.inverse and value.iri:
        claims.append(Claim(value, relation_named(relation.inverse), subject, qualifier))
    wanted = [claim for claim in claims if selection.relations is None or claim.relation.iri in selection.relations]
    return Fact(iri, record, state, wanted)


def periods_of(store: Store, facts: Collection[Fact]) -> dict[str, list[Period]]:
    records = lookup.fetch_records(store, lookup.all_values((fact.record for fact in facts), KG.period))
    return {
        fact.iri: [
            views.period_of(records[iri]) for iri in sorted(fact.record.all(KG.period), key=number_of) if iri in records
        ]
        for fact in facts
    }


def reports_of(store: Store, facts: Iterable[str]) -> dict[str, list[Report]]:
    """The most confident first."""
    rows = lookup.select_for(store, "reports", "facts", lookup.nodes(facts))
    rows.sort(key=lambda row: (-float(row["confidence"].value), int(row["arrival"].value)))
    about = lookup.fetch_records(store, (row[part].value for row in rows for part in ("document", "run")))
    reports: dict[str, list[Report]] = defaultdict(list)
    for row in rows:
        said = {name: term.value for name, term in row.items()}
        document = about.get(said["document"], Record())
        url, quote = document.get(SCHEMA.url), said.get("quote")
        report = Report(
            mention=said["mention"],
            document=said["document"],
            url=url if is_on_the_web(url) else None,
            title=document.get(DCT.title),
            date=document.get(DCT.issued),
            value=said.get("date", said["value"]),
            quote=None if quote == ERASED_QUOTE else quote,
            ended=said["ended"] in ("true", "1"),
            retrieved=about[said["run"]][PROV.startedAtTime][:10],
        )
        reports[said["fact"]].append(report)
    return reports
