"""Skip-gram word vectors, for the phrase classifier and for `--novelty wmd`."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from kgupdate.entities.text import lower_words
from kgupdate.errors import InputError, extra
from kgupdate.export.output import written
from kgupdate.records import Document
from kgupdate.sources.documents import DocumentSources, read_documents
from kgupdate.sources.files import FilePath, format_suffix

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_MIN_COUNT = 2
_MAX_WORDS = 60_000
_WIDTH = 100
_WORDS_READ = 25_000_000
"""A corpus is read over until about this many words have passed, and at most ten times."""


def train_vectors(sources: DocumentSources, out: FilePath, *, workers: int = 1) -> int:
    """Train word vectors for `novelty="wmd"` on any documents, and return the number of words."""
    Path(out).parent.mkdir(parents=True, exist_ok=True)
    with written(out) as file, tempfile.TemporaryDirectory() as scratch:
        vectors, saved = train_word_vectors(corpus_lines(read_documents(sources)), workers), Path(scratch, "vectors")
        vectors.save_word2vec_format(str(saved), binary=format_suffix(out) == ".bin")
        with saved.open("rb") as content:
            shutil.copyfileobj(content, file)
    return len(vectors)


def corpus_lines(documents: Iterable[Document]) -> Iterator[str]:
    return (" ".join(lower_words(line)) for document in documents for line in document.content.splitlines())


def train_word_vectors(lines: Iterable[str], workers: int) -> "KeyedVectors":
    """The lines hold words between spaces. They wait on disk, so there may be any number."""
    with extra("wmd"):
        from gensim.models import Word2Vec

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
