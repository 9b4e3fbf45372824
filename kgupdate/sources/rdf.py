"""Read an RDF file."""

from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, parse

from kgupdate.errors import InputError
from kgupdate.sources import files
from kgupdate.sources.files import FilePath

_SUFFIXES = {".owl": "rdf", ".json": "jsonld", ".turtle": "ttl", ".ntriples": "nt", ".nquads": "nq"}


def syntax_of(path: FilePath) -> RdfFormat | None:
    suffix = files.format_suffix(path)
    return RdfFormat.from_extension(_SUFFIXES.get(suffix, suffix[1:]))


def read_quads(path: FilePath) -> Iterator[Quad]:
    syntax = syntax_of(path)
    if syntax is None:
        raise InputError(f"{files.shown(path)}: the name must end in .ttl, .nt, .nq, .trig, .rdf or .jsonld")
    with files.opened(path) as stream:
        try:
            yield from parse(stream, syntax, base_iri=Path(path).resolve().as_uri(), rename_blank_nodes=True)
        except SyntaxError as error:
            raise InputError(f"{path}: not valid {syntax.name}: {error.msg}") from None
