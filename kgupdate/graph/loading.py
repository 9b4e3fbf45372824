"""Put existing RDF into a store."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad

from kgupdate.errors import InputError
from kgupdate.graph import backups
from kgupdate.graph.backups import Backup
from kgupdate.graph.journal import RECORDS_GRAPHS
from kgupdate.graph.lookup import read_head
from kgupdate.graph.vocabulary import KG
from kgupdate.sources import files
from kgupdate.sources.files import FilePath
from kgupdate.sources.rdf import read_quads
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill, quad_blocks

_QUADS_AT_ONCE = 200_000
_LOADED_GRAPH = NamedNode("urn:kgupdate:loaded")


def load(store: Store, paths: Sequence[FilePath], graph: NamedNode | None, on_progress: Callable[[int], None]) -> int:
    """Every file is checked before anything is written, so a syntax error leaves the store as it was."""
    if graph in RECORDS_GRAPHS:
        raise InputError(f"the graph {graph} is kgupdate's own; choose another")
    found = [backup for path in paths if (backup := _backup_in(path))]
    if len(found) > 1:
        raise InputError(f"{found[0].name} and {found[1].name} both hold a kgupdate store's records; restore just one")
    if not found:
        read_head(store)
    with backups.restoring(store, found[0]) if found else nullcontext(False) as is_written:
        target = graph or (_LOADED_GRAPH if _hides_default_graph(store) else DefaultGraph())
        total, held_back = 0, list[Quad]()
        for chunk in _chunks((quad for path in paths for quad in _placed(read_quads(path), target)), held_back):
            store.insert_many(chunk)
            total += len(chunk)
            on_progress(total)
        if held_back and not is_written:  # blank nodes would be new again
            store.insert(held_back)
    return total + len(held_back)


def _backup_in(path: FilePath) -> Backup | None:
    backup = None
    for quad in read_quads(path):
        # What `watch` remembers of its sources may be there before any record is.
        if quad.graph_name in RECORDS_GRAPHS and (backup or not str(quad.subject).startswith("<urn:kgupdate:")):
            backup = backup or Backup(files.shown(path))
            backup.note(quad)
    if backup:
        backup.check()
    return backup


def _placed(quads: Iterator[Quad], target: NamedNode | DefaultGraph) -> Iterator[Quad]:
    for quad in quads:
        graph = quad.graph_name
        if isinstance(graph, DefaultGraph):
            yield quad if graph == target else Quad(quad.subject, quad.predicate, quad.object, target)
        elif quad.predicate == KG.confidence:
            yield Quad(quad.subject, quad.predicate, backups.deletable(quad.object), graph)
        else:
            yield quad


def _chunks(quads: Iterator[Quad], held_back: list[Quad]) -> Iterator[list[Quad]]:
    """A blank node's label holds within one request, so all quads with one are held back, as is a store's head."""
    while chunk := list(islice(quads, _QUADS_AT_ONCE)):
        ground: list[Quad] = []
        for quad in chunk:
            subject = quad.subject
            waits = subject == KG.store or BlankNode in (type(subject), type(quad.object), type(quad.graph_name))
            (held_back if waits else ground).append(quad)
        if ground:
            yield ground


def _hides_default_graph(store: Store) -> bool:
    """With Fuseki's `unionDefaultGraph`, what goes into the default graph is never seen again."""
    probe = quad_blocks([Quad(_LOADED_GRAPH, KG.token, Literal("probe"))])
    store.update(fill("insert", quads=probe))
    try:
        return not store.query(fill("visible", quads=probe))
    finally:
        store.update(fill("delete", quads=probe))
