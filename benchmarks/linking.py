"""Print a random sample of a store's people and organisations, to judge its linking by reading.

python benchmarks/linking.py STORE

"merged" lists what different documents say of one entity. "apart" lists other entities that have like names.
"""

import random
import sys
from collections import defaultdict

from rapidfuzz import fuzz, process, utils

from kgupdate import KnowledgeGraph

SAMPLE = 200
SHOWN = 4
QUERY = """SELECT ?entity ?name ?document ?quote {
    GRAPH kg:internalRecords { ?link kg:entity ?entity ; kg:name ?name ; kg:entityType ?type } FILTER (?type != "place")
    GRAPH ?records { ?mention ?role ?link ; kg:quote ?quote ; prov:wasDerivedFrom ?document } }"""


def main(store):
    random.seed(0)
    said = defaultdict(dict)
    with KnowledgeGraph(store, create=False) as graph:
        for entity, name, document, quote in sorted([term.value for term in row] for row in graph.query(QUERY)):
            said[entity].setdefault(document, (name, quote[:260]))
    labels = {entity: next(iter(documents.values()))[0] for entity, documents in said.items()}

    def show(entity, count):
        for name, quote in random.sample(list(said[entity].values()), min(count, len(said[entity]))):
            print(f"    {name}: {quote}")

    for number, entity in enumerate(random.sample([entity for entity in said if len(said[entity]) > 1], SAMPLE), 1):
        print(f"merged {number}")
        show(entity, SHOWN)
    for number, entity in enumerate(random.sample(list(said), SAMPLE), 1):
        print(f"apart {number}")
        show(entity, 1)
        print("  against")
        like = process.extract(
            labels[entity], labels, scorer=fuzz.WRatio, processor=utils.default_process, limit=SHOWN + 1
        )
        for *_, other in (match for match in like if match[2] != entity):
            show(other, 1)


if __name__ == "__main__":
    main(sys.argv[1])
