import csv
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from kgupdate import KnowledgeGraph
from kgupdate.cli.app import app
from tests.fuseki import PASSWORD, free_port
from tests.helpers import EXAMPLE, ROOT, add, json_lines, kgupdate, said, snapshot, write_lines

MENTION_FIELDS = "document document_date subject subject_name relation value start end sentence ended confidence"


def test_the_main_job_from_news_to_evidence(store):
    def ask(*arguments):
        return kgupdate(*arguments, "--store", store).stdout

    report = ask("run", EXAMPLE)
    assert "https://news.example.org/solvang-obituary" in report
    assert re.search(r"added +Ingrid Solvang: date of death 2026-03-10", report)
    assert re.search(r"refined +Ingrid Solvang: cause of death pancreatic cancer", report)
    assert re.search(r"ended +Oona Castellan: employee of Brightwater Ferries", report)
    assert "refined" in ask("changes")

    [cause] = [f for f in json_lines(ask("facts", "Ingrid Solvang", "--json")) if f["relation"] == "causeOfDeath"]
    evidence = ask("why", cause["iri"].rpartition("/")[2])
    assert "died of cancer on Tuesday" in evidence
    assert "died of pancreatic cancer on March 10" in evidence
    assert re.search(r"2026-03-10 +Ingrid Solvang +pancreatic cancer", ask("query", "recent-deaths"))
    assert "is valid" in ask("validate")
    assert ask("run", EXAMPLE) == "Read 0 documents, 0 mentions, 4 read before. No fact changed.\n"
    assert re.search(r"cause of death cancer", ask("retract", "--document", "solvang-tributes"))


def test_run_prints_the_lines_of_extract_with_verdicts_and_nothing_the_second_time():
    extracted = json_lines(kgupdate("extract", "-", stdin=EXAMPLE.read_text()).stdout)
    ran = json_lines(kgupdate("run", EXAMPLE, "--json").stdout)
    assert set(extracted[0]) >= set(MENTION_FIELDS.split())
    assert [(m["document"], m["relation"], m["start"]) for m in ran] == [
        (m["document"], m["relation"], m["start"]) for m in extracted
    ]
    assert {line["verdict"] for line in ran} == {"new", "known", "refines", "ends"}
    assert all(line["status"] and "/fact/" in line["fact"] for line in ran)
    assert kgupdate("run", EXAMPLE, "--json").stdout == ""


def test_tracking_limits_the_subjects():
    lines = json_lines(kgupdate("run", EXAMPLE, "--track", ROOT / "examples" / "track.txt", "--json").stdout)
    assert {line["subject_name"] for line in lines} == {"Oona Castellan", "Brightwater Ferries"}


def test_add_repeats_each_lines_id():
    lines = [said("Ada Byrne", "title", title, f"d{n}", id=n) for n, title in enumerate(["CEO", "chief executive"])]
    printed = json_lines(kgupdate("add", write_lines("found.jsonl", lines), "--json").stdout)
    assert [(line["id"], line["verdict"]) for line in printed] == [(0, "new"), (1, "known")]


def test_one_bad_document_is_reported_and_the_others_are_stored():
    Path("news.jsonl").write_text("{broken\n" + EXAMPLE.read_text())
    result = kgupdate("run", "news.jsonl", status=1)
    assert "news.jsonl, line 1: not valid JSON" in result.stderr
    assert "Read 4 documents" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "gone.jsonl"], "gone.jsonl: no such file"),
        (["run", EXAMPLE, "--store", "localhost:3030/kg"], "looks like a server"),
        (["run", EXAMPLE, "--store", f"http://127.0.0.1:{free_port()}/kg", "--retries", 0], "Is the server running?"),
        (["extract", EXAMPLE, "--model", "."], "is not a model folder"),
        (["facts", "Ada Byrne"], "there is no store at kg"),
    ],
    ids=["file", "url", "down", "model", "store"],
)
def test_a_failure_is_one_line_with_its_cause(arguments, cause):
    result = kgupdate(*arguments, status=1)
    assert cause in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)


def test_a_store_in_use_by_another_process():
    with KnowledgeGraph("kg"):
        assert "in use by another process" in kgupdate("run", EXAMPLE, status=1).stderr


def test_a_flag_beats_the_environment_which_beats_the_file(empty_fuseki):
    settings = {"store": empty_fuseki.url, "user": "kgupdate", "password": PASSWORD}
    Path("kgupdate.toml").write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()))
    assert kgupdate("query", "ASK {}").stdout == "true\n"
    assert "refused the user or password" in kgupdate("changes", status=1, KGUPDATE_PASSWORD="wrong").stderr
    assert "no store at a" in kgupdate("changes", status=1, KGUPDATE_STORE="a").stderr
    assert "no store at b" in kgupdate("changes", "--store", "b", status=1, KGUPDATE_STORE="a").stderr
    Path("kgupdate.toml").write_text("stoer = 'x'")
    assert "unknown setting 'stoer'" in kgupdate("changes", status=1).stderr


def test_loaded_triples_come_back_in_each_format():
    Path("mine.nt").write_text('<urn:a> <urn:p> "=1+1" .\n<urn:b> <urn:p> "-5" .\n')
    assert "Loaded 2 triples" in kgupdate("load", "mine.nt").stdout
    query = "SELECT ?o { ?s ?p ?o } ORDER BY ?s"
    as_json = json.loads(kgupdate("query", query, "--format", "json").stdout)
    assert [row["o"]["value"] for row in as_json["results"]["bindings"]] == ["=1+1", "-5"]
    as_csv = kgupdate("query", query, "--format", "csv").stdout
    assert list(csv.reader(as_csv.splitlines())) == [["o"], ["'=1+1"], ["-5"]]


def test_a_document_cannot_steer_the_terminal():
    with KnowledgeGraph("kg") as graph:
        add(graph, said("Ada Byrne", "title", "[red]pilot\x1b[2J"))
    for command in (["facts", "Ada Byrne"], ["changes"], ["query", "current-facts"]):
        assert "[red]pilot [2J" in kgupdate(*command).stdout


def test_killed_and_run_again_it_gives_the_graph_of_a_clean_run(store):
    lines = [said(f"Ada Byrne{n % 400}", "title", f"rank {n % 7}", f"d{n}") for n in range(1_300)]
    command = [sys.executable, "-m", "kgupdate", "add", write_lines("found.jsonl", lines), "--json", "--store", store]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    assert process.returncode == -signal.SIGKILL
    with KnowledgeGraph(store) as resumed, KnowledgeGraph("clean") as clean:
        assert resumed.facts("Ada Byrne0")
        add(resumed, *lines)
        add(clean, *lines)
        assert snapshot(resumed) == snapshot(clean)


def test_help_imports_nothing_heavy():
    imports = kgupdate("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "typer" in imports
    assert not re.findall(r"\| +(numpy|onnxruntime|pyoxigraph|rdflib|tokenizers|torch)$", imports, re.MULTILINE)


def test_neither_a_look_nor_a_run_with_nothing_new_loads_a_model():
    kgupdate("run", EXAMPLE)
    for command in (["facts", "Ingrid Solvang"], ["query", "some-facts"], ["run", EXAMPLE]):
        imports = kgupdate(*command, PYTHONPROFILEIMPORTTIME="1").stderr
        assert "pyoxigraph" in imports
        assert not re.findall(r"\| +(numpy|onnxruntime|rdflib|rich.console|tokenizers)$", imports, re.MULTILINE)


def test_a_query_that_misses_the_graphs_is_told_so():
    kgupdate("add", write_lines("found.jsonl", [said("Ada Quist", "title", "poet")]))
    assert "GRAPH ?fact" in kgupdate("query", "SELECT * { ?person kg:title ?title }").stderr


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{name} ") if hasattr(command, "commands") else [(prefix + name, command)]


def test_every_command_and_flag_is_documented_and_every_verb_is_in_python():
    import kgupdate as package

    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert f"kgupdate {name}" in manual
        flags = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
        assert [flag for flag in flags if flag not in manual] == []
        assert any(hasattr(home, name.replace(" ", "_")) for home in (package, KnowledgeGraph, package.Extractor))
