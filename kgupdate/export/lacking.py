"""What a Wikibase lacks, by its statements as they are now. They may have been loaded since the facts were judged."""

import logging
from typing import NamedTuple

from kgupdate.export.endings import year_of_end
from kgupdate.export.facts import Fact, Report, reports_of
from kgupdate.export.items import Items
from kgupdate.export.vocabularies import Statement, statements
from kgupdate.graph.users.held import Held
from kgupdate.graph.users.mappings import DATE, END, QUALIFIER, Vocabulary
from kgupdate.graph.users.stance import Stance, tells_of_marriage
from kgupdate.graph.working.memory import Memory
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.phrases import is_office
from kgupdate.novelty.values import Match, Value
from kgupdate.ontology import relation_named

Qualifiers = dict[str, Value | None]
"""By the property's id. None is a value that exists, and isn't known."""


class Addition(NamedTuple):
    """A new statement, or more for one that is there."""

    subject: Value
    property_id: str
    value: Value
    qualifiers: Qualifiers
    report: Report | None


class NeedsAttentionError(Exception):
    """A fact can't be added as it stands. The message says why."""


class NoItemError(NeedsAttentionError):
    def __init__(self, thing: Value, likely: str | None) -> None:
        hint = f"; if this is it, run `kgupdate entity link {thing.iri} {likely}`" if likely else ""
        super().__init__(f"no item for {thing.text}{hint}")
        self.name = thing.text


class Comparison:
    """Of one batch of facts with the Wikibase."""

    def __init__(self, memory: Memory, wikibase: Vocabulary, facts: list[Fact]) -> None:
        self._memory, self._wikibase = memory, wikibase
        self._items = Items(memory, wikibase, [fact.state.claim for fact in facts])
        claims = {fact.iri: self._items.to_compare(fact.state.claim) for fact in facts}
        self._claims = {iri: claim for iri, claim in claims.items() if self._items.is_about_one(claim)}
        ends = {end for claim in self._claims.values() for end in claim.entities}
        memory.recall_entities(ends)
        memory.recall_facts_about(ends)
        self._only_named = self._items.only_named(ends)
        values = (claim.value for claim in self._claims.values())
        self._phrases = memory.users.things_named(value.text for value in values if not (value.iri or value.date))
        self._reports = reports_of(memory.store, self._claims)

    def concerns_an_item(self, fact: Fact) -> bool:
        return fact.iri in self._claims

    def additions(self, fact: Fact) -> list[Addition]:
        """For a fact that concerns an item. Empty where the Wikibase has it, or has deprecated it."""
        claim = self._claims[fact.iri]
        stance = self._memory.users_stance(claim)
        if stance.unmarried and self._tells_of_marriage(fact):
            stance = Stance()
        if stance.deprecated:
            return []
        if stance.over and fact.state.in_force and not (fact.state.in_users_data or self._has_died(claim)):
            raise NeedsAttentionError("the Wikibase has it as ended; if it holds again, add a statement by hand")
        return self._ending(fact, claim, stance) if stance.knows else self._new_statements(fact, claim, stance)

    def _new_statements(self, fact: Fact, claim: Claim, stance: Stance) -> list[Addition]:
        if stance.rival:
            raise NeedsAttentionError(f"the Wikibase has {stance.rival.date or stance.rival.text} instead")
        if fact.state.in_users_data:
            raise NeedsAttentionError("the Wikibase had it, and has removed it since")
        if claim.relation.name == "spouse" and not self._tells_of_marriage(fact):
            raise NeedsAttentionError("its sources speak of partners, who may not be married")
        found = statements(map(self._items.to_write, fact.claims), self._wikibase, self._memory)
        distinct = {(statement.subject.iri, statement.property.id): statement for statement in found}
        if not distinct:
            raise NeedsAttentionError("the Wikibase has no property for it")
        possible = [self._addition(fact, statement, stance) for statement in distinct.values()]
        additions = [addition for addition in possible if addition.subject.iri not in self._only_named]
        if not additions:
            raise NeedsAttentionError(f"the store has only the name of {possible[0].subject.iri}; load its export")
        if stance.unnamed and claim.relation.functional:
            raise NeedsAttentionError(f"it may repeat {stance.unnamed}; load that item's label")
        if any(not held.unmarried for held in self._held_between(claim, additions[0])):
            raise NeedsAttentionError("the Wikibase has this value with other qualifiers, and the two would be mixed")
        if stance.held and claim.relation.functional:
            coarser = stance.held.claim.value.text
            logging.getLogger("kgupdate").warning("%s refines the Wikibase's %s; rank it higher", claim, coarser)
        return additions

    def _addition(self, fact: Fact, statement: Statement, stance: Stance) -> Addition:
        subject, mapped, value, claim = statement
        if mapped.takes_things and not value.iri:
            value = value._replace(iri=self._phrases.get(value.text))
        if claim.relation.kind in ("phrase", "place"):
            value = self._items.or_well_known(value)
        for thing in (subject, value) if value.iri or mapped.takes_things else (subject,):
            if not self._items.is_item(thing):
                likely = self._items.namesake(thing) or (stance.unnamed if thing.iri else None)
                raise NoItemError(thing, likely)
        if value.quantity or (claim.relation.kind == "date" and not value.date):
            raise NeedsAttentionError(f"{value.text} is no item, text or date")
        qualifiers = self._qualifiers(claim) | ({} if fact.state.in_force else self._end(fact))
        return Addition(subject, mapped.id, value, qualifiers, fact.best_of(self._reports[fact.iri]))

    def _ending(self, fact: Fact, claim: Claim, stance: Stance) -> list[Addition]:
        """The end of a statement that has none. A death ends it too, but that goes without saying."""
        held, reports = stance.held, self._reports[fact.iri]
        has_ended = not fact.state.in_force and any(report.ended for report in reports)
        if not has_ended or held is None or held.ended or stance.match is not Match.SAME or self._has_died(claim):
            return []
        if held.full_statement is None:
            raise NeedsAttentionError("it has ended; load the item's full statements, to tell if the Wikibase says so")
        subject_iri, property_id, value_iri = held.full_statement
        subject, value = Value(subject_iri, subject_iri), Value(value_iri, value_iri)
        addition = Addition(subject, property_id, value, self._end(fact), fact.best_of(reports))
        alike = [other for other in self._held_between(claim, addition) if other.full_statement == held.full_statement]
        if len(alike) > 1 or not (self._items.is_item(subject) and self._items.is_item(value)):
            raise NeedsAttentionError("it has ended, and the Wikibase's statement must be picked by hand")
        return [addition]

    def _qualifiers(self, claim: Claim) -> Qualifiers:
        """A period's start is only the date of a report, so it is not among them."""
        qualifier, mapped = claim.qualifier, None
        if qualifier and (qualifier.date or claim.relation.qualified_by_year):
            mapped, qualifier = self._wikibase.term(DATE), qualifier._replace(date=qualifier.date or qualifier.text)
        elif qualifier and self._items.is_item(qualifier):
            employer = relation_named(claim.relation.qualified_by or "").iri
            mapped = self._wikibase.term(QUALIFIER if is_office(claim.value.text) else employer)
        return {mapped.id: qualifier} if mapped else {}

    def _end(self, fact: Fact) -> Qualifiers:
        mapped = self._wikibase.term(END)
        if mapped is None:
            raise NeedsAttentionError("it has ended, and the Wikibase has no property for an end")
        year = year_of_end(self._reports[fact.iri])
        return {mapped.id: Value(year, date=year) if year else None}

    def _tells_of_marriage(self, fact: Fact) -> bool:
        return any(tells_of_marriage(report.quote) for report in self._reports[fact.iri])

    def _has_died(self, claim: Claim) -> bool:
        return any(held.relation.states_death for end in claim.entities for held in self._memory.users_claims(end))

    def _held_between(self, claim: Claim, addition: Addition) -> list[Held]:
        """The statements that QuickStatements could take for this one, since it goes by the value alone."""
        ends = {addition.subject.iri, addition.value.iri}
        alike = self._memory.held_like(claim) if addition.value.iri else []
        return [held for held in alike if {held.claim.subject.iri, held.claim.value.iri} == ends]
