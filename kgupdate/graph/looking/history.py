"""Look at what has changed, and at what reviewers have decided."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from kgupdate.graph.looking.views import Citation, DecisionView, FactView, citations, decision_view, fact_view
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.minting import Minter
from kgupdate.graph.stored.model import Head, number_of
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.stores.base import Row, Store
from kgupdate.stores.sparql import fill


class Place(NamedTuple):
    """Of a change in the log."""

    revision: int
    change: int = 0

    @classmethod
    def from_iri(cls, iri: str) -> Self:
        return cls(number_of(iri.partition("#")[0]), number_of(iri))


@dataclass(frozen=True, slots=True)
class Change:
    kind: str
    """added, proposed, conflict, refined, ended, reopened, confirmed, rejected, moved, merged or withdrawn."""
    time: str
    statement: str
    """The fact as it read then."""
    fact: FactView | None
    """None once the fact is withdrawn."""
    cause: Citation | None


def changes(
    store: Store, *, since: str | None = None, run: str | None = None, limit: int | None = None
) -> list[Change]:
    """Those since a day, or of one run, or else of the last run. In order; with `limit`, the latest."""
    revisions = store.select(fill("revisions")) if lookup.read_head(store) else []
    if revisions and not (since or run):
        run = max(revisions, key=lambda row: number_of(row["revision"].value))["run"].value
    chosen = [row for row in revisions if row["time"].value >= (since or "") and run in (None, row["run"].value)]
    return changes_in(store, chosen, limit)


def changes_in(store: Store, revisions: Iterable[Row], limit: int | None = None) -> list[Change]:
    times = {row["revision"].value: row["time"].value for row in revisions}
    iris = sorted(lookup.pointing_at(store, KG.inRevision, times), key=Place.from_iri)
    return _describe_changes(store, iris[-limit:] if limit else iris, times)


def revisions_between(store: Store, head: Head, first: int, last: int) -> list[Row]:
    """Each one's IRI, time, run and token. Both ends count."""
    iris = (Minter(head.base).numbered("revision", number) for number in range(first, min(last, head.revision) + 1))
    return lookup.select_for(store, "these-revisions", "revisions", lookup.nodes(iris))


def decisions(store: Store, limit: int | None = None) -> list[DecisionView]:
    """In order, undone ones too; with `limit`, the latest."""
    lookup.read_head(store)
    iris = (row["s"].value for row in lookup.select_for(store, "records-of-type", "types", [KG.Decision]))
    made = {decision.iri: decision for decision in lookup.fetch_decisions(store, iris)}
    views = [decision_view(decision) for decision in made.values() if decision.part_of not in made]
    return views[-limit:] if limit else views


def _describe_changes(store: Store, iris: Sequence[str], times: dict[str, str]) -> list[Change]:
    records = lookup.fetch_records(store, iris)
    facts = lookup.fetch_records(store, (record[KG.fact] for record in records.values()))
    causes = citations(store, lookup.fetch_records(store, lookup.all_values(records.values(), KG.cause)))
    described = []
    for record in map(records.__getitem__, iris):
        iri = record[KG.fact]
        view = fact_view(iri, facts[iri]) if iri in facts and facts[iri].term(KG.status) else None
        cause = causes.get(record.get(KG.cause) or "")
        described.append(Change(record[KG.kind], times[record[KG.inRevision]], record[KG.statement], view, cause))
    return described
