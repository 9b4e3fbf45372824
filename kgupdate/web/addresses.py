"""Where things are on this server. Under a base with a path, every address begins with that path."""

import re
from urllib.parse import quote, unquote, urlencode, urlsplit

from fastapi import Request

from kgupdate.sources.urls import is_on_the_web

_PLAIN_PATH = re.compile(r"(?!api/|static/)[a-z]+/[^/?#%]+")


def root_under(base: str) -> str:
    """Such as "/kg", or "" at the root of a host."""
    path = urlsplit(base).path.strip("/") if is_on_the_web(base) and base.endswith("/") else ""
    return path and f"/{quote(path, '/%')}"


def root_of(request: Request) -> str:
    root: str = request.state.root
    return root


def served_at(request: Request) -> str:
    """The front page's URL."""
    return f"{str(request.base_url).removesuffix('/')}{root_of(request)}/"


def without_root(path: str, root: str) -> str:
    """A proxy may have taken it off already."""
    for start in (root, unquote(root)):
        if f"{path}/".startswith(f"{start}/"):
            return path.removeprefix(start) or "/"
    return path


def path_of(iri: str, base: str) -> str:
    """Of the page that shows a minted IRI, or an entity of the user's."""
    if iri.startswith(base) and _PLAIN_PATH.fullmatch(iri, len(base)):
        return f"{root_under(base)}/{quote(iri.removeprefix(base))}"
    return f"{root_under(base)}/entity?{urlencode({'iri': iri})}"


def path_under(base: str, iri: str) -> str:
    """Of any IRI under the base. It never begins with "//", which would name a host."""
    return f"{root_under(base)}/{iri.removeprefix(base).lstrip('/')}"
