"""Record a reviewer's decisions about facts: accept, reject, correct."""

from collections.abc import Sequence
from dataclasses import replace

from kgupdate.attributes.mentions import corrected
from kgupdate.dates import resolve
from kgupdate.errors import InputError, NotFoundError
from kgupdate.graph import history, lookup
from kgupdate.graph.barring import without_erased
from kgupdate.graph.batch import Batch
from kgupdate.graph.derive import Fact
from kgupdate.graph.linking import Linker, prefetch
from kgupdate.graph.matching import DefaultNovelty, Judgement, judge
from kgupdate.graph.model import Action, Decision, Evidence, Period
from kgupdate.graph.statements import Statement, statements_of
from kgupdate.graph.tally import is_resolved
from kgupdate.graph.vocabulary import as_iri
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.values import Match, Value
from kgupdate.ontology import relation_named
from kgupdate.records import VALUE_TYPES, Entity, Reading, Ruling
from kgupdate.sources.mentions import mention_from_line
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
    latest = lookup.fetch_decisions(memory.store, filter(None, [fact.ruling.part_of] if fact.ruling else ()))
    if any(earlier.statement.endswith(f" → {asked}") for earlier in latest):
        return None
    decision = record(batch, "corrected", fact.iri, f"{wrong} → {asked}", reviewer)
    item = _mention(batch, fact, ruling, decision)
    stays = compare_claims(item.claim, wrong) in (Match.SAME, Match.FINER) or not is_resolved(wrong)
    if stays and item.claim.relation is wrong.relation:
        judgement = Judgement(fact, "known" if item.claim.value == wrong.value else "refines")
    else:
        _attach(batch, fact, "rejected", reviewer, decision)
        judgement = judge(item, memory)
    _attach(batch, batch.assigner.assign(item, judgement), "accepted", reviewer, decision)
    return decision


def _mention(batch: Batch, fact: Fact, ruling: Ruling, decision: Decision) -> Evidence:
    assert fact.state is not None
    memory, claim = batch.memory, fact.state.claim
    relation = relation_named(ruling.relation, memory.head.base) if ruling.relation else claim.relation
    if ruling.ended is not None and not relation.can_end:
        raise InputError(f"a fact of the relation {relation.name} can't end")
    if ruling.value is None and relation.kind != claim.relation.kind:
        raise InputError(f"{relation.name} takes another kind of value than {claim.relation.name}; give a value too")
    period = (memory.tally(fact).periods or [Period(None)])[-1]
    ended, day = period.ended, period.end if period.ended else period.start
    if ruling.ended not in (None, ended):
        ended, day = not ended, period.start if ended else batch.now[:10]
    elif ruling.ended is False and not fact.state.in_force:
        raise InputError("a death, or the end of an employment, has ended this; reject or correct that fact")

    value = _given_value(batch, ruling.value, relation.kind) if ruling.value else claim.value
    subject = _entity(batch, claim.subject)
    line = {"document": decision.iri, "document_date": day, "document_title": "A reviewer's correction"}
    line |= {"subject": subject.id, "subject_name": subject.name, "subject_scope": subject.scope}
    line |= {"subject_type": subject.type, "relation": relation.name, "value": value.text, "date": value.date}
    mention = mention_from_line({**line, "ended": ended})
    if relation.kind == "open":
        mention = corrected(mention, _entity(batch, claim.value).type if claim.value.iri else None)
    if relation.kind == "date":
        mention = replace(mention, date=value.date or resolve(value.text, None))
        if mention.date is None:
            raise InputError(f"{value.text!r} is no date; write it like 2026-03-14, 2026-03 or 2026")
    reading = without_erased(Reading(mention.source, (mention,)), memory)
    if not reading.mentions:
        raise InputError("that names someone who was erased")
    said = _tied(batch, statements_of(reading, memory.head.base)[0], value, claim)
    memory.recall_documents([decision.iri])
    linker = Linker(reading.source, [said], memory)
    prefetch([linker], memory, DefaultNovelty())
    [item] = batch.evidence_of(reading, [said], linker)
    item.decision = decision.iri
    return item


def _tied(batch: Batch, statement: Statement, value: Value, corrected: Claim) -> Statement:
    """With the very entities that the corrected fact has, where the reviewer named no other."""
    qualifier = corrected.qualifier if statement.relation is corrected.relation else None
    return statement._replace(
        value=_entity(batch, value) if value.iri else statement.value,
        qualifier=qualifier and (_entity(batch, qualifier) if qualifier.iri else qualifier.text),
    )


def _given_value(batch: Batch, written: str, kind: str) -> Value:
    if kind not in ("entity", "place", "open") or as_iri(written) is None:
        return Value(written)
    known = batch.memory.entity(written)
    if not known.names:
        raise NotFoundError(f"the store has no label for {written}; give a name, or load its triples first")
    return known.value


def _entity(batch: Batch, value: Value) -> Entity:
    kind = batch.memory.entity(value.iri or "").type
    return Entity(value.iri or "", kind if kind in VALUE_TYPES else None, (value.text,), "document")
