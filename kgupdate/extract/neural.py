"""The default way to read: a small transformer, window by window."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from kgupdate.entities.finder import NameSpan
from kgupdate.extract.candidate import Candidate
from kgupdate.extract.decode import decode_window
from kgupdate.extract.model import Model
from kgupdate.extract.naming import name_entities, unclearly_named
from kgupdate.extract.reconcile import reconcile
from kgupdate.extract.windows import Tagged, read_windows
from kgupdate.extract.words import Words

_WINDOWS_AT_ONCE = 200
"""About 25,000 words. Their vectors are held until the names in them are settled."""


class NeuralReader:
    def __init__(self, folder: Path) -> None:
        self._model = Model(folder)

    def candidates(self, words: Words, given: list[NameSpan] | None) -> list[Candidate]:
        return reconcile(self._of_each_window(words, given or []), words)

    def _of_each_window(self, words: Words, given: list[NameSpan]) -> Iterator[Candidate]:
        windows = read_windows(words, self._model)
        earlier: list[Tagged] = []
        while section := list(islice(windows, _WINDOWS_AT_ONCE)):
            tagged = [name for window in section for name in window.names]
            named = name_entities(words, given, earlier + tagged)
            unclear = unclearly_named(named, earlier + tagged, words)
            for window in section:
                for found in decode_window(window, words, named, self._model):
                    yield found._replace(clearly_named=unclear.isdisjoint((found.subject, found.object)))
            earlier = tagged
