"""How fast streams are scanned, split and stripped, and whether memory stays flat.

python benchmarks/streams.py ARTICLES.jsonl PAGES_FOLDER
"""

import gzip
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from pathlib import Path

from commands import measured
from distributed import LocalCluster

from kgupdate import Document, Extractor, KnowledgeGraph, read_documents
from kgupdate.sources.documents import SourceReader

_DOCUMENTS = 100_000
_PAGES = 500
_NAMES = [f"Given{n} Family{n}" for n in range(10_000)]


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _write(path: Path, documents: Iterable[Document]) -> int:
    """Returns the bytes of text."""
    size = 0
    with path.open("w", encoding="utf-8") as file:
        for number, document in enumerate(documents):
            record = {"id": number, "title": document.title, "date": document.date, "text": document.text}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
            size += len(document.content.encode())
    return size


def _decode(path: Path) -> None:
    with path.open("rb") as file:
        for line in file:
            json.loads(line)


def _scanning(articles: list[Document], scratch: Path) -> None:
    small, large, names = scratch / "small.jsonl", scratch / "large.jsonl", scratch / "names.txt"
    _write(small, islice(cycle(articles), _DOCUMENTS // 10))
    megabytes = _write(large, islice(cycle(articles), _DOCUMENTS)) / 1e6
    names.write_text("\n".join(_NAMES))
    peaks = [measured("run", path, "--track", names, "--store", scratch / "a")[1] for path in (small, large)]
    print(f"peak memory over {_DOCUMENTS // 10:,} and {_DOCUMENTS:,} documents: {peaks[0]} and {peaks[1]} MB")
    extractor = Extractor(track=names)
    with KnowledgeGraph(scratch / "b") as graph:
        seconds = _seconds(lambda: graph.run(large, extractor=extractor))
    print(f"run --track: {megabytes / seconds:.0f} MB of text and {_DOCUMENTS / seconds:,.0f} documents a second")
    print(f"reading and decoding alone: {megabytes / _seconds(lambda: _decode(large)):.0f} MB a second")


def _crawling(pages: list[bytes], scratch: Path) -> None:
    crawl = scratch / "crawl.warc.gz"
    with crawl.open("wb") as file:
        for number, page in enumerate(islice(cycle(pages), _PAGES)):
            block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page
            head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.org/{number}\r\n"
            head += f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
            file.write(gzip.compress(head.encode() + block + b"\r\n\r\n", 6))
    words = sum(len(document.text.split()) for document in islice(read_documents(crawl), len(pages))) / len(pages)
    print(f"pages of {sum(map(len, pages)) / len(pages) / 1_000:.0f} kB and {words:.0f} words")
    print(f"split from a WARC: {_PAGES / _seconds(lambda: list(SourceReader().read(crawl))):,.0f} a second")
    print(f"stripped: {_PAGES / _seconds(lambda: list(read_documents(crawl))):,.0f} a second")
    with LocalCluster(n_workers=1, dashboard_address=None) as cluster, KnowledgeGraph(scratch / "c") as graph:
        extractor, start = Extractor(track=_NAMES), time.process_time()
        graph.run(crawl, extractor=extractor, scheduler=cluster.scheduler_address)
        each = (time.process_time() - start) / _PAGES
    print(f"on a cluster, the command and the scheduler together spend {1_000 * each:.1f} ms on a page")


def main(articles: str, pages: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _scanning(list(read_documents(articles)), Path(scratch))
        _crawling([path.read_bytes() for path in sorted(Path(pages).glob("*.html"))], Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
