"""How often a name is linked to the right one of its bearers in a Wikidata export.

python benchmarks/namesakes.py EXPORT.nt.gz MENTIONS [SEED]

MENTIONS is the output of `kgupdate extract`. Each item that has a class gets namesakes: its label and aliases, with
the statements of another item of that class. A link to one of those is wrong. A link to a real item counts as right,
and the names that lead to each are printed, to be checked by reading.
"""

import gzip
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from kgupdate import KnowledgeGraph

NAMESAKE = re.compile(r"/Q9\d{10}$")
LINKS = """SELECT ?entity ?name ?certainty (COUNT(?candidate) AS ?candidates) { GRAPH kg:internalRecords {
    ?link kg:entity ?entity ; kg:name ?name ; kg:certainty ?certainty OPTIONAL { ?link kg:candidate ?candidate
    FILTER STRSTARTS(STR(?candidate), "http://www.wikidata.org/") } } } GROUP BY ?link ?entity ?name ?certainty"""


def with_namesakes(lines, count, *, keep_real):
    names, statements, by_class = defaultdict(list), defaultdict(list), defaultdict(list)
    for line in lines:
        item, rest = line.split(" ", 1)
        (statements if "/prop/direct/" in rest.split()[0] else names)[item].append(rest)
    classes = {item: rest for item, said in statements.items() for rest in said if "/P31>" in rest}
    for item, kind in classes.items():
        by_class[kind].append(item)
    yield from (line for line in lines if keep_real or line.split()[0] not in classes)
    for number, (item, kind) in enumerate(classes.items()):
        others = [other for other in by_class[kind] if other != item]
        for copy, other in enumerate(random.sample(others, min(count, len(others)))):
            namesake = f"<http://www.wikidata.org/entity/Q9{number:09}{copy}>"
            yield from (f"{namesake} {rest}" for rest in names[item] + statements[other])


def measure(lines, mentions):
    with tempfile.TemporaryDirectory() as folder, KnowledgeGraph(Path(folder) / "kg") as graph:
        (export := Path(folder) / "export.nt").write_text("".join(lines), encoding="utf-8")
        graph.load(export)
        graph.add(mentions)
        links = [[term.value for term in row] for row in graph.query(LINKS)]
    linked = Counter((entity, name) for entity, name, *_ in links if "wikidata.org" in entity)
    return linked, sum(candidates != "0" for *_, candidates in links)


def main(export, mentions, seed="0"):
    random.seed(int(seed))
    with gzip.open(export, "rt", encoding="utf-8") as stream:
        lines = list(stream)
    for count, keep_real in ((0, True), (1, True), (3, True), (1, False)):
        linked, offered = measure(list(with_namesakes(lines, count, keep_real=keep_real)), mentions)
        wrong = Counter({pair: n for pair, n in linked.items() if NAMESAKE.search(pair[0])})
        print(
            f"{count} namesakes each{'' if keep_real else ', and the real items removed'}: {linked.total()} links, "
            f"{wrong.total()} to a namesake, precision {1 - wrong.total() / linked.total():.3f}; {offered} for review",
            flush=True,
        )
        for (entity, name), times in (wrong if count else linked).most_common():
            print(f"    {times} {name} {entity.rpartition('/')[2]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
