"""What a Wikidata-like store of a million labelled items adds to a run.

python benchmarks/many_labels.py FOLDER ARTICLES [COUNT]

The first call builds the store in FOLDER, and later ones time `kgupdate run` on it and on an empty one.
Every person and body in the articles is among the items, and every fifth has a namesake. Those are tried with no
statements, and with ten full ones each. The other items have a class, and every fifth of them a date.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from articles import sample
from pyoxigraph import Literal, RdfFormat, Store

from kgupdate import Extractor

ITEMS = 1_000_000
STATEMENTS = 0, 10
PREFIXES = """@prefix wd: <http://www.wikidata.org/entity/> . @prefix p: <http://www.wikidata.org/prop/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> . @prefix wikibase: <http://wikiba.se/ontology#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
KINDS = {"Q5": ("P569", "P106 P106 P39 P166 P108 P69 P27 P19 P26"), "Q43229": ("P571", "P159 P112 P169" + " P355" * 6)}


def invented_name():
    syllables = [random.choice("bdgklmnprstvz") + random.choice("aeiou") for _ in range(6)]
    return f"{''.join(syllables[:2])} {''.join(syllables[2:])}".title()


def item(number, name, kind, statements):
    dated, others = KINDS[kind]
    yield f"wd:Q{number} rdfs:label {Literal(name, language='en')} ; wdt:P31 wd:{kind} .\n"
    for n, of in enumerate([dated, *others.split()][:statements]):
        node = f"wd:statement-{number}-{n}"
        value = f"wd:Q{10**6 + random.randrange(ITEMS)}"
        if of == dated:
            value = f'"{random.randint(1930, 1980)}-01-01T00:00:00Z"^^xsd:dateTime'
            yield f"{node} psv:{of} {node}-time . {node}-time wikibase:timePrecision 9 .\n"
        yield f"wd:Q{number} wdt:{of} {value} ; p:{of} {node} .\n"
        yield f"{node} ps:{of} {value} ; wikibase:rank wikibase:NormalRank .\n"


def build(folder, documents):
    extractor = Extractor()
    mentions = [mention for document in documents for mention in extractor.read(document).mentions]
    named = sorted({(e.name, e.type == "person") for m in mentions for e in (m.subject, m.object) if e})
    folder.mkdir()
    for statements in STATEMENTS:
        items = enumerate(named + named[::5], 10**7)
        lines = (line for n, (name, human) in items for line in item(n, name, "Q5" if human else "Q43229", statements))
        (folder / f"named-{statements}.ttl").write_text(PREFIXES + "".join(lines), encoding="utf-8")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as turtle:
        turtle.write(PREFIXES)
        for n in range(ITEMS):
            turtle.writelines(item(10**6 + n, invented_name(), "Q5", int(n % 5 == 0)))
        turtle.flush()
        store = Store(folder / "store")
        store.bulk_load(path=turtle.name, format=RdfFormat.TURTLE)
    store.optimize()


def copy_of(folder, statements, target):
    Store(folder / "store").backup(target)
    Store(target).bulk_load(path=folder / f"named-{statements}.ttl")
    return target


def seconds(articles, store):
    """By the clock, and of CPU time."""
    command, before = [sys.executable, "-m", "kgupdate", "run", articles, "--store", store], os.times()
    subprocess.run(command, check=True, capture_output=True)
    _, _, user, system, clock = (now - then for now, then in zip(os.times(), before, strict=True))
    return clock, user + system


def main(folder, path, count="400"):
    random.seed(0)
    documents = sample(path, int(count))
    if not Path(folder).exists():
        build(Path(folder), documents)
        return
    with tempfile.TemporaryDirectory(dir=Path(folder).parent) as scratch:
        records = ({"id": one.id, "title": one.title, "text": one.text, "date": one.date} for one in documents)
        (articles := Path(scratch) / "articles.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records))
        clock, cpu = seconds(articles, Path(scratch) / "empty")
        print(f"empty store: {clock:.1f} s, {cpu:.1f} s of CPU")
        for statements in STATEMENTS:
            slower, busier = seconds(articles, copy_of(Path(folder), statements, Path(scratch) / str(statements)))
            print(
                f"with {statements} statements each: {slower / clock - 1:+.0%}, CPU {busier / cpu - 1:+.0%}", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
