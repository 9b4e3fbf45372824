"""Every request here goes to the test's own server. The addresses that must be refused are never dialled."""

import re
import socket
import time
from itertools import pairwise

import pytest

from kgupdate import ReadOptions, read_documents
from kgupdate.sources.web import addresses
from kgupdate.sources.web.addresses import is_public
from tests.site import Site
from tests.sources.forms import TEXT, item, page, rss

HTML = (200, {"Content-Type": "text/html"}, page())


def read(url, **options):
    errors = []
    documents = list(read_documents(url, errors.append, ReadOptions(**{"host_delay": 0} | options)))
    return documents, [str(error) for error in errors]


def follow(site, *links, **options):
    feed = site.url("/feed", rss(*(item(link, content=None) for link in links)))
    return read(feed, **{"follow_links": True, "allow_private_links": True} | options)


def redirect(to):
    return 302, {"Location": to}, b""


def test_a_summary_is_read_as_it_is_unless_links_are_followed(site):
    link = site.url("/a", HTML)
    assert [document.text for document in follow(site, link, follow_links=False)[0]] == ["A founder has died."]
    assert not site.asked("/a")
    [document], errors = follow(site, "/a")
    assert (document.id, document.url, document.text, document.date, errors) == (link, link, TEXT, "2026-03-12", [])
    assert all(request.headers["User-Agent"].startswith("kgupdate/") for request in site.requests)


def test_an_entry_with_its_whole_text_is_not_fetched(site):
    read(site.url("/feed", rss(item(site.url("/a")))), follow_links=True, allow_private_links=True)
    assert [request.path for request in site.requests] == ["/feed"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_a_link_leads_to_no_private_address(site, host, caplog):
    site.url("/a", HTML)
    [document], _ = follow(site, f"http://{host}:{site.port}/a", allow_private_links=False)
    assert [request.path for request in site.requests] == ["/feed"]
    assert document.text == "A founder has died."
    assert "private address; --allow-private-links" in caplog.text


def test_a_link_leads_to_no_file_even_by_a_redirect_or_when_allowed(site, tmp_path):
    (tmp_path / "a.html").write_bytes(page())
    file = (tmp_path / "a.html").as_uri()
    documents, _ = follow(site, file, site.url("/a", redirect(file)))
    assert [document.text for document in documents] == ["A founder has died."] * 2


@pytest.fixture
def resolver(monkeypatch):
    """Names are the test's to give, and 127.0.0.1 stands for the public web."""
    names, real = {}, socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: real(names[host].pop(0) if host in names else host, *a, **k)
    )
    monkeypatch.setattr(addresses, "is_public", lambda address: address == "127.0.0.1")
    return names


def test_a_redirect_from_a_public_page_is_checked_too(site, resolver, caplog):
    resolver |= {"news.test": ["127.0.0.1"] * 2, "inner.test": ["127.0.0.2"] * 2}
    site.url("/a", redirect(f"http://inner.test:{site.port}/b"))
    follow(site, f"http://news.test:{site.port}/a", allow_private_links=False)
    assert site.asked("/a")[0].headers["Host"] == f"news.test:{site.port}"
    assert "127.0.0.2 is a private address" in caplog.text


def test_the_address_that_was_checked_is_the_one_that_is_dialled(site, resolver):
    resolver["news.test"] = ["127.0.0.1", "127.0.0.1", "127.0.0.2"]  # for robots.txt, for the page, and then another
    site.url("/a", HTML)
    assert follow(site, f"http://news.test:{site.port}/a", allow_private_links=False)[0][0].text == TEXT
    assert resolver["news.test"] == ["127.0.0.2"]


def test_the_users_own_url_may_redirect_within_its_host_alone(site):
    assert len(read(site.url("/old", redirect(site.url("/a", HTML))))[0]) == 1
    _, [error] = read(site.url("/away", redirect(f"http://localhost:{site.port}/a")))
    assert "private address" in error


def test_which_addresses_are_public():
    private = "10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1 fd00::1 fec0::1"
    carried = "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"
    assert not any(map(is_public, f"{private} {carried}".split()))
    assert all(map(is_public, ["93.184.215.14", "2606:2800::1", "64:ff9b::93.184.215.14"]))


def test_robots_txt_is_asked_once_and_obeyed_after_redirects_too(site):
    site.url("/robots.txt", "User-agent: *\nDisallow: /*private")
    links = site.url("/a", HTML), site.url("/x/private", HTML), site.url("/b", redirect("/x/private"))
    assert [document.text == TEXT for document in follow(site, *links)[0]] == [True, False, False]
    assert [request.path for request in site.requests] == ["/feed", "/robots.txt", "/a", "/b"]


def test_nothing_is_fetched_while_robots_txt_fails(site):
    site.url("/robots.txt", (500, {}, b""))
    documents, [error] = follow(site, site.url("/a", HTML))
    assert (documents, site.asked("/a")) == ([], [])
    assert "robots.txt: the server answers 500" in error


def test_requests_to_one_host_keep_their_distance(site):
    began = time.monotonic()  # the first request may be late, and the others then follow it sooner
    follow(site, *(site.url(f"/{name}", HTML) for name in "abc"), host_delay=0.2)
    _, *paced = site.requests  # those that the feed led to
    assert [request.time - began >= turn * 0.2 for turn, request in enumerate(paced)] == [True] * 4


def test_a_short_retry_after_is_waited_for_and_a_long_one_spares_the_host(site):
    answers = [(429, {"Retry-After": "1"}, b""), HTML]
    assert len(read(site.url("/a", lambda _: answers.pop(0)))[0]) == 1
    assert all(later.time - earlier.time >= 1 for earlier, later in pairwise(site.requests))
    _, errors = read([site.url("/b", (503, {"Retry-After": "3600"}, b"")), site.url("/c", HTML)])
    assert re.search(r"has asked to wait 3[56]\d\d more seconds", errors[1])
    assert not site.asked("/c")


def test_a_password_goes_to_its_own_host_and_into_no_document(site):
    url = site.url("/a", HTML)
    [document], _ = read(url.replace("//", "//ada:s%40cret@"))
    assert (document.url, site.requests[0].headers["Authorization"]) == (url, "Basic YWRhOnNAY3JldA==")
    assert "cret" not in read(site.url("/gone?api_token=secret").replace("//", "//ada:s%40cret@"))[1][0]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {}, b""), "the server answers 404 Not Found"),
        (redirect("/a"), "more than the limit of 10 redirects"),
        ((200, {"Content-Length": "5000"}, b"Ada Byrne died"), "the answer broke off"),
        ((200, {"Content-Length": str(10**11)}, b""), "longer than the limit of 10,000 MB"),
    ],
)
def test_a_failed_download_is_named_and_the_other_sources_are_read(site, answer, cause):
    documents, [error] = read([site.url("/a", answer), site.url("/b", HTML)])
    assert len(documents) == 1
    assert error.startswith(f"{site.url('/a')}: {cause}")


def test_a_proxy_in_the_environment_is_used(site, monkeypatch):
    with Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url(""))
        monkeypatch.setenv("no_proxy", "")
        proxy.pages[site.url("/a")] = HTML
        assert read(site.url("/a"))[0][0].text == TEXT
    assert not site.requests
