import gzip
import json
from dataclasses import replace
from html import escape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgupdate import ReadOptions, read_documents
from kgupdate.sources import json_records
from kgupdate.sources.markup import text_of
from tests.helpers import json_lines, kgupdate
from tests.sources import forms
from tests.sources.forms import ARTICLE, FORMS, URL, item, rss


def read(name, data, **options):
    Path(name).write_bytes(data)
    errors = []
    return list(read_documents(name, errors.append, ReadOptions(**options))), [str(error) for error in errors]


@pytest.mark.parametrize("name", FORMS)
def test_an_article_is_the_same_in_every_form(name, site):
    assert read(name, FORMS[name]) == ([ARTICLE], [])
    assert read(f"{name.upper()}.gz", gzip.compress(FORMS[name])) == ([ARTICLE], [])
    url = site.url(f"/{name}?page=1", (200, {"Content-Encoding": "gzip"}, gzip.compress(FORMS[name])))
    fetched = replace(ARTICLE, id=f"{url}", url=url) if name.endswith(".html") else ARTICLE
    assert list(read_documents(url)) == [fetched]


@pytest.mark.parametrize("name", sorted(set(FORMS) - {"a.md"}))
def test_a_file_without_a_suffix_is_known_by_its_content(name):
    assert read("export", FORMS[name]) == ([ARTICLE], [])


def test_a_folder_of_all_forms_gives_each_the_same_facts():
    Path("news").mkdir()
    for name, data in FORMS.items():
        Path("news", name).write_bytes(data)
    Path("news/a_files").mkdir()
    Path("news/a_files/advert.html").write_bytes(forms.page("<p>Tom Hale died on Monday.</p>"))
    lines = json_lines(kgupdate("extract", "news", "--workers", "1").stdout)
    assert lines == lines[: len(lines) // len(FORMS)] * len(FORMS)
    assert ("Zoë Brandt", "dateOfDeath", "2026-03-10") in {
        (m["subject_name"], m["relation"], m.get("date")) for m in lines
    }


def test_markdown_keeps_its_front_matter_and_title_with_any_line_ends_and_spaces():
    assert read("a.md", FORMS["a.md"].replace(b"\n", b"\r").replace(b"# ", "#\xa0".encode())) == ([ARTICLE], [])


def test_entries_that_share_a_link_or_a_short_guid_are_not_versions_of_one():
    first, _ = read("a.rss", rss(item(title="One", more="<guid>1</guid>"), item(title="Two", more="<guid>2</guid>")))
    second, _ = read("b.rss", rss(item(title="Six", more="<guid>1</guid>"), item(title="Ten"), item(title="Nil")))
    assert len({document.id for document in first + second}) == 5


def test_a_page_that_calls_the_front_page_its_own_is_named_by_its_file():
    [document], _ = read("a.html", forms.page().replace(URL.encode(), b"https://news.example.org/"))
    assert (document.id, document.url) == (str(Path("a.html").resolve()), None)


def test_neither_a_copyright_nor_a_crawl_of_the_whole_web_dates_a_page():
    undated = forms.response(forms.page().replace(b"article:published_time", b"x").replace(b"2026-03-12T23", b""))
    general = forms.warc_record("warcinfo", b"isPartOf: CC-MAIN-2026-10", "application/warc-fields") + FORMS["a.wet"]
    assert [document.date for document in read("a.warc", undated + general)[0]] == [None, None]


@pytest.mark.parametrize(
    "elsewhere",
    [
        '<div class="comment"><time datetime="2026-09-17">Thursday</time></div>',
        '<aside><span class="date">2026-09-17</span></aside>',
        '<meta property="og:image" content="https://e.example/2026/09/17/a.jpg">',
        '<span class="date">03/04/2021</span>',
    ],
)
def test_a_page_takes_no_date_that_is_anothers_or_a_guess(elsewhere):
    html = f"<html><body><article><h1>News</h1>{forms.BODY}</article>{elsewhere}</body></html>"
    assert read("a.html", html.encode())[0][0].date is None


def test_neither_struck_out_words_nor_wrapped_lines_reach_the_text():
    body = forms.BODY.replace("of cancer", "of <del>a stroke</del> cancer").replace("Leiden ", "Leiden\n  ")
    body = body.replace("</p>\n<p>", "<br>")
    assert read("a.html", forms.page(body)) == read("a.rss", rss(item(content=body))) == ([ARTICLE], [])


def test_a_crawled_page_may_be_compressed_and_in_the_encoding_of_its_header():
    html = gzip.compress(forms.page().decode().replace('<meta charset="utf-8">', "").encode("cp1252"))
    headers = "Content-Type: text/html; charset=windows-1252\r\nContent-Encoding: gzip"
    assert read("a.warc", forms.response(html, headers=headers)) == ([ARTICLE], [])


@pytest.mark.parametrize(
    ("name", "data", "kept", "cause"),
    [
        ("a.rss", rss(item(), item(f"{URL}2"))[:-150], 1, "the feed is cut off, after 1 whole"),
        ("a.xml", b"<urlset><url/></urlset>", 0, "not an RSS or Atom feed"),
        ("a.json", b'[{"text": "A"}, 3, {"text": "B"}]', 2, "record 2: expected one JSON object"),
        ("a.json", b'[{"text": "A"}, {"text": "B', 1, "record 2: not valid JSON"),
        ("a.json", b'{\n "text": "A",\n}', 0, "not valid JSON at line"),
        ("a.warc", FORMS["a.warc"] + forms.response(forms.page())[:-400], 1, "record 4"),
        ("a.xlsx", b"PK\x03\x04 and no more", 0, "can't be read"),
        ("a.parquet", FORMS["a.parquet"][:-20], 0, "can't be read"),
        ("a.docx", FORMS["a.xlsx"], 0, ".docx files can't be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_reported_and_what_is_whole_is_kept(name, data, kept, cause):
    documents, [error] = read(name, data)
    assert len(documents) == kept
    assert error.startswith(name)
    assert cause in error


def test_a_feed_brings_in_no_local_file():
    Path("secret").write_text("hush")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{Path("secret").resolve().as_uri()}">]>'.encode()
    [document], _ = read("a.rss", rss(item()).replace(b"<!-- by hand -->", doctype).replace(b", dies", b"&x;"))
    assert "hush" not in document.content


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.csv"])
@pytest.mark.parametrize("encoding", ["shift_jis", "euc-jp", "utf-16"])
def test_another_encoding_reads_with_its_name_and_is_refused_without(name, encoding):
    text = "富士山は山だ。"
    data = {"a.txt": text, "a.jsonl": json.dumps({"text": text}, ensure_ascii=False), "a.csv": f"text\n{text}"}[name]
    assert [document.text for document in read(name, data.encode(encoding), encoding=encoding)[0]] == [text]
    documents, [error] = read(name, data.encode(encoding))
    assert documents == []
    assert "--encoding" in error


@given(st.lists(st.text().map("x{}".format), max_size=4), st.sampled_from([None, 0, 2]), st.integers(3, 40))
def test_an_array_reads_the_same_wherever_its_chunks_end(monkeypatch, texts, indent, chunk):
    monkeypatch.setattr(json_records, "_CHUNK", chunk)
    records = [{"text": text, "other": [-1.5e-10, None, False]} for text in texts]
    documents, errors = read("a.json", json.dumps(records, indent=indent).encode())
    assert ([document.text for document in documents], errors) == (texts, [])


WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), max_size=4))
def test_any_paragraphs_come_back_from_their_markup(paragraphs):
    html = "".join(f"<p>\n<b>{escape(paragraph)}</b><!-- x --><script>y</script></p>" for paragraph in paragraphs)
    assert text_of(html) == "\n\n".join(paragraphs)


@settings(max_examples=200)
@given(st.sampled_from(sorted(FORMS)), st.integers(0, 1_500), st.integers(0, 20), st.binary(max_size=4))
def test_any_damage_gives_documents_or_errors_that_name_the_file(name, start, length, put):
    documents, errors = read(name, FORMS[name][:start] + put + FORMS[name][start + length :])
    assert all(document.id and document.content.encode() is not None for document in documents)
    assert all(error.startswith(name) for error in errors)
