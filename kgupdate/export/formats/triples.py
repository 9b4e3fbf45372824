"""Turtle, N-Triples and JSON-LD: the facts that hold, as plain triples, with the labels and classes of their things."""

from collections.abc import Iterator
from functools import partial

from pyoxigraph import NamedNode, RdfFormat

from kgupdate.export import rdf
from kgupdate.export.facts import holding
from kgupdate.export.job import Format, Job
from kgupdate.export.spool import sorted_once
from kgupdate.graph import lookup
from kgupdate.graph.vocabulary import INTERNAL


def _write(job: Job, syntax: RdfFormat) -> None:
    rdf.write_lines(sorted_once(_lines(job)), job.out, syntax, rdf.OUR_PREFIXES)


def _lines(job: Job) -> Iterator[str]:
    for facts in holding(job):
        things = set()
        for fact in facts:
            for claim in fact.claims:
                yield rdf.line(
                    NamedNode(claim.subject.iri or ""), NamedNode(claim.relation.iri), fact.value_term(claim)
                )
                things.update([claim.subject.iri, claim.relation.iri, claim.value.iri])
        for quad in lookup.fetch_quads(job.store, filter(None, things)):
            if quad.graph_name != INTERNAL:
                yield rdf.line(*quad[:3])
        job.count(facts=len(facts))


FORMATS = [
    Format("turtle ttl text/turtle", partial(_write, syntax=RdfFormat.TURTLE), takes_vocabulary=True),
    Format(
        "ntriples nt triples application/n-triples", partial(_write, syntax=RdfFormat.N_TRIPLES), takes_vocabulary=True
    ),
    Format("jsonld json application/ld+json", partial(_write, syntax=RdfFormat.JSON_LD), takes_vocabulary=True),
]
