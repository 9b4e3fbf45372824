"""Record a reviewer's decisions about facts: accept, reject, correct."""

from collections.abc import Sequence

from kgupdate.errors import InputError, NotFoundError
from kgupdate.graph.curation.correcting import reviewers_mention
from kgupdate.graph.judging.matching import Judgement, judge
from kgupdate.graph.looking import history
from kgupdate.graph.state.best_value import is_resolved
from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Action, Decision
from kgupdate.graph.stored.vocabulary import as_iri
from kgupdate.graph.writing.batch import Batch
from kgupdate.novelty.claims import compare_claims
from kgupdate.novelty.values import Match
from kgupdate.records import Ruling
from kgupdate.stores.sparql import fill


def record(
    batch: Batch,
    action: Action,
    about: str | None,
    statement: str,
    reviewer: str | None,
    part_of: Decision | None = None,
) -> Decision:
    number, arrival = part_of.number if part_of else _last_number(batch) + 1, batch.pending.next_arrival()
    iri = batch.memory.minter.numbered("decision", arrival)
    decision = Decision(iri, about, action, number, arrival, batch.now, statement, reviewer)
    decision.part_of = part_of.iri if part_of else None
    batch.pending.decisions[decision] = None
    return decision


def _last_number(batch: Batch) -> int:
    """That of this batch's latest decision, or else of the store's."""
    memory = batch.memory
    for made in reversed(batch.pending.decisions):
        if made.arrival > memory.head.arrivals:
            return made.number
    if numbered := [row["last"] for row in memory.store.select(fill("last-decision")) if "last" in row]:
        return int(numbered[0].value)
    return max((made.id for made in history.decisions(memory.store)), default=0)


def rule(batch: Batch, rulings: Sequence[Ruling], reviewer: str | None) -> list[Decision]:
    """One that is already in force is not made again."""
    memory = batch.memory
    iris = [memory.minter.expand("fact", ruling.fact) for ruling in rulings]
    memory.recall_evidence(memory.recall_facts(filter(as_iri, iris)))
    memory.recall_ends()
    made = []
    for iri, ruling in zip(iris, rulings, strict=True):
        try:
            fact = memory.facts.get(iri)
            if fact is None or fact.state is None:
                raise NotFoundError(f"the store has no fact {ruling.fact!r}; `kgupdate review --list` shows their ids")
            decide = _correct if ruling.action == "correct" else _accept_or_reject
            made.append(decide(batch, fact, ruling, ruling.reviewer or reviewer))
        except (InputError, NotFoundError) as error:
            raise type(error)(f"{ruling.place}: {error}" if ruling.place else str(error)) from None
        batch.assigner.log_changes()
    return list(filter(None, made))


def _accept_or_reject(batch: Batch, fact: Fact, ruling: Ruling, reviewer: str | None) -> Decision | None:
    assert fact.state is not None
    action: Action = "accepted" if ruling.action == "accept" else "rejected"
    if action == "accepted" and not is_resolved(fact.state.claim):
        raise InputError(f"{fact.state.claim.value.text!r} is no date that can be asserted; correct it instead")
    if action == "accepted" and not batch.memory.tally(fact).evidence:
        raise InputError(f"no document supports {ruling.fact} any more; undo its rejection instead")
    if fact.ruling and fact.ruling.action == fact.state.status == action:
        return None
    return _attach(batch, fact, action, reviewer)


def _attach(
    batch: Batch, fact: Fact, action: Action, reviewer: str | None, part_of: Decision | None = None
) -> Decision:
    assert fact.state is not None
    claim = fact.state.claim
    decision = record(batch, action, fact.iri, str(claim), reviewer, part_of)
    decision.anchor = next((item.iri for item in batch.memory.tally(fact).evidence), None)
    fact.decisions.append(decision)
    batch.assigner.settle(fact)
    batch.assigner.settle_dependents(claim)  # accepting what was accepted still makes it senior to its rivals
    return decision


def _correct(batch: Batch, fact: Fact, ruling: Ruling, reviewer: str | None) -> Decision | None:
    """A mention by the reviewer. It joins the fact if it only rewords, refines or ends it, and else replaces it."""
    assert fact.state is not None
    wrong, memory = fact.state.claim, batch.memory
    asked = ", ".join(f"{name} {value}" for name, value in ruling.corrections.items())
    if fact.ruling and fact.ruling.part_of:
        last_correction = lookup.fetch_decisions(memory.store, [fact.ruling.part_of])
        if any(made.statement.endswith(f" → {asked}") for made in last_correction):
            return None
    decision = record(batch, "corrected", fact.iri, f"{wrong} → {asked}", reviewer)
    item = reviewers_mention(batch, fact, ruling, decision)
    stays = compare_claims(item.claim, wrong) in (Match.SAME, Match.FINER) or not is_resolved(wrong)
    if stays and item.claim.relation is wrong.relation:
        judgement = Judgement(fact, "known" if item.claim.value == wrong.value else "refines")
    else:
        _attach(batch, fact, "rejected", reviewer, decision)
        judgement = judge(item, memory)
    _attach(batch, batch.assigner.assign(item, judgement), "accepted", reviewer, decision)
    return decision
