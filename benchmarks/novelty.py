"""F1 of the verdict "new": the default method, cross-validated by subject where it was trained on the file.

python benchmarks/novelty.py MENTIONS [--cross-validate] [--vectors FILE]
"""

import argparse
import json
import tempfile
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from xopen import xopen

from kgupdate import KnowledgeGraph
from kgupdate.novelty.likeness import shipped_model
from kgupdate.training.likeness import fit_weights, read_careers, read_slots, split_careers

FOLDS = 5
CAREERS = Path(__file__).parents[1] / "labels" / "novelty" / "careers.jsonl.gz"


def fold_of(subject):
    return zlib.crc32(subject.encode()) % FOLDS


def reported(lines, **method):
    """The ids of the mentions that `add` reports as news."""
    outcomes = []
    with tempfile.TemporaryDirectory() as folder, KnowledgeGraph(folder) as graph:
        graph.add(lines, on_batch=lambda batch, _: outcomes.extend(batch), **method)
    return {outcome.mention.id for outcome in outcomes if outcome.verdict in ("new", "conflicts")}


def cross_validated(path, lines):
    """Each fold's subjects are judged with weights fitted on the others. The vectors never saw this file's classes."""
    model, slots, news = shipped_model(), read_slots(path), set()
    invented = split_careers(read_careers(CAREERS))[1]
    for fold in range(FOLDS):
        others = (slot for (subject, _), slot in slots.items() if fold_of(subject) != fold)
        model.weights = fit_weights(model, [*others, *invented])
        news |= reported([line for line in lines if fold_of(line["subject"]) == fold])
    return news


def scores(lines, news):
    """A subject's first value of a relation is new by definition, and is not counted."""
    seen, counts = defaultdict(set), Counter()
    for line in lines:
        if classes := seen[line["subject"], line["relation"]]:
            counts[line["class"] not in classes, line["id"] in news] += 1
        classes.add(line["class"])
    hits, false, missed = counts[True, True], counts[False, True], counts[True, False]
    precision, recall, f1 = hits / (hits + false), hits / (hits + missed), 2 * hits / (2 * hits + false + missed)
    return f"precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mentions", help="mention lines, each with its `id` and `class`")
    parser.add_argument("--cross-validate", action="store_true")
    parser.add_argument("--vectors", help="word vectors, to score --novelty wmd as well")
    given = parser.parse_args()
    with xopen(given.mentions) as file:
        lines = [json.loads(line) for line in file]
    print(
        "default:", scores(lines, cross_validated(given.mentions, lines) if given.cross_validate else reported(lines))
    )
    if given.vectors:
        print("wmd:    ", scores(lines, reported(lines, novelty="wmd", vectors=given.vectors)))


if __name__ == "__main__":
    main()
