import os
import re
import secrets
import socket
import sys
from urllib.parse import urlsplit

import pytest

from tests.helpers import add, said
from tests.web.newsroom import ADA, HTML, client_of, path, reported, served, status, stock

OPEN = {"host": "0.0.0.0", "password": "sesame"}
MARKUP = "<img src=x onerror=alert(1)>\"'{{7*7}}"


def crawl(client, *starts):
    """The text of every page that links lead to, by its address."""
    pages, waiting = {}, list(starts)
    while waiting:
        if (address := waiting.pop()) not in pages:
            response = client.get(address, headers=HTML)
            assert response.status_code == 200, address
            pages[address] = response.text
            waiting += re.findall(
                r'href="(/(?:fact|person|organization|place|entity)/(?![^"]*format=)[^"]*)"', response.text
            )
    return pages


def test_the_public_sees_accepted_facts_only(embedded):
    facts = stock(embedded)
    [local] = add(embedded, said(ADA, "title", "drummer", "/home/kim/a.txt", document_url="file:///home/kim/a.txt"))
    embedded.review(accept=facts.poet, reject=facts.judge, reviewer="Secret Reviewer")
    private = ["1951", "Lindqvist", ">judge<", "residence", "Nansen", "Secret Reviewer", "/home/kim", "proposed"]
    starts = ["/", "/?status=proposed", "/?status=rejected", "/?done=1+2", "/api/facts?status=proposed"]
    starts += [f"/api/facts/{fact[-16:]}" for fact in (facts.poet, local.fact)]
    with client_of(embedded, **OPEN) as client:
        seen = " ".join(crawl(client, *starts).values()).replace("status=proposed", "")
        assert "drummer" in seen
        assert [word for word in private if word in seen] == []
        assert "0 facts" in client.get("/?q=lindqvist").text
        bo = embedded.why(facts.pilot).fact.subject
        for address in (path(facts.clash), f"/api/facts/{facts.judge[-16:]}", path(bo), f"/entity?iri={bo}"):
            assert client.get(address, headers=HTML).status_code == 404

        client.headers["Authorization"] = "Bearer sesame"
        seen = " ".join(crawl(client, *starts).values())
        assert [word for word in private if word not in seen] == []


def test_every_change_and_private_page_needs_the_password(embedded):
    with client_of(embedded, **OPEN) as client:
        paths = client.get("/openapi.json").json()["paths"]
        changes = [name for name, methods in paths.items() if "post" in methods and name != "/sparql"]
        changes += ["/review", "/undo", "/try", "/try/add", "/entity/merge", "/entity/split", "/entity/link"]
        assert {client.post(name).status_code for name in changes} == {401}
        pages = ["/review", "/history", "/try", "/entity/merge", "/entity/split", "/api/proposals", "/api/decisions"]
        assert {client.get(name).status_code for name in pages} == {401}
        assert client.get("/review", auth=("kim", "sesame")).status_code == 200
    with client_of(embedded, host="0.0.0.0") as client:
        assert client.get("/review", auth=("kim", "")).status_code == 401


def test_signing_in_and_out(embedded):
    facts = stock(embedded)
    with client_of(embedded, **OPEN) as client:
        assert "password is wrong" in client.post("/login", data={"password": "open"}, headers=HTML).text
        signed_in = client.post("/login?back=//example.org/", data={"name": "Kim", "password": "sesame"})
        assert signed_in.history[0].headers["location"] == "/example.org/"
        assert "HttpOnly" in signed_in.history[0].headers["set-cookie"]
        assert (
            "no-store"
            in client.post("/review", data={"fact": facts.pilot, "decision": "accept"}).headers["cache-control"]
        )
        assert embedded.decisions()[0].reviewer == "Kim"
        cookies = dict(client.cookies)
        client.post("/logout")
        client.cookies.update(cookies)
        assert client.get("/review").status_code == 401
        codes = [client.post("/login", data={"password": f"typo{n}"}).status_code for n in range(10)]
        assert codes == [401] * 9 + [429]


def test_other_sites_change_nothing_and_read_nothing_private(embedded):
    facts = stock(embedded)
    form = {"fact": facts.pilot, "decision": "accept"}
    refused = [{"Origin": origin} for origin in ("https://example.com", "null", "http://localhost:81")]
    refused += [{"Sec-Fetch-Site": "same-site"}, {"Host": "example.com", "Origin": "http://example.com"}]
    with client_of(embedded) as client:
        assert {client.post("/review", data=form, headers=headers).status_code for headers in refused} == {403}
        assert client.get("/", headers={"Host": "localhost.example.com"}).status_code == 403
        for proxied in ({"X-Forwarded-For": "192.0.2.1"}, {"Host": "kg.example.org"}):
            assert [client.get(page, headers=proxied).status_code for page in ("/", "/review")] == [200, 401]
        assert status(embedded, facts.pilot) == "proposed"
        link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
        assert client.get("/review", headers=link).status_code == 200
        assert client.post("/review", data=form, headers={"Origin": "http://localhost"}).status_code == 200
        assert client.head("/").status_code == 200


def review_status(url, version="1.1", headers=""):
    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as connection:
        connection.sendall(f"GET /review HTTP/{version}\r\nHost: 127.0.0.1\r\n{headers}\r\n".encode())
        return int(connection.makefile().readline().split()[1])


def test_a_proxy_that_adds_no_header_is_known_by_its_protocol(embedded):
    with served(embedded) as url:
        assert (review_status(url), review_status(url, "1.0")) == (200, 401)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is asked who is at the other end")
def test_a_proxy_that_looks_like_a_browser_is_known_by_its_process(embedded, monkeypatch):
    monkeypatch.setattr(secrets, "token_urlsafe", lambda size: "made-up")
    with served(embedded) as url:
        with socket.create_server(("0.0.0.0", 0)):  # this process now takes connections from outside, as a proxy does
            assert review_status(url) == 401
        assert review_status(url) == 200
        another_user = os.geteuid() + 1
        monkeypatch.setattr(os, "geteuid", lambda: another_user)
        assert (review_status(url), review_status(url, headers="Authorization: Bearer made-up\r\n")) == (401, 200)


def test_text_from_documents_stays_text(embedded):
    source = {"document_title": MARKUP, "document_url": "javascript://example.org/%0Aalert(1)"}
    name = f"Eve {MARKUP} Marsh"
    lines = [
        reported(name, "spouse", f"Al {MARKUP} Moor", f"{name} wed Al {MARKUP} Moor", MARKUP, "2020", **source),
        reported(name, "title", MARKUP, f"{name}: {MARKUP}", "b", "2021", confidence=0.5),
    ]
    embedded.review(accept=add(embedded, *lines)[0].fact, reviewer=MARKUP)
    with client_of(embedded) as client:
        pages = crawl(
            client, "/", "/review", "/history?done=1", f"/?q={MARKUP}&site={MARKUP}", f"/query?query={MARKUP}"
        )
        assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
    assert len(pages) > 10
    for address, page in pages.items():
        assert "&lt;img src=x" in page, address
        assert not re.search(r'<img src=x|javascript:|src="[^/]|src="//', page), address
