"""Neo4j Browser in headless Chromium."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from support import SHOP_RECORDS, import_dicts, service, system

from apiloom import cypher
from apiloom.app.browser import browser_link, open_browser
from apiloom.app.settings import Settings
from apiloom.app.training import train
from apiloom.app.workspace import Workspace

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
AWKWARD = 'a "b" \\u0022 </pre><img src=x onerror=alert(1)> $limit; &#é'


@pytest.fixture(scope="module")
def registry(empty_workspace):
    """Its busiest system, which the tour writes into its queries, has an id that is awkward in Cypher and HTML."""
    workspace = empty_workspace()
    busiest = system(AWKWARD, "Text a map.", "Mapping", "twilio", "google-maps", "stripe")
    import_dicts(workspace, [*SHOP_RECORDS, busiest, service("vonage", "Send SMS and calls.", "Messaging", "Twilio")])
    train(workspace)
    return workspace


@contextmanager
def logged_in(url, password):
    """Fails if the page asks another host for anything, even in vain."""
    elsewhere = []

    def is_elsewhere(address):
        return not address.startswith(("http://localhost:", "blob:", "data:"))

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1400, "height": 900})
        page.route(is_elsewhere, lambda route: route.abort())
        page.on("request", lambda request: is_elsewhere(request.url) and elsewhere.append(request.url))
        page.on("dialog", lambda dialog: elsewhere.append(dialog.message))
        expect.set_options(timeout=30_000)
        page.goto(url)
        page.get_by_test_id("password").fill(password)
        page.get_by_test_id("connect").click()
        expect(page.get_by_text("Your apiloom registry")).to_be_visible()
        yield page
    assert not elsewhere


def run_editor(page):
    """The frame of the result."""
    page.get_by_test_id("editor-Run").dispatch_event("click")
    frame = page.get_by_test_id("frame").first
    expect(frame.get_by_test_id("frame-loaded-contents")).to_be_visible()
    return frame


@needs_chromium
def test_every_query_of_the_tour_runs_and_is_styled(registry, neo4j, apiloom):
    printed = json.loads(apiloom(neo4j, "browser", "--no-open", "--json").stdout)
    with logged_in(printed["url"], Path(printed["password_file"]).read_text()) as page:
        seen = []
        for _ in cypher.library():
            page.get_by_test_id("nextSlide").dispatch_event("click")
            name = page.get_by_test_id("carousel").locator("code", has_text="apiloom cypher").inner_text().split()[-1]
            page.locator("pre.runnable").dispatch_event("click")
            frame = run_editor(page)
            expect(frame.get_by_test_id("cypherFrameSidebarTable")).to_be_visible()  # There are rows, and no error.
            if name == "system_neighbourhood":
                nodes = frame.locator("g.node")
                expect(nodes.filter(has_text="Text a map.")).to_have_count(1)  # A Content's text, not its vector.
                expect(nodes.filter(has_text="Stripe").locator("circle.b-outline")).to_have_attribute("fill", "#F6AD55")
            frame.get_by_title("Close", exact=True).dispatch_event("click")
            seen.append(name)
    assert sorted(seen) == list(cypher.library())


@needs_chromium
def test_browser_is_served_for_a_neo4j_of_ones_own_and_takes_a_linked_query(registry, monkeypatch):
    assert browser_link(registry) is None
    with open_browser(registry) as served:
        monkeypatch.setenv("APILOOM_BROWSER_URL", served.url.split("?")[0])
        link = browser_link(registry, "MATCH (n:Service {id: 'stripe'})\nRETURN n.name + ' & #1 + 100%' AS text")
        with logged_in(f"{served.url}&{link.split('?')[1]}", registry.settings.neo4j_password) as page:
            expect(run_editor(page)).to_contain_text('"Stripe & #1 + 100%"')


def test_a_link_starts_nothing(tmp_path, neo4j):
    stopped = Workspace(Settings(tmp_path))
    assert browser_link(stopped, "RETURN 1") is None and not stopped.server.status()["running"]
    assert browser_link(neo4j, "RETURN 1").startswith(neo4j.server.status()["browser_url"])
