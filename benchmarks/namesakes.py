"""How often a name is linked to the right one of its bearers in a Wikidata export.

python benchmarks/namesakes.py EXPORT.nt.gz MENTIONS

MENTIONS is the output of `kgupdate extract`. Each item that has a class gets namesakes: its label and aliases, with
the statements of another item of that class. A link to one of those is wrong. A link to a real item counts as right,
and the names that lead to each are printed, to be checked by reading.
"""

import gzip
import json
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from kgupdate import KnowledgeGraph

DRAWS = 10
ARTICLES_PER_NAME = 25
"""Or one president would have half the links."""
NAMESAKE = re.compile(r"/Q9\d{10}$")
LINKS = """SELECT ?entity ?name (COUNT(?candidate) AS ?candidates) { GRAPH kg:internalRecords {
    ?link kg:entity ?entity ; kg:name ?name OPTIONAL { ?link kg:candidate ?candidate
    FILTER STRSTARTS(STR(?candidate), "http://www.wikidata.org/") } } } GROUP BY ?link ?entity ?name"""


class Export:
    def __init__(self, path):
        self.names, self.statements = defaultdict(list), defaultdict(list)
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for item, rest in (line.split(" ", 1) for line in lines):
                (self.statements if "/prop/direct/" in rest.split()[0] else self.names)[item].append(rest)
        self.classes = {item: rest for item, said in self.statements.items() for rest in said if "/P31>" in rest}

    def with_namesakes(self, count, *, keep_real, seed):
        """As lines of N-Triples."""
        chance = random.Random(seed)
        for item in dict.fromkeys([*self.names, *self.statements]):
            if keep_real or item not in self.classes:
                yield from (f"{item} {rest}" for rest in self.names[item] + self.statements[item])
        for number, (item, item_class) in enumerate(self.classes.items()):
            others = [other for other in self.classes if self.classes[other] == item_class and other != item]
            for copy, other in enumerate(chance.sample(others, min(count, len(others)))):
                namesake = f"<http://www.wikidata.org/entity/Q9{number:09}{copy}>"
                yield from (f"{namesake} {rest}" for rest in self.names[item] + self.statements[other])

    def mentions_of_items(self, path):
        labels = (re.search('".*"', rest)[0] for item in self.classes for rest in self.names[item])
        names, articles = {json.loads(label).lower() for label in labels}, defaultdict(set)
        with Path(path).open(encoding="utf-8") as lines:
            for mention in map(json.loads, lines):
                ends = [mention["subject_name"], *mention.get("object_names", [])[:1]]
                if name := next((end.lower() for end in ends if end.lower() in names), None):
                    if len(articles[name]) < ARTICLES_PER_NAME:
                        articles[name].add(mention["document"])
                    if mention["document"] in articles[name]:
                        yield mention


def links_made(lines, mentions):
    """How often each name was linked to each item, and how many were left for review."""
    with tempfile.TemporaryDirectory() as folder, KnowledgeGraph(Path(folder) / "kg") as graph:
        (export := Path(folder) / "export.nt").write_text("".join(lines), encoding="utf-8")
        graph.load(export)
        graph.add(mentions)
        links = [[term.value for term in row] for row in graph.query(LINKS)]
    linked = Counter((entity, name) for entity, name, _ in links if "wikidata.org" in entity)
    return linked, sum(candidates != "0" for *_, candidates in links)


def main(export_path, mentions_path):
    export = Export(export_path)
    mentions = list(export.mentions_of_items(mentions_path))
    for count, keep_real in ((0, True), (1, True), (3, True), (1, False)):
        exports = (export.with_namesakes(count, keep_real=keep_real, seed=n) for n in range(DRAWS if count else 1))
        draws = [links_made(lines, mentions) for lines in exports]
        linked = sum((links for links, _ in draws), Counter())
        wrong = sum(times for (entity, _), times in linked.items() if NAMESAKE.search(entity))
        print(
            f"{count} namesakes each{'' if keep_real else ', and the real items removed'}, on average: "
            f"{(linked.total() - wrong) / len(draws):.0f} links to real items, {wrong / len(draws):.1f} to a namesake, "
            f"{sum(offered for _, offered in draws) / len(draws):.0f} for review",
            flush=True,
        )
        for (entity, name), times in [] if count else linked.most_common():
            print(f"    {times} {name} {entity.rpartition('/')[2]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
