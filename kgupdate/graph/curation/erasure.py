"""Remove a person: their facts, the quotes about them, and every other record that names them."""

import re
from collections.abc import Collection

from pyoxigraph import Literal

from kgupdate.entities import names
from kgupdate.errors import InputError, NotFoundError
from kgupdate.graph.browsing.cache import catalogue_path, delete_catalogue
from kgupdate.graph.curation import deciding
from kgupdate.graph.linking.candidates import surname_key
from kgupdate.graph.linking.finding import one_entity
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Decision, KnownEntity, Link
from kgupdate.graph.stored.vocabulary import DCT, INTERNAL, KG, PROV, SCHEMA, as_iri
from kgupdate.graph.working.memory import Memory
from kgupdate.graph.writing import barring
from kgupdate.graph.writing.batch import Batch
from kgupdate.records import THING
from kgupdate.stores.sparql import PlainQuad, fill


def erase(batch: Batch, entity: str, reviewer: str | None) -> Decision:
    memory = batch.memory
    person = _person(entity, memory)
    if person.type not in (None, THING, "person"):
        raise InputError(f"{person.value.text} is no person, and only people can be erased; reject its facts instead")
    selves = _selves(person, memory)
    iris = {known.iri for known in selves}
    links = [link for found in memory.links_to(selves).values() for link in found]
    all_names = [*(name for known in selves for name in known.names), *(link.names[0] for link in links)]
    barred = barring.hashes(iris, _names_of_no_one_else(all_names, selves, memory))
    texts = [quad for quad in _texts(memory, all_names) if _names_them(quad, barred)]
    if not (links or texts or person.users):
        raise NotFoundError(f"the store holds nothing about {entity!r}")

    decision = deciding.record(batch, "erased", None, "", reviewer)
    decision.barred = tuple(sorted(barred))
    facts = lookup.facts_about(memory.store, iris)
    _remove_mentions(batch, links, texts, all_names)
    _remove_facts(batch, facts)
    _remove_records(batch, texts, facts | iris)
    _remove_titles(batch, links, texts, all_names)
    delete_catalogue(catalogue_path(memory.store))
    batch.assigner.log_changes()
    batch.pending.unlogged = facts | {change.fact for change in batch.pending.changes if change.kind == "withdrawn"}
    return decision


def _person(entity: str, memory: Memory) -> KnownEntity:
    """Someone whose documents were retracted has no entity any more, and may still be in the log."""
    try:
        return one_entity(memory, entity)
    except NotFoundError:
        if as_iri(entity) or not names.is_distinctive(entity, "person"):
            raise
    iri = memory.minter.entity(entity, "person", None)
    return memory.entities.setdefault(iri, KnownEntity(iri, "person", [entity]))


def _names_of_no_one_else(all_names: Collection[str], selves: list[KnownEntity], memory: Memory) -> list[str]:
    """Their full names, their label even if it is one word, and the surnames that nobody else in the store has."""
    keys = {surname_key(name): names.surname(name) for name in all_names if len(names.surname(name)) > 2}
    memory.recall_candidates(keys, ())
    own = {known.iri for known in selves}
    surnames = [surname for key, surname in keys.items() if own.issuperset(memory.by_key[key])]
    return [selves[0].names[0], *(name for name in all_names if names.is_distinctive(name, "person")), *surnames]


def _selves(person: KnownEntity, memory: Memory) -> list[KnownEntity]:
    """With the entities that were merged into it, and the bare surnames that can mean no one else."""
    selves, newest = [person.iri], [person.iri]
    while newest:
        newest = lookup.pointing_at(memory.store, KG.mergedInto, newest)
        selves += newest
    doubtful = memory.recall_links(lookup.pointing_at(memory.store, KG.candidate, selves))
    selves += (
        link.entity.iri
        for link in doubtful
        if set(link.candidates) <= set(selves) and not names.is_distinctive(link.entity.value.text, "person")
    )
    memory.recall_entities(selves)
    return [memory.entities[iri] for iri in dict.fromkeys(selves)]


def _texts(memory: Memory, all_names: Collection[str]) -> list[PlainQuad]:
    """Every text of ours that may hold one of the surnames. In the pattern, any letter may be an accented one."""
    surnames = sorted({names.surname(name) for name in all_names})
    loose = ["".join(f"[{c}\u00c0-\u1eff]\\W?" if c.isalnum() else "." for c in surname) for surname in surnames]
    loose += sorted({word for name in all_names for word in re.findall(r"\w+", name) if not word.isascii()})
    rows = memory.store.select(fill("texts", pattern=Literal("|".join(loose))))
    return [PlainQuad(row["s"], row["p"], row["o"], row["records"]) for row in rows]


def _names_them(text: PlainQuad, barred: Collection[str]) -> bool:
    """In a quote or a title, one word is enough."""
    by_a_word = text.predicate in (KG.quote, DCT.title) and barring.holds_barred_word(text.object.value, barred)
    return by_a_word or barring.names_barred(text.object.value, barred)


def _remove_mentions(batch: Batch, links: list[Link], texts: list[PlainQuad], all_names: list[str]) -> None:
    """Those of other people's facts stay, and lose their quotes."""
    memory = batch.memory
    naming = {(quad.subject.value, quad.predicate) for quad in texts}
    elsewhere = memory.recall_mentions(iri for iri, predicate in naming if predicate in (KG.quote, KG.valueText))
    documents = {link.document for link in links} | {item.document for item in elsewhere}
    given = lookup.pointing_at(memory.store, PROV.wasDerivedFrom, documents)
    nearby = memory.recall_mentions(iri for iri in given if memory.minter.is_a("mention", iri))

    theirs = set(links)
    in_phrase = {item for item in nearby if (item.iri, KG.valueText) in naming and not isinstance(item.value, Link)}
    going = [item for item in nearby if item in in_phrase or theirs.intersection(item.links)]
    sentences = {item.quote for item in going}
    staying = set(nearby).difference(going)
    quoted = (item for item in staying if item.quote)
    quoting = [item for item in quoted if item.quote in sentences or barring.holds_any_name(item.quote, all_names)]
    for item in quoting:
        item.quote = barring.ERASED_QUOTE
        batch.pending.reassigned[item] = None
    unused = {link for item in going for link in item.links}.difference(link for item in staying for link in item.links)
    batch.withdraw(going, theirs | unused, memory.recall_facts(item.fact for item in quoting))

    emptied = documents - {item.document for item in staying}
    public_parts = (quad for quad in lookup.fetch_quads(memory.store, emptied) if quad.graph_name != INTERNAL)
    batch.pending.struck.update(public_parts)


def _remove_facts(batch: Batch, facts: set[str]) -> None:
    """Even a rejection goes."""
    for fact in batch.memory.recall_facts(facts):
        if not batch.memory.tally(fact).evidence:
            fact.decisions.clear()
            batch.assigner.dissolve(fact)


def _remove_records(batch: Batch, texts: list[PlainQuad], about: set[str]) -> None:
    """The changes and decisions that speak of them, and what is left of their entities."""
    store, pending = batch.memory.store, batch.pending
    statements = {quad for quad in texts if quad.predicate == KG.statement}
    # A decision about someone else stays in force, and loses only its wording.
    pending.struck.update(quad for quad in statements if batch.memory.minter.is_a("decision", quad.subject.value))
    records = {quad.subject.value for quad in statements - pending.struck}
    records.update(lookup.pointing_at(store, KG.fact, about), lookup.pointing_at(store, KG.decides, about))
    records.update(lookup.all_values(lookup.fetch_records(store, records).values(), KG.move))
    records.update(lookup.pointing_at(store, KG.formerEntity, about))
    reworded = {quad.subject.value for quad in statements}
    for decision in pending.decisions:
        if decision.iri in reworded:
            decision.statement = ""
    pending.stale |= records | about
    pending.decisions = {decision: None for decision in pending.decisions if decision.iri not in records}
    pending.entities = {known: None for known in pending.entities if known.iri not in about}


def _remove_titles(batch: Batch, links: list[Link], texts: list[PlainQuad], all_names: list[str]) -> None:
    """And the URLs that name them."""
    of_documents = lookup.fetch_quads(batch.memory.store, {link.document for link in links})
    batch.pending.struck.update(
        quad
        for quad in (*of_documents, *texts)
        if quad.predicate in (DCT.title, SCHEMA.url) and barring.holds_any_name(quad.object.value, all_names)
    )
