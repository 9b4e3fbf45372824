import csv
import io
import re

from hypothesis import given
from hypothesis import strategies as st

from kgupdate.export.cells import inert
from tests.export.conftest import ADA, report
from tests.export.reading import exported
from tests.helpers import add


def table(graph, **filters):
    return list(csv.DictReader(io.StringIO(exported(graph, "csv", **filters).removeprefix("\ufeff"), newline="")))


def test_a_row_has_the_fact_its_period_and_the_source_of_its_state(news):
    [row] = table(news, relation="employeeOf")
    shown = [row[name] for name in "subject_name value status in_force from until sources url".split()]
    assert shown == [ADA, "Acme", "accepted", "false", "2019-05-06", "2021-09-10", "2", "https://news.example.org/d4"]
    assert news.why(row["fact"]).fact.object == row["object"]


def test_a_formula_stays_text(graph):
    sentence = '=HYPERLINK("x"), she said;=1+1\nÅsa'
    add(graph, report("@Ada Quist", "title", "-2+3", "d1", "2020-01-01", sentence=sentence, document_title="+cmd"))
    [row] = table(graph)
    assert (row["subject_name"], row["title"]) == ("'@Ada Quist", "'+cmd")
    assert row["quote"] == "'=HYPERLINK(\"x\"), she said;'=1+1\nÅsa"


@given(st.text('=+-@;\t\r\n "a1.'))
def test_no_separator_makes_a_formula_of_any_text(text):
    safe = inert(text)
    assert safe.replace("'", "") == text
    if not re.fullmatch(r"[+-]1+(\.1+)?", text):
        assert not any(cell.lstrip(' "').startswith(tuple("=+-@")) for cell in re.split("[;\t\r\n]", safe))
