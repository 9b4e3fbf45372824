"""Choose the sentences that the encoder reads. Most of an article states no fact, and the gate can tell."""

import numpy as np
from numpy.typing import NDArray

from kgupdate.extract.features import Floats, GateInput
from kgupdate.extract.model import Model
from kgupdate.extract.words import Words

_BAR = 0.13
"""The highest that cost no F1."""
_NAME_BAR = 0.5
_WORDS_AT_ONCE = 20_000


def worth_reading(words: Words, model: Model) -> NDArray[np.bool_]:
    """For each word, whether its sentence may state a fact, or tells whom such a sentence is about."""
    if model.manifest.added:  # the gate knows the built-in relations alone
        return np.ones(len(words), dtype=np.bool_)
    scores = _scores(words, model)
    value, distant, name = np.maximum.reduceat(scores, words.sentence_starts).T
    wanted: NDArray[np.bool_] = value > _BAR

    naming = np.flatnonzero(name > _NAME_BAR)
    antecedents = np.searchsorted(naming, np.flatnonzero(wanted & (distant > _BAR))) - 1
    wanted[naming[antecedents[antecedents >= 0]]] = True

    # A name is usually given in full the first time.
    introduced: dict[str, int] = {}
    for word in np.flatnonzero(scores[:, 2] > _NAME_BAR).tolist():
        sentence = words.sentence_number(word)
        first = introduced.setdefault(words.forms[word], sentence)
        wanted[first] |= wanted[sentence] and words.forms[word][0].isupper()
    return np.repeat(wanted, np.diff([*words.sentence_starts, len(words)]))


def _scores(words: Words, model: Model) -> Floats:
    parts = (words.forms[start : start + _WORDS_AT_ONCE] for start in range(0, len(words), _WORDS_AT_ONCE))
    return np.concatenate([model.skim(GateInput.from_encoder_input(model.vocabulary.encode(part))) for part in parts])
