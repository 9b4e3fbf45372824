"""QuickStatements, version 1."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote as escaped

from pyoxigraph import Literal

from kgupdate.errors import InputError
from kgupdate.export.facts import Report, selected
from kgupdate.export.job import Format, Job, Unmatched
from kgupdate.export.lacking import Addition, Comparison, NeedsAttentionError, NoItemError
from kgupdate.export.vocabularies import vocabulary_named
from kgupdate.graph.stored.vocabulary import as_iri
from kgupdate.graph.users.mappings import QUOTE, RETRIEVED, URL, Vocabulary
from kgupdate.novelty.values import Value
from kgupdate.stores.sparql import fill

_PRECISIONS = {4: 9, 7: 10, 10: 11}
_LONGEST_ON_WIKIDATA, _LONGEST_BY_DEFAULT = 1_500, 400
_MOST_NAMED = 5
_BREAKS_A_COMMAND = re.compile(r"\s|(?<=/)\*")
"""An IRI may hold a Unicode line break, and the start of a comment."""
_KANA = re.compile("[\u3041-\u30fa]")

_Written = dict[tuple[str | None, str, str], Addition]
"""By subject, property and value."""


def _write(job: Job) -> None:
    memory = job.memory()
    wikibase = vocabulary_named(job.vocabulary or "wikibase", memory)
    if wikibase is None or not wikibase.wikibase:
        raise InputError(f"QuickStatements is for a Wikibase, and {job.vocabulary} is none")
    if wikibase.name not in memory.users.vocabularies:
        logging.getLogger("kgupdate").warning("the store has no statements of %s to compare with", wikibase.name)
    written: _Written = {}
    without_items: list[Unmatched] = []
    wanted = Counter[str]()
    for facts in selected(job):
        comparison = Comparison(job.memory(), wikibase, facts)
        for fact in facts:
            if not comparison.concerns_an_item(fact):
                without_items.append(fact.unmatched(f"no item for {fact.claims[0].subject.text}"))
                continue
            try:
                additions = [addition for addition in comparison.additions(fact) if _is_first(addition, written)]
            except NeedsAttentionError as reason:
                job.leave_out(fact.unmatched(str(reason)))
                if isinstance(reason, NoItemError):
                    wanted[reason.name] += 1
            else:
                job.write("".join(_line(addition, wikibase) for addition in additions))
                job.count(facts=bool(additions))
    for fact_left_out in without_items:  # last, or the many strangers in the news would bury what needs a look
        job.leave_out(fact_left_out)
    job.out.flush()
    for advice in _advice(job, wikibase, wanted, len(without_items)):
        logging.getLogger("kgupdate").warning("%s", advice)


def _advice(job: Job, wikibase: Vocabulary, wanted: Counter[str], strangers: int) -> Iterator[str]:
    """How to get more statements. `wanted` counts the facts that lack the item of each name."""
    if wanted:
        names = "; ".join(name for name, _ in wanted.most_common(_MOST_NAMED))
        yield f"facts of your items that need another item: {wanted.total():,}. Make or load those, chiefly: {names}"
    if strangers:
        yield f"facts about none of your items: {strangers:,}. To export some, load and link their items"
    if job.selection.is_everything:
        [row] = job.store.select(fill("proposed-about", prefix=Literal(f"{wikibase.wikibase}entity/")))
        if proposed := int(row["facts"].value):
            yield f"facts of your items that are only proposed: {proposed:,}. `kgupdate review` tells why"


def _is_first(addition: Addition, written: _Written) -> bool:
    """The tool would make one statement of two with the same value, and give it the qualifiers of both."""
    value = addition.value
    first = written.setdefault((addition.subject.iri, addition.property_id, value.iri or value.text), addition)
    if first.qualifiers != addition.qualifiers:
        raise NeedsAttentionError("the export has this value with other qualifiers, and the two would be mixed")
    return first is addition


def _line(addition: Addition, wikibase: Vocabulary) -> str:
    longest = _LONGEST_ON_WIKIDATA if wikibase.name == "wikidata" else _LONGEST_BY_DEFAULT

    def cell(value: Value | None) -> str:
        if value is None:
            return "somevalue"
        return wikibase.item_id(value.iri or "") or (_time(value.date) if value.date else _string(value.text, longest))

    cells = [cell(addition.subject), addition.property_id, cell(addition.value)]
    cells += (part for qualifier, value in addition.qualifiers.items() for part in (qualifier, cell(value)))
    for meaning, text in _reference(addition.report, longest).items():
        if text and (source := wikibase.term(meaning)):
            cells += [source.id.replace("P", "S"), text]
    return "\t".join(cells) + "\n"


def _reference(report: Report | None, longest: int) -> dict[str, str | None]:
    if report is None:
        return {}
    url, quote = as_iri(report.url or ""), (report.quote or "").strip()
    return {
        URL: url and f'"{_BREAKS_A_COMMAND.sub(lambda found: escaped(found[0]), url.value)}"',
        QUOTE: quote and f"{'ja' if _KANA.search(quote) else 'en'}:{_string(quote, longest)}",
        RETRIEVED: _time(report.retrieved),
    }


def _time(iso: str) -> str:
    """Without a precision it would be taken for a year."""
    return f"+{(iso + '-00-00')[:10]}T00:00:00Z/{_PRECISIONS[len(iso)]}"


def _string(text: str, longest: int) -> str:
    """The syntax has no escapes, so what would end a string, a cell or a line becomes a look-alike."""
    text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).replace("|", "\u00a6").replace("/*", "/\u2217")
    text = re.sub(r'(?<![^\s(\[])"', "\u201c", text).replace('"', "\u201d")
    return f'"{text}"' if len(text) <= longest else f'"{text[: longest - 1]}\u2026"'


FORMATS = [Format("quickstatements qs", _write, takes_vocabulary=True)]
