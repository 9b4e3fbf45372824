"""How long the public waits for linked data and for queries, on a store from large_store.py.

python benchmarks/publishing.py STORE

Each figure is the median of 101 requests for different things, without the network.
"""

import argparse
import statistics
import time
from urllib.parse import urlencode

from fastapi.testclient import TestClient

from kgupdate import KnowledgeGraph
from kgupdate.graph.stored.minting import DEFAULT_BASE
from kgupdate.web.app import create_app

ROUNDS = 101
SPOUSES_FACTS = "SELECT * {{ GRAPH ?f {{ <{}> kg:spouse ?spouse }} GRAPH ?g {{ ?spouse ?p ?o }} }}"


def milliseconds(client, path):
    start = time.perf_counter()
    client.get(path, headers={"Accept": "text/turtle, */*;q=0.5"}).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    with (
        KnowledgeGraph(parser.parse_args().store, create=False) as graph,
        TestClient(create_app(graph, password="not given"), "http://localhost") as client,
    ):
        client.app.state.site.library.close()  # the pages' catalogue, which would be built meanwhile

        def some(pattern):
            return [row[0].value for row in graph.query(f"SELECT ?x {{ GRAPH ?g {{ {pattern} }} }} LIMIT {ROUNDS}")]

        def paths(iris):
            return [f"/{iri.removeprefix(DEFAULT_BASE)}" for iri in iris]

        people = some("?x kg:spouse ?other")
        requests = {
            "a person": paths(people),
            "a fact": paths(some("?x kg:status 'accepted'")),
            "a city": paths(some("?person kg:residence ?x")),
            "a query": [f"/sparql?{urlencode({'query': SPOUSES_FACTS.format(person)})}" for person in people],
            "the feed": ["/feed.atom"] * ROUNDS,
            "VoID": ["/void"] * ROUNDS,
        }
        for name, asked in requests.items():
            first, *others = (milliseconds(client, path) for path in asked)
            print(f"{name:9} {statistics.median([first, *others]):7.1f} ms; the first took {first:,.0f} ms")


if __name__ == "__main__":
    main()
