"""The stored form: each record as quads. docs/store.md describes it, and ontology/shapes.ttl checks it."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, NamedNode, Quad

from kgupdate.graph.batch import FactChange, NewMention
from kgupdate.graph.model import Head, KnownDocument, KnownEntity, Link, State
from kgupdate.graph.vocabulary import (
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
    records_graph,
    timestamp,
    url_term,
)
from kgupdate.novelty.values import Value
from kgupdate.records import ENTITY_TYPES, Entity

_Object = NamedNode | Literal | str | int | None


def _record(subject: str, graph: NamedNode, *properties: tuple[NamedNode, _Object]) -> Iterator[Quad]:
    """A plain Python value is a literal, and None is left out."""
    node = NamedNode(subject)
    for predicate, value in properties:
        if value is not None:
            yield Quad(node, predicate, Literal(value) if isinstance(value, str | int) else value, graph)


def _node(iri: str | None) -> NamedNode | None:
    return NamedNode(iri) if iri else None


def _date(iso: str | None) -> Literal | None:
    return date_literal(iso) if iso else None


def _term(value: Value) -> NamedNode | Literal:
    return _node(value.iri) or _date(value.date) or Literal(value.text)


def mention_parts(mention: str) -> list[str]:
    return [mention, f"{mention}#target", f"{mention}#position", f"{mention}#quote"]


def period_iris(fact: str, state: State) -> list[str]:
    return [f"{fact}#period-{number}" for number in range(1, len(state.periods) + 1)]


def asserted(fact: str, state: State | None) -> Iterator[Quad]:
    """The plain triple, in both directions where the relation has an inverse."""
    if state and state.asserted:
        subject, relation, value, _ = state.claim
        yield from _record(subject.iri or "", NamedNode(fact), (KG[relation.name], _term(value)))
        if relation.inverse and value.iri:
            yield from _record(value.iri, NamedNode(fact), (KG[relation.inverse], _term(subject)))


def fact(iri: str, state: State, recorded_at: str) -> Iterator[Quad]:
    graph, claim, periods = records_graph(state.status == "accepted"), state.claim, period_iris(iri, state)
    yield from _record(
        iri,
        graph,
        (RDF.type, KG.Fact),
        (RDF.subject, _term(claim.subject)),
        (RDF.predicate, KG[claim.relation.name]),
        (RDF.object, _term(claim.value)),
        (KG.subjectLabel, claim.subject.text),
        (KG.valueLabel, claim.value.text),
        (KG.qualifier, _term(claim.qualifier) if claim.qualifier else None),
        (KG.qualifierLabel, claim.qualifier.text if claim.qualifier else None),
        (KG.status, state.status),
        (KG.reason, state.reason),
        (KG.confidence, decimal(state.confidence)),
        (KG.inForce, state.in_force),
        (KG.inUsersData, state.in_users_data or None),
        (KG.conflictsWith, _term(state.conflicts_with) if state.conflicts_with and state.reason else None),
        (KG.arrival, state.arrival),
        (PROV.generatedAtTime, timestamp(recorded_at)),
        *((PROV.wasDerivedFrom, NamedNode(document)) for document in state.sources),
        *((KG.period, NamedNode(period)) for period in periods),
    )
    for period, (start, end, ended) in zip(periods, state.periods, strict=True):
        yield from _record(
            period, graph, (RDF.type, KG.Period), (KG["from"], _date(start)), (KG.until, _date(end)), (KG.ended, ended)
        )


def mention(new: NewMention, run: str, published: bool) -> Iterator[Quad]:
    statement, evidence, said, graph = new.statement, new.evidence, new.statement.mention, records_graph(published)
    iri, target, position, quote = mention_parts(evidence.iri)

    def link(part: Entity | str | None) -> NamedNode | None:
        return NamedNode(new.links[part].iri) if isinstance(part, Entity) else None

    yield from _record(
        iri,
        graph,
        (RDF.type, KG.Mention),
        (KG.supports, NamedNode(new.fact.iri)),
        (KG.verdict, new.verdict),
        (KG.relation, KG[said.relation]),
        (KG.subjectLink, link(statement.subject)),
        (KG.valueLink, link(statement.value)),
        (KG.qualifierLink, link(statement.qualifier)),
        (KG.qualifier, statement.qualifier if isinstance(statement.qualifier, str) else None),
        (KG.valueText, said.value),
        (KG.date, _date(said.date)),
        (KG.ended, said.ended),
        (KG.confidence, decimal(evidence.confidence)),
        (KG.quote, said.sentence),
        (KG.quoteStart, said.sentence_start),
        (KG.model, said.model),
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


def link(link: Link) -> Iterator[Quad]:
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
        (PROV.wasDerivedFrom, NamedNode(link.document)),
    )


def entity(known: KnownEntity, keys: Iterable[str]) -> Iterator[Quad]:
    ids = ((KG.givenId, given_id) for given_id in sorted(known.given_ids))
    yield from _record(known.iri, INTERNAL, *ids, *((KG.nameKey, key) for key in keys))
    if known.recorded:
        kind = KG[known.type.title()] if known.type and known.type in (*ENTITY_TYPES, "place") else KG.Entity
        aliases = ((SKOS.altLabel, name) for name in known.names[1:])
        yield from _record(
            known.iri, records_graph(known.published), (RDF.type, kind), (RDFS.label, known.names[0]), *aliases
        )


def document(known: KnownDocument) -> Iterator[Quad]:
    """The id may be a local path, and so may a URL that is not the web's. Neither is published."""
    source = known.source
    on_the_web = (source.url or "").lower().startswith(("http://", "https://"))
    url = url_term(source.url) if source.url and known.recorded else None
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


def run(iri: str, agent: str, agent_name: str, started: str) -> Iterator[Quad]:
    yield from _record(
        iri,
        PUBLISHED,
        (RDF.type, PROV.Activity),
        (PROV.startedAtTime, timestamp(started)),
        (PROV.wasAssociatedWith, NamedNode(agent)),
    )
    yield from _record(agent, PUBLISHED, (RDF.type, PROV.SoftwareAgent), (DCT.title, agent_name))


def revision(iri: str, run: str, time: str, token: str, changes: Iterable[FactChange]) -> Iterator[Quad]:
    yield from _record(
        iri,
        INTERNAL,
        (RDF.type, KG.Revision),
        (KG.token, token),
        (PROV.generatedAtTime, timestamp(time)),
        (PROV.wasGeneratedBy, NamedNode(run)),
    )
    for number, change in enumerate(changes, 1):
        yield from _record(
            f"{iri}#change-{number}",
            INTERNAL,
            (KG.inRevision, NamedNode(iri)),
            (KG.kind, change.kind),
            (KG.fact, NamedNode(change.fact)),
            (KG.cause, _node(change.cause)),
            (KG.statement, change.statement),
        )


def head(head: Head) -> Iterator[Quad]:
    return _record(
        KG.store.value,
        INTERNAL,
        (RDF.type, KG.Store),
        (KG.formatVersion, FORMAT_VERSION),
        (KG.base, NamedNode(head.base)),
        (KG.revision, head.revision),
        (KG.arrivals, head.arrivals),
    )
