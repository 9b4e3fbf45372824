"""Every feature through the command line, Python and HTTP, on some articles and on ten times as many; then the peers.

python benchmarks/everything.py ARTICLES.jsonl [--articles 40] [--no-peers]

The command line's figures include its start, and its peak memory. One process extracts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

from articles import sample
from commands import measured, seconds_of
from pages import serving

from kgupdate import AttributeExtractor, Document, Extractor, KnowledgeGraph, read_documents

_QUERY = "SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s <https://w3id.org/kgupdate/ontology#employeeOf> ?o } }"

Timing = tuple[str, str]


def _time(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{max(seconds * 1_000, 1):.0f} ms"


def _timed(work: Callable[[], object]) -> str:
    return _time(seconds_of(work))


def _command(*arguments: object, out: Path | str = os.devnull) -> str:
    seconds, megabytes = measured(*arguments, out=out)
    return f"{_time(seconds)}, {megabytes} MB"


def _busiest(folder: Path) -> tuple[str, str, str]:
    """The entity, fact and document with the most mentions. The same input gives the same IRIs in each store."""
    lines = [json.loads(line) for line in (folder / "outcomes.jsonl").read_text().splitlines()]
    return tuple(Counter(line[name] for line in lines).most_common(1)[0][0] for name in ("subject", "fact", "document"))


def by_command(articles: Path, folder: Path) -> Iterator[Timing]:
    store, one = ("--store", folder / "cli"), ("--workers", 1)
    yield "run", _command("run", articles, "--json", *one, *store, out=folder / "outcomes.jsonl")
    yield "run, read before", _command("run", articles, *one, *store)
    yield "extract", _command("extract", articles, *one, out=folder / "mentions.jsonl")
    yield "add", _command("add", folder / "mentions.jsonl", "--store", folder / "cli-added")
    yield "attributes", _command("attributes", articles, "--language", "en", *one)
    entity, fact, document = _busiest(folder)
    yield "facts", _command("facts", entity, *store)
    yield "why", _command("why", fact, *store)
    yield "changes", _command("changes", "--limit", 20, *store)
    yield "query", _command("query", _QUERY, *store)
    yield "list 20 proposals", _command("review", "--list", "--limit", 20, *store)
    yield "reject", _command("review", "--reject", fact, *store)
    yield "undo", _command("review", "--undo", fact, *store)
    yield "export N-Quads", _command("export", "--out", folder / "all.nq", *store)
    yield "export Turtle", _command("export", "--out", folder / "facts.ttl", *store)
    yield "load", _command("load", folder / "all.nq", "--store", folder / "cli-restored")
    yield "validate", _command("validate", *store)
    yield "retract", _command("retract", "--document", document, *store)


def in_python(articles: Path, folder: Path) -> Iterator[Timing]:
    (entity, fact, document), extractor, tagger = _busiest(folder), Extractor(), AttributeExtractor("en")
    with KnowledgeGraph(folder / "python") as graph:
        yield "run", _timed(lambda: graph.run(articles, extractor=extractor))
        yield "run, read before", _timed(lambda: graph.run(articles, extractor=extractor))
        yield "extract", _timed(lambda: list(map(extractor.extract, read_documents(articles))))
        yield "attributes", _timed(lambda: list(map(tagger.extract, read_documents(articles))))
        yield "facts", _timed(lambda: graph.facts(entity))
        yield "why", _timed(lambda: graph.why(fact))
        yield "changes", _timed(lambda: graph.changes(limit=20))
        yield "query", _timed(lambda: list(graph.query(_QUERY)))
        yield "list 20 proposals", _timed(lambda: graph.proposals(limit=20))
        yield "reject", _timed(lambda: graph.review(reject=fact))
        yield "undo", _timed(lambda: graph.undo(fact))
        yield "export N-Quads", _timed(lambda: graph.export(folder / "all.nq"))
        yield "export Turtle", _timed(lambda: graph.export(folder / "facts.ttl"))
        yield "validate", _timed(graph.validate)
        yield "retract", _timed(lambda: graph.retract(document))
    with KnowledgeGraph(folder / "python-added") as graph:
        yield "add", _timed(lambda: graph.add(folder / "mentions.jsonl"))
    with KnowledgeGraph(folder / "python-restored") as graph:
        yield "load", _timed(lambda: graph.load(folder / "all.nq"))


def over_http(articles: Path, folder: Path) -> Iterator[Timing]:
    (entity, fact, _), records = _busiest(folder), list(map(json.loads, articles.read_text().splitlines()))
    with serving(str(folder / "http")) as server:
        yield "run", _time(server.seconds("/api/documents", records))
        yield "run, read before", _time(server.seconds("/api/documents", records))
        yield "extract", _time(sum(server.seconds("/api/extract", record) for record in records))
        for feature, path in {
            "changes": "/api/facts?limit=20",
            "facts": f"/entity?iri={quote(entity)}",
            "why": f"/api/facts/{fact.rpartition('/')[2]}",
            "query": f"/sparql?query={quote(_QUERY)}",
            "list 20 proposals": "/api/proposals?limit=20",
        }.items():
            server.seconds(path)  # the first request starts what a running server has
            yield feature, _time(server.seconds(path))
        yield "reject", _time(server.seconds("/api/review", {"fact": fact, "decision": "reject"}))
        [decision] = json.loads(server.send("/api/decisions?limit=1")[1])
        yield "undo", _time(server.seconds("/api/undo", {"decisions": [decision["id"]]}))


def _measure(documents: list[Document], cells: dict[str, dict[str, list[str]]]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        articles = Path(scratch, "articles.jsonl")
        articles.write_text("".join(json.dumps(asdict(document)) + "\n" for document in documents))
        for interface in (by_command, in_python, over_http):
            for feature, figure in interface(articles, Path(scratch)):
                cells[feature][interface.__name__].append(figure)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("path")
    parser.add_argument("--articles", type=int, default=40)
    parser.add_argument("--no-peers", action="store_true")
    asked = parser.parse_args()
    cells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for count in (asked.articles, 10 * asked.articles):
        _measure(sample(asked.path, count), cells)
    print(f"| {asked.articles} → {10 * asked.articles} articles | command line | Python | HTTP |\n|---|---|---|---|")
    for feature, figures in cells.items():
        row = (" → ".join(figures[interface.__name__]) for interface in (by_command, in_python, over_http))
        print(f"| {feature} | {' | '.join(row)} |", flush=True)
    if not asked.no_peers:
        subprocess.run([sys.executable, Path(__file__).with_name("peers.py"), asked.path], check=True)


if __name__ == "__main__":
    main()
