"""How fast `add` is: against plain inserts of the same quads, in a large store, and for a much-mentioned entity.

python benchmarks/adding.py MENTIONS [--store URL] [--facts N]

MENTIONS is the output of `kgupdate extract`. A server's dataset must be empty, and is left so.
"""

import argparse
import json
import random
import re
import statistics
import string
import sys
import tempfile
from contextlib import contextmanager
from itertools import islice

from commands import seconds_of
from pyoxigraph import Quad, RdfFormat, parse, serialize
from xopen import xopen

from kgupdate import KnowledgeGraph
from kgupdate.stores.embedded import EmbeddedStore

LINES = 10_000
BATCH = 500
QUADS_PER_INSERT = 25_000
HUB_MENTIONS = 10_000
ROUNDS = 5
TITLES = "pilot poet surgeon senator drummer architect goalkeeper judge farmer".split()


@contextmanager
def empty_graph(url):
    with tempfile.TemporaryDirectory() as folder, KnowledgeGraph(url or folder) as graph:
        if graph.query("ASK { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"):
            sys.exit("the store is not empty")
        yield graph
        if url:
            graph.store.update("DROP ALL")


def all_quads(graph):
    return [Quad(*row) for row in graph.store.query("SELECT ?s ?p ?o ?g { GRAPH ?g { ?s ?p ?o } }")]


def against_plain_inserts(url, lines):
    with empty_graph(url) as graph:
        adding = seconds_of(graph.add, lines)
        quads = all_quads(graph)
    with empty_graph(url) as graph:
        starts = range(0, len(quads), QUADS_PER_INSERT)
        inserting = sum(seconds_of(graph.store.insert, quads[start : start + QUADS_PER_INSERT]) for start in starts)
    print(f"add: {len(lines) / adding:,.0f} mentions a second, {len(quads) / len(lines):.0f} quads each")
    print(f"     {inserting / adding:.0%} of the speed of plain inserts ({len(quads) / inserting:,.0f} quads a second)")


def word():
    return "Zq0" + "".join(random.choices(string.ascii_lowercase, k=7))


def line(subject, relation, value):
    date = f"{random.randint(2000, 2020)}-{random.randint(1, 12):02}-{random.randint(1, 28):02}"
    said = {"subject": subject, "subject_name": subject, "subject_scope": "found", "relation": relation, "value": value}
    sentence = f"{subject} said in {word()} that {word()} had met the {value} at {word()}."
    return {"document": word(), "document_date": date, "sentence": sentence, "confidence": 0.9, **said}


def strangers(count):
    """Five facts each, in one document."""
    for _ in range(count // 5):
        name, document = f"{word()} {word()}", {"document": word(), "document_date": "2020-01-01"}
        facts = [("title", title) for title in random.sample(TITLES, 2)]
        facts += [("employeeOf", word()), ("residence", "Oslo"), ("dateOfBirth", "1970")]
        yield from (line(name, *fact) | document for fact in facts)


def one_person(count):
    return (line("Ada Quist", "title", random.choice(TITLES)) for _ in range(count))


def one_employer(count):
    return (line(f"{word()} {word()}", "employeeOf", "Acme") for _ in range(count))


def batch_seconds(graph, make):
    """Each batch is a run of its own, so nothing is remembered from the one before."""
    return seconds_of(graph.add, list(make(BATCH)))


def fill(graph, make, count):
    """Past the first 10,000 mentions it loads copies of their records under other names, which is far quicker."""
    graph.add(make(min(count, HUB_MENTIONS)))
    if count > HUB_MENTIONS:
        records = (quad for quad in all_quads(graph) if not re.search("/revision/|#store", quad.subject.value))
        text = serialize(records, format=RdfFormat.N_QUADS)
        for copy in range(1, count // HUB_MENTIONS):
            renamed = re.sub(rb"(?<=[Zz]q)0|(?<=/fact/)|(?<=/mention/)|(?<=/link/)|(?<=/document/)", b"%d" % copy, text)
            if isinstance(graph.store, EmbeddedStore):
                graph.store._store.bulk_load(renamed, RdfFormat.N_QUADS)
            else:
                quads = parse(renamed, RdfFormat.N_QUADS)
                while chunk := list(islice(quads, QUADS_PER_INSERT)):
                    graph.store.insert(chunk)


def after_filling(url, name, make, count):
    empty = []
    for _ in range(ROUNDS):
        with empty_graph(url) as graph:
            empty.append(batch_seconds(graph, make))
    with empty_graph(url) as graph:
        fill(graph, make, count)
        full = statistics.median(batch_seconds(graph, make) for _ in range(ROUNDS))
    print(
        f"{name}: a batch takes {full:.2f} s, {full / statistics.median(empty):.2f} times as long as on an empty store"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mentions")
    parser.add_argument("--store", help="a SPARQL endpoint. Default: the embedded store")
    parser.add_argument("--facts", type=int, default=1_000_000, help="the size of the large store")
    given = parser.parse_args()
    random.seed(0)
    with xopen(given.mentions) as file:
        against_plain_inserts(given.store, [json.loads(text) for text in islice(file, LINES)])
    after_filling(given.store, f"one person with {HUB_MENTIONS:,} mentions", one_person, HUB_MENTIONS)
    after_filling(given.store, f"one employer of {HUB_MENTIONS:,} people", one_employer, HUB_MENTIONS)
    after_filling(given.store, f"{given.facts:,} facts", strangers, given.facts)


if __name__ == "__main__":
    main()
