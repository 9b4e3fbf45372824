"""Stream the articles and redirects of a MediaWiki XML dump."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import mwxml

from kgupdate.sources import files
from kgupdate.sources.files import FilePath

_REDIRECT = re.compile(r"\s*#REDIRECT\s*:?\s*\[\[([^]|]+)", re.IGNORECASE)
_LINK_TARGET = re.compile(r"\[\[([^][|#:]+)(?:#[^]|]*)?[]|]")


class Page(NamedTuple):
    title: str
    text: str
    redirect: str | None = None
    """Its target, with the section if it leads to one."""

    @property
    def link_targets(self) -> set[str]:
        return set(map(normal_title, _LINK_TARGET.findall(self.text)))


def normal_title(title: str) -> str:
    title = " ".join(title.replace("_", " ").split())
    return title[:1].upper() + title[1:]


def read_pages(path: FilePath) -> Iterator[Page]:
    """The latest revision of each page of the main namespace."""
    with files.opened(path) as stream:
        for page in mwxml.Dump.from_file(stream).pages:
            text = ""
            for revision in page:
                text = revision.text or ""
            if page.namespace == 0:
                target = found[1] if (found := _REDIRECT.match(text)) else page.redirect
                yield Page(page.title, "" if target else text, target and normal_title(target))
