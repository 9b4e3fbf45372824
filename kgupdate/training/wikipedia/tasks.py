"""What a worker does with a batch of pages. It needs nothing but its arguments, so it may be on any machine."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from kgupdate.entities.text import lower_words
from kgupdate.records import Document
from kgupdate.training import distant
from kgupdate.training.distant import KnownSubject
from kgupdate.training.labels import LabelledDocument, labelled_record
from kgupdate.training.linear_examples import linear_examples
from kgupdate.training.wikipedia import markup
from kgupdate.training.wikipedia.dumps import Page, normal_title
from kgupdate.training.wikipedia.infoboxes import Mapping, read_subject

_SILENT_PARAGRAPHS = 2
"""Of each article, so many that name its subject and state no fact. The neural model needs such examples."""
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
    subjects, broken = list[KnownSubject | None](), list[str]()
    for page in pages:
        with _noting_failure(page, broken):
            subjects.append(read_subject(page.title, markup.infoboxes(page.text), mapping))
    return list(filter(None, subjects)), broken


def label_articles(articles: Sequence[Article], recipe: Recipe, with_corpus: bool) -> tuple[Labelled, list[str]]:
    """Also returns the titles of the pages that broke the parser."""
    passages, corpus, broken = list[LabelledDocument](), list[str](), list[str]()
    for article in articles:
        paragraphs = {raw: markup.rough_text(raw) for raw in markup.paragraphs(article.page.text)}
        if with_corpus:
            corpus += (" ".join(lower_words(rough)) for rough in paragraphs.values())
        with _noting_failure(article.page, broken):
            passages += list(_passages(article, paragraphs, recipe))
    examples = linear_examples(passages, with_unrelated=recipe.with_unrelated) if recipe.linear else []
    counts = Counter(passages=sum(bool(passage.facts) for passage in passages))
    records = [json.dumps(labelled_record(passage)) for passage in passages]
    return Labelled(records, list(map(json.dumps, examples)), "\n".join(corpus), counts), broken


@contextmanager
def _noting_failure(page: Page, broken: list[str]) -> Iterator[None]:
    try:
        yield
    except Exception:  # among millions of pages, one must not end the job, whatever it sets off
        broken.append(page.title)


def _passages(article: Article, paragraphs: dict[str, str], recipe: Recipe) -> Iterator[LabelledDocument]:
    """`paragraphs` has the rough text of each, by its wikitext. Only those that may be wanted are parsed."""
    title, subjects = article.page.title, _as_named_in(article)
    silent_wanted = 0 if recipe.linear else _SILENT_PARAGRAPHS
    for number, (raw, rough) in enumerate(paragraphs.items()):
        named = [subject for subject in subjects if any(name in rough for name in subject.entity.names)]
        lower = rough.lower()
        promising = any(value.may_be_in(lower) for subject in named for value in subject.values)
        if not promising and not (silent_wanted and any(subject.entity.id == title for subject in named)):
            continue
        text = " ".join(markup.plain_text(markup.parse(raw)).split())
        labelled = distant.label(Document(f"{title}#{number}", text), named, recipe.mapping.names)
        if labelled and (labelled.facts or silent_wanted):
            silent_wanted -= 0 if labelled.facts else 1
            yield labelled


def _as_named_in(article: Article) -> list[KnownSubject]:
    """Its own subject also goes by their surname, and the others by the text of its links."""
    page, subjects = article
    by_id = {
        subject.entity.id: subject.with_surname() if title == page.title else subject
        for title, subject in subjects.items()
    }
    if subjects.keys() - {page.title}:
        for target, text in _LINK.findall(page.text):
            if (linked := subjects.get(normal_title(target))) and (text or target)[0].isupper():
                by_id[linked.entity.id] = by_id[linked.entity.id].also_named((text or target).replace("''", ""))
    return list(by_id.values())
