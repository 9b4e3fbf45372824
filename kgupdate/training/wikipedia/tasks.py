"""What a worker does with a batch of pages. It needs nothing but its arguments, so it may be on any machine."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from kgupdate.entities.text import lower_words
from kgupdate.records import Document
from kgupdate.training import distant
from kgupdate.training.distant import KnownSubject
from kgupdate.training.labels import LabelledDocument, labelled_record
from kgupdate.training.linear_examples import linear_examples
from kgupdate.training.wikipedia import markup
from kgupdate.training.wikipedia.dumps import Page, normal_title
from kgupdate.training.wikipedia.infoboxes import Mapping, read_subject

T = TypeVar("T")

_SILENT_PARAGRAPHS = 2
_LINK = re.compile(r"\[\[([^][|#]+)[^][|]*(?:\|([^][]+))?\]\]")


class Recipe(NamedTuple):
    mapping: Mapping
    linear: bool
    """The linear extractor learns from parsed sentences, and the neural one from whole paragraphs."""
    with_unrelated: bool


class Article(NamedTuple):
    page: Page
    subjects: dict[str, KnownSubject]
    """Its own, and those that it links to, by the title that it uses."""


class Labelled(NamedTuple):
    """Passages and examples are JSON already, so that the one process which gathers them has little to do."""

    passages: list[str]
    examples: list[str]
    corpus: str
    counts: Counter[str]


def read_infoboxes(pages: Sequence[Page], mapping: Mapping) -> tuple[list[KnownSubject], list[str]]:
    """Also returns the titles of the pages that broke the parser."""
    broken: list[str] = []
    subjects = (
        _guarded(page, broken, partial(read_subject, page.title, markup.infoboxes(page.text), mapping))
        for page in pages
    )
    return list(filter(None, subjects)), broken


def label_articles(articles: Sequence[Article], recipe: Recipe, with_corpus: bool) -> tuple[Labelled, list[str]]:
    passages, corpus, broken = list[LabelledDocument](), list[str](), list[str]()
    for page, subjects in articles:
        paragraphs = {raw: markup.rough_text(raw) for raw in markup.paragraphs(page.text)}
        corpus += (" ".join(lower_words(rough)) for rough in paragraphs.values() if with_corpus)
        passages += _guarded(page, broken, partial(list, _passages(page, paragraphs, subjects, recipe))) or ()
    examples = linear_examples(passages, with_unrelated=recipe.with_unrelated) if recipe.linear else []
    counts = Counter(passages=sum(bool(passage.facts) for passage in passages))
    records = [json.dumps(labelled_record(passage)) for passage in passages]
    return Labelled(records, list(map(json.dumps, examples)), "\n".join(corpus), counts), broken


def _guarded(page: Page, broken: list[str], read: Callable[[], T]) -> T | None:
    try:
        return read()
    except Exception:  # among millions of pages, one must not end the job, whatever it sets off
        broken.append(page.title)
        return None


def _passages(
    page: Page, paragraphs: dict[str, str], subjects: dict[str, KnownSubject], recipe: Recipe
) -> Iterator[LabelledDocument]:
    by_id = {
        subject.entity.id: subject.with_surname() if title == page.title else subject
        for title, subject in subjects.items()
    }
    for target, text in _LINK.findall(page.text) if len(subjects) > (page.title in subjects) else ():
        if (linked := subjects.get(normal_title(target))) and (text or target)[0].isupper():
            by_id[linked.entity.id] = by_id[linked.entity.id].also_named((text or target).replace("''", ""))
    silent = 0 if recipe.linear else _SILENT_PARAGRAPHS
    for number, (raw, rough) in enumerate(paragraphs.items()):
        named = [subject for subject in by_id.values() if any(name in rough for name in subject.entity.names)]
        lower = rough.lower()
        promising = any(value.may_be_in(lower) for subject in named for value in subject.values)
        if not promising and not (silent and any(subject.entity.id == page.title for subject in named)):
            continue
        text = " ".join(markup.plain_text(markup.parse(raw)).split())
        labelled = distant.label(Document(f"{page.title}#{number}", text), named, recipe.mapping.names)
        if labelled and (labelled.facts or silent):
            silent -= not labelled.facts
            yield labelled
