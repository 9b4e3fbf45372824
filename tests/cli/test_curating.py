import csv
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from kgupdate import KnowledgeGraph
from tests.helpers import add, asserted, json_lines, kgupdate, said

ADA = "Ada Quist"


@pytest.fixture
def proposals():
    """Their short ids, the likeliest first."""
    titles = {"poet": 0.8, "=pilot": 0.7, "judge": 0.6}
    with KnowledgeGraph("kg") as graph:
        outcomes = add(graph, *(said(ADA, "title", title, title, confidence=c) for title, c in titles.items()))
    return [outcome.fact.rpartition("/")[2] for outcome in outcomes]


def titles():
    with KnowledgeGraph("kg") as graph:
        return [value for *_, value in asserted(graph)]


def test_deciding_by_flags_and_undoing(proposals):
    poet, pilot, judge = proposals
    assert [line.split()[0] for line in kgupdate("review").stdout.splitlines()[1:]] == proposals
    kgupdate("review", "--accept", poet, "--reject", pilot, KGUPDATE_REVIEWER="Kim")
    kgupdate("review", "--correct", judge, "--value", "farmer")
    assert (titles(), kgupdate("review", "--json").stdout) == (["farmer", "poet"], "")
    assert "Decision 1, accepted by Kim" in kgupdate("why", poet).stdout
    history = json_lines(kgupdate("review", "--history", "--json").stdout)
    assert [(made["id"], made["action"]) for made in history] == [(1, "accepted"), (2, "rejected"), (3, "corrected")]
    kgupdate("review", "--undo", 3)
    kgupdate("review", "--undo", poet)
    assert titles() == []
    assert "one thing at a time" in kgupdate("review", "--accept", poet, "--history", status=1).stderr


def test_the_list_gives_relations_in_words():
    with KnowledgeGraph("kg") as graph:
        add(graph, said(ADA, "employeeOf", "Acme", confidence=0.5))
    assert "Ada Quist: employee of Acme" in kgupdate("review", "--list").stdout


def test_a_spreadsheet_goes_out_and_comes_back(proposals):
    header, *table = csv.reader(kgupdate("review", "--csv").stdout.splitlines())
    assert table[1][header.index("value")] == "'=pilot"
    table[0][0], table[1][1] = "accept", "pilot"
    with Path("decided.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, *table])
    kgupdate("review", "--file", "decided.csv")
    assert titles() == ["pilot", "poet"]


def test_answering_in_a_terminal(proposals):
    ours, theirs = pty.openpty()
    os.write(ours, b"r\nu\nwhat\na\nc\n\nc\npilot\ns\n")
    finished = subprocess.run([sys.executable, "-m", "kgupdate", "review"], stdin=theirs, stdout=theirs, timeout=60)
    assert (finished.returncode, titles()) == (0, ["pilot", "poet"])
    os.close(theirs)
    os.close(ours)


def test_choosing_whom_a_doubtful_name_means():
    with KnowledgeGraph("kg") as graph:
        ada, _ = add(graph, said(ADA, "title", "poet"), said("Quist", "title", "pilot", "d2"))
    [name] = json_lines(kgupdate("review", "--json").stdout)[0]["doubtful_names"]
    assert name["candidates"] == [{"iri": ada.subject, "name": ADA, "type": "person", "facts": ["title poet"]}]
    ours, theirs = pty.openpty()
    os.write(ours, b"7\n1\n")
    subprocess.run([sys.executable, "-m", "kgupdate", "review"], stdin=theirs, stdout=theirs, timeout=60, check=True)
    os.close(theirs)
    os.close(ours)
    with KnowledgeGraph("kg") as graph:
        assert [(fact.value, fact.status) for fact in graph.facts(ADA)] == [("pilot", "accepted"), ("poet", "accepted")]


def test_the_entity_commands_use_the_store_of_the_settings_file():
    Path("kgupdate.toml").write_text("store = 'elsewhere'")
    with KnowledgeGraph("elsewhere") as graph:
        add(graph, said(ADA, "title", "poet"), said("Ada Berg", "title", "pilot", "d2"))
    assert "moved" in kgupdate("entity", "merge", "Ada Berg", ADA).stdout
    assert "is now https://" in kgupdate("entity", "split", ADA, "--name", "Ada Berg").stdout
    kgupdate("entity", "link", ADA, "http://example.org/ada")
    assert [fact["value"] for fact in json_lines(kgupdate("facts", "http://example.org/ada", "--json").stdout)] == [
        "poet"
    ]
    assert "1 withdrawn" in kgupdate("entity", "erase", ADA).stdout
    kgupdate("facts", ADA, status=1)
