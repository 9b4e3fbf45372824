"""Unlabelled text for the teacher to label, without the texts that a model will be measured on."""

import re
from collections.abc import Iterable, Iterator

from kgupdate.records import Document

_SHARED_LETTERS = {"en": 40, "ja": 20}


def texts_apart_from(documents: Iterable[Document], held_out: Iterable[Document], language: str) -> Iterator[str]:
    """The texts, less each whose id begins a held-out one, and each paragraph that shares a long run with one."""
    size, articles, runs = _SHARED_LETTERS[language], set(), set[str]()
    for document in held_out:
        articles.add(document.id.rpartition(".")[0])
        runs.update(_runs(document.content, size))
    for document in documents:
        if document.id not in articles:
            yield "\n".join(line for line in document.content.splitlines() if runs.isdisjoint(_runs(line, size)))


def _runs(text: str, size: int) -> Iterator[str]:
    letters = re.sub(r"\W", "", text)
    return (letters[start : start + size] for start in range(len(letters) - size + 1))
