import gzip
import io
from pathlib import Path

import pytest

from kgupdate import KnowledgeGraph
from kgupdate.errors import InputError, KgupdateError, StoreError
from kgupdate.export.exporting import all_formats, format_named
from tests.export.conftest import ADA, BO
from tests.export.test_table import table
from tests.helpers import ROOT, add, kgupdate, said

FILTERS = [
    ({}, f"1970, Acme, {BO}, poet"),
    ({"status": "Proposed, rejected"}, "spy, thief"),
    ({"status": "all", "relation": ["kg:title", "date_of_birth"]}, "1970, poet, spy, thief"),
    ({"relation": "parent"}, ADA),
    ({"relation": "relatedOrganization"}, "Acme"),
    ({"entity": BO, "status": "all"}, f"{BO}, spy"),
    ({"entity": ["Acme", "Cy Berg"]}, "Acme"),
    ({"since": "2021"}, "Acme"),
    ({"since": "July 2020", "until": "2020-07"}, f"1970, {BO}"),
    ({"until": "2019-03-04"}, "poet"),
    ({"at": 2019}, "1970, Acme, poet"),
    ({"since": 1, "status": "all"}, "thief"),
    ({"changed_since": "2001-01-01", "relation": "title"}, "poet"),
    ({"changed_since": "2999-01-01"}, ""),
]


def test_filters(news):
    assert [", ".join(sorted(row["value"] for row in table(news, **given))) for given, _ in FILTERS] == [
        values for _, values in FILTERS
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "pdf"}, "takes .*trig"),
        ({"status": "true"}, "unknown status"),
        ({"relation": "likes"}, "unknown relation"),
        ({"entity": "Nobody Known"}, "no entity"),
        ({"since": "01/02/2020"}, "day or the month first"),
        ({"since": "2021", "until": "2020"}, "is after"),
        ({"vocabulary": "wikidata"}, "goes with"),
        ({"format": "turtle", "vocabulary": "klingon"}, "unknown vocabulary"),
    ],
)
def test_a_wrong_option_names_its_cause_and_writes_nothing(options, message):
    out = io.BytesIO()
    with KnowledgeGraph("kg") as graph, pytest.raises(KgupdateError, match=message):
        graph.export(out, **{"format": "csv"} | options)
    assert out.getvalue() == b""


def test_formats_go_by_the_names_that_people_use_and_all_are_documented():
    names = "TriG N-Quads nq TTL n-triples JSON-LD nanopublications QS SPARQL_Update CSV".split()
    expected = "trig nquads nquads turtle ntriples jsonld nanopub quickstatements sparql-update csv".split()
    assert [format_named(name).name for name in names] == expected
    manual, usage = (ROOT / "docs" / "export.md").read_text(encoding="utf-8"), kgupdate("export", "--help").stdout
    assert all(f"`{known.name}`" in manual and known.name in usage for known in all_formats())


def test_a_failed_export_leaves_the_old_file(monkeypatch):
    def fail(count):
        raise StoreError("gone")

    Path("out").mkdir()
    Path("out/backup.nq").write_text("last night's")
    with KnowledgeGraph("kg") as graph:
        add(graph, said(ADA, "title", "poet"))
        with pytest.raises(StoreError):
            graph.export("out/backup.nq", on_progress=fail)
        with pytest.raises(InputError, match=r"nowhere/backup\.nq: can't be written"):
            graph.export("nowhere/backup.nq")
    assert [path.read_text() for path in Path("out").iterdir()] == ["last night's"]


def test_the_command_writes_results_and_messages_apart():
    with KnowledgeGraph("kg") as graph:
        add(graph, said("Åsa Quist", "title", "poet"), said("Åsa Quist", "causeOfDeath", "flu"))
    result = kgupdate("export", "--format", "N-Triples", "--vocabulary", "schema.org", PYTHONIOENCODING="ascii")
    assert '<https://schema.org/name> "Åsa Quist" .' in result.stdout
    assert "cause of death flu" in result.stderr
    assert "Exported 1 fact at revision 1." in result.stderr
    kgupdate("export", "-o", "facts.ttl.gz", "--vocabulary", "schema", "--unmatched", "left.csv")
    assert b'schema:jobTitle "poet"' in gzip.decompress(Path("facts.ttl.gz").read_bytes())
    assert "cause of death flu" in Path("left.csv").read_text(encoding="utf-8")
