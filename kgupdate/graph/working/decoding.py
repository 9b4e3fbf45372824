"""Stored records as Python objects again: the reverse of `quads`."""

from collections.abc import Mapping
from typing import cast

from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.model import Certainty, Evidence, KnownEntity, Link, Verdict, number_of
from kgupdate.graph.stored.vocabulary import DCT, KG, PROV
from kgupdate.novelty.claims import plain_value
from kgupdate.novelty.values import Value
from kgupdate.ontology import relation_at


def fact(iri: str, record: Record) -> Fact:
    """Without its mentions and decisions."""
    return Fact(
        iri=iri,
        recorded_at=record[PROV.generatedAtTime],
        state=lookup.state_of(record),
        stored_keys=tuple(record.all(KG.keyMention)),
        stored_leading=tuple(record.all(KG.leadingMention)),
        stored_periods=tuple(record.all(KG.period)),
    )


def link(iri: str, record: Record, entity: KnownEntity) -> Link:
    names = (record[KG.name], *record.all(KG.otherName))
    entity.names = entity.names or [names[0]]  # the user may have deleted their label since
    return Link(
        iri=iri,
        document=record[PROV.wasDerivedFrom],
        names=names,
        type=record.get(KG.entityType),
        entity=entity,
        certainty=cast(Certainty, record[KG.certainty]),
        candidates=tuple(record.all(KG.candidate)),
        distinct_from=tuple(record.all(KG.distinctFrom)),
        given_id=record.get(KG.idAsGiven),
        country=record.get(KG.country),
        arrival=int(record.get(KG.arrival) or 0),
        moved_by=tuple(sorted(record.all(KG.movedBy), key=number_of)),
        introduces=record.flag(KG.introduces),
    )


def evidence(iri: str, mention: Record, document: Record, links: Mapping[str, Link]) -> Evidence:
    value, qualifier = (links.get(mention.get(role) or "") for role in (KG.valueLink, KG.qualifierLink))
    written, written_qualifier = mention[KG.valueText], mention.get(KG.qualifier)
    relation = relation_at(mention[KG.relation])
    return Evidence(
        iri=iri,
        document=mention[PROV.wasDerivedFrom],
        document_date=document.get(DCT.issued),
        arrival=int(mention[KG.arrival]),
        subject=links[mention[KG.subjectLink]],
        relation=relation,
        value=value or plain_value(written, mention.get(KG.date), relation),
        qualifier=qualifier or (Value(written_qualifier) if written_qualifier else None),
        written=written,
        confidence=float(mention[KG.confidence]),
        ended=mention.flag(KG.ended),
        quote=mention.get(KG.quote),
        decision=mention.get(PROV.wasInfluencedBy),
        fact=mention[KG.supports],
        verdict=cast(Verdict, mention[KG.verdict]),
        resembles=mention.get(KG.resembles),
        method=mention.get(KG.judgedBy),
    )
