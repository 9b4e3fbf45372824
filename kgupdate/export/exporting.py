"""Find a format by its name, and run it."""

import logging
import pkgutil
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

from kgupdate.errors import InputError
from kgupdate.export import formats
from kgupdate.export.job import Format, Job, Unmatched
from kgupdate.export.output import is_filled, written
from kgupdate.export.selection import Filters, plain_name, select
from kgupdate.graph.looking.views import memory_of
from kgupdate.graph.stored.lookup import read_head
from kgupdate.sources.files import FilePath, format_suffix
from kgupdate.stores.base import Store


class Exported(NamedTuple):
    format: str
    revision: int
    """The store's when the export began. The next one can go on from it."""
    facts: int
    quads: int
    """Counted in place of facts, where records are copied."""
    unmatched: int


@cache
def all_formats() -> list[Format]:
    modules = (import_module(f"{formats.__name__}.{found.name}") for found in pkgutil.iter_modules(formats.__path__))
    return [declared for module in modules for declared in module.FORMATS]


def format_named(name: str) -> Format:
    for known in all_formats():
        if plain_name(name) in map(plain_name, known.names.split()):
            return known
    problem = f"unknown format {name!r}" if name else "no format is named"
    raise InputError(f"{problem}; --format takes {', '.join(known.name for known in all_formats())}")


def export(
    store: Store,
    out: FilePath | BinaryIO,
    name: str | None,
    filters: Filters,
    vocabulary: str | None = None,
    on_unmatched: Callable[[Unmatched], None] | None = None,
    on_progress: Callable[[int], None] | None = None,
) -> Exported:
    chosen = format_named(name or (format_suffix(out) if isinstance(out, str | PathLike) else ""))
    if vocabulary and not chosen.takes_vocabulary:
        mapped = ", ".join(known.name for known in all_formats() if known.takes_vocabulary)
        raise InputError(f"{chosen.name} is in kgupdate's own vocabulary; --vocabulary goes with {mapped}")
    if isinstance(out, str | PathLike) and Path(out).resolve().is_relative_to(Path(store.location).resolve()):
        raise InputError(f"{out} is inside the store's folder, which an export could damage; write it elsewhere")
    memory = memory_of(store)
    selection = select(filters, memory, since_revision=chosen.since_revision)
    with written(out) if isinstance(out, str | PathLike) else nullcontext(out) as stream:
        job = Job(store, memory.head, selection, stream, vocabulary, on_unmatched or _ignore, on_progress or _ignore)
        chosen.write(job)
        stream.flush()
        # A server that has lost its data must not take last night's backup with it.
        if isinstance(out, str | PathLike) and _is_empty_backup(chosen, job) and is_filled(out):
            raise InputError(f"the store {store.location} is empty, so {out} is left as it was; check --store")
    if (read_head(store) or job.head).revision != job.head.revision:
        logging.getLogger("kgupdate").warning("the store was written to meanwhile; the export may hold some of that")
    return Exported(chosen.name, job.head.revision, job.facts, job.quads, job.unmatched)


def _is_empty_backup(chosen: Format, job: Job) -> bool:
    return chosen.is_backup and job.selection.is_everything and not job.quads


def _ignore(_: object) -> None:
    pass
