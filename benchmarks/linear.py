"""The paper's comparison: each classifier alone and both, with and without the abstract relations.

python benchmarks/linear.py LABELLED DUMP... [--mapping paper] [--keep DIR]

It scores the nine core relations, with the entities given, and also times the labelling of the dumps.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from kgupdate import Extractor
from kgupdate.extract.linear.reader import LinearReader
from kgupdate.training.evaluation import Score, score_extractor
from kgupdate.training.labels import read_labelled
from kgupdate.training.linear import MAX_EXAMPLES, fit_linear
from kgupdate.training.wikipedia.infoboxes import Mapping
from kgupdate.training.wikipedia.labelling import labelled_dumps
from kgupdate.training.wikipedia.tasks import Recipe
from kgupdate.training.wikipedia.train import infobox_values
from kgupdate.training.word_vectors import train_word_vectors

CORE = "title award causeOfDeath dateOfDeath employeeOf affiliate associateOf topMember foundedBy".split()


def report(name, extractor, documents):
    extractor.extract("Loading the model is not timed.")
    start = time.perf_counter()
    evaluation = score_extractor(extractor, documents)
    speed = sum(len(labelled.document.content.split()) for labelled in documents) / (time.perf_counter() - start)
    core = Score(*map(sum, zip(*map(evaluation.score, CORE), strict=True)))
    print(f"{name:38} P {core.precision:.3f}  R {core.recall:.3f}  F1 {core.f1:.3f}  {speed:,.0f} words a second")


def compare(ledger, documents, folder, workers):
    vectors, examples = train_word_vectors(ledger.corpus(), workers), ledger.examples(MAX_EXAMPLES)
    print(f"{len(examples):,} examples")
    for abstract in ("with", "without"):
        kept = [example for example in examples if abstract == "with" or not example.relation.startswith("related")]
        (folder / abstract).mkdir(exist_ok=True)
        fit_linear(kept, infobox_values(ledger, MAX_EXAMPLES), vectors, folder / abstract)
        for name, LinearReader.context_share in (("context", 1), ("phrase", 0), ("both", 0.5)):
            report(f"{name}, {abstract} abstract relations", Extractor(model=folder / abstract), documents)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled")
    parser.add_argument("dumps", nargs="+")
    parser.add_argument("--mapping", default="extended")
    parser.add_argument("--keep", type=Path, help="a folder for the models")
    given, workers = parser.parse_args(), os.cpu_count()
    documents = read_labelled([given.labelled])
    recipe = Recipe(Mapping.of(given.mapping), linear=True, with_unrelated=given.mapping != "paper")
    with tempfile.TemporaryDirectory() as scratch:
        folder, start = given.keep or Path(scratch), time.perf_counter()
        with labelled_dumps(given.dumps, recipe, folder, None, workers, lambda status: None) as ledger:
            print(
                f"{ledger.counts['articles'] / (time.perf_counter() - start):.0f} articles a second on {workers} cores"
            )
            compare(ledger, documents, folder, workers)
    report("the default extractor", Extractor(), documents)


if __name__ == "__main__":
    main()
