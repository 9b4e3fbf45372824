"""Open attributes: the accuracy of each method, and the speed of the default against parsing.

python benchmarks/attributes.py accuracy en|ja LABELLED.jsonl
python benchmarks/attributes.py speed en|ja ARTICLES.jsonl

Needs spaCy with en_core_web_sm, or the `japanese` extra. Speed is on one core, and loading the models is not timed.
"""

import os
import sys
import timeit

_ARTICLES = {"en": 60, "ja": 20}
_PIPELINES = {"en": "en_core_web_sm", "ja": "ja_ginza"}
_BATCH_SIZES = (1, 4, 16)
_ROUNDS = 2


def measure_accuracy(language: str, path: str) -> None:
    from kgupdate.attributes.extractor import AttributeExtractor
    from kgupdate.attributes.patterns.matching import Matcher, filtered, settled
    from kgupdate.attributes.patterns.model import PatternModel
    from kgupdate.attributes.patterns.parsing import parsed
    from kgupdate.training.attributes.evaluation import accuracy
    from kgupdate.training.attributes.labels import read_labelled

    texts, extractor = read_labelled([path]), AttributeExtractor(language)
    matcher = Matcher(PatternModel.read(extractor.folder))
    matches = [list(matcher.matches(parsed(text.document, language))) for text in texts]
    stages = {"patterns alone": list, "with the filter": filtered, "with step 6": lambda m: settled(filtered(m))}
    found = {name: [[match.triple for match in stage(own)] for own in matches] for name, stage in stages.items()}
    found["tagger"] = [extractor.extract(text.document) for text in texts]
    found["tagger, from 0.86"] = [[triple for triple in own if triple.confidence >= 0.86] for own in found["tagger"]]
    for name, triples in found.items():
        result = accuracy(texts, triples)
        print(f"{name:18} precision {result.precision:.3f}   recall {result.recall:.3f}   F1 {result.f1:.3f}")


def measure_speed(language: str, path: str) -> None:
    # Before the imports, since libraries count their threads when they load.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import spacy
    from articles import sample

    from kgupdate.attributes.extractor import AttributeExtractor

    texts = [document.content for document in sample(path, _ARTICLES[language])]
    nlp = spacy.load(_PIPELINES[language])
    nlp(texts[0])
    # Turn about, and the best round of each. The parser also gets its best batch size.
    ours, theirs = [], []
    for _ in range(_ROUNDS):
        extractor = AttributeExtractor(language)  # anew, so that it remembers no word from the last round
        extractor.extract("")
        ours.append(timeit.timeit(lambda e=extractor: list(map(e.extract, texts)), number=1))
        theirs += [timeit.timeit(lambda n=n: list(nlp.pipe(texts, batch_size=n)), number=1) for n in _BATCH_SIZES]
    size = sum(map(len, texts))
    print(f"{len(texts)} articles, {size:,} characters")
    for tool, taken in (("kgupdate attributes", min(ours)), (_PIPELINES[language], min(theirs))):
        print(f"{tool:20} {size / taken:9,.0f} characters/s   {taken / min(ours):5.2f} times kgupdate's time")


if __name__ == "__main__":
    {"accuracy": measure_accuracy, "speed": measure_speed}[sys.argv[1]](*sys.argv[2:])
