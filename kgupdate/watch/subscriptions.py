"""What to watch: URLs, folders and files, listed by hand or in an OPML file."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from lxml import etree

from kgupdate.errors import InputError, at_place
from kgupdate.sources import files
from kgupdate.sources.fields import Fields
from kgupdate.sources.files import FilePath
from kgupdate.sources.origin import Origin
from kgupdate.sources.urls import is_url, without_secrets
from kgupdate.sources.web.client import parsed_url

Watched = FilePath | Iterable[FilePath | Mapping[str, Any]]

FEED_INTERVAL, FOLDER_INTERVAL = 300, 5
_LOCATION = ["url", "path"]
_KEYS = [*_LOCATION, "interval", "follow_links"]


@dataclass(frozen=True, slots=True)
class Subscription:
    location: str
    interval: float
    follow_links: bool

    @property
    def name(self) -> str:
        return without_secrets(self.location) if is_url(self.location) else self.location


def subscriptions(sources: Watched, interval: float | None, follow_links: bool) -> list[Subscription]:
    """A source is a location, or a table with one and its own `interval` or `follow_links`."""
    found = {}
    for number, source in enumerate([sources] if isinstance(sources, str | PathLike) else sources, 1):
        with at_place(f"source {number}"):
            table = dict(source) if isinstance(source, Mapping) else {"url": str(source)}
            if unknown := set(table) - set(_KEYS):
                raise InputError(f"unknown setting {min(unknown)!r}; the settings are {', '.join(_KEYS)}")
            fields = Fields({"interval": interval, "follow_links": follow_links} | table)
            for location in _locations(fields.required(fields.first(_LOCATION))):
                seconds = _seconds(fields.raw("interval"), FEED_INTERVAL if is_url(location) else FOLDER_INTERVAL)
                found[location] = Subscription(location, seconds, fields.flag("follow_links"))
    if not found:
        raise InputError("nothing to watch: give feeds, folders or an OPML file, or list `sources` in kgupdate.toml")
    return list(found.values())


def _seconds(given: object, default: float) -> float:
    if given is not None and not (isinstance(given, int | float) and given > 0):
        raise InputError(f"the interval must be a number of seconds above 0, not {given!r}")
    return given or default


def _locations(location: str) -> Iterator[str]:
    if is_url(location):
        parsed_url(location)
        yield location
        return
    path = Path(location).expanduser()
    files.require(path)
    if path.is_file():
        with Origin.from_file(path) as origin:
            if origin.suffix == ".opml" or b"<opml" in origin.opening[:1_000]:
                yield from _feeds_in_opml(origin)
                return
    yield str(path.resolve())


def _feeds_in_opml(origin: Origin) -> Iterator[str]:
    """Such a list is often another's, so it can name no local file. Exports often have a bare & in a title."""
    data = re.sub(rb"&(?!#?\w+;)", b"&amp;", origin.whole(files.MAX_RECORD_BYTES).lstrip())
    try:
        tree = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{origin.name}: not valid OPML: {error.msg}") from None
    for outline in tree.iter("outline"):
        if url := Fields(dict(outline.attrib)).word("xml_url") or outline.get("xmlurl"):
            url = re.sub(r"^feed://", "http://", url)
            with at_place(f"{origin.name}, line {outline.sourceline}"):
                parsed_url(url)
            yield url
