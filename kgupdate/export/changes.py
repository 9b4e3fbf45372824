"""Read from the journal which records have changed."""

from collections.abc import Iterator

from kgupdate.errors import InputError
from kgupdate.export.job import Job
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.minting import Minter
from kgupdate.graph.stored.model import number_of
from kgupdate.stores.base import in_groups

_REVISIONS_AT_ONCE = 20


def touched_since(job: Job) -> Iterator[str]:
    """The journal's words for the revisions after the selected one. A word may come several times."""
    for numbers in in_groups(range((job.selection.revision or 0) + 1, job.head.revision + 1), _REVISIONS_AT_ONCE):
        revisions = [Minter(job.head.base).numbered("revision", number) for number in numbers]
        rows = lookup.select_for(job.store, "journal", "revisions", lookup.nodes(revisions))
        if unnoted := set(revisions).difference(row["revision"].value for row in rows):
            raise InputError(
                f"revision {min(map(number_of, unnoted))} doesn't say what it changed; export all, since revision 0"
            )
        for row in rows:
            yield from row["words"].value.split()
