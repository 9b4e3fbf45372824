"""The facts that hold as plain triples, with the names and classes of their things."""

from collections.abc import Iterator
from itertools import chain

from pyoxigraph import BlankNode, Literal, NamedNode

from kgupdate.export import rdf
from kgupdate.export.facts import Fact, holding
from kgupdate.export.job import Job
from kgupdate.export.spool import sorted_once
from kgupdate.export.vocabularies import Statement, statements, vocabulary_named
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.vocabulary import KG, RDF, RDFS
from kgupdate.graph.users.mappings import Vocabulary
from kgupdate.graph.working.memory import Memory
from kgupdate.records import digest
from kgupdate.stores.sparql import PlainQuad

PREFIXES = rdf.OUR_PREFIXES | {
    "dbo": "http://dbpedia.org/ontology/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
}
_MEASURE = (KG.unit, KG.approximation, KG.qualifier)


def sorted_lines(job: Job) -> Iterator[str]:
    """As N-Triples."""
    vocabulary = vocabulary_named(job.vocabulary, job.memory())
    batches = (_mapped(job, facts, vocabulary) if vocabulary else _ours(job, facts) for facts in holding(job))
    return sorted_once(line for lines in batches for line in lines)


def _ours(job: Job, facts: list[Fact]) -> Iterator[str]:
    things = set()
    for fact in facts:
        for claim in fact.claims:
            yield rdf.line(NamedNode(claim.subject.iri or ""), NamedNode(claim.relation.iri), fact.term(claim.value))
            things.update([claim.subject.iri, claim.relation.iri, claim.value.iri])
        yield from _measure(fact, NamedNode(fact.state.claim.relation.iri))
    yield from (rdf.line(*quad[:3]) for quad in _descriptions(job, things))
    job.count(facts=len(facts))


def _mapped(job: Job, facts: list[Fact], vocabulary: Vocabulary) -> Iterator[str]:
    memory = job.memory()
    symmetric = (fact.state.claim for fact in facts if fact.state.claim.relation.symmetric)
    memory.recall_entities(iri for claim in symmetric for iri in claim.entities)
    stated = {fact.iri: list(statements(fact.claims, vocabulary, memory)) for fact in facts}
    everything = list(chain.from_iterable(stated.values()))
    named = _things_named(memory, {s.value.text for s in everything if s.property.takes_things}, vocabulary)
    for fact in facts:
        for statement in stated[fact.iri]:
            yield from _mapped_statement(fact, statement, named, vocabulary)
        if stated[fact.iri]:
            job.count(facts=1)
        else:
            job.leave_out(fact.unmatched(f"{vocabulary.name} has no property for it"))
    things = {end.iri for statement in everything for end in (statement.subject, statement.value)}
    for thing, part, detail, _ in _descriptions(job, things):
        if part != RDF.type:
            yield rdf.line(thing, _their(part, vocabulary), detail)
        elif their_class := vocabulary.classes.get(detail.value.removeprefix(KG.iri).lower()):
            yield rdf.line(thing, _their(part, vocabulary), NamedNode(their_class))


def _mapped_statement(
    fact: Fact, statement: Statement, named: dict[str, NamedNode], vocabulary: Vocabulary
) -> Iterator[str]:
    """Where the property takes a thing and ours is text, the value is the `named` thing, or a blank node."""
    subject, mapped, value, _ = statement
    term = fact.term(value)
    if mapped.takes_things and not value.iri:
        term = named.get(value.text) or BlankNode(digest(value.text))
    if isinstance(term, BlankNode):
        yield rdf.line(term, _their(RDFS.label, vocabulary), Literal(value.text))
    yield rdf.line(NamedNode(subject.iri or ""), NamedNode(mapped.iri), term)
    yield from _measure(fact, NamedNode(mapped.iri))


def _things_named(memory: Memory, phrases: set[str], vocabulary: Vocabulary) -> dict[str, NamedNode]:
    found = memory.users.things_named(phrases).items()
    return {text: NamedNode(iri) for text, iri in found if not vocabulary.wikibase or vocabulary.item_id(iri)}


def _their(predicate: NamedNode, vocabulary: Vocabulary) -> NamedNode:
    found = vocabulary.term(predicate.value)
    return NamedNode(found.iri) if found else predicate


def _measure(fact: Fact, predicate: NamedNode) -> Iterator[str]:
    """An attribute's bare number would mislead, so its unit and date go with it, as a reified statement."""
    details = [(part, fact.record.term(part)) for part in _MEASURE if fact.record.term(part) is not None]
    if details and fact.state.claim.relation.kind == "open":
        ends = [(part, fact.record.term(part)) for part in (RDF.subject, RDF.object)]
        for part, detail in [(RDF.type, RDF.Statement), (RDF.predicate, predicate), *ends, *details]:
            yield rdf.line(NamedNode(fact.iri), part, detail)


def _descriptions(job: Job, things: set[str | None]) -> Iterator[PlainQuad]:
    """Their names and classes."""
    quads = lookup.fetch_quads(job.store, filter(None, things))
    return (quad for quad in quads if quad.graph_name in job.selection.graphs)
