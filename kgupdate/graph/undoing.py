"""Take back a decision. Its record stays, marked as undone."""

from collections.abc import Iterable

from kgupdate.errors import InputError, NotFoundError
from kgupdate.graph import identity, lookup
from kgupdate.graph.batch import Batch
from kgupdate.graph.model import Decision
from kgupdate.graph.vocabulary import KG, PROV, as_iri


def undo_all(batch: Batch, codes: Iterable[str]) -> list[Decision]:
    """The latest first, since it may rest on the others."""
    found = {decision.iri: decision for decision in (_find(batch, code) for code in codes)}
    return [_undo(batch, made) for made in sorted(found.values(), key=lambda made: made.arrival, reverse=True)]


def _undo(batch: Batch, decision: Decision) -> Decision:
    memory = batch.memory
    parts = lookup.fetch_decisions(memory.store, lookup.pointing_at(memory.store, PROV.wasInfluencedBy, [decision.iri]))
    undone = {made.iri: made for made in (decision, *parts) if not made.undone_at}
    ruled = memory.recall_facts(m.about for m in undone.values() if m.about and m.action in ("accepted", "rejected"))
    for fact in ruled:
        fact.decisions = [made for made in fact.decisions if made.iri not in undone]
    for made in undone.values():
        made.undone_at, made.barred = batch.now, ()
        batch.pending.rewrite(made)
    if decision.moves:
        identity.undo(batch, decision)
    if decision.action == "corrected":
        batch.retract(decision.iri, also_changed=ruled)
    elif ruled:
        batch.revise(ruled)
    return decision


def _find(batch: Batch, code: str) -> Decision:
    """`code` is a decision's number or IRI, or a fact's id, for the latest decision about that."""
    store, minter = batch.memory.store, batch.memory.minter
    found = lookup.fetch_decisions(store, filter(as_iri, [minter.expand("decision", code)]))
    if found and found[0].undone_at:
        raise InputError(f"the decision {code} was undone at {found[0].undone_at}")
    if not found:
        about = lookup.pointing_at(store, KG.decides, filter(as_iri, [minter.expand("fact", code)]))
        found = [decision for decision in lookup.fetch_decisions(store, about) if not decision.undone_at]
    if not found:
        raise NotFoundError(
            f"there is no decision {code!r}, nor one about such a fact; see `kgupdate review --history`"
        )
    return [*found, *lookup.fetch_decisions(store, filter(None, [found[-1].part_of]))][-1]
