"""CSV: a row for each fact, with its best source."""

import csv
import io

from kgupdate.export.cells import inert
from kgupdate.export.facts import Fact, Report, periods_of, reports_of, selected
from kgupdate.export.job import Format, Job
from kgupdate.graph.stored.model import Period
from kgupdate.graph.stored.vocabulary import PROV

_COLUMNS = """fact subject_name relation value qualifier status in_force from until confidence sources
    quote title date url recorded subject object""".split()


def _write(job: Job) -> None:
    job.write("\ufeff" + ",".join(_COLUMNS) + "\r\n")  # without the mark, Excel doesn't read UTF-8
    for facts in selected(job):
        periods, reports = periods_of(job.store, facts), reports_of(job.store, (fact.iri for fact in facts))
        text = io.StringIO()
        writer = csv.DictWriter(text, _COLUMNS)
        for fact in facts:
            cells = _cells(fact, periods[fact.iri], reports[fact.iri])
            writer.writerow({name: inert(cell or "") for name, cell in cells.items()})
        job.write(text.getvalue())
        job.count(facts=len(facts))


def _cells(fact: Fact, periods: list[Period], reports: list[Report]) -> dict[str, str | None]:
    (subject, relation, value, qualifier), state = fact.claims[0], fact.state
    cells = {
        "fact": fact.iri,
        "subject_name": subject.text,
        "relation": relation.name,
        "value": value.date or value.text,
        "qualifier": qualifier.text if qualifier else None,
        "status": state.status,
        "in_force": str(state.in_force).lower(),
        "confidence": f"{state.confidence:g}",
        "sources": str(len({report.document for report in reports})),
        "recorded": fact.record[PROV.generatedAtTime],
        "subject": subject.iri,
        "object": value.iri,
    }
    if periods:
        last = periods[-1]
        cells |= {"from": last.start, "until": None if last.ended_earlier else last.end}
    if best := fact.best_of(reports):
        cells |= {"quote": best.quote, "title": best.title, "date": best.date, "url": best.url}
    return cells


FORMATS = [Format("csv", _write)]
