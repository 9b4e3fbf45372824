import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "news.jsonl"
TURTLE_PREFIXES = """
@prefix kg: <https://w3id.org/kgupdate/ontology#> .
@prefix ex: <http://example.org/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def lacking(reason):
    """CI installs every tool, so there a missing one is a failure."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def said(name, relation, value, document="d1", date=None, **more):
    """A mention line whose subject is known by its name alone."""
    line = {"document": document, "document_date": date, "subject": name, "subject_name": name}
    return line | {"subject_scope": "found", "relation": relation, "value": value, **more}


def add(graph, *lines):
    outcomes = []
    summary = graph.add(lines, on_batch=lambda batch, _: outcomes.extend(batch))
    assert summary.errors == []
    return outcomes


def verdicts(graph, *lines):
    return [outcome.verdict for outcome in add(graph, *lines)]


def rows(graph, query, **parameters):
    return [tuple(term and term.value for term in solution) for solution in graph.query(query, parameters)]


def asserted(graph):
    """What the naive query sees, by label."""
    query = """SELECT DISTINCT ?s ?relation (COALESCE(?label, ?o) AS ?value) ?fact {
        GRAPH ?fact { ?subject ?p ?o } GRAPH ?records { ?fact a kg:Fact }
        OPTIONAL { { GRAPH ?g { ?subject rdfs:label ?name } } UNION { ?subject rdfs:label ?name } }
        OPTIONAL { GRAPH kg:publishedRecords { ?o rdfs:label ?label } }
        BIND (COALESCE(?name, ?subject) AS ?s) BIND (STRAFTER(STR(?p), "#") AS ?relation) }"""
    return sorted(row[:3] for row in rows(graph, query))


def snapshot(graph, *, without=()):
    """Every quad, less those of runs, revisions and decisions, and those with the named properties."""
    quads = rows(graph, "SELECT ?s ?p ?o ?g { GRAPH ?g { ?s ?p ?o } }")
    passing = ("generatedAtTime", "wasGeneratedBy", "revision", "arrivals", *without)
    return {
        (s, p, float(o) if p.endswith("confidence") else o, g)
        for s, p, o, g in quads
        if not re.search("/(revision|run|decision)/", s) and p.rpartition("#")[2] not in passing
    }


def load_turtle(graph, text):
    Path("mine.ttl").write_text(TURTLE_PREFIXES + text, encoding="utf-8")
    graph.load("mine.ttl")


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return str(path)


def json_lines(text):
    return [json.loads(line) for line in text.removesuffix("\n").split("\n")] if text else []


def kgupdate(*arguments, stdin=None, status=0, **environment):
    """Run the command line in a process of its own."""
    result = subprocess.run(
        [sys.executable, "-m", "kgupdate", *map(str, arguments)],
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert result.returncode == status, result.stderr
    return result
