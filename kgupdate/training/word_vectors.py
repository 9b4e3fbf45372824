"""Skip-gram word vectors, for `--novelty wmd`."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from gensim.models import Word2Vec

from kgupdate.errors import InputError
from kgupdate.sources.files import format_suffix

_MIN_COUNT = 2
_WIDTH = 100
_EPOCHS = 5


def train_word_vectors(sentences: Iterable[Iterable[str]], out: Path, workers: int) -> int:
    """Writes the word2vec format, and returns the number of words. The corpus waits on disk, so it may be any size."""
    out.parent.mkdir(parents=True, exist_ok=True)
    model = Word2Vec(vector_size=_WIDTH, sg=1, min_count=_MIN_COUNT, epochs=_EPOCHS, workers=workers, seed=0)
    with tempfile.TemporaryDirectory(dir=out.parent) as folder:
        corpus, unfinished = Path(folder) / "corpus.txt", Path(folder) / out.name
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(words) + "\n" for words in sentences)
        model.build_vocab(corpus_file=str(corpus))
        if not model.wv:
            raise InputError(f"no word occurs {_MIN_COUNT} times in these documents; give more text")
        model.train(corpus_file=str(corpus), total_words=model.corpus_total_words, epochs=model.epochs)
        model.wv.save_word2vec_format(str(unfinished), binary=format_suffix(out) == ".bin")
        unfinished.replace(out)
    return len(model.wv)
