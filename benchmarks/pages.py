"""Time the web app's pages on stores of different sizes, and under many clients at once.

python benchmarks/pages.py STORE... [--clients 50] [--seconds 20]

The stores are those of large_store.py. It builds any missing search index, and undoes its decisions.
"""

import argparse
import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import quote, urlsplit

from kgupdate import KnowledgeGraph
from kgupdate.graph.browsing.library import Library

SAMPLES = 15


class Server:
    def __init__(self, port):
        self.port = port

    def send(self, path, body=None):
        """The status, the body and the seconds."""
        started = time.perf_counter()
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            headers = {"Accept": "text/html, */*;q=0.8", "Content-Type": "application/json"}
            connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, response.read().decode(), time.perf_counter() - started

    def facts(self, query):
        return [found["fact"] for found in json.loads(self.send(f"/api/facts?limit=100&{query}")[1])["facts"]]

    def seconds(self, path, body=None):
        status, answer, seconds = self.send(path, body)
        assert status == 200, (path, status, answer)
        return seconds


@contextmanager
def serving(store):
    command = [sys.executable, "-m", "kgupdate", "serve", "--store", store, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            server = Server(int(re.search(r":(\d+)/", process.stderr.readline())[1]))
            while "index is being built" in server.send("/api")[1]:
                time.sleep(1)
            yield server
        finally:
            process.terminate()


def build_index(store):
    started = time.process_time()
    with KnowledgeGraph(store, create=False) as graph, closing(Library(graph.store)) as library:
        library.read(True, lambda reader: None)
        while library.progress < 1:
            time.sleep(0.1)
    print(f"{store}: its index was ready after {time.process_time() - started:.1f} CPU seconds")


def pages(server):
    """Several addresses of each kind. The facts come from all over the store, so that few are in any cache."""
    random.seed(0)
    newest = json.loads(server.send("/api/facts?limit=1")[1])["older"]
    places = [random.randrange(newest // 10, newest) for _ in range(SAMPLES)]
    facts = [random.choice(server.facts(f"relation=title&before={place}")) for place in places]
    hubs = {server.facts(f"q={name}")[0]["object"] for name in ("oslo", "norway", "acme+shipping+employee")}
    return {
        "front page": ["/"],
        "older facts": [f"/?before={place}" for place in places],
        "filtered": [f"/?relation={name}&status=accepted&since=2025-02-11" for name in ("title", "spouse")],
        "search for a name": [f"/?q={quote(fact['subject_name'])}" for fact in facts],
        "search for common words": ["/?q=pilot", "/?q=oslo", "/?q=ada+norway", "/?q=acme+shipping"],
        "common words, no match": ["/?q=pilot+poet", "/?q=oslo+norway", "/?q=judge+lima"],
        "search for a word's start": ["/?q=goalk", "/?q=boreal"],
        "review": ["/review"],
        "review, filtered": ["/review?doubt=confidence", "/review?q=poet"],
        "entity": [urlsplit(fact["subject"]).path for fact in facts],
        "entity with most facts": [urlsplit(hub).path for hub in hubs],
        "fact": [urlsplit(fact["iri"]).path for fact in facts],
        "merge": [f"/entity/merge?iri={quote(fact['subject'])}" for fact in facts],
        "history": ["/history"],
    }


def accept_and_undo(server):
    for fact in server.facts("status=proposed")[:SAMPLES]:
        yield server.seconds("/api/review", {"fact": fact["iri"], "decision": "accept"})
        server.seconds("/api/undo", {"decisions": [json.loads(server.send("/api/decisions?limit=1")[1])[0]["id"]]})


def repeated(paths):
    return (paths * SAMPLES)[:SAMPLES]


def show(kind, seconds_by_store):
    cells = (
        f"{statistics.median(times) * 1000:9.0f} ({max(times) * 1000:4.0f})" for times in map(list, seconds_by_store)
    )
    print(f"{kind:28}", *cells)


def under_load(server, addresses, clients, seconds):
    """One request in ten is a decision, on one of a few facts."""
    facts, end = [fact["iri"] for fact in server.facts("status=proposed")[:20]], time.monotonic() + seconds

    def browse(_):
        answers = []
        while time.monotonic() < end:
            ruling = {"fact": random.choice(facts), "decision": random.choice(["accept", "reject"])}
            is_decision = random.random() < 0.1
            answers.append(server.send("/api/review", ruling) if is_decision else server.send(random.choice(addresses)))
        return answers

    with ThreadPoolExecutor(clients) as pool:
        answers = [answer for of_one in pool.map(browse, range(clients)) for answer in of_one]
    made = [one["id"] for _, body, _ in answers if body.startswith("{") for one in json.loads(body)["decisions"]]
    stored = {one["id"] for one in json.loads(server.send("/api/decisions?limit=500")[1])}
    server.seconds("/api/undo", {"decisions": made})
    times = sorted(seconds for *_, seconds in answers)
    print(f"{clients} clients: statuses {dict(Counter(status for status, *_ in answers))},", end=" ")
    print(f"{len(answers) / seconds:.0f} a second, median {statistics.median(times):.2f} s, worst {times[-1]:.2f} s;")
    print(f"{len(made)} decisions, of which {len(set(made) - stored)} lost")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("stores", nargs="+")
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=20)
    asked = parser.parse_args()
    for store in asked.stores:
        build_index(store)
    with ExitStack() as stack:
        servers = [stack.enter_context(serving(store)) for store in asked.stores]
        addresses = [pages(server) for server in servers]
        print(f"{'median (worst), ms':28}", *(f"{store[-14:]:>16}" for store in asked.stores))
        for kind in addresses[0]:
            show(
                kind,
                [map(server.seconds, repeated(paths[kind])) for server, paths in zip(servers, addresses, strict=True)],
            )
        show("accepting a fact", map(accept_and_undo, servers))
        if asked.seconds:
            everything = [path for paths in addresses[-1].values() for path in repeated(paths)]
            under_load(servers[-1], everything, asked.clients, asked.seconds)


if __name__ == "__main__":
    main()
