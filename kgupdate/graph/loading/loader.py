"""Put existing RDF into a store."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad

from kgupdate.errors import InputError
from kgupdate.graph.loading import backups
from kgupdate.graph.loading.backups import Backup
from kgupdate.graph.loading.own_exports import refuse_own_export
from kgupdate.graph.loading.superseding import ItemRevisions
from kgupdate.graph.stored.journal import RECORDS_GRAPHS
from kgupdate.graph.stored.lookup import read_head
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.sources import files
from kgupdate.sources.files import FilePath
from kgupdate.sources.rdf import read_quads
from kgupdate.stores.base import Store, in_groups
from kgupdate.stores.sparql import fill, quad_blocks

_QUADS_AT_ONCE = 200_000
_LOADED_GRAPH = NamedNode("urn:kgupdate:loaded")


class _CheckedFile:
    """A file that has been read through once, and what it was found to hold."""

    def __init__(self, path: FilePath) -> None:
        self.path = path
        self.backup: Backup | None = None
        self.items = ItemRevisions()
        for quad in read_quads(path):
            graph = quad.graph_name
            if isinstance(graph, DefaultGraph):
                self.items.note(quad)
            # What `watch` remembers of its sources may be there before any record is.
            elif graph in RECORDS_GRAPHS and (self.backup or not str(quad.subject).startswith("<urn:kgupdate:")):
                self.backup = self.backup or Backup(files.shown(path))
                self.backup.note(quad)
        if self.backup:
            self.backup.check()


def load(store: Store, paths: Sequence[FilePath], graph: NamedNode | None, on_progress: Callable[[int], None]) -> int:
    """Every file is checked before anything is written, so a syntax error leaves the store as it was."""
    if graph in RECORDS_GRAPHS:
        raise InputError(f"the graph {graph} is kgupdate's own; choose another")
    checked = list(map(_CheckedFile, paths))
    backup = _sole_backup(checked)
    if not backup and (head := read_head(store)):
        for path in paths:
            refuse_own_export(path, store, head)
    with backups.restoring(store, backup) if backup else nullcontext(False) as was_written:
        target = graph or (_LOADED_GRAPH if _hides_default_graph(store) else DefaultGraph())
        total = 0
        for file in sorted(checked, key=lambda file: file.backup is not None):  # a backup's head must come last
            _remove_outdated(store, file, target)
            for count in _insert(store, _placed(read_quads(file.path), target), again=was_written):
                total += count
                on_progress(total)
    return total


def _sole_backup(checked: Iterable[_CheckedFile]) -> Backup | None:
    found = [file.backup for file in checked if file.backup]
    if len(found) > 1:
        raise InputError(f"{found[0].name} and {found[1].name} both hold a kgupdate store's records; restore just one")
    return found[0] if found else None


def _remove_outdated(store: Store, file: _CheckedFile, graph: NamedNode | DefaultGraph) -> None:
    if not file.backup and (count := file.items.remove_earlier(store, graph)):
        message = "%s has a later revision of %s of the store's items, and replaces their statements"
        logging.getLogger("kgupdate").warning(message, files.shown(file.path), f"{count:,}")


def _placed(quads: Iterator[Quad], target: NamedNode | DefaultGraph) -> Iterator[Quad]:
    for quad in quads:
        graph = quad.graph_name
        if isinstance(graph, DefaultGraph):
            yield quad if graph == target else Quad(quad.subject, quad.predicate, quad.object, target)
        elif quad.predicate == KG.confidence:
            yield Quad(quad.subject, quad.predicate, backups.deletable(quad.object), graph)
        else:
            yield quad


def _insert(store: Store, quads: Iterator[Quad], *, again: bool) -> Iterator[int]:
    """Yields how many quads each step wrote.

    A blank node's label holds within one request, so all quads with one go last and together, as does a store's head.
    If they were written before, they aren't written `again`, since the blank nodes would be new ones.
    """
    last: list[Quad] = []
    for group in in_groups(quads, _QUADS_AT_ONCE):
        ground: list[Quad] = []
        for quad in group:
            subject = quad.subject
            waits = subject == KG.store or BlankNode in (type(subject), type(quad.object), type(quad.graph_name))
            (last if waits else ground).append(quad)
        store.insert_many(ground)
        yield len(ground)
    if last and not again:
        store.insert(last)
    yield len(last)


def _hides_default_graph(store: Store) -> bool:
    """With Fuseki's `unionDefaultGraph`, what goes into the default graph is never seen again."""
    probe = quad_blocks([Quad(_LOADED_GRAPH, KG.token, Literal("probe"))])
    store.update(fill("insert", quads=probe))
    try:
        return not store.query(fill("visible", quads=probe))
    finally:
        store.update(fill("delete", quads=probe))
