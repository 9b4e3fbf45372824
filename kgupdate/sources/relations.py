"""Read a user's own relations from a Turtle file."""

from kgupdate.errors import at_place
from kgupdate.ontology import OF_MODELS, OwnRelations, Relation, read_relations
from kgupdate.sources import files
from kgupdate.sources.files import FilePath


def define_from(path: FilePath | None, into: OwnRelations = OF_MODELS, *, replace: bool = True) -> list[Relation]:
    if path is None:
        return []
    text = files.read_text(path)
    with at_place(str(path)):
        return into.define(read_relations(text), replace=replace)
