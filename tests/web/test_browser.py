"""Drive the pages in a real Chromium."""

import shutil
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from kgupdate import KnowledgeGraph
from tests.helpers import add, lacking, said
from tests.web.newsroom import ADA, path, proxied, served, status, stock

PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)

UNNAMED_CONTROLS = """[...document.querySelectorAll("a, button, input:not([type=hidden]), select, textarea")]
    .filter((one) => !(one.ariaLabel || (one.matches("a, button") ? one.textContent.trim() : one.labels.length)))
    .map((one) => one.outerHTML)"""
ADDRESSES = """[...document.querySelectorAll("[href], [src], [action], [formaction]")].flatMap((one) =>
    ["href", "src", "action", "formaction"].filter((name) => one.hasAttribute(name))
        .map((name) => new URL(one.getAttribute(name), location).href))"""


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        lacking("the pages are tested in Chromium, which is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def page_at(browser, url):
    """One that fails the test if a script fails, or if it asks for anything that is not under the URL."""
    with browser.new_context(base_url=url) as context:
        context.set_default_timeout(PATIENCE)
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        yield page
        assert faults == []


@pytest.fixture
def app(browser):
    with KnowledgeGraph("kg") as graph, served(graph) as url, page_at(browser, url) as page:
        yield SimpleNamespace(page=page, graph=graph, facts=stock(graph))


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#queue[aria-busy=true]")).to_have_count(0)


def type_ahead(page, keys):
    """All of them before the server can answer the first."""
    page.evaluate(
        """(keys) => [...keys].forEach((key) =>
            document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))""",
        keys,
    )
    press(page, "")


def test_reviewing_and_undoing_by_keyboard(app):
    page, graph, facts = app.page, app.graph, app.facts

    def statuses():
        return "".join(status(graph, fact)[0] for fact in (facts.clash, facts.pilot, facts.judge, facts.home))

    page.goto("/review")
    graph.review(reject=facts.pilot, reviewer="Kim")
    type_ahead(page, "raja")
    expect(page.get_by_role("status")).to_contain_text("overrules Kim")
    assert statuses() == "rapa"
    expect(page.get_by_role("link", name="Review 2 waiting")).to_be_visible()
    press(page, "uu")
    assert statuses() == "rrpp"
    expect(page.locator(".case:focus")).to_contain_text("Tromsø")
    graph.undo(facts.pilot)
    page.reload()

    press(page, "xjjxr")
    assert statuses() == "rrpr"
    expect(page.get_by_role("status")).to_contain_text("Rejected 2 facts")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".case")).to_have_count(4)

    press(page, "jc")
    page.get_by_label("Relation", exact=False).last.select_option("dateOfBirth")
    page.get_by_label("The right value").fill("a farmer")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("is no date")
    page.get_by_label("Relation", exact=False).last.select_option("")
    page.get_by_label("The right value").fill("farmer")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Corrected")
    assert [fact.value for fact in graph.facts("Bo Lindqvist") if fact.status == "accepted"] == ["farmer"]

    press(page, "j1")
    assert "Nansen Medal" in [fact.value for fact in graph.facts(ADA)]


def test_a_decision_that_fails_says_so_and_stops_those_typed_ahead(app):
    app.page.goto("/review")
    app.graph.retract("d")
    type_ahead(app.page, "aa")
    expect(app.page.get_by_role("status")).to_contain_text("Not saved: the store has no fact")
    expect(app.page.locator(".case:visible")).to_have_count(5)
    assert app.graph.decisions() == []


def test_searching_following_and_querying(app):
    page = app.page
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("quist poet\n")
    expect(page.get_by_role("article")).to_have_count(1)
    expect(page.locator("mark")).to_have_text(["poet", ADA])
    page.get_by_role("link", name="Why").click()
    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("status")).to_contain_text("Rejected")
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert status(app.graph, app.facts.poet) == "accepted"

    page.goto("/query?example=current-facts")
    page.get_by_label("Query").press("Control+Enter")
    expect(page.get_by_role("cell", name="poet")).to_be_visible()
    page.get_by_label("Query").fill("SELECT nonsense")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#outcome.failure")).to_contain_text("SPARQL")


def test_pages_fit_a_phone_and_name_their_controls(app):
    page, ada = app.page, app.facts.ada
    [long] = add(app.graph, said(ADA, "award", "Prize" * 40, "long", sentence="Prize" * 40))
    app.graph.review(reject=app.facts.judge)
    page.set_viewport_size({"width": 360, "height": 740})
    addresses = ["/", "/review", "/history", "/try", "/query", "/api", path(ada), path(long.fact)]
    for address in [*addresses, f"/entity/merge?iri={ada}", f"/entity/split?iri={ada}"]:
        assert page.goto(address).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
        assert page.evaluate(UNNAMED_CONTROLS) == [], address
        expect(page.get_by_role("heading", level=1)).to_have_count(1)


def test_all_works_behind_a_proxy_under_the_path_of_the_base(browser):
    with (
        KnowledgeGraph("kg", base="https://example.org/kg/") as graph,
        served(graph, password="sesame") as server,
        proxied(server, "/kg/") as url,
        page_at(browser, url) as page,
    ):
        facts = stock(graph)
        page.goto("review")
        page.get_by_label("Password").fill("sesame")
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator(".case:focus")).to_be_visible()
        press(page, "rau")
        assert (status(graph, facts.clash), status(graph, facts.pilot)) == ("rejected", "proposed")
        assert [cookie["path"] for cookie in page.context.cookies()] == ["/kg"]

        page.goto(f"query?query=SELECT ?fact {{ BIND (<{facts.poet}> AS ?fact) }}")
        page.get_by_role("button", name="Run").click()
        page.get_by_role("cell").get_by_role("link").click()
        page.get_by_role("button", name="Reject").click()
        expect(page.get_by_role("status")).to_contain_text("Rejected")

        things = [iri.removeprefix("https://example.org/kg/") for iri in (facts.ada, facts.job)]
        curating = [f"entity/{verb}?iri={facts.ada}" for verb in ("merge", "split")]
        for address in ["", "review", "history", "try", "api", "void", "nowhere", *things, *curating]:
            page.goto(address)
            on_this_host = [one for one in page.evaluate(ADDRESSES) if "127.0.0.1" in one]
            assert [one for one in on_this_host if not one.startswith(url)] == [], address
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("link", name="Sign in")).to_be_visible()
