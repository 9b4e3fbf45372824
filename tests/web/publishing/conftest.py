from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from kgupdate.web.app import create_app
from tests.helpers import add, load_turtle, said
from tests.web.newsroom import PATIENT, served

BASE = "https://kg.example.org/"
SECRETS = ("smuggler", "Quill", "arsonist", "Rhea", "/home/", "salary", "proposed", "rejected")
"""A proposal, a person who has only proposals, a rejection, a reviewer, a path and the user's own triple."""
LOGIN = {"Authorization": "Bearer open sesame"}

embedded_only = pytest.mark.parametrize("store", ["embedded"], indirect=True)


@pytest.fixture
def facts(graph):
    """Fills the graph with something of each kind, and gives the IRIs of the facts."""
    load_turtle(graph, 'ex:ada ex:salary "salary: 10" .')
    story = {"date": "2026-03-01", "document_title": "Ada <b>joins</b>\x01", "document_url": "https://news.example/a"}
    local = {"document": "/home/rhea/notes.txt", "document_url": "file:///home/rhea/notes.txt"}
    lines = {
        "employer": said(
            "Ada Byrne", "employeeOf", "Acme", sentence="Ada Byrne joined Acme.", start=17, end=21, **story
        ),
        "title": said("Ada Byrne", "title", "pilot", **local),
        "proposal": said("Ada Byrne", "title", "smuggler", "d2", confidence=0.5, sentence="A smuggler, they say."),
        "stranger": said("Otto Quill", "employeeOf", "Acme", "d2", confidence=0.5),
        "rejection": said("Ada Byrne", "title", "arsonist", "d3"),
    }
    iris = SimpleNamespace(**{name: made.fact for name, made in zip(lines, add(graph, *lines.values()), strict=True)})
    graph.review(reject=iris.rejection, accept=iris.title, reviewer="Rhea")
    return iris


@pytest.fixture
def client_of(graph):
    """It is the public, unless it sends LOGIN."""
    with ExitStack() as stack:

        def client(headers=None, **limits):
            app = create_app(graph, host="0.0.0.0", password="open sesame", limits=replace(PATIENT, **limits))
            return stack.enter_context(TestClient(app, "http://localhost", headers=headers, follow_redirects=False))

        yield client


@pytest.fixture
def public(client_of):
    return client_of()


@pytest.fixture
def url(graph):
    """Of a real server, whose visitors are the public."""
    with served(graph, password="open sesame") as address:
        yield address


def ask(client, query, accept="*/*", headers=None, **parameters):
    return client.post("/sparql", data={"query": query, **parameters}, headers={"Accept": accept, **(headers or {})})


def values(response):
    assert response.status_code == 200, response.text
    answer = response.json()
    if "boolean" in answer:
        return answer["boolean"]
    names = answer["head"]["vars"]
    return sorted(tuple(row.get(name, {}).get("value", "") for name in names) for row in answer["results"]["bindings"])
