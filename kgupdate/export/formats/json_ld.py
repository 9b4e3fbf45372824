"""JSON-LD, compacted, with one thing on each line. pyoxigraph writes only the expanded form, all on one."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad

from kgupdate.export import rdf, triples
from kgupdate.export.job import Format, Job
from kgupdate.graph.loading.own_exports import export_mark
from kgupdate.graph.stored.vocabulary import RDF, XSD


def _write(job: Job) -> None:
    quads = rdf.parsed(triples.sorted_lines(job))
    context = {"exportedFrom": export_mark(job.store, job.head)} | triples.PREFIXES  # JSON has no comments
    job.write(f'{{"@context": {json.dumps(context)},\n"@graph": [')
    for number, (subject, about) in enumerate(groupby(quads, lambda quad: quad.subject)):
        job.write(f"{',' if number else ''}\n{json.dumps(_node(subject, about), ensure_ascii=False)}")
    job.write("\n]}\n")


def _node(subject: Any, about: Iterable[Quad]) -> dict[str, Any]:
    values: dict[str, list[Any]] = defaultdict(list)
    for quad in about:
        if quad.predicate == RDF.type and isinstance(quad.object, NamedNode):
            values["@type"].append(_compact(quad.object.value))
        else:
            values[_compact(quad.predicate.value)].append(_value(quad.object))
    return {**_value(subject), **{key: found[0] if len(found) == 1 else found for key, found in values.items()}}


def _value(term: Any) -> Any:
    if not isinstance(term, Literal):
        return {"@id": term.value if isinstance(term, NamedNode) else str(term)}
    if term.language:
        return {"@value": term.value, "@language": term.language}
    return term.value if term.datatype == XSD.string else {"@value": term.value, "@type": _compact(term.datatype.value)}


@lru_cache(maxsize=1_000)
def _compact(iri: str) -> str:
    shorter = (f"{prefix}:{iri[len(start) :]}" for prefix, start in triples.PREFIXES.items() if iri.startswith(start))
    return next(shorter, iri)


FORMATS = [Format("jsonld json", _write, takes_vocabulary=True)]
