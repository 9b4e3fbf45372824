"""Turn a reviewer's correction into a mention, in a document of its own that is named after the decision."""

from kgupdate.attributes.mentions import corrected
from kgupdate.dates import resolve
from kgupdate.errors import InputError, NotFoundError
from kgupdate.graph.judging.matching import DefaultNovelty
from kgupdate.graph.judging.succession import holders_of
from kgupdate.graph.linking.linker import Linker, prefetch
from kgupdate.graph.linking.statements import Statement, statements_of
from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored.model import Decision, Evidence, Period
from kgupdate.graph.stored.vocabulary import as_iri
from kgupdate.graph.writing.barring import without_erased
from kgupdate.graph.writing.batch import Batch
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation, relation_named
from kgupdate.records import VALUE_TYPES, Entity, Mention, Reading, Ruling, Source
from kgupdate.sources.mentions import mention_from_line


def reviewers_mention(batch: Batch, fact: Fact, ruling: Ruling, decision: Decision) -> Evidence:
    """It is recorded and linked, and yet to be assigned to a fact."""
    assert fact.state is not None
    memory, wrong = batch.memory, fact.state.claim
    relation = _relation(batch, wrong, ruling)
    ended, day = _standing(batch, fact, ruling)
    value = _given_value(batch, ruling.value, relation.kind) if ruling.value else wrong.value
    source = Source(decision.iri, date=day, title="A reviewer's correction")
    mention = _mention(batch, source, wrong._replace(relation=relation, value=value), ended)
    if relation.kind == "open":
        mention = corrected(mention, _entity(batch, wrong.value).type if wrong.value.iri else None)

    reading = without_erased(Reading(mention.source, (mention,)), memory)
    if not reading.mentions:
        raise InputError("that names someone who was erased")
    statement = _tied(batch, statements_of(reading, memory.head.base)[0], value, wrong)
    memory.recall_documents([decision.iri])
    linker = Linker(reading.source, [statement], memory)
    prefetch([linker], memory, DefaultNovelty())
    [evidence] = batch.evidence_of(reading, [statement], linker)
    evidence.decision = decision.iri
    return evidence


def _relation(batch: Batch, wrong: Claim, ruling: Ruling) -> Relation:
    relation = relation_named(ruling.relation, batch.memory.head.base) if ruling.relation else wrong.relation
    if ruling.ended is not None and not relation.can_end:
        raise InputError(f"a fact of the relation {relation.name} can't end")
    if ruling.value is None and relation.kind != wrong.relation.kind:
        raise InputError(f"{relation.name} takes another kind of value than {wrong.relation.name}; give a value too")
    return relation


def _standing(batch: Batch, fact: Fact, ruling: Ruling) -> tuple[bool, str | None]:
    """Whether the corrected fact is over, and as of which day."""
    assert fact.state is not None
    period = (batch.memory.tally(fact).periods or [Period(None)])[-1]
    if ruling.ended and not period.ended:
        return True, batch.now[:10]
    if ruling.ended is False and period.ended:
        return False, period.start
    if ruling.ended is False and not fact.state.in_force and not holders_of(fact.state.claim, batch.memory):
        raise InputError("a death, or the end of an employment, has ended this; reject or correct that fact")
    return period.ended, period.end if period.ended else period.start


def _mention(batch: Batch, source: Source, claim: Claim, ended: bool) -> Mention:
    subject, value, date = _entity(batch, claim.subject), claim.value.text, None
    if claim.relation.kind == "date" and (date := claim.value.date or resolve(value, None)) is None:
        raise InputError(f"{value!r} is no date; write it like 2026-03-14, 2026-03 or 2026")
    line = {
        "document": source.id,
        "document_date": source.date,
        "document_title": source.title,
        "subject": subject.id,
        "subject_name": subject.name,
        "subject_scope": subject.scope,
        "subject_type": subject.type,
        "relation": claim.relation.name,
        "value": value,
        "date": date or claim.value.date,
        "ended": ended,
    }
    return mention_from_line(line)


def _tied(batch: Batch, statement: Statement, value: Value, wrong: Claim) -> Statement:
    """With the very entities that the corrected fact has, where the reviewer named no other."""
    qualifier = wrong.qualifier if statement.relation is wrong.relation else None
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
