"""Words a second on one core, on whole articles, finding the entities too. Loading the models is not timed.

python benchmarks/peers.py ARTICLES.jsonl

Needs spaCy with en_core_web_sm, Java and Maven.
"""

import os
import sys

from commands import seconds_of

_ARTICLES = 100
_ROUNDS = 3
_SPACY_BATCH_SIZES = (1, 4, 16)


def main(path: str) -> None:
    # Before the imports, since libraries count their threads when they load.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import corenlp
    import spacy
    from articles import sample

    from kgupdate import Extractor

    documents = sample(path, _ARTICLES)
    texts = [document.content for document in documents]
    nlp, extractor = spacy.load("en_core_web_sm"), Extractor()
    nlp(texts[0])
    extractor.extract(texts[0])

    # Turn about, and the best round of each. spaCy also gets its best batch size.
    ours, theirs = [], []
    for _ in range(_ROUNDS):
        ours.append(seconds_of(lambda: [extractor.extract(document) for document in documents]))
        theirs += [seconds_of(lambda n=n: list(nlp.pipe(texts, batch_size=n))) for n in _SPACY_BATCH_SIZES]
    seconds = {
        "kgupdate": min(ours),
        f"spaCy {spacy.__version__} en_core_web_sm": min(theirs),
        f"CoreNLP {corenlp.VERSION} KBP": corenlp.annotate(documents, coreference=False)[1],
    }
    words = sum(len(text.split()) for text in texts)
    print(f"{len(documents)} articles, {words:,} words")
    for tool, taken in seconds.items():
        print(f"{tool:30} {words / taken:7,.0f} words/s   {taken / seconds['kgupdate']:5.2f} times kgupdate's time")


if __name__ == "__main__":
    main(sys.argv[1])
