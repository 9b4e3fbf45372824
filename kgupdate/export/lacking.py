"""What a Wikibase lacks, by its statements as they are now. They may have been loaded since the facts were judged."""

import logging
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from kgupdate.entities.names import is_distinctive, types_agree
from kgupdate.export.endings import year_of_end
from kgupdate.export.facts import Fact, Report, reports_of
from kgupdate.export.vocabularies import Statement, statements
from kgupdate.graph.mappings import DATE, END, QUALIFIER, Vocabulary
from kgupdate.graph.memory import Memory
from kgupdate.graph.users.held import Held
from kgupdate.graph.users.stance import Stance
from kgupdate.graph.users.things import NOT_A_PERSON
from kgupdate.graph.users_data import spellings
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.phrases import is_office
from kgupdate.novelty.values import Match, Value
from kgupdate.ontology import relation_named


class Addition(NamedTuple):
    """A new statement, or more for one that is there. Properties go by their ids."""

    subject: Value
    property: str
    value: Value
    qualifiers: dict[str, Value | None]
    """None is a value that exists, and isn't known."""
    report: Report | None


class NeedsAttentionError(Exception):
    """A fact can't be added as it stands. The message says why."""


class Comparison:
    """Of one batch of facts."""

    def __init__(self, memory: Memory, wikibase: Vocabulary, facts: list[Fact]) -> None:
        self._memory, self._wikibase = memory, wikibase
        claims = [fact.state.claim for fact in facts]
        things = {part.iri for claim in claims for part in (claim.subject, claim.value, claim.qualifier) if part}
        memory.recall_entities(filter(None, things))
        self._namesakes = self._find_namesakes([iri for iri in things if iri and not wikibase.item_id(iri)])
        self._told_by_name = self._find_told_by_name()
        near = [fact for fact in facts if any(map(self._is_item, self._as_theirs(fact.state.claim)[:3:2]))]
        ends = (end for fact in near for end in self._as_theirs(fact.state.claim).entities)
        memory.recall_facts_about(ends)
        phrases = (fact.state.claim.value for fact in near)
        self._phrases = memory.users.things_named(value.text for value in phrases if not (value.iri or value.date))
        self._near = {fact.iri for fact in near}
        self._reports = reports_of(memory.store, self._near)

    def additions(self, fact: Fact) -> list[Addition]:
        """Empty where the Wikibase has it, or has deprecated it."""
        claim = self._as_theirs(fact.state.claim)
        stance = self._memory.users_stance(claim) if fact.iri in self._near else Stance()
        if stance.deprecated:
            return []
        if stance.over and fact.state.in_force and not (fact.state.in_users_data or self._has_died(claim)):
            raise NeedsAttentionError("the Wikibase has it as ended; if it holds again, add a statement by hand")
        if stance.knows:
            return self._ending(fact, claim, stance)
        if stance.rival:
            raise NeedsAttentionError(f"the Wikibase has {stance.rival.date or stance.rival.text} instead")
        turned = replace(fact, claims=list(map(self._with_items, fact.claims)))
        said = {(one.subject.iri, one.property.id): one for one in statements(turned, self._wikibase, self._memory)}
        if not said:
            raise NeedsAttentionError("the Wikibase has no property for it")
        additions = [self._addition(fact, statement, stance) for statement in said.values()]
        if stance.unnamed and claim.relation.functional:
            raise NeedsAttentionError(f"it may repeat {stance.unnamed}, whose label is not in the store")
        if any(self._with_ends(claim, additions[0])):
            raise NeedsAttentionError("the Wikibase has this value with other qualifiers, and the two would be mixed")
        if stance.held and claim.relation.functional:
            coarser = stance.held.claim.value.text
            logging.getLogger("kgupdate").warning("%s refines the Wikibase's %s; rank it higher", claim, coarser)
        return additions

    def _find_namesakes(self, iris: list[str]) -> dict[str, str]:
        """For things that aren't linked to an item, the one item of that name and type."""
        known = [self._memory.entities[iri] for iri in iris if self._memory.entities[iri].names]
        labels = {one: spellings(one.names[0], one.type) for one in known}
        bearers = defaultdict(set)
        for label, iri in self._memory.users.labelled({label for some in labels.values() for label in some}):
            bearers[label].update([iri] if self._wikibase.item_id(iri) else [])
        self._memory.recall_entities(iri for some in bearers.values() for iri in some)
        found: dict[str, str] = {}
        for one, some in labels.items():
            items = {iri for label in some for iri in bearers[label]}
            items = {iri for iri in items if _may_be(one.type, self._memory.entities[iri].type)}
            found |= {one.iri: items.pop()} if len(items) == 1 else {}
        return found

    def _find_told_by_name(self) -> set[str]:
        """A name is not enough to put in a fact about a person, a "Labour Party", or a body whose link is in doubt."""
        known = [self._memory.entities[iri] for iri in self._namesakes]
        bodies = [k for k in known if k.type not in (None, "person", "place") and is_distinctive(k.names[0], k.type)]
        links = self._memory.links_to(bodies)
        sure = (body for body in bodies if all(link.certainty != "doubtful" for link in links[body]))
        return {one.iri for one in (*sure, *(one for one in known if one.type == "place"))}

    def _is_item(self, thing: Value) -> bool:
        return self._wikibase.item_id(thing.iri or "") is not None

    def _namesake(self, thing: Value) -> Value:
        return thing._replace(iri=self._namesakes.get(thing.iri or "", thing.iri))

    def _as_theirs(self, claim: Claim) -> Claim:
        """A name is enough to keep a fact out of the export."""
        return Claim.stated(self._namesake(claim.subject), claim.relation, self._namesake(claim.value), claim.qualifier)

    def _with_items(self, claim: Claim) -> Claim:
        def item(thing: Value) -> Value:
            return self._namesake(thing) if thing.iri in self._told_by_name else thing

        return Claim(item(claim.subject), claim.relation, item(claim.value), claim.qualifier and item(claim.qualifier))

    def _addition(self, fact: Fact, statement: Statement, stance: Stance) -> Addition:
        subject, stated, value, claim = statement
        if stated.takes_things and not value.iri:
            value = value._replace(iri=self._phrases.get(value.text))
        for thing in (subject, value) if value.iri or stated.takes_things else (subject,):
            if not self._is_item(thing):
                namesake = self._namesakes.get(thing.iri or "") or (stance.unnamed if thing.iri else None)
                hint = f"; if that is {namesake}, use `kgupdate entity link`" if namesake else ""
                raise NeedsAttentionError(f"no item for {thing.text}{hint}")
        if value.quantity or (claim.relation.kind == "date" and not value.date):
            raise NeedsAttentionError(f"{value.text} is no item, text or date")
        qualifiers = self._qualifiers(claim) | ({} if fact.state.in_force else self._end(fact))
        return Addition(subject, stated.id, value, qualifiers, fact.best_of(self._reports[fact.iri]))

    def _qualifiers(self, claim: Claim) -> dict[str, Value | None]:
        """A period's start is only the date of a report, so it is not among them."""
        qualifier, found = claim.qualifier, None
        if qualifier and (qualifier.date or claim.relation.qualified_by_year):
            found, qualifier = self._wikibase.term(DATE), qualifier._replace(date=qualifier.date or qualifier.text)
        elif qualifier and self._is_item(qualifier):
            employer = relation_named(claim.relation.qualified_by or "").iri
            found = self._wikibase.term(QUALIFIER if is_office(claim.value.text) else employer)
        return {found.id: qualifier} if found else {}

    def _end(self, fact: Fact) -> dict[str, Value | None]:
        found = self._wikibase.term(END)
        if found is None:
            raise NeedsAttentionError("it has ended, and the Wikibase has no property for an end")
        year = year_of_end(self._reports[fact.iri])
        return {found.id: Value(year, date=year) if year else None}

    def _ending(self, fact: Fact, claim: Claim, stance: Stance) -> list[Addition]:
        """The end of a statement that has none. A death ends it too, but that goes without saying."""
        held, reported = stance.held, any(report.ended for report in self._reports[fact.iri])
        if fact.state.in_force or not reported or held is None or held.ended or stance.match is not Match.SAME:
            return []
        if self._has_died(claim):
            return []
        if held.full_statement is None:
            raise NeedsAttentionError("it has ended, and the store doesn't show whether the Wikibase says so")
        subject, stated, value = held.full_statement
        ends = Value(subject, subject), Value(value, value)
        addition = Addition(
            ends[0], stated.rpartition("/")[2], ends[1], self._end(fact), fact.best_of(self._reports[fact.iri])
        )
        alike = [one for one in self._with_ends(claim, addition) if one.full_statement == held.full_statement]
        if len(alike) > 1 or not all(map(self._is_item, ends)):
            raise NeedsAttentionError("it has ended, and the Wikibase's statement must be picked by hand")
        return [addition]

    def _has_died(self, claim: Claim) -> bool:
        return any(one.relation.states_death for end in claim.entities for one in self._memory.users_claims(end))

    def _with_ends(self, claim: Claim, addition: Addition) -> list[Held]:
        """QuickStatements finds a statement by its value alone."""
        ends = {addition.subject.iri, addition.value.iri}
        like = self._memory.held_like(claim) if addition.value.iri else []
        return [held for held in like if {held.claim.subject.iri, held.claim.value.iri} == ends]


def _may_be(ours: str | None, theirs: str | None) -> bool:
    """An export of one item gives only the labels of those that it refers to."""
    return ours != "person" if theirs == NOT_A_PERSON else theirs is None or types_agree(ours, theirs)
