import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import json_lines, kgupdate
from tests.sources.forms import ARTICLE, RECORD, table
from tests.sources.test_formats import read

HEADER, ROW = list(RECORD), list(RECORD.values())


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + table([HEADER, ROW], ";"),
        b"sep=;\r\n" + table([HEADER, ROW], ";"),
        table([["Article"], [], HEADER, [], ["", "", "", ""], ROW, []]),
        table([[" Title", "DATE", "Link", "Body ", "", ""], ROW]),
        table([HEADER, ROW, HEADER], "|"),
        table([HEADER, ROW]).replace(b"\r\n", b"\r"),
        table([HEADER, ROW]).replace(b"2026-03-12", b'"March 12, 2026"'),
    ],
    ids=["semicolons", "sep-line", "title-and-gaps", "names", "header-again", "old-mac", "date"],
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert read("a.csv", data) == ([ARTICLE], [])


def dates(*written, **options):
    documents, errors = read("a.csv", table([["text", "date"], *enumerate(written)]), **options)
    return [document.date for document in documents], errors


def test_another_date_in_the_file_or_the_flag_settles_day_and_month():
    assert dates("03/04/2021", "25/04/2021") == (["2021-04-03", "2021-04-25"], [])
    assert dates("03/04/2021", "04/25/2021") == (["2021-03-04", "2021-04-25"], [])
    assert dates("03/04/2021", date_order="mdy") == (["2021-03-04"], [])


@pytest.mark.parametrize("others", [[], ["2021-04-25"], ["25/04/2021", "04/25/2021"]])
def test_a_date_that_nothing_settles_is_refused_with_the_flag(others):
    kept, [error] = dates("03/04/2021", *others)
    assert len(kept) == len(others)
    assert error.startswith("a.csv, line 2: the date '03/04/2021' could have the day or the month first")
    assert "--date-order dmy" in error


def test_a_table_on_standard_input_settles_its_dates_too():
    rows = "text,date\nAda Byrne died yesterday.,03/04/2021\nNothing.,25/04/2021\n"
    [line] = json_lines(kgupdate("extract", "-", stdin=rows).stdout)
    assert line["date"] == "2021-04-02"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'id,text\n1,"A\nB"\n2,Oslo, Norway\n3,C', "a.csv, line 4: more cells than the header has"),
        (b"id,text\n1,A\n2,caf\xe9\n3,C", "a.csv, line 3: not UTF-8"),
        (b"id,text\n1,A\n2\n3,C", "a.csv, line 3: the field 'text' is missing"),
    ],
)
def test_a_bad_row_is_reported_with_its_line_and_the_others_are_read(data, cause):
    documents, [error] = read("a.csv", data)
    assert [document.id for document in documents] == ["1", "3"]
    assert error.startswith(cause)


def test_a_table_without_a_column_of_text_says_which_it_needs():
    assert read("a.csv", b"who,what\nAda,B") == ([], ["a.csv: no header with the column 'text' or 'body' or 'content'"])


@pytest.mark.parametrize(("separator", "stray"), [(",", '"Hi," he said.'), (",", '"Hi" '), (",", '"Hi'), ("\t", '"Hi')])
def test_a_stray_quotation_mark_swallows_no_row(separator, stray):
    last = 'Bye"' if separator == "\t" else "Bye"
    rows = [("id", "text"), ("a", stray), ("b", "More"), ("c", last)]
    documents, errors = read("a.csv", "\n".join(map(separator.join, rows)).encode())
    assert ([document.text for document in documents][1:], errors) == (["More", last], [])


def test_placeholders_are_blanks_and_unknown_columns_may_repeat():
    documents, errors = read("a.csv", b"Tag,Tag,Source URL,Date Posted,Body\nx,y,N/A,-,A\nx,y,N/A,2026-03-12,B")
    assert ([(d.url, d.date) for d in documents], errors) == ([(None, None), (None, "2026-03-12")], [])
    assert documents[0].id != documents[1].id


def test_unquoted_tabs_may_begin_with_a_quotation():
    [document], _ = read("a.tsv", b'id\ttext\n1\t"No," she said.\n')
    assert document.text == '"No," she said.'


CELL = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0<"), max_size=8).map("x{}x".format)


@given(st.lists(st.tuples(CELL, CELL)), st.sampled_from(",;\t"))
def test_any_cells_come_back_as_written(cells, separator):
    documents, errors = read("a.csv", table([("title", "text"), *cells], separator))
    assert ([(document.title, document.text) for document in documents], errors) == (cells, [])
