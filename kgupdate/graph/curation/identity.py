"""Correct who is who. Merging, splitting and linking all move links to another entity, and can all be undone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from kgupdate.entities import names
from kgupdate.entities.text import fold
from kgupdate.errors import InputError, NotFoundError
from kgupdate.graph.curation import deciding
from kgupdate.graph.linking.candidates import clues_of_link
from kgupdate.graph.linking.finding import one_entity
from kgupdate.graph.linking.naming import drop_candidates
from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Decision, KnownEntity, Link, Move
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.graph.users.things import NOT_A_PERSON
from kgupdate.graph.writing.batch import Batch
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value


def merge(batch: Batch, duplicate: str, into: str, reviewer: str | None) -> Decision:
    source, target = one_entity(batch.memory, duplicate), one_entity(batch.memory, into)
    if source is target:
        raise InputError(f"{duplicate!r} and {into!r} are one entity already: {target.iri}")
    return _merge(batch, source, target, reviewer)


def link(batch: Batch, entity: str, to: str, documents: Collection[str], reviewer: str | None) -> Decision:
    """`to` may be an IRI that the store has yet to hear of, or the entity itself, to confirm a doubtful name."""
    source, target = one_entity(batch.memory, entity), one_entity(batch.memory, to, any_iri=True)
    if not documents and source is not target:
        return _merge(batch, source, target, reviewer)
    _check_types(source, target)
    decision = deciding.record(batch, "linked", target.iri, f"{source.value.text} → {target.iri}", reviewer)
    links = batch.memory.links_to([source])[source]
    _move(batch, decision, _chosen_links(batch, source, links, documents, ()), target)
    return decision


def split(
    batch: Batch, entity: str, documents: Collection[str], by_names: Collection[str], reviewer: str | None
) -> Decision:
    source = one_entity(batch.memory, entity)
    if not (documents or by_names):
        raise InputError("say which documents, or which names, mean someone else: give --document or --name")
    all_links = batch.memory.links_to([source])[source]
    links = _chosen_links(batch, source, all_links, documents, by_names)
    if len(links) == len(all_links) and not source.users:
        raise InputError(f"that is all that was read about {source.value.text}, so nothing would be left")
    label = clues_of_link(links[0]).label
    decision = deciding.record(batch, "split", None, f"{label} is not {source.iri}", reviewer)
    decision.about = batch.memory.minter.entity(label, links[0].type, decision.iri)
    _move(batch, decision, links, batch.memory.entity(decision.about))
    return decision


def undo(batch: Batch, decision: Decision) -> None:
    memory = batch.memory
    memory.recall_entities([decision.about or "", *(move.entity for move in decision.moves)])
    target = memory.entities[decision.about or ""]
    moved = memory.recall_links(lookup.pointing_at(memory.store, KG.movedBy, [decision.iri]))
    if later := [one.moved_by[-1] for one in moved if one.moved_by[-1] != decision.iri]:
        number = lookup.fetch_decisions(memory.store, later)[-1].number
        raise InputError(f"decision {number} has moved some of the same names since; undo that first")
    if target.merged_into:
        raise InputError(f"{target.value.text} has been merged since; undo that first")
    moves = {move.link: move for move in decision.moves}
    sources = [memory.entities[move.entity] for move in decision.moves]
    links = memory.links_to([target])[target]
    if decision.action == "merged":
        moves = _drawn_in_since(decision, links, sources[0]) | moves
        sources[0].merged_into, sources[0].recorded = None, not sources[0].users
        _move_rejections(batch, memory.recall_facts(moves), target, sources[0])
    elif decision.action == "split":
        moves = {one.iri: Move(one.iri, sources[0].iri, one.certainty, one.candidates) for one in links} | moves
    back = [link for link in links if link.iri in moves]
    for one in back:
        _, former, one.certainty, one.candidates = moves[one.iri]
        one.entity = memory.entity(former)
        drop_candidates(one, {one.entity.iri})
        one.moved_by = tuple(iri for iri in one.moved_by if iri != decision.iri)
        batch.pending.rewrite(one)
    batch.revise(renamed={target, *(one.current for one in sources)}, moved=back, decisions_follow=True)


def _merge(batch: Batch, source: KnownEntity, target: KnownEntity, reviewer: str | None) -> Decision:
    memory = batch.memory
    _check_types(source, target)
    if source.users and not target.users:
        raise InputError(f"{source.iri} is in your own data, which is never changed; merge the other one into it")
    statement = f"{source.value.text} ({source.iri}) → {target.value.text}"
    decision = deciding.record(batch, "merged", target.iri, statement, reviewer)
    links = memory.links_to([source])[source]
    source.merged_into = target
    batch.pending.rewrite(source)
    rejections = _move_rejections(
        batch, memory.recall_facts(lookup.facts_about(memory.store, [source.iri])), source, target
    )
    absorbed = _move(batch, decision, links, target)
    batch.pending.redirects |= {fact.iri: host for fact, host in absorbed.items()}
    decision.moves += tuple(Move(iri, source.iri, "sure", ()) for iri in rejections or ([] if links else [source.iri]))
    return decision


def _move(batch: Batch, decision: Decision, links: Sequence[Link], target: KnownEntity) -> Mapping[Fact, Fact]:
    decision.moves = tuple(Move(one.iri, one.entity.iri, one.certainty, one.candidates) for one in links)
    renamed = {target, *(one.entity for one in links if not one.entity.merged_into)}
    for one in links:
        one.entity, one.certainty, one.candidates, one.distinct_from = target, "sure", (), ()
        one.moved_by += (decision.iri,)
        batch.pending.rewrite(one)
    return batch.revise(renamed=renamed, moved=links)


def _move_rejections(batch: Batch, facts: Iterable[Fact], source: KnownEntity, target: KnownEntity) -> list[str]:
    """Those that have outlived their evidence have no link to follow."""

    def moved(end: Value) -> Value:
        return Value(target.names[0] if target.names else end.text, target.iri) if end.iri == source.iri else end

    rejected = [fact for fact in facts if fact.rejected]
    batch.memory.recall_evidence(rejected)
    without_evidence = [fact for fact in rejected if not batch.memory.tally(fact).evidence]
    for fact in without_evidence:
        assert fact.state is not None
        batch.assigner.settle(fact)
        subject, relation, value, qualifier = fact.state.claim
        fact.state = replace(fact.state, claim=Claim.stated(moved(subject), relation, moved(value), qualifier))
        batch.memory.index(fact)
    return [fact.iri for fact in without_evidence]


def _drawn_in_since(merger: Decision, links: Sequence[Link], source: KnownEntity) -> dict[str, Move]:
    """Later documents that used a name or id which only the merged entity had."""
    moved = {move.link for move in merger.moves}

    def marks(some: Iterable[Link]) -> set[str]:
        return {mark for one in some for mark in (names.key(one.names[0], one.type), one.given_id) if mark}

    earlier = [one for one in links if one.arrival < merger.arrival]
    own = marks(one for one in earlier if one.iri in moved) - marks(one for one in earlier if one.iri not in moved)
    later = (one for one in links if one.arrival > merger.arrival and own & marks([one]))
    return {one.iri: Move(one.iri, source.iri, one.certainty, one.candidates) for one in later}


def _chosen_links(
    batch: Batch, entity: KnownEntity, links: Sequence[Link], documents: Collection[str], by_names: Collection[str]
) -> list[Link]:
    batch.memory.recall_documents(documents)
    chosen = set()
    for document in documents:
        versions = {version.iri for version in batch.memory.documents[document]}
        if not (found := {one for one in links if one.document in versions}):
            raise NotFoundError(f"no document with the id {document!r} gave a fact about {entity.value.text}")
        chosen |= found
    for name in by_names:
        if not (found := {one for one in links if fold(one.names[0]) == fold(name)}):
            used = ", ".join(dict.fromkeys(one.names[0] for one in links))
            raise NotFoundError(f"no document calls {entity.value.text} {name!r}; they use: {used}")
        chosen |= found
    corrections = _corrections_of(chosen, batch)
    return [one for one in links if one in chosen or one.document in corrections or not (documents or by_names)]


def _corrections_of(links: set[Link], batch: Batch) -> set[str]:
    """The reviewers' own documents, where they correct a fact that rests on these links alone."""
    memory = batch.memory
    facts = memory.recall_facts(lookup.facts_using(memory.store, (link.iri for link in links)))
    corrected = [fact for fact in facts if any(decision.part_of for decision in fact.decisions)]
    memory.recall_evidence(corrected, whole=True)
    going = (f for f in corrected if all(i.decision or links.intersection(i.links) for i in memory.tally(f).evidence))
    ids = {decision.part_of for fact in going for decision in fact.decisions if decision.part_of}
    memory.recall_documents(ids)
    return {document.iri for id_ in ids for document in memory.documents[id_]}


def _check_types(source: KnownEntity, target: KnownEntity) -> None:
    one, other = source.type, target.type
    if None in (one, other) or names.types_agree(one, other) or (other == NOT_A_PERSON and one != "person"):
        return
    raise InputError(f"the {one} {source.value.text} can't be one with the {other} {target.value.text}")
