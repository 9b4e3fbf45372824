"""Put what a watched source has into the store."""

from kgupdate.extract.extractor import Extractor
from kgupdate.graph.curation.retraction import without_retracted
from kgupdate.graph.intake.run import Run
from kgupdate.graph.intake.versions import reverted
from kgupdate.graph.looking.summary import Summary
from kgupdate.graph.writing.writer import Writer
from kgupdate.records import Document
from kgupdate.stores.base import Store


class Intake:
    def __init__(self, store: Store, base: str | None, extractor: Extractor) -> None:
        self.store, self.extractor, self._base = store, extractor, base

    def record(self, documents: list[Document], *, live: bool) -> Summary:
        """A retracted story stays out, though its feed still carries it.

        What a `live` source has is the latest version, even if the store knows it as an earlier one.
        """
        documents = without_retracted(self.store, documents)
        if live and (ids := reverted(self.store, documents)):
            Writer(self.store, self._base).revise(lambda batch: list(map(batch.retract, ids)))
        return Run(self.store, self._base).read(documents, self.extractor)
