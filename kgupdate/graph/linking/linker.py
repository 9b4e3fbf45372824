"""Link a document's entities to the store's where that is safe, and mint the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from kgupdate.entities import names, person_names
from kgupdate.entities.body_names import is_acronym
from kgupdate.entities.text import fold
from kgupdate.graph.judging import workplace
from kgupdate.graph.judging.matching import Novelty
from kgupdate.graph.linking import candidates
from kgupdate.graph.linking.candidates import Clues, clues_for
from kgupdate.graph.linking.choosing import CREDIBLE, choose, is_country, is_telling
from kgupdate.graph.linking.namesakes import Said, rule_out
from kgupdate.graph.linking.statements import Statement
from kgupdate.graph.linking.whereabouts import depends_on_country, may_be_another
from kgupdate.graph.state.best_value import is_resolved
from kgupdate.graph.stored.minting import explicit_id
from kgupdate.graph.stored.model import Certainty, KnownEntity, Link
from kgupdate.graph.working.memory import Memory
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.values import Match, Value
from kgupdate.records import Entity, Source

_Choice = tuple[KnownEntity, Certainty, tuple[str, ...], tuple[str, ...]]
"""The entity, how sure it is, what else the name may mean, and what it doesn't."""


class Linker:
    """Links the entities of one document."""

    def __init__(self, source: Source, statements: Sequence[Statement], memory: Memory) -> None:
        self.statements, self._source, self._memory = statements, source, memory
        self._about: dict[Entity, list[Statement]] = defaultdict(list)
        for statement in statements:
            for entity in statement.entities:
                self._about[entity].append(statement)
        self.clues = {entity: clues_for(entity, source.country) for entity in self._about}
        self._linked: dict[Entity, Value] = {}

    def own_iri(self, entity: Entity, *, namesake: bool = False) -> str:
        """The IRI that an entity gets if it is none of the store's."""
        clues = self.clues[entity]
        shared = (clues.names or clues.id) and not namesake
        scope = explicit_id(entity) or (None if shared else f"{self._source.id} {entity.id}")
        return clues.iri or self._memory.minter.entity(clues.label, entity.type, scope)

    @cached_property
    def possible(self) -> dict[Entity, list[KnownEntity]]:
        """Whom each name may mean as the batch begins. The documents before this one may add to them."""
        return {entity: self._possible(entity) for entity in self._about}

    def _possible(self, entity: Entity) -> list[KnownEntity]:
        known = candidates.by_id(entity, self.clues[entity], self._memory)
        return [known] if known else self._bearers(entity) or self._bearers_of_variants(entity)

    def _bearers(self, entity: Entity) -> list[KnownEntity]:
        return candidates.by_name(entity, self.clues[entity], self._memory)

    def _bearers_of_variants(self, entity: Entity) -> list[KnownEntity]:
        return candidates.by_variant(entity, self.clues[entity], self._memory)

    def needs_facts(self, entity: Entity) -> bool:
        """A place has many, and they matter only where it has an attribute."""
        return entity.type != "place" or any(statement.subject == entity for statement in self._about[entity])

    def likely_claims(self) -> Iterator[Claim]:
        """What the statements may come to say of the store's entities, to fetch ahead with those of other documents."""
        plain = {entity: found[0].value for entity, found in self.possible.items() if len(found) == 1}
        for entity, statements in self._about.items():
            for known in self.possible[entity] if self.needs_facts(entity) else ():
                yield from (statement.claim({**plain, entity: known.value}) for statement in statements)

    def link_all(self, document: str) -> Iterator[tuple[Entity, Link]]:
        """Known and telling names go first, so that the others can lean on them."""
        for entity in sorted(self._about, key=self._turn):
            iri = self._memory.minter.link(self._source, entity)
            link = self._memory.links.get(iri)
            if link is None:
                clues = self.clues[entity]
                link = Link(iri, document, entity.names, entity.type, *self._choose(entity, clues))
                link.given_id = entity.id if entity.scope == "global" else None
                link.country = clues.country
            yield entity, link
            self._linked[entity] = link.entity.value

    def _turn(self, entity: Entity) -> tuple[bool, bool, bool, bool]:
        possible = self._possible(entity)
        several = sum(known.users for known in possible) > 1
        return entity.type == "place", _is_bare(entity) and entity.scope != "global", not possible, several

    def _choose(self, entity: Entity, clues: Clues) -> _Choice:
        known, namesakes = candidates.by_id(entity, clues, self._memory), []
        if known is None:
            bearers = self._bearers(entity)
            namesakes = [bearer for bearer in bearers if self._is_namesake(entity, bearer)]
            rivals = [bearer for bearer in bearers if bearer not in namesakes]
            theirs, ours = ([rival for rival in rivals if rival.users is users] for users in (True, False))
            known = self._through_neighbour(entity, bearers) or (None if bearers else self._under_variant(entity))
            known = known or self._unless_abroad(entity, self._best_of_users(entity, clues, theirs, ours))
            known = known or self._best_of(entity, clues, ours)
            settled = known is not None and self._is_settled(entity, known, theirs if clues.names else [])
            known = known or self._own(entity, namesakes)
            others = [rival for rival in rivals if rival is not known]
            in_doubt = others or candidates.is_crowded(clues, self._memory)
            if in_doubt and not settled and not clues.id and entity.type != "place":
                return known, "doubtful", _iris(others), _iris(namesakes)
        if entity.type == "person" and (known.users or self._memory.users_claims(known.iri)):
            return known, self._against_users_data(entity, known), (), _iris(namesakes)
        return known, "sure", (), _iris(namesakes)

    def _is_settled(self, entity: Entity, known: KnownEntity, theirs: list[KnownEntity]) -> bool:
        """One of ours that stands in for one of `theirs` stays in doubt, until a reviewer has let its facts in."""
        if known.users or not theirs:
            return known.users or names.is_distinctive(known.value.text, entity.type)
        facts = (fact for claim in self._shared(entity, known) for fact in self._memory.facts_near(claim))
        return any(fact.accepted_claim and known.iri in fact.accepted_claim.entities for fact in facts)

    def _own(self, entity: Entity, namesakes: list[KnownEntity]) -> KnownEntity:
        own = self._memory.entity(self.own_iri(entity))
        return self._memory.entity(self.own_iri(entity, namesake=True)) if own in namesakes else own

    def _is_namesake(self, entity: Entity, known: KnownEntity) -> bool:
        """Facts that can't hold of one bearer, and no telling one in common."""
        if entity.type == "place" or known.users or _is_bare(entity):
            return False
        pairs = zip(self._about[entity], self._said(entity, known), strict=True)
        said = [one for statement, one in pairs if statement.subject == entity]
        apart = rule_out(said, self._source.date, known, self._memory)
        return apart and not any(map(is_telling, self._shared(entity, known)))

    def _said(self, entity: Entity, known: KnownEntity) -> list[Said]:
        """The document's statements about the entity, as they would read of `known`."""
        linked = {**self._linked, entity: known.value}
        return [Said(s.claim(linked), s.mention.confidence, s.mention.ended) for s in self._about[entity]]

    def _against_users_data(self, entity: Entity, known: KnownEntity) -> Certainty:
        """Another date of birth betrays a namesake. A country in common confirms nothing."""
        certainty: Certainty = "nameOnly"
        for claim, confidence, _ in self._said(entity, known):
            if is_resolved(claim) and confidence >= CREDIBLE:
                users = self._memory.users_stance(claim)
                if users.rival and claim.relation.kind == "date" and not claim.relation.states_death:
                    return "doubtful"
                if users.agrees and users.held and known.iri in users.held.claim.entities and not is_country(claim):
                    certainty = "sure"
        return certainty

    def _best_of_users(
        self, entity: Entity, clues: Clues, theirs: list[KnownEntity], ours: list[KnownEntity]
    ) -> KnownEntity | None:
        labelled = [known for known in theirs if fold(known.value.text) == fold(clues.label)]
        if entity.type == "place":
            typed = [known for known in labelled or theirs if known.type == "place"] or labelled or theirs
            return typed[0] if len(typed) == 1 else None
        said = {known: self._said(entity, known) for known in theirs}
        kind = entity.type or ("person" if all(known.type == "person" for known in theirs) else None)
        bare = not any(names.is_distinctive(name, kind) for name in clues.names)
        best = choose(said, self._source.date, self._memory, bare=bare, ours=ours)
        if best and bare and best not in labelled:  # a surname, where they don't go by it alone
            return best if any(map(is_telling, self._shared(entity, best))) else None
        # That a body has the name as an alias counts for less. A person's other names are theirs all the same.
        by_label = kind != "person" and len(labelled) == 1 < len(theirs) and not is_acronym(clues.label)
        return best or (labelled[0] if by_label and not bare else None)

    def _unless_abroad(self, entity: Entity, known: KnownEntity | None) -> KnownEntity | None:
        if known and may_be_another(entity.name, entity.type, known, self._source.country, self._memory.users):
            return known if entity.type != "place" and any(self._shared(entity, known)) else None
        return known

    def _best_of(self, entity: Entity, clues: Clues, ours: list[KnownEntity]) -> KnownEntity | None:
        """The one candidate that the names, or else the shared facts, single out."""
        if clues.names and len(ours) == 1:
            return ours[0]
        full_name = bool(clues.names) and not is_acronym(clues.label)
        if entity.type != "place":
            # Between two of one full name, any fact in common tips the scales.
            shared = {k: sum(is_telling(claim) or 0.1 * full_name for claim in self._shared(entity, k)) for k in ours}
            leaders = [known for known, count in shared.items() if count and count == max(shared.values())]
            if len(leaders) == 1:
                return leaders[0]
        read = person_names.parse if entity.type == "person" else fold
        exact = [known for known in ours if read(known.value.text) == read(clues.label)]
        return exact[0] if len(exact) == 1 and full_name else None

    def _shared(self, entity: Entity, known: KnownEntity) -> Iterator[Claim]:
        """What the document says of the entity that the store already says of `known`.

        A post that is over doesn't count for a bare name that holds it: "President Bush" is not the former one.
        """
        for claim, _, ended in self._said(entity, known):
            agreeing = self._agreeing(claim, in_force=_is_bare(entity) and not ended)
            if any(known.iri in other.entities for other in agreeing):
                yield claim

    def _through_neighbour(self, entity: Entity, bearers: list[KnownEntity]) -> KnownEntity | None:
        """A known man's wife "Audrey" is the Audrey who is his wife in the store, and his airline's "Willie Walshe" is
        its Willie Walsh."""
        if entity.type == "place":
            return self._users_place(entity)
        if bearers and not _is_bare(entity):
            return None
        found: set[str] = set()
        for statement in self._about[entity]:
            claim = statement.claim(self._linked)
            if claim.relation.kind == "entity" and len(claim.entities) == 1:
                found.update(
                    end for other in self._agreeing(claim) for end in other.entities if end != claim.entities[0]
                )
        self._memory.recall_entities(found)
        fitting = list({self._memory.entities[iri].current for iri in found})
        if not _is_bare(entity):
            fitting = [known for known in fitting if _is_variant(entity, known)]
        if explicit_id(entity):
            fitting = [known for known in fitting if not known.given_ids]
        return fitting[0] if len(fitting) == 1 else None

    def _under_variant(self, entity: Entity) -> KnownEntity | None:
        """Senator Joe Lieberman is the store's Senator Joseph Lieberman. With no fact in common, he might not be."""
        fitting = [
            known
            for known in self._bearers_of_variants(entity)
            if not all(map(is_country, self._shared(entity, known))) and not self._is_namesake(entity, known)
        ]
        return fitting[0] if len(fitting) == 1 else None

    def _users_place(self, place: Entity) -> KnownEntity | None:
        """Of all the Cambridges, the one where the user's data has the subject born."""
        for statement in self._about[place]:
            users = self._memory.users_stance(statement.claim(self._linked))
            if statement.value == place and users.match is Match.SAME and users.held and users.held.claim.value.iri:
                known = self._memory.entity(users.held.claim.value.iri)
                return known if known.users else None
        return None

    def _agreeing(self, claim: Claim, *, in_force: bool = False) -> list[Claim]:
        """What the store says that the claim repeats or refines."""
        states = (fact.state for fact in self._memory.facts_near(claim) if not fact.rejected)
        ours = [state.claim for state in states if state and (state.in_force or not in_force)]
        agreeing = [other for other in ours if compare_claims(claim, other) is not Match.DIFFERENT]
        return agreeing + self._memory.users_claims_agreeing(claim)


def _iris(entities: Sequence[KnownEntity]) -> tuple[str, ...]:
    return tuple(sorted(known.iri for known in entities))


def _is_bare(entity: Entity) -> bool:
    return not any(names.is_distinctive(name, entity.type) for name in entity.names)


def _is_variant(entity: Entity, known: KnownEntity) -> bool:
    if entity.type == "person":
        return person_names.are_variants(entity.name, known.value.text)
    return names.are_spellings(entity.name, known.value.text, entity.type)


def prefetch(linkers: Sequence[Linker], memory: Memory, novelty: Novelty) -> None:
    """Fetch all that a batch of documents will need, in a fixed number of requests."""
    clues = {(linker, entity): clue for linker in linkers for entity, clue in linker.clues.items()}
    own = [linker.own_iri(entity) for linker, entity in clues]
    keys = [key for clue in clues.values() for key in (*clue.keys, clue.variant_key) if key]
    memory.recall_candidates(keys, (label for clue in clues.values() for label in clue.labels), own)
    bearers = ((entity, known) for linker, entity in clues for known in linker.possible[entity])
    memory.users.countries({k.iri for e, k in bearers if depends_on_country(e.name, e.type, k, memory.users)})
    subjects = [(linker, entity) for linker, entity in clues if linker.needs_facts(entity)]
    memory.recall_facts_about(
        iri
        for linker, entity in subjects
        for iri in (linker.own_iri(entity), *(k.iri for k in linker.possible[entity]))
    )
    claims = {claim for linker in linkers for claim in linker.likely_claims()}
    novelty.prefetch(claims, memory)
    dying = {claim.subject.iri for claim in claims if claim.relation.states_death and claim.subject.iri}
    at_work = [workplace.facts_at(claim, memory) for claim in claims]
    ending = any(statement.mention.ended for linker in linkers for statement in linker.statements)
    around = (fact for facts in at_work if len(facts) > 1 and (ending or workplace.in_order(facts)) for fact in facts)
    memory.recall_evidence([*around, *(fact for person in dying for fact in memory.facts_of(person))])
    memory.recall_ends()
