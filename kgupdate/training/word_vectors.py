"""Skip-gram word vectors, for the phrase classifier and for `--novelty wmd`."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from gensim.models import KeyedVectors, Word2Vec

from kgupdate.errors import InputError
from kgupdate.sources.files import format_suffix

_MIN_COUNT = 2
_MAX_WORDS = 60_000
_WIDTH = 100
_WORDS_READ = 25_000_000
"""A corpus is read over until about this many words have passed, and at most ten times."""


def train_word_vectors(lines: Iterable[str], workers: int) -> KeyedVectors:
    """The lines hold words between spaces. They wait on disk, so there may be any number."""
    model = Word2Vec(
        vector_size=_WIDTH, sg=1, min_count=_MIN_COUNT, max_final_vocab=_MAX_WORDS, sample=1e-4, workers=workers, seed=0
    )
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "corpus.txt"
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(line + "\n" for line in lines)
        model.build_vocab(corpus_file=str(corpus))
        if not model.wv:
            raise InputError(f"no word occurs {_MIN_COUNT} times in these documents; give more text")
        epochs = min(10, max(1, round(_WORDS_READ / model.corpus_total_words)))
        model.train(corpus_file=str(corpus), total_words=model.corpus_total_words, epochs=epochs)
    return model.wv


def write_word_vectors(vectors: KeyedVectors, out: Path) -> None:
    """In the word2vec format, whole or not at all."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as folder:
        unfinished = Path(folder) / out.name
        vectors.save_word2vec_format(str(unfinished), binary=format_suffix(out) == ".bin")
        unfinished.replace(out)
