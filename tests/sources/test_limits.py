"""Input past a limit is refused in a process with little memory and little processor time."""

import gzip
import subprocess
import sys
import zipfile
from itertools import chain, repeat
from pathlib import Path

import pytest

from tests.sources.forms import response

READ = """
import resource, sys
from kgupdate import read_documents
resource.setrlimit(resource.RLIMIT_DATA, (700_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30,) * 2)
print(len(list(read_documents(sys.argv[1:], print))), "read")
"""
MEGABYTES = gzip.compress(b"a" * 10_000_000)


def bomb(opening, filling=MEGABYTES):
    """Ten gigabytes, unpacked."""
    return gzip.compress(opening) + filling * 1_000


def test_each_limit_gives_a_quick_refusal(site):
    files = {
        "line.jsonl.gz": (bomb(b'{"text": "'), "unpacks to more than the limit of 1,000 MB and 200 times its size"),
        "blank.jsonl.gz": (bomb(b"", gzip.compress(b"\n" * 10_000_000)), "blank lines in a row"),
        "junk.jsonl.gz": (bomb(b"", gzip.compress(b"{}\n" * 3_000_000)), "given up after 1,000 bad records in a row"),
        "a.json.gz": (bomb(b'[{"text": "'), "record 1: longer than the limit of 20 MB"),
        "deep.json": (b'[{"text": ' + b"[" * 1_000_000, "record 1: the JSON is nested too deeply"),
        "a.csv.gz": (bomb(b"text\n"), "line 2: longer than the limit of 20 MB"),
        "a.txt.gz": (bomb(b""), "longer than the limit of 20 MB"),
        "a.html.gz": (bomb(b"<html>"), "longer than the limit of 20 MB"),
        "a.rss.gz": (bomb(b"<rss>"), "longer than the limit of 100 MB"),
        "a.warc": (
            response(gzip.compress(b"a" * 50_000_000), headers="Content-Type: text/html\r\nContent-Encoding: gzip"),
            "record 1: longer than the limit of 20 MB",
        ),
    }
    for name, (data, _) in files.items():
        Path(name).write_bytes(data)
    with zipfile.ZipFile("a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", "")
        book.filelist[0].file_size = 4_000_000_000
    expected = {name: cause for name, (_, cause) in files.items()} | {"a.xlsx": "unpacks to more than the limit"}
    expected[site.url("/endless", lambda _: (200, {}, chain([b"<rss>"], repeat(b"a" * 100_000, 5_000))))] = "100 MB"
    expected[site.url("/packed", (200, {"Content-Encoding": "gzip"}, bomb(b"<html>")))] = "100 MB"

    result = subprocess.run([sys.executable, "-c", READ, *expected], capture_output=True, text=True)
    said = result.stdout.splitlines()
    assert said[-1:] == ["0 read"], result.stderr
    for source, cause in expected.items():
        assert any(line.startswith(source) and cause in line for line in said), (source, said[-20:])


pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits on a process")
