import json
from pathlib import Path

import pytest

from kgupdate import Entity
from kgupdate.errors import InputError
from kgupdate.sources.tracked import read_tracked, with_short_names
from tests.helpers import TURTLE_PREFIXES, load_turtle, write_lines
from tests.sources.forms import table, workbook


def test_a_list_of_names_may_have_comments_gaps_and_windows_line_ends():
    Path("track.txt").write_bytes("\ufeff# People\r\n Ada  Byrne \r\n\r\nAcme, Inc.\r\n".encode())
    assert [entity.names for entity in read_tracked("track.txt")] == [("Ada Byrne",), ("Acme, Inc.",)]


def test_records_with_one_id_are_one_entity():
    records = [{"id": "x", "type": "Organisation", "names": ["Acme"]}, {"id": "x", "name": "Acme Inc."}]
    assert read_tracked(write_lines("track.jsonl", records)) == (
        Entity("x", "organization", ("Acme", "Acme Inc."), "global"),
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("track.jsonl", '{"names": ["A"]}\n{"id": "b"}', "line 2: an entity needs 'names'"),
        ("track.txt", "\n", "no entities to track"),
        ("track.csv", "id,type,who\n1,person,Ada Byrne", "no header with the column 'name'"),
    ],
)
def test_a_bad_file_stops_the_run(name, text, cause):
    Path(name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_tracked(name)


ACME = Entity("http://example.org/acme", "organization", ("Acme, Inc.", "Acme"), "global")
ACME_TURTLE = """
    ex:acme a foaf:Organization ; rdfs:label "Acme, Inc."@en, "アクメ"@ja ; skos:altLabel "Acme" ; ex:in ex:oslo .
    ex:oslo a ex:City ; rdfs:label "Oslo" . ex:City rdfs:label "city" . ex:in rdfs:label "in" ."""


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", table([["id", "type", "names"], [ACME.id, "organization", "Acme, Inc.|Acme"]])),
        ("a.csv", table([["Clients"], ["Company", "Aliases", "IRI"], [], [*ACME.names, ACME.id]], ";")),
        ("a.tsv", table([["ID", "Kind", "Names"], [ACME.id, "Org", str(list(ACME.names))]], "\t")),
        ("a.xlsx", workbook(Clients=[["Name", "Also known as", "URI", "Type"], [*ACME.names, ACME.id, "Company"]])),
        ("a.json", json.dumps([{"id": ACME.id, "type": ACME.type, "names": ACME.names}]).encode()),
        ("a.ttl", (TURTLE_PREFIXES + ACME_TURTLE).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_entity_is_the_same_in_every_form(name, data):
    Path(name).write_bytes(data)
    assert read_tracked(name) == (ACME,)


@pytest.mark.parametrize("header", ["First Name,Surname,Company", "Name,Family name,Company"])
def test_a_name_may_be_in_two_columns(header):
    Path("a.csv").write_text(f"{header}\nAda,Byrne,Acme")
    assert read_tracked("a.csv") == (Entity("Ada Byrne", "person", ("Ada Byrne",), "global"),)


@pytest.mark.parametrize("header", [[], [["Companies"]]])
def test_one_column_of_names_needs_no_header(header):
    names = [*header, ["Zenith"], [], ["Acme, Inc."]]
    for name, data in {"a.csv": table(names), "a.xlsx": workbook(Names=names)}.items():
        Path(name).write_bytes(data)
        assert [entity.name for entity in read_tracked(name)] == ["Zenith", "Acme, Inc."]


def test_a_spreadsheet_may_be_laid_out_for_people():
    rows = [
        ["Companies we follow"],
        ["No.", "ID", "Company Name", "Also known as", "Type"],
        [1, "n/a", "Meridale", "Meridale Group, Meridale, Inc., MDL,", "Public"],
        [2, "n/a", "Tessaly\nFoods", "n/a", "Private"],
        [3, None, "BBB", "Bread, Butter & Beyond"],
        ["Total: 3"],
    ]
    Path("a.xlsx").write_bytes(workbook(List=rows))
    assert [(entity.type, *entity.names) for entity in read_tracked("a.xlsx")] == [
        ("organization", "Meridale", "Meridale Group", "Meridale, Inc.", "MDL"),
        ("organization", "Tessaly Foods"),
        ("organization", "BBB", "Bread, Butter & Beyond"),
    ]


def test_two_sheets_that_count_from_one_make_no_two_companies_one():
    Path("a.xlsx").write_bytes(workbook(East=[["id", "name"], [1, "Acme"]], West=[["id", "name"], [1, "Zenith"]]))
    with pytest.raises(InputError, match="'West', row 2: another sheet has the id 1 for Acme"):
        read_tracked("a.xlsx")


def test_a_company_is_also_tracked_without_its_legal_form():
    names = [
        "The Tessaly Company",
        "Acme & Co.",
        "Meridale Foods S.p.A.",
        "Orsa Steel AB",
        "Lumo Foods Pte. Ltd.",
        "Zenith, Inc.",
        "Zenith AG",
        "Eduardo Sa",
        "Ada Byrne *",
        "The Who",
        "National Bank plc",
    ]
    assert [entity.names[1:] for entity in with_short_names(read_tracked(names))] == [
        ("Tessaly",),
        ("Acme",),
        ("Meridale Foods",),
        ("Orsa Steel",),
        ("Lumo Foods",),
        *[()] * 6,
    ]


def test_a_query_picks_the_entities_from_the_store(graph):
    load_turtle(graph, ACME_TURTLE)
    Path("a.rq").write_text(
        "SELECT ?firm { { ?firm ?p ex:oslo } UNION { GRAPH ?g { ?firm ?p ex:oslo } } }".replace(
            "ex:oslo", "<http://example.org/oslo>"
        )
    )
    assert graph.tracked("a.rq") == [ACME]
    named = 'SELECT ?x ?type ?name { VALUES (?x ?type ?name) { (<http://example.org/ada> kg:Person "Ada") } }'
    assert graph.tracked(named) == [Entity("http://example.org/ada", "person", ("Ada",), "global")]
    graph.run([{"text": "Acme is based in Bergen. Zenith Bank is based in Lagos."}], track="a.rq")
    assert [fact.value for fact in graph.facts(ACME.id) if fact.iri] == ["Bergen"]
