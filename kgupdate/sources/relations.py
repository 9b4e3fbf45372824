"""Read a user's own relations from a Turtle file."""

from kgupdate.errors import InputError
from kgupdate.ontology import Relation, define, read_relations
from kgupdate.sources import files
from kgupdate.sources.files import FilePath


def define_from(path: FilePath | None, *, replace: bool = True) -> list[Relation]:
    if path is None:
        return []
    text = files.read_text(path)
    try:
        return define(read_relations(text), replace=replace)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
