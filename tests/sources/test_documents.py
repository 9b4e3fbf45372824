import bz2
import gzip
import json
import lzma
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate import Document, read_documents
from kgupdate.errors import InputError
from kgupdate.sources import files
from tests.helpers import EXAMPLE, write_lines

CLEAN = EXAMPLE.read_bytes()


def read(*sources):
    errors = []
    return list(read_documents(sources, errors.append)), [str(error) for error in errors]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("news.jsonl.gz", gzip.compress(CLEAN)),
        ("news.jsonl.bz2", bz2.compress(CLEAN)),
        ("news.jsonl.xz", lzma.compress(CLEAN)),
        ("NEWS.JSONL", CLEAN),
        ("no-suffix", CLEAN),
        ("spaced", CLEAN.replace(b'{"', b'{ "')),
        ("windows.jsonl", b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\n")),
        ("gaps.jsonl", b"\n" + CLEAN.replace(b"\n", b"\n  \n").rstrip()),
        ("capitals.jsonl", CLEAN.replace(b'"text"', b'"Text"').replace(b'"id"', b'"ID"')),
        ("spelled.jsonl", CLEAN.replace(b"2026-02-03", b"3 Feb 2026")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_reads_the_same_however_it_was_saved(name, data):
    Path(name).write_bytes(data)
    assert read(name) == (read(EXAMPLE)[0], [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "not valid JSON at column 10"),
        (b'["text"]', "one JSON object"),
        (b'{"prose": "x"}', "'text' is missing"),
        (b'{"text": ["x"]}', "'text' must be text"),
        (b'{"text": "x", "date": "03/04/2020"}', "day or the month first"),
        (b'{"text": "x", "entities": [{"type": "dog", "names": ["Rex"]}]}', "one of person, organization, facility"),
        (b'{"text": "x", "entities": [{"id": "a"}]}', "needs 'names'"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_line_is_reported_with_its_place_and_the_others_are_read(line, cause):
    Path("news.jsonl").write_bytes(b'{"id": "a", "text": "A"}\n' + line + b'\n{"id": "b", "text": "B"}')
    documents, [error] = read("news.jsonl")
    assert [document.id for document in documents] == ["a", "b"]
    assert error.startswith("news.jsonl, line 2: ")
    assert cause in error


def test_a_line_past_the_limit_is_refused_alone(monkeypatch):
    monkeypatch.setattr(files, "MAX_RECORD_BYTES", 100)
    documents, [error] = read(write_lines("news.jsonl", [{"text": "x" * 500}, {"id": "b", "text": "B"}]))
    assert [document.id for document in documents] == ["b"]
    assert "line 1: longer than the limit" in error


def test_a_cut_archive_keeps_what_came_before_the_cut():
    lines = b"".join(json.dumps({"id": str(n), "text": str(n**9) * 20}).encode() + b"\n" for n in range(20_000))
    Path("news.jsonl.gz").write_bytes(gzip.compress(lines)[:-100])
    documents, [error] = read("news.jsonl.gz")
    assert len(documents) > 10_000
    assert error.startswith("news.jsonl.gz: can't be read")


def test_a_cut_archive_of_plain_text_gives_no_half_document():
    Path("story.txt.gz").write_bytes(gzip.compress("".join(f"Line {n**9}\n" for n in range(50_000)).encode())[:-100])
    documents, [error] = read("story.txt.gz")
    assert documents == []
    assert error.startswith("story.txt.gz: can't be read")


def test_a_damaged_archive_is_reported():
    Path("news.jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd" + b"garbage" * 2)
    assert "news.jsonl.zst: can't be read" in read("news.jsonl.zst")[1][0]


def test_a_missing_file_is_refused_before_any_is_read():
    with pytest.raises(InputError, match=r"gone\.jsonl: no such file"):
        read_documents([EXAMPLE, "gone.jsonl"])


def test_a_folder_is_read_in_order_and_two_files_of_one_name_stay_two(caplog):
    for name in ("b/story.txt", "a/story.txt", ".git/story.txt", "a/photo.png"):
        Path("news", name).parent.mkdir(parents=True, exist_ok=True)
        Path("news", name).write_text(f"From {name}")
    documents, errors = read("news")
    assert ([document.text for document in documents], errors) == (["From a/story.txt", "From b/story.txt"], [])
    assert documents[0].id != documents[1].id
    assert "photo.png: passed over" in caplog.text


def test_a_format_that_is_not_text_is_not_read_as_text():
    Path("scan").write_bytes(b"%PDF-1.7 Ada Byrne died on Monday.")
    documents, [error] = read("scan")
    assert documents == []
    assert error.startswith("scan: .pdf files can't be read")


def test_documents_are_streamed():
    endless = ({"id": str(number), "text": "More."} for number in count())
    assert [document.id for document in islice(read_documents(endless), 2)] == ["0", "1"]


def test_without_an_id_the_url_or_the_content_names_a_document():
    first, second, third, again = read({"text": "A", "url": "http://e.org/1"}, *({"text": t} for t in "BCB"))[0]
    assert first.id == "http://e.org/1"
    assert second.id == again.id != third.id


def test_half_an_emoji_keeps_the_offsets():
    Path("news.jsonl").write_text('{"text": "a\\ud83d b"}')
    assert read("news.jsonl")[0][0].text == "a\ufffd b"


@given(st.lists(st.text(min_size=1).filter(str.strip), max_size=4), st.booleans())
def test_any_texts_come_back_unchanged(texts, escaped):
    lines = (json.dumps({"id": str(n), "text": text}, ensure_ascii=escaped) + "\n" for n, text in enumerate(texts))
    Path("news.jsonl").write_bytes("".join(lines).encode())
    assert read("news.jsonl") == ([Document(str(n), text) for n, text in enumerate(texts)], [])


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "names", "type"]), inner),
)


@given(st.dictionaries(st.sampled_from(["id", "text", "title", "date", "url", "entities"]), anything))
def test_any_record_is_a_document_or_an_error(record):
    documents, errors = read(write_lines("news.jsonl", [record]))
    assert len(documents) + len(errors) == 1
