"""Two stores behind one interface."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from kgupdate.errors import StoreError
from kgupdate.stores.base import Store
from kgupdate.stores.embedded import EmbeddedStore


def open_store(
    location: str | PathLike[str],
    *,
    create: bool = True,
    reference: str | None = None,
    contact: str | None = None,
    **connection: Any,
) -> Store:
    """A URL is a SPARQL endpoint, and `connection` has the options of `RemoteStore`. Anything else is a folder.

    `reference` is the URL of an endpoint that is only read. It is given none of the store's credentials.
    """
    consulted = None
    if reference:  # first, so that a bad URL leaves no new folder behind
        from kgupdate.stores.reference import Reference

        consulted = Reference(reference, contact=contact)
    store = _open(location, create, connection)
    store.reference = consulted
    return store


def _open(location: str | PathLike[str], create: bool, connection: dict[str, Any]) -> Store:
    if "://" in str(location):
        from kgupdate.stores.remote import RemoteStore  # SPARQLWrapper is slow to import

        return RemoteStore(str(location), **connection)
    if re.match(r"https?:|[\w.-]+:\d+(/|$)", str(location)):
        raise StoreError(f"{location} looks like a server; write it like http://localhost:3030/kg")
    return EmbeddedStore(Path(location).expanduser(), create=create)
