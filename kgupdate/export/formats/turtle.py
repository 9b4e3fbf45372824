"""Turtle and N-Triples."""

from functools import partial

from pyoxigraph import RdfFormat

from kgupdate.export import rdf, triples
from kgupdate.export.job import Format, Job


def _write(job: Job, syntax: RdfFormat) -> None:
    rdf.write_lines(triples.sorted_lines(job), job.out, syntax, triples.PREFIXES)


FORMATS = [
    Format("turtle ttl text/turtle", partial(_write, syntax=RdfFormat.TURTLE), takes_vocabulary=True),
    Format("ntriples nt application/n-triples", partial(_write, syntax=RdfFormat.N_TRIPLES), takes_vocabulary=True),
]
