"""Keep an RDF knowledge graph up to date from a stream of documents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgupdate.errors import KgupdateError

if TYPE_CHECKING:
    from kgupdate.attributes.extractor import AttributeExtractor
    from kgupdate.extract.extractor import Extractor
    from kgupdate.knowledge_graph import KnowledgeGraph
    from kgupdate.records import Document, Entity, Mention
    from kgupdate.sources.documents import read_documents
    from kgupdate.sources.origin import ReadOptions
    from kgupdate.training.attributes.patterns import train_attributes
    from kgupdate.training.evaluation import evaluate
    from kgupdate.training.from_labels import train_labels
    from kgupdate.training.wikipedia.train import train_wikipedia
    from kgupdate.training.word_vectors import train_vectors
    from kgupdate.web.server import serve

__version__ = "0.1.0"
__all__ = [
    "AttributeExtractor",
    "Document",
    "Entity",
    "Extractor",
    "KgupdateError",
    "KnowledgeGraph",
    "Mention",
    "ReadOptions",
    "evaluate",
    "read_documents",
    "serve",
    "train_attributes",
    "train_labels",
    "train_vectors",
    "train_wikipedia",
]

# Imported on first use, so that `kgupdate --help` loads nothing heavy.
_HOMES = {
    "Document": "records",
    "Entity": "records",
    "Mention": "records",
    "Extractor": "extract.extractor",
    "KnowledgeGraph": "knowledge_graph",
    "ReadOptions": "sources.origin",
    "read_documents": "sources.documents",
    "serve": "web.server",
    "AttributeExtractor": "attributes.extractor",
    "train_attributes": "training.attributes.patterns",
    "evaluate": "training.evaluation",
    "train_labels": "training.from_labels",
    "train_vectors": "training.word_vectors",
    "train_wikipedia": "training.wikipedia.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kgupdate' has no attribute {name!r}")
    return getattr(import_module(f"kgupdate.{_HOMES[name]}"), name)
