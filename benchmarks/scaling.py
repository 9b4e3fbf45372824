"""How the commands scale with cores, with a store, and with the number of tracked entities.

python benchmarks/scaling.py ARTICLES.jsonl
"""

import json
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from articles import sample
from commands import measured

from kgupdate import Document, Extractor

_ARTICLES = 800
_TRACKED_ARTICLES = 200


def _command_seconds(*arguments: object) -> float:
    return measured(*arguments)[0]


def _commands(documents: list[Document], scratch: Path) -> None:
    articles, short = scratch / "articles.jsonl", scratch / "short.txt"
    articles.write_text("".join(json.dumps(asdict(document)) + "\n" for document in documents))
    short.write_text("Oona Castellan has resigned as chief executive of Brightwater Ferries.")
    one, two = (_command_seconds("extract", articles, "--workers", workers) for workers in (1, 2))
    run = _command_seconds("run", articles, "--workers", 2, "--store", scratch / "store")
    print(f"extract, {len(documents)} articles: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f} times")
    print(f"run: {run:.1f} s, {two / run:.0%} of the speed of extract")
    for command in (["extract", short], ["run", short, "--store", scratch / "new"], ["--help"]):
        print(f"cold start of {command[0]}: {_command_seconds(*command):.2f} s")


def _tracking(documents: list[Document]) -> None:
    """The same hundred names occur in the text each time. The others are made up."""
    finder = Extractor()
    subjects = (mention.subject.name for document in documents for mention in finder.extract(document))
    named = list(dict.fromkeys(name for name in subjects if " " in name))[:100]
    for count in (100, 100_000):
        start = time.perf_counter()
        extractor = Extractor(track=named + [f"Given{n} Family{n}" for n in range(count - len(named))])
        extractor.extract(named[0])
        ready = time.perf_counter()
        for document in documents:
            extractor.extract(document)
        each = (time.perf_counter() - ready) / len(documents)
        print(f"tracking {count:,} entities: {ready - start:.1f} s to start, {1000 * each:.1f} ms a document")


def main(path: str) -> None:
    documents = sample(path, _ARTICLES)
    with tempfile.TemporaryDirectory() as scratch:
        _commands(documents, Path(scratch))
    _tracking(documents[:_TRACKED_ARTICLES])


if __name__ == "__main__":
    main(sys.argv[1])
