"""Link a document's entities to the store's where that is safe, and mint the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kgupdate.entities import names
from kgupdate.entities.countries import country_named
from kgupdate.entities.text import fold
from kgupdate.graph import candidates, workplace
from kgupdate.graph.candidates import Clues, clues_for
from kgupdate.graph.matching import Novelty
from kgupdate.graph.memory import Memory
from kgupdate.graph.minting import explicit_id
from kgupdate.graph.model import Certainty, KnownEntity, Link
from kgupdate.graph.namesakes import Said, rule_out
from kgupdate.graph.statements import Statement
from kgupdate.graph.tally import is_resolved
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.phrases import is_specific
from kgupdate.novelty.values import Match, Value
from kgupdate.records import Entity, Source

_CREDIBLE = 0.5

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

    def possible(self, entity: Entity) -> list[KnownEntity]:
        known = candidates.by_id(entity, self.clues[entity], self._memory)
        return [known] if known else candidates.by_name(entity, self.clues[entity], self._memory)

    def needs_facts(self, entity: Entity) -> bool:
        """A place has many, and they matter only where it has an attribute."""
        return entity.type != "place" or any(statement.subject == entity for statement in self._about[entity])

    def likely_claims(self) -> Iterator[Claim]:
        """What the statements may come to say of the store's entities, to fetch ahead with those of other documents."""
        possible = {entity: self.possible(entity) for entity in self._about}
        plain = {entity: found[0].value for entity, found in possible.items() if len(found) == 1}
        for entity, statements in self._about.items():
            for known in possible[entity] if self.needs_facts(entity) else ():
                yield from (statement.claim({**plain, entity: known.value}) for statement in statements)

    def link_all(self, document: str) -> Iterator[tuple[Entity, Link]]:
        """Known and telling names go first, so that the others can lean on them."""
        for entity in sorted(self._about, key=lambda e: (_is_bare(e) and e.scope != "global", not self.possible(e))):
            iri = self._memory.minter.link(self._source, entity)
            link = self._memory.links.get(iri)
            if link is None:
                clues = self.clues[entity]
                link = Link(iri, document, entity.names, entity.type, *self._choose(entity, clues))
                link.given_id = entity.id if entity.scope == "global" else None
                link.country = self._source.country if clues.label != entity.name else None
            yield entity, link
            self._linked[entity] = link.entity.value

    def _choose(self, entity: Entity, clues: Clues) -> _Choice:
        known, namesakes = candidates.by_id(entity, clues, self._memory), []
        if known is None:
            bearers = candidates.by_name(entity, clues, self._memory)
            namesakes = [bearer for bearer in bearers if self._is_namesake(entity, bearer)]
            rivals = [bearer for bearer in bearers if bearer not in namesakes]
            known = self._through_neighbour(entity) if _is_bare(entity) or not bearers else None
            known = known or self._best_of(entity, clues, rivals)
            settled = known is not None and (known.users or names.is_distinctive(known.value.text, entity.type))
            known = known or self._own(entity, namesakes)
            others = [rival for rival in rivals if rival is not known]
            in_doubt = others or candidates.is_crowded(clues, self._memory)
            if in_doubt and not settled and not clues.id and entity.type != "place":
                return known, "doubtful", _iris(others), _iris(namesakes)
        if entity.type == "person" and (known.users or self._memory.users_claims(known.iri)):
            return known, self._against_users_data(entity, known), (), _iris(namesakes)
        return known, "sure", (), _iris(namesakes)

    def _own(self, entity: Entity, namesakes: list[KnownEntity]) -> KnownEntity:
        own = self._memory.entity(self.own_iri(entity))
        return self._memory.entity(self.own_iri(entity, namesake=True)) if own in namesakes else own

    def _is_namesake(self, entity: Entity, known: KnownEntity) -> bool:
        """Facts that can't hold of one bearer, and no telling one in common."""
        if entity.type == "place" or known.users or _is_bare(entity):
            return False
        said = [
            Said(s.claim({**self._linked, entity: known.value}), s.mention.confidence, s.mention.ended)
            for s in self._about[entity]
            if s.subject == entity
        ]
        apart = rule_out(said, self._source.date, known, self._memory)
        return apart and not any(map(_is_telling, self._shared(entity, known)))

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
        exact = [known for known in users or rivals if fold(known.value.text) == fold(clues.label)]
        if not clues.names:
            if len(exact) == 1 and users:  # a person who goes by one name
                return exact[0]
        elif len(users or rivals) == 1:
            return (users or rivals)[0]
        if entity.type != "place":
            # Between two of one full name, any fact in common tips the scales.
            plain = 0.1 if clues.names and not names.is_acronym(clues.label) and not users else 0
            shared = {k: sum(_is_telling(claim) or plain for claim in self._shared(entity, k)) for k in rivals}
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
        """A known man's wife "Audrey" is the Audrey who is his wife in the store, and his airline's "Willie Walshe" is
        its Willie Walsh."""
        found: set[str] = set()
        for statement in self._about[entity]:
            claim = statement.claim(self._linked)
            if claim.relation.kind == "entity" and len(claim.entities) == 1:
                [neighbour] = claim.entities
                for other in self._held(neighbour, claim):
                    found.update(end for end in other.entities if end != neighbour and _agree(claim, other))
        self._memory.recall_entities(found)
        fitting = list({self._memory.entities[iri].current for iri in found})
        if not _is_bare(entity):
            fitting = [known for known in fitting if _is_variant(entity, known)]
        if explicit_id(entity):
            fitting = [known for known in fitting if not known.given_ids]
        return fitting[0] if len(fitting) == 1 else None

    def _held(self, iri: str, claim: Claim) -> list[Claim]:
        ours = [fact.state.claim for fact in self._memory.facts_near(claim) if fact.state and not fact.rejected]
        return [held for held in ours + self._memory.users_claims_like(claim) if iri in held.entities]


def _iris(entities: Sequence[KnownEntity]) -> tuple[str, ...]:
    return tuple(sorted(known.iri for known in entities))


def _is_bare(entity: Entity) -> bool:
    return not any(names.is_distinctive(name, entity.type) for name in entity.names)


def _is_variant(entity: Entity, known: KnownEntity) -> bool:
    """A full name in another form. One that only nests in a longer one may be a relative's, or a branch's."""
    if names.are_spellings(entity.name, known.value.text, entity.type):
        return True
    same_length = len(fold(entity.name)) == len(fold(known.value.text))
    return entity.type == "person" and same_length and names.nest(entity.name, known.value.text, "person")


def _agree(claim: Claim, other: Claim) -> bool:
    return compare_claims(claim, other) is not Match.DIFFERENT


def _is_telling(claim: Claim) -> bool:
    """Few namesakes share it. A nationality, or being a spokesman, tells nothing."""
    if claim.relation.kind == "phrase":
        return is_specific(claim.value.text)
    return claim.relation.kind == "entity" or claim.value.date is not None


def prefetch(linkers: Sequence[Linker], memory: Memory, novelty: Novelty) -> None:
    """Fetch all that a batch of documents will need, in a fixed number of requests."""
    clues = {(linker, entity): clue for linker in linkers for entity, clue in linker.clues.items()}
    own = [linker.own_iri(entity) for linker, entity in clues]
    keys = [key for clue in clues.values() for key in clue.keys]
    memory.recall_candidates(keys, (label for clue in clues.values() for label in clue.labels), own)
    subjects = [(linker, entity) for linker, entity in clues if linker.needs_facts(entity)]
    memory.recall_facts_about(
        iri
        for linker, entity in subjects
        for iri in (linker.own_iri(entity), *(k.iri for k in linker.possible(entity)))
    )
    claims = {claim for linker in linkers for claim in linker.likely_claims()}
    novelty.prefetch(claims, memory)
    dying = {claim.subject.iri for claim in claims if claim.relation.states_death and claim.subject.iri}
    at_work = [workplace.facts_at(claim, memory) for claim in claims]
    ending = any(statement.mention.ended for linker in linkers for statement in linker.statements)
    around = (fact for facts in at_work if len(facts) > 1 and (ending or workplace.in_order(facts)) for fact in facts)
    memory.recall_evidence([*around, *(fact for person in dying for fact in memory.facts_of(person))])
    memory.recall_ends()
