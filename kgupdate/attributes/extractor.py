"""The extractor of open attributes: a document in, its triples out."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from kgupdate.attributes.denials import is_asserted
from kgupdate.attributes.patterns.matching import Matcher
from kgupdate.attributes.patterns.model import PATTERNS, PatternModel
from kgupdate.attributes.patterns.parsing import parsed
from kgupdate.attributes.tagger import TAGGER, Tagger
from kgupdate.attributes.triples import Triple, checked_language
from kgupdate.errors import InputError, ModelError
from kgupdate.extract.manifest import Manifest
from kgupdate.records import Document, digest
from kgupdate.sources.files import FilePath

SHIPPED = Path(__file__).parent / "model"
_FILE_OF_METHOD = {"tagger": TAGGER, "patterns": PATTERNS}


class AttributeExtractor:
    """Finds (object, attribute, value) triples in English ("en") or Japanese ("ja"), with no list of relations.

    `method` is "tagger" or the published "patterns"; the default is the first of these that the `model` folder holds.
    `threshold` is the least confidence reported. The model is loaded when the first document is read.
    """

    def __init__(
        self,
        language: str,
        *,
        method: str | None = None,
        model: FilePath | None = None,
        threshold: float | None = None,
    ) -> None:
        self.language = checked_language(language)
        self.folder = Path(model) if model else SHIPPED / self.language
        self.method = _method_in(self.folder, method)
        if self.method == "tagger":
            manifest = Manifest.read(self.folder)
            self.version, usual = manifest.version, manifest.threshold
            self._require_language(self.version.split("-")[1])  # as in "tagger-en-5c1e"
        else:
            self.version, usual = f"patterns-{self.language}-{digest((self.folder / PATTERNS).read_bytes())[:10]}", 0
        self.threshold = usual if threshold is None else threshold

    def __getstate__(self) -> dict[str, Any]:
        """Each worker process loads the model for itself."""
        return {name: value for name, value in vars(self).items() if name != "_find"}

    def fingerprint(self, document: Document) -> str:
        """Changes whenever reading the document again could give something else."""
        return digest(document.id, document.version, self.version, self.threshold)

    def extract(self, document: Document | str) -> list[Triple]:
        """The triples in a document, or in a bare text, in text order."""
        if isinstance(document, str):
            document = Document(digest(document), document)
        found = (
            triple for triple in self._find(document) if triple.confidence >= self.threshold and is_asserted(triple)
        )
        return sorted(found, key=lambda triple: (triple.attribute.start, triple.value.start, triple.object.start))

    def lines(self, document: Document) -> list[dict[str, Any]]:
        """Its triples, as the `attributes` command prints them."""
        return [
            {
                "document": document.id,
                "object": triple.object.text,
                "attribute": triple.attribute.text,
                "value": triple.value.text,
                "start": triple.value.start,
                "end": triple.value.end,
                "sentence": triple.sentence,
                "confidence": triple.confidence,
            }
            for triple in self.extract(document)
        ]

    @cached_property
    def _find(self) -> Callable[[Document], Iterable[Triple]]:
        if self.method == "tagger":
            tagger = Tagger(self.folder, self.language, Manifest.read(self.folder).confidence)
            return lambda document: tagger.triples(document.content)
        matcher = Matcher(PatternModel.read(self.folder))
        self._require_language(matcher.model.language)
        return lambda document: matcher.triples(parsed(document, self.language))

    def _require_language(self, language: str) -> None:
        if language != self.language:
            raise ModelError(f"{self.folder} holds a model for the language {language!r}, not {self.language!r}")


def _method_in(folder: Path, asked: str | None) -> str:
    if asked and asked.lower() not in _FILE_OF_METHOD:
        raise InputError(f"the method must be 'tagger' or 'patterns', not {asked!r}")
    wanted = [asked.lower()] if asked else list(_FILE_OF_METHOD)
    for method in wanted:
        if (folder / _FILE_OF_METHOD[method]).is_file():
            return method
    missing = " or ".join(_FILE_OF_METHOD[method] for method in wanted)
    raise ModelError(f"{folder} has no {missing}; `kgupdate train attributes` makes a model of patterns")
