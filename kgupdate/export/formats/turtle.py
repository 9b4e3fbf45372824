"""Turtle and N-Triples."""

from functools import partial

from pyoxigraph import RdfFormat

from kgupdate.export import rdf, triples
from kgupdate.export.job import Format, Job


def _write(job: Job, syntax: RdfFormat) -> None:
    lines = triples.sorted_lines(job)
    job.write_mark()
    rdf.write_lines(lines, job.out, syntax, triples.PREFIXES)


FORMATS = [
    Format("turtle ttl", partial(_write, syntax=RdfFormat.TURTLE), takes_vocabulary=True),
    Format("ntriples nt", partial(_write, syntax=RdfFormat.N_TRIPLES), takes_vocabulary=True),
]
