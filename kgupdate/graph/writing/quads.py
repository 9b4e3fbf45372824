"""The stored form: each record as quads. docs/store.md describes it, and ontology/shapes.ttl checks it."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, NamedNode

from kgupdate.graph.linking.candidates import index_keys
from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored.model import Decision, Evidence, Head, KnownDocument, KnownEntity, Link, State, is_accepted
from kgupdate.graph.stored.vocabulary import (
    DCT,
    FORMAT_VERSION,
    INTERNAL,
    KG,
    OA,
    PROV,
    PUBLISHED,
    RDF,
    RDFS,
    SCHEMA,
    SKOS,
    date_literal,
    decimal,
    number,
    records_graph,
    timestamp,
    url_term,
)
from kgupdate.graph.working.pending import FactChange
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation, relation_named
from kgupdate.records import VALUE_TYPES, Mention
from kgupdate.sources.urls import is_on_the_web, without_secrets
from kgupdate.stores.sparql import PlainQuad

_Object = NamedNode | Literal | str | int | None

ASSIGNMENT = frozenset([KG.supports, KG.verdict, KG.resembles, KG.quote])
"""What `assignment` writes."""


def _record(subject: str, graph: NamedNode, *properties: tuple[NamedNode, _Object]) -> Iterator[PlainQuad]:
    """A plain Python value is a literal, and None is left out."""
    node = NamedNode(subject)
    for predicate, value in properties:
        if value is not None:
            yield PlainQuad(node, predicate, Literal(value) if isinstance(value, (str, int)) else value, graph)


def _node(iri: str | None) -> NamedNode | None:
    return NamedNode(iri) if iri else None


def _date(iso: str | None) -> Literal | None:
    return date_literal(iso) if iso else None


def _term(value: Value) -> NamedNode | Literal:
    if value.quantity:
        return number(value.quantity.stored_amount)
    return _node(value.iri) or _date(value.date) or Literal(value.text)


def mention_parts(mention: str) -> list[str]:
    return [mention, f"{mention}#target", f"{mention}#position", f"{mention}#quote"]


def asserted(fact: str, state: State | None) -> Iterator[PlainQuad]:
    """The plain triple, in both directions where the relation has an inverse."""
    if state and state.asserted:
        subject, relation, value, _ = state.claim
        yield from _record(subject.iri or "", NamedNode(fact), (NamedNode(relation.iri), _term(value)))
        if relation.inverse and value.iri:
            yield from _record(
                value.iri, NamedNode(fact), (NamedNode(relation_named(relation.inverse).iri), _term(subject))
            )


def fact(known: Fact) -> Iterator[PlainQuad]:
    state, periods = known.state, known.stored_periods
    if state is None:
        return
    graph, claim = records_graph(is_accepted(state)), state.claim
    quantity = claim.value.quantity
    yield from _record(
        known.iri,
        graph,
        (RDF.type, KG.Fact),
        (RDF.subject, _term(claim.subject)),
        (RDF.predicate, NamedNode(claim.relation.iri)),
        (RDF.object, _term(claim.value)),
        (KG.subjectLabel, claim.subject.text),
        (KG.valueLabel, claim.value.text),
        (KG.unit, quantity and (quantity.unit.stored_as or None)),
        (KG.approximation, quantity and quantity.approximation),
        (KG.qualifier, _term(claim.qualifier) if claim.qualifier else None),
        (KG.qualifierLabel, claim.qualifier.text if claim.qualifier else None),
        (KG.status, state.status),
        (KG.reason, state.reason),
        (KG.confidence, decimal(state.confidence)),
        (KG.inForce, state.in_force),
        (KG.inUsersData, state.in_users_data or None),
        (KG.conflictsWith, _term(state.conflicts_with) if state.conflicts_with else None),
        (KG.resembles, _node(state.resembles)),
        (KG.arrival, state.arrival),
        (PROV.generatedAtTime, timestamp(known.recorded_at)),
        *((PROV.wasDerivedFrom, NamedNode(document)) for document in state.sources),
        *((KG.period, NamedNode(period)) for period in periods),
        *((KG.keyMention, NamedNode(key)) for key in known.stored_keys),
        *((KG.leadingMention, NamedNode(key)) for key in known.stored_leading),
    )
    for iri, period in zip(periods, state.periods, strict=True):
        yield from _record(
            iri,
            graph,
            (RDF.type, KG.Period),
            (KG["from"], _date(period.start)),
            (KG.overBy if period.ended_earlier else KG.until, _date(period.end)),
            (KG.ended, period.ended),
        )


def redirect(iri: str, target: str, published: bool) -> Iterator[PlainQuad]:
    return _record(iri, records_graph(published), (KG.mergedInto, NamedNode(target)))


def assignment(evidence: Evidence, published: bool) -> Iterator[PlainQuad]:
    """The part of a mention that can be revised. Only an erasure changes the quote."""
    return _record(
        evidence.iri,
        records_graph(published),
        (KG.supports, NamedNode(evidence.fact)),
        (KG.verdict, evidence.verdict),
        (KG.resembles, _node(evidence.resembles)),
        (KG.quote, evidence.quote),
    )


def mention(evidence: Evidence, said: Mention, run: str, published: bool) -> Iterator[PlainQuad]:
    graph, (iri, target, position, quote) = records_graph(published), mention_parts(evidence.iri)

    def link(part: Link | Value | None) -> NamedNode | None:
        return NamedNode(part.iri) if isinstance(part, Link) else None

    yield from assignment(evidence, published)
    yield from _record(
        iri,
        graph,
        (RDF.type, KG.Mention),
        (KG.relation, NamedNode(evidence.relation.iri)),
        (KG.subjectLink, link(evidence.subject)),
        (KG.valueLink, link(evidence.value)),
        (KG.qualifierLink, link(evidence.qualifier)),
        (KG.qualifier, evidence.qualifier.text if isinstance(evidence.qualifier, Value) else None),
        (KG.valueText, said.value),
        (KG.date, _date(said.date)),
        (KG.ended, said.ended),
        (KG.confidence, decimal(evidence.confidence)),
        (KG.quoteStart, said.sentence_start),
        (KG.model, said.model),
        (KG.judgedBy, evidence.method),
        (PROV.wasInfluencedBy, _node(evidence.decision)),
        (KG.arrival, evidence.arrival),
        (PROV.wasDerivedFrom, NamedNode(evidence.document)),
        (PROV.wasGeneratedBy, NamedNode(run)),
        (OA.hasTarget, NamedNode(target)),
    )
    yield from _record(target, graph, (OA.hasSource, NamedNode(evidence.document)), (OA.hasSelector, NamedNode(quote)))
    yield from _record(quote, graph, (RDF.type, OA.TextQuoteSelector), (OA.exact, said.value))
    if said.start is not None:
        yield from _record(target, graph, (OA.hasSelector, NamedNode(position)))
        yield from _record(
            position, graph, (RDF.type, OA.TextPositionSelector), (OA.start, said.start), (OA.end, said.end)
        )


def link(link: Link) -> Iterator[PlainQuad]:
    return _record(
        link.iri,
        INTERNAL,
        (RDF.type, KG.Link),
        (KG.name, link.names[0]),
        *((KG.otherName, name) for name in link.names[1:]),
        (KG.entityType, link.type),
        (KG.entity, NamedNode(link.entity.iri)),
        (KG.certainty, link.certainty),
        *((KG.candidate, NamedNode(candidate)) for candidate in link.candidates),
        *((KG.distinctFrom, NamedNode(namesake)) for namesake in link.distinct_from),
        *((KG.movedBy, NamedNode(decision)) for decision in link.moved_by),
        (KG.idAsGiven, link.given_id),
        (KG.country, link.country),
        (KG.arrival, link.arrival),
        (KG.introduces, link.introduces or None),
        (PROV.wasDerivedFrom, NamedNode(link.document)),
    )


def entity(known: KnownEntity) -> Iterator[PlainQuad]:
    ids = ((KG.givenId, given_id) for given_id in sorted(known.given_ids))
    yield from _record(known.iri, INTERNAL, *ids, *((KG.nameKey, key) for key in index_keys(known)))
    if known.merged_into:
        yield from redirect(known.iri, known.merged_into.iri, known.published)
        names = () if known.users else known.names
        yield from _record(known.iri, INTERNAL, (KG.formerType, known.type), *((KG.formerName, name) for name in names))
    elif known.recorded:
        kind = KG[known.type.title()] if known.type and known.type in VALUE_TYPES else KG.Entity
        aliases = ((SKOS.altLabel, name) for name in known.names[1:])
        yield from _record(
            known.iri, records_graph(known.published), (RDF.type, kind), (RDFS.label, known.names[0]), *aliases
        )


def document(known: KnownDocument) -> Iterator[PlainQuad]:
    """The id may be a local path, and so may a URL that is not the web's. Neither is published."""
    source = known.source
    on_the_web = is_on_the_web(source.url)
    url = url_term(without_secrets(source.url)) if source.url and known.recorded else None
    yield from _record(
        known.iri,
        INTERNAL,
        (DCT.identifier, source.id),
        (KG.version, source.version),
        (KG.supersededBy, _node(known.successor)),
        (SCHEMA.url, None if on_the_web else url),
        *((KG.readAs, fingerprint) for fingerprint in sorted(known.fingerprints)),
    )
    if known.recorded:
        yield from _record(
            known.iri,
            records_graph(known.published),
            (RDF.type, KG.Document),
            (DCT.title, source.title),
            (DCT.issued, _date(source.date)),
            (SCHEMA.url, url if on_the_web else None),
        )


def decision(made: Decision) -> Iterator[PlainQuad]:
    moves = dict(zip(made.move_iris, made.moves, strict=True))
    yield from _record(
        made.iri,
        INTERNAL,
        (RDF.type, KG.Decision),
        (KG.decides, _node(made.about)),
        (KG.outcome, made.action),
        (KG.statement, made.statement or None),
        (KG.reviewer, made.reviewer),
        (KG.number, made.number),
        (KG.arrival, made.arrival),
        (KG.anchor, _node(made.anchor)),
        (PROV.generatedAtTime, timestamp(made.time)),
        (PROV.invalidatedAtTime, timestamp(made.undone_at) if made.undone_at else None),
        (PROV.wasInfluencedBy, _node(made.part_of)),
        *((KG.move, NamedNode(iri)) for iri in moves),
        *((KG.bars, code) for code in made.barred),
    )
    for iri, move in moves.items():
        yield from _record(
            iri,
            INTERNAL,
            (KG.link, NamedNode(move.link)),
            (KG.formerEntity, NamedNode(move.entity)),
            (KG.formerCertainty, move.certainty),
            *((KG.formerCandidate, NamedNode(candidate)) for candidate in move.candidates),
        )


def attribute(relation: Relation, published: bool) -> Iterator[PlainQuad]:
    classes = ((RDF.type, kind) for kind in (RDF.Property, KG.Attribute))
    return _record(relation.iri, records_graph(published), *classes, (RDFS.label, relation.label))


def definition(relation: Relation) -> Iterator[PlainQuad]:
    return _record(relation.iri, INTERNAL, (KG.definition, relation.definition))


def run(iri: str, agent: str, agent_name: str, started: str) -> Iterator[PlainQuad]:
    yield from _record(
        iri,
        PUBLISHED,
        (RDF.type, PROV.Activity),
        (PROV.startedAtTime, timestamp(started)),
        (PROV.wasAssociatedWith, NamedNode(agent)),
    )
    yield from _record(agent, PUBLISHED, (RDF.type, PROV.SoftwareAgent), (DCT.title, agent_name))


def revision(iri: str, run: str, time: str, token: str, changes: Iterable[FactChange]) -> Iterator[PlainQuad]:
    yield from _record(
        iri,
        INTERNAL,
        (RDF.type, KG.Revision),
        (KG.token, token),
        (PROV.generatedAtTime, timestamp(time)),
        (PROV.wasGeneratedBy, NamedNode(run)),
    )
    for count, change in enumerate(changes, 1):
        yield from _record(
            f"{iri}#change-{count}",
            INTERNAL,
            (KG.inRevision, NamedNode(iri)),
            (KG.kind, change.kind),
            (KG.fact, NamedNode(change.fact)),
            (KG.cause, _node(change.cause)),
            (KG.statement, change.statement),
        )


def retractions(revision: str, hashes: Iterable[str]) -> Iterator[PlainQuad]:
    return _record(revision, INTERNAL, *((KG.retracted, code) for code in hashes))


def head(head: Head) -> Iterator[PlainQuad]:
    return _record(
        KG.store.value,
        INTERNAL,
        (RDF.type, KG.Store),
        (KG.formatVersion, FORMAT_VERSION),
        (KG.base, NamedNode(head.base)),
        (KG.revision, head.revision),
        (KG.arrivals, head.arrivals),
    )
