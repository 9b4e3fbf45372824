"""One article in every form."""

import csv
import io
import json
from datetime import datetime
from html import escape

import openpyxl
import pyarrow
import pyarrow.parquet

from kgupdate import Document

URL = "https://news.example.org/zoe-brandt"
TITLE = "Zoë Brandt, founder of Brandt & Sons, dies"
PARAGRAPHS = [
    "Zoë Brandt, the founder of Brandt & Sons, died of cancer on Tuesday. She was 84.",
    '"She never retired," said her husband, Anton Brandt; he is a professor at Leiden University.',
]
TEXT = "\n\n".join(PARAGRAPHS)
ARTICLE = Document(URL, TEXT, TITLE, "2026-03-12", URL)
RECORD = {"title": TITLE, "date": "2026-03-12", "url": URL, "text": TEXT}
BODY = "".join(f"<p>{escape(paragraph)}</p>\n" for paragraph in PARAGRAPHS)


def page(body=BODY, charset="utf-8"):
    return f"""<!DOCTYPE html><html><head><meta charset="{charset}"><title>{escape(TITLE)} | The Example</title>
    <link rel="canonical" href="{URL}"><meta property="article:published_time" content="2026-03-12T23:30:00-05:00">
    <script>var news = "Tom Hale died.";</script></head><body>
    <nav><a href="/">Home</a> <a href="/more">Tom Hale dies at 90</a></nav>
    <article><h1>{escape(TITLE)}</h1>{body}</article>
    <div id="comments"><p>My neighbour Tom Hale died of a stroke on Monday.</p></div>
    <footer>Copyright 2019</footer></body></html>""".encode(charset)


def item(link=URL, title=TITLE, summary="A founder has died.", content=BODY, more=""):
    content = f"<content:encoded><![CDATA[{content}]]></content:encoded>" if content else ""
    return f"""<item><title>{escape(title)}</title><link>{escape(link)}</link>{more}
    <pubDate>Thu, 12 Mar 2026 23:30:00 -0500</pubDate><description>{escape(summary)}</description>{content}</item>"""


def rss(*items):
    return f"""<?xml version="1.0" encoding="UTF-8"?><!-- by hand -->
    <rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
    <channel><title>News</title>{"".join(items)}</channel></rss>""".encode()


def warc_record(kind, payload, content_type, url=URL, date="2031-01-01T00:00:00Z"):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}\r\n"
    head += f"Content-Type: {content_type}\r\nContent-Length: {len(payload)}\r\n\r\n"
    return head.encode() + payload + b"\r\n\r\n"


def response(body, status="200 OK", headers="Content-Type: text/html", url=URL):
    message = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    return warc_record("response", message, "application/http; msgtype=response", url)


def table(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue().encode()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def _parquet():
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([RECORD | {"date": datetime(2026, 3, 12, 9)}]), file)
    return file.getvalue()


_ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>{URL}</id><title>{escape(TITLE)}</title>
<link rel="replies" href="{URL}/comments"/><link href="{URL}"/><published>2026-03-12T23:30:00-05:00</published>
<updated>2026-04-01T00:00:00Z</updated><content type="html">{escape(BODY)}</content></entry></feed>"""
_JSON_ITEM = {"id": URL, "url": URL, "title": TITLE, "date_published": "2026-03-12T09:00:00Z", "content_html": BODY}
_WRAPPED = {
    "status": "ok",
    "articles": [{"Headline": TITLE, "publishedAt": "12 Mar 2026", "link": URL, "content": BODY}],
}
_WET = "\n".join([TITLE, "Home", "Tom Hale dies at 90", *PARAGRAPHS, "Copyright 2019"])

FORMS = {
    "a.jsonl": json.dumps(RECORD).encode(),
    "array.json": json.dumps([RECORD], indent=2).encode(),
    "object.json": json.dumps(RECORD, indent=2).encode(),
    "wrapped.json": json.dumps(_WRAPPED).encode(),
    "feed.json": json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [_JSON_ITEM]}).encode(),
    "a.rss": rss(item()),
    "a.atom": _ATOM.encode(),
    "a.html": page(),
    "latin.html": page(charset="iso-8859-1"),
    "a.warc": response(b"", "301 Moved") + response(b"GIF89a", headers="Content-Type: image/gif") + response(page()),
    "a.wet": warc_record("conversion", _WET.encode(), "text/plain", date="2026-03-12T09:00:00Z"),
    "a.csv": table([RECORD.keys(), RECORD.values()]),
    "a.tsv": table([RECORD.keys(), RECORD.values()], "\t"),
    "a.xlsx": workbook(
        Notes=[["Exported on Friday"]],
        News=[["March"], [], ["TITLE", "Date", "URL", "Body"], [], [TITLE, datetime(2026, 3, 12), URL, TEXT]],
    ),
    "a.parquet": _parquet(),
    "a.md": f"---\ndate: 2026-03-12\nurl: '{URL}'\n---\n# {TITLE}\n\n{TEXT}\n".replace(
        "Anton Brandt", "[*Anton\nBrandt*](/a)"
    ).encode(),
}
