"""Keep a store from loading its own facts as the user's. They would outlive a retraction, and confirm themselves."""

from kgupdate.errors import InputError
from kgupdate.graph.stored.lookup import revision_tokens
from kgupdate.graph.stored.minting import Minter
from kgupdate.graph.stored.model import Head
from kgupdate.records import digest
from kgupdate.sources import files
from kgupdate.sources.files import FilePath
from kgupdate.stores.base import Store

_FIRST_LINE_BYTES = 200


def export_mark(store: Store, head: Head) -> str:
    """An IRI for an export's first line. Stores may share a base, but the token of a first revision is random."""
    tokens = revision_tokens(store, Minter(head.base).numbered("revision", 1))
    return f"urn:kgupdate:store:{digest(*tokens)}"


def refuse_own_export(path: FilePath, store: Store, head: Head) -> None:
    with files.opened(path) as stream:
        first_line = stream.readline(_FIRST_LINE_BYTES)
    if b"urn:kgupdate:store:" in first_line and (mark := export_mark(store, head)).encode() in first_line:
        raise InputError(
            f"{files.shown(path)} is an export of this store, which has those facts already. "
            f"To make them your own data, which no review or retraction changes, take {mark} out of its first line"
        )
