"""TriG and N-Quads: the whole store, or with filters an excerpt of its records."""

from collections.abc import Iterator
from functools import partial

from pyoxigraph import RdfFormat

from kgupdate.export import rdf
from kgupdate.export.excerpt import Excerpt
from kgupdate.export.facts import selected
from kgupdate.export.job import Format, Job
from kgupdate.export.spool import sorted_once
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.stores.base import in_groups


def _write(job: Job, syntax: RdfFormat) -> None:
    lines = _everything(job) if job.selection.is_everything else _excerpt(job)
    rdf.write_lines(lines, job.out, syntax, rdf.OUR_PREFIXES)


def _everything(job: Job) -> Iterator[str]:
    """The store's own record comes last, so that `load` can tell a file that was cut short."""
    head: list[str] = []
    start = f"{KG.store} "
    lines = (rdf.line(row[0], row[1], row[2], row[3]) for row in rdf.all_quads(job.store))
    for group in in_groups(lines, rdf.LINES_AT_ONCE):
        head += (line for line in group if line.startswith(start))
        yield from (line for line in group if not line.startswith(start))
        job.count(quads=len(group))
    yield from sorted(head)


def _excerpt(job: Job) -> Iterator[str]:
    def by_graph() -> Iterator[str]:
        for facts in selected(job):
            excerpt = Excerpt(job, facts)
            yield from (f"{quad.graph_name} {rdf.line(*quad)}" for quad in excerpt.quads(excerpt.records))
            job.count(facts=len(facts))

    return (key.partition(" ")[2] for key in sorted_once(by_graph()))


FORMATS = [
    Format("trig", partial(_write, syntax=RdfFormat.TRIG), is_backup=True),
    Format("nquads nq", partial(_write, syntax=RdfFormat.N_QUADS), is_backup=True),
]
