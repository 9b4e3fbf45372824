"""Take back a decision. Its record stays, marked as undone."""

import re
from collections.abc import Iterable

from kgupdate.errors import InputError, NotFoundError
from kgupdate.graph.curation import identity
from kgupdate.graph.looking.views import decisions_numbered
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Decision
from kgupdate.graph.stored.vocabulary import KG, PROV, as_iri
from kgupdate.graph.writing.batch import Batch


def undo_all(batch: Batch, codes: Iterable[str]) -> list[Decision]:
    """The latest first, since it may rest on the others."""
    found = {decision.iri: decision for decision in (_find(batch, code) for code in codes)}
    return [_undo(batch, made) for made in sorted(found.values(), key=lambda made: made.arrival, reverse=True)]


def _undo(batch: Batch, decision: Decision) -> Decision:
    memory = batch.memory
    parts = lookup.fetch_decisions(memory.store, lookup.pointing_at(memory.store, PROV.wasInfluencedBy, [decision.iri]))
    undone = {made.iri: made for made in (decision, *parts) if not made.undone_at}
    rulings = (made for made in undone.values() if made.action in ("accepted", "rejected"))
    ruled = memory.recall_facts(made.about for made in rulings if made.about)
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
    """`code` is a decision's number, or a fact's id, for the latest decision about that."""
    store = batch.memory.store
    for decision in decisions_numbered(store, [int(code)] if re.fullmatch("[0-9]{1,15}", code) else []):
        if decision.undone_at:
            raise InputError(f"the decision {code} was undone at {decision.undone_at}")
        return decision
    about = lookup.pointing_at(store, KG.decides, filter(as_iri, [batch.memory.minter.expand("fact", code)]))
    in_force = [decision for decision in lookup.fetch_decisions(store, about) if not decision.undone_at]
    if not in_force:
        raise NotFoundError(
            f"there is no decision {code!r}, nor one about such a fact; see `kgupdate review --history`"
        )
    latest = in_force[-1]
    correction = lookup.fetch_decisions(store, [latest.part_of] if latest.part_of else [])
    return correction[0] if correction else latest
