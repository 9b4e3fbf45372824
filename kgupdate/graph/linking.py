"""Link a document's entities to the store's where that is safe, and mint the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kgupdate.entities import names
from kgupdate.entities.countries import country_named
from kgupdate.entities.text import fold
from kgupdate.graph import candidates
from kgupdate.graph.candidates import Clues, clues_for
from kgupdate.graph.derive import Fact
from kgupdate.graph.memory import Memory
from kgupdate.graph.minting import explicit_id
from kgupdate.graph.model import Certainty, KnownEntity, Link
from kgupdate.graph.statements import Statement
from kgupdate.graph.tally import is_resolved
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.phrases import is_specific
from kgupdate.novelty.values import Match, Value
from kgupdate.records import Entity, Source

_CREDIBLE = 0.5


class Linker:
    """Links the entities of one document."""

    def __init__(self, source: Source, statements: Sequence[Statement], memory: Memory) -> None:
        self._source, self._memory = source, memory
        self._about: dict[Entity, list[Statement]] = defaultdict(list)
        for statement in statements:
            for entity in statement.entities:
                self._about[entity].append(statement)
        self.clues = {entity: clues_for(entity, source.country) for entity in self._about}
        self._linked: dict[Entity, Value] = {}

    def own_iri(self, entity: Entity) -> str:
        """The IRI that an entity gets if it is none of the store's."""
        clues = self.clues[entity]
        scope = explicit_id(entity) or (None if clues.names or clues.id else f"{self._source.id} {entity.id}")
        return clues.iri or self._memory.minter.entity(clues.label, entity.type, scope)

    def possible(self, entity: Entity) -> list[KnownEntity]:
        known = candidates.by_id(entity, self.clues[entity], self._memory)
        return [known] if known else candidates.by_name(entity, self.clues[entity], self._memory)

    def likely_facts(self) -> Iterator[Fact]:
        """The facts that this document may touch, to fetch them ahead with those of other documents."""
        for entity, statements in self._about.items():
            for known in self.possible(entity) if entity.type != "place" else ():
                for statement in statements:
                    claim = statement.claim({entity: known.value})
                    relation = claim.relation
                    for fact in self._memory.facts_of(known.iri, None if relation.states_death else relation):
                        if (
                            relation.functional
                            or relation.states_death
                            or (fact.state and _agree(claim, fact.state.claim))
                        ):
                            yield fact

    def link_all(self, document: str) -> Iterator[tuple[Entity, Link]]:
        """Telling names go first, so that bare ones can lean on them."""
        for entity in sorted(self._about, key=lambda entity: _is_bare(entity) and entity.scope != "global"):
            iri = self._memory.minter.link(self._source, entity)
            link = self._memory.links.get(iri)
            if link is None:
                known, certainty, rivals = self._choose(entity, self.clues[entity])
                link = Link(iri, document, entity.names, entity.type, known, certainty, rivals)
            yield entity, link
            self._linked[entity] = link.entity.value

    def _choose(self, entity: Entity, clues: Clues) -> tuple[KnownEntity, Certainty, tuple[str, ...]]:
        known = candidates.by_id(entity, clues, self._memory)
        if known is None:
            rivals = candidates.by_name(entity, clues, self._memory)
            known = (self._through_neighbour(entity) if _is_bare(entity) else None) or self._best_of(
                entity, clues, rivals
            )
            settled = known is not None and (known.users or names.is_distinctive(known.value.text, entity.type))
            known = known or self._memory.entities[self.own_iri(entity)]
            others = tuple(rival.iri for rival in rivals if rival is not known)
            if others and not settled and not clues.id and entity.type != "place":
                return known, "doubtful", others
        if entity.type == "person" and (known.users or self._memory.users_claims(known.iri)):
            return known, self._against_users_data(entity, known), ()
        return known, "sure", ()

    def _against_users_data(self, entity: Entity, known: KnownEntity) -> Certainty:
        """Another date of birth betrays a namesake. A country in common confirms nothing."""
        certainty: Certainty = "nameOnly"
        for statement in self._about[entity]:
            claim = statement.claim({**self._linked, entity: known.value})
            held = self._memory.users_claims(known.iri, claim.relation)
            if not held or not is_resolved(claim) or statement.mention.confidence < _CREDIBLE:
                continue
            if not any(_agree(claim, other) for other in held):
                if claim.relation.kind == "date" and not claim.relation.states_death:
                    return "doubtful"
            elif claim.relation.kind != "place" or country_named(claim.value.text) is None:
                certainty = "sure"
        return certainty

    def _best_of(self, entity: Entity, clues: Clues, rivals: list[KnownEntity]) -> KnownEntity | None:
        """The one candidate that the names, or else the shared facts, single out."""
        users = [known for known in rivals if known.users]
        exact = [known for known in users or rivals if fold(known.names[0]) == fold(clues.label)]
        if not clues.names:
            if len(exact) == 1 and users:  # a person who goes by one name
                return exact[0]
        elif len(users or rivals) == 1:
            return (users or rivals)[0]
        if entity.type != "place":
            shared = {known: sum(map(_is_telling, self._shared(entity, known))) for known in rivals}
            leaders = [known for known, count in shared.items() if count and count == max(shared.values())]
            if len(leaders) == 1:
                return leaders[0]
        return exact[0] if len(exact) == 1 and clues.names and not names.is_acronym(clues.label) else None

    def _shared(self, entity: Entity, known: KnownEntity) -> Iterator[Claim]:
        """What the document says of the entity that the store already says of `known`."""
        for statement in self._about[entity]:
            claim = statement.claim({**self._linked, entity: known.value})
            if any(_agree(claim, other) for other in self._held(known.iri, claim)):
                yield claim

    def _through_neighbour(self, entity: Entity) -> KnownEntity | None:
        """A known man's wife "Audrey" is the Audrey who is his wife in the store."""
        found: set[str] = set()
        for statement in self._about[entity]:
            claim = statement.claim(self._linked)
            if claim.relation.kind == "entity" and len(claim.entities) == 1:
                [neighbour] = claim.entities
                for other in self._held(neighbour, claim):
                    found.update(end for end in other.entities if end != neighbour and _agree(claim, other))
        self._memory.recall_entities(found)
        fitting = [self._memory.entities[iri] for iri in found]
        if explicit_id(entity):
            fitting = [known for known in fitting if not known.given_ids]
        return fitting[0] if len(fitting) == 1 else None

    def _held(self, iri: str, claim: Claim) -> list[Claim]:
        states = (fact.state for fact in self._memory.facts_of(iri, claim.relation))
        ours = [state.claim for state in states if state and state.status != "rejected"]
        return ours + self._memory.users_claims(iri, claim.relation)


def _is_bare(entity: Entity) -> bool:
    return not any(names.is_distinctive(name, entity.type) for name in entity.names)


def _agree(claim: Claim, other: Claim) -> bool:
    return compare_claims(claim, other) is not Match.DIFFERENT


def _is_telling(claim: Claim) -> bool:
    """Few namesakes share it. A nationality, or being a spokesman, tells nothing."""
    if claim.relation.kind == "phrase":
        return is_specific(claim.value.text)
    return claim.relation.kind == "entity" or claim.value.date is not None


def prefetch(linkers: Sequence[Linker], memory: Memory) -> None:
    """Fetch all that a batch of documents will need, in a fixed number of requests."""
    clues = {(linker, entity): clue for linker in linkers for entity, clue in linker.clues.items()}
    own = [linker.own_iri(entity) for linker, entity in clues]
    keys = [key for clue in clues.values() for key in clue.keys]
    memory.recall_candidates(keys, (label for clue in clues.values() for label in clue.labels), own)
    subjects = [(linker, entity) for linker, entity in clues if entity.type != "place"]
    memory.recall_facts_about(
        iri
        for linker, entity in subjects
        for iri in (linker.own_iri(entity), *(k.iri for k in linker.possible(entity)))
    )
    facts = {fact for linker in linkers for fact in linker.likely_facts()}
    memory.recall_evidence(facts)
    memory.recall_facts_about(end for fact in facts if fact.state for end in fact.state.claim.entities)
