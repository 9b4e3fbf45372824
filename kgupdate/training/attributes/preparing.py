"""Turn labelled and unlabelled texts into material for training."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer
from torch import nn

from kgupdate.attributes.links import Link
from kgupdate.attributes.patterns.parsing import parsed
from kgupdate.attributes.tagger import tokenizer_for
from kgupdate.attributes.tokens import OWN_WORDS, Tokens, Word
from kgupdate.attributes.triples import KINDS, Term
from kgupdate.extract.features import Integers, Vocabulary
from kgupdate.extract.manifest import TOKENIZER
from kgupdate.resources import DEFAULT_MODEL
from kgupdate.training.attributes.encoders import MULTILINGUAL, MULTILINGUAL_LAYERS, main_encoder
from kgupdate.training.attributes.labels import LabelledText, locate
from kgupdate.training.attributes.material import Lexicon, Material, Passage, padded
from kgupdate.training.network import Encoder
from kgupdate.training.pretrained import pretrained_encoder

_LEAST_WORDS = 8
_SMALLEST_WINDOW = 32
_SHARE_WITH_CONTEXT = 0.3
_PIECES_PER_WORD = 5


def prepare(language: str, labelled: Sequence[LabelledText], texts: Iterable[str]) -> tuple[Material, Encoder]:
    """With the encoder for its teacher. The parser supplies the kinds of names."""
    tokenizer, random = tokenizer_for(language), np.random.default_rng(0)
    numbers: dict[Word, int] = {}

    def numbered(words: Sequence[Word]) -> Integers:
        return np.array([numbers.setdefault(word, len(numbers) + 2) for word in words])

    passages = []
    for text in labelled:
        tokens = tokenizer(text.document.content)
        passages.append(
            Passage.from_links(numbered(tokens.words), _kinds(text, tokens, language), _links(text, tokens))
        )
    unlabelled = [
        numbered(tokens.words[window.start if random.random() < _SHARE_WITH_CONTEXT else window.own : window.end])
        for tokens in map(tokenizer, texts)
        for window in tokens.windows(int(random.integers(_SMALLEST_WINDOW, OWN_WORDS)))
        if window.end - window.own >= _LEAST_WORDS
    ]
    words = list(numbers)
    encoder, pieces, cases = (_english_input if language == "en" else _multilingual_input)([w.form for w in words])
    words = words[:2] + words  # as stand-ins for the marks that open and close a text
    features, rows = np.array([word.features for word in words]), np.array([word.vector for word in words])
    lexicon = Lexicon(tokenizer.table_size, features, rows, tokenizer.vectors, pieces, cases)
    return Material(lexicon, passages, unlabelled), encoder


def _links(text: LabelledText, tokens: Tokens) -> Iterator[Link]:
    for statement in text.statements:
        if terms := locate(statement, Term(tokens.text, 0, len(tokens.text))):
            owner, attribute, value = (tokens.covering(term.start, term.end) for term in terms)
            yield Link(owner, attribute, value, 1, 1)


def _kinds(text: LabelledText, tokens: Tokens, language: str) -> Integers:
    kinds = np.zeros(len(tokens.words), dtype=np.int64)
    for name in (name for tree in parsed(text.document, language) for name in tree.names):
        kinds[slice(*tokens.covering(name.term.start, name.term.end))] = KINDS.index(name.kind or "other")
    return kinds


def _english_input(forms: list[str]) -> tuple[Encoder, Integers, Integers]:
    vocabulary = Vocabulary(DEFAULT_MODEL / TOKENIZER)
    marks = [[piece] for piece in vocabulary.encode([]).pieces.tolist()]
    cases = np.pad((encoded := vocabulary.encode(forms)).cases[encoded.first_piece], (2, 0))
    return main_encoder(), _table([*marks, *map(vocabulary.pieces, forms)]), cases


def _multilingual_input(forms: list[str]) -> tuple[Encoder, Integers, Integers]:
    """The encoder keeps only the word pieces that occur."""
    encoder, tokenizer = pretrained_encoder(MULTILINGUAL, MULTILINGUAL_LAYERS)
    pieces = _table(list(_unspaced_pieces(tokenizer, forms)))
    used, renumbered = np.unique(pieces[pieces >= 0], return_inverse=True)
    pieces[pieces >= 0] = renumbered
    encoder.pieces = nn.Embedding.from_pretrained(encoder.pieces.weight[used])
    return encoder, pieces, np.zeros(len(pieces), dtype=np.int64)


def _unspaced_pieces(path: Path, forms: list[str]) -> Iterator[list[int]]:
    """Each word is split after a comma, where it gets no mark for a leading space."""
    saved = Tokenizer.from_file(path)
    saved.padding = None
    tokenizer = saved.compile()
    opening, *comma, closing = tokenizer.encode("あ、").ids
    yield from ([opening], [closing])
    for form in forms:
        yield tokenizer.encode(f"あ、{form}").ids[1 + len(comma) : -1] or comma[-1:]


def _table(pieces: list[list[int]]) -> Integers:
    return padded([np.array(word[:-1][: _PIECES_PER_WORD - 1] + word[-1:]) for word in pieces], -1)
