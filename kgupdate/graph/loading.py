"""Put existing RDF into a store."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad, RdfFormat, parse

from kgupdate.errors import InputError
from kgupdate.graph.lookup import read_head
from kgupdate.graph.vocabulary import INTERNAL, KG
from kgupdate.sources import files
from kgupdate.sources.files import FilePath
from kgupdate.stores.base import Store
from kgupdate.stores.sparql import fill, quad_blocks

_QUADS_PER_REQUEST = 10_000
_LOADED_GRAPH = NamedNode("urn:kgupdate:loaded")
_SUFFIXES = {".owl": "rdf", ".json": "jsonld", ".turtle": "ttl", ".ntriples": "nt", ".nquads": "nq"}


def load(store: Store, paths: Sequence[FilePath], graph: NamedNode | None, on_progress: Callable[[int], None]) -> int:
    """Every file is checked before anything is written, so a syntax error leaves the store as it was."""
    written_to = read_head(store) is not None
    for path in paths:
        for quad in _quads(path):
            if written_to and quad.graph_name == INTERNAL:
                raise InputError(f"{path} is a copy of a kgupdate store; load it into an empty one")
    target = graph or (_LOADED_GRAPH if _hides_default_graph(store) else DefaultGraph())
    total = 0
    for path in paths:
        placed = (
            Quad(quad.subject, quad.predicate, quad.object, target)
            if isinstance(quad.graph_name, DefaultGraph)
            else quad
            for quad in _quads(path)
        )
        for chunk in _chunks(placed):
            store.insert(chunk)
            total += len(chunk)
            on_progress(total)
    return total


def _quads(path: FilePath) -> Iterator[Quad]:
    suffix = files.format_suffix(path)
    syntax = RdfFormat.from_extension(_SUFFIXES.get(suffix, suffix[1:]))
    if syntax is None:
        raise InputError(f"{files.shown(path)}: the name must end in .ttl, .nt, .nq, .trig, .rdf or .jsonld")
    with files.opened(path) as stream:
        if stream.read(3) != b"\xef\xbb\xbf":
            stream.seek(0)
        try:
            yield from parse(stream, syntax, base_iri=Path(path).resolve().as_uri(), rename_blank_nodes=True)
        except SyntaxError as error:
            raise InputError(f"{path}: not valid {syntax.name}: {error.msg}") from None


def _chunks(quads: Iterator[Quad]) -> Iterator[list[Quad]]:
    """A blank node's label holds within one request, so all quads with one go together, at the end."""
    with_blanks: list[Quad] = []
    while chunk := list(islice(quads, _QUADS_PER_REQUEST)):
        ground: list[Quad] = []
        for quad in chunk:
            (with_blanks if any(isinstance(term, BlankNode) for term in quad) else ground).append(quad)
        if ground:
            yield ground
    if with_blanks:
        yield with_blanks


def _hides_default_graph(store: Store) -> bool:
    """With Fuseki's `unionDefaultGraph`, what goes into the default graph is never seen again."""
    probe = quad_blocks([Quad(_LOADED_GRAPH, KG.token, Literal("probe"))])
    store.update(fill("insert", quads=probe))
    try:
        return not store.query(fill("visible", quads=probe))
    finally:
        store.update(fill("delete", quads=probe))
