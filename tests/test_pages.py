"""The main flows in headless Chromium, on the example registry."""

import shutil
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from serving_support import ADMIN_KEY, eventually, ids, serving

from apiloom.app.demo import EXAMPLE
from apiloom.app.editing import import_records
from apiloom.app.training import train
from apiloom.registry.files import read_paths

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
expect.set_options(timeout=30_000)

NEED = "Sell concert tickets, take card payments and text the buyer a reminder"
MARKUP = "<img src=x onerror=alert(1)>\"'</text></svg><script>alert(2)</script>{{7*7}}"


@pytest.fixture(scope="module")
def server(empty_workspace):
    workspace = empty_workspace()
    import_records(workspace, read_paths(sorted(EXAMPLE.glob("*.jsonl"))))
    train(workspace)
    with serving(workspace) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def problems():
    """Console errors, dialogs and requests to other hosts. A test removes those that it expects."""
    seen = []
    yield seen
    assert not seen


@pytest.fixture
def page(browser, server, problems):
    page = browser.new_page(base_url=server.url)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    page.on("request", lambda sent: sent.url.startswith((server.url, "data:", "blob:")) or problems.append(sent.url))
    yield page
    page.close()


def state(page):
    return parse_qs(urlsplit(page.url).query)


def suggested(page):
    return page.locator(".suggestion").evaluate_all("items => items.map(item => item.dataset.id)")


def test_composing_picking_dismissing_and_saving(page, server, problems):
    page.goto("/")
    page.get_by_label("What do you want to build?").fill(NEED)
    expect(page.locator("#stack .reasons li").first).to_be_visible()
    first = suggested(page)[0]
    page.locator("#stack [data-key=p]").first.click()
    expect(page.locator("#picked li")).to_have_count(1)
    second = suggested(page)[0]
    page.locator("[data-key=x]").first.click()
    expect(page.locator("#dismissed li")).to_have_count(1)
    category = page.locator("#categories .chip").first.inner_text()
    page.locator("#categories .chip").first.click()
    expect(page.locator("#categories .chip.on")).to_have_text(category)
    assert state(page) == {"q": [NEED], "with": [first], "without": [second], "category": [category]}
    shown = suggested(page)
    assert not {first, second} & {*shown}

    page.go_back()
    expect(page.locator("#categories .chip.on")).to_have_count(0)
    page.go_forward()
    page.reload()
    assert suggested(page) == shown

    page.get_by_role("button", name="Save as a system").click()
    page.get_by_label("Name").fill("Gig Tickets")
    page.get_by_label("Admin key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That is not the admin key.")
    assert "401" in problems.pop()
    page.get_by_label("Admin key").fill(ADMIN_KEY)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Gig Tickets")
    saved = server.get("/systems/gig-tickets").json()
    assert (saved["description"], saved["services"], saved["categories"]) == (NEED, [first], [category])


def test_composing_by_keyboard_alone(page):
    page.goto("/")
    expect(page.locator("#q")).to_be_focused()
    page.keyboard.insert_text(NEED)
    page.keyboard.press("Enter")
    expect(page.locator("#stack")).to_be_visible()
    second = suggested(page)[1]
    for key in ("ArrowDown", "ArrowDown", "p"):
        page.keyboard.press(key)
    expect(page.locator("#picked li")).to_have_count(1)
    page.keyboard.press("x")
    expect(page.locator("#dismissed li")).to_have_count(1)
    assert state(page)["with"] == [second]
    page.keyboard.press("/")
    expect(page.locator("#q")).to_be_focused()


def test_an_old_address_still_works_and_says_what_is_gone(page):
    page.goto(f"/?q={NEED}&with=stripe&with=long-gone")
    expect(page.locator(".note").first).to_contain_text("'long-gone'")
    expect(page.locator("#picked li")).to_have_count(1)


def test_a_lost_connection_is_shown_and_can_be_retried(page, problems):
    page.goto("/search")
    page.route("**/search?q=maps", lambda route: route.abort("internetdisconnected"), times=1)
    page.locator("#q").fill("maps")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    assert "ERR_INTERNET_DISCONNECTED" in problems.pop()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#results")).to_be_visible()


def test_searching_as_one_types_and_following_the_links(page):
    page.goto("/search")
    page.locator("#q").press_sequentially("strip")
    page.wait_for_url("**/search?q=strip")
    expect(page.locator("#results h3 mark").first).to_have_text("Stripe")
    page.locator("#q").fill("zzqqxxjj")
    expect(page.get_by_role("heading", name="Nothing matches")).to_be_visible()
    page.locator("#q").fill("card payments")
    page.locator(".filters").get_by_role("link", name="Stripe").click()
    expect(page.locator(".chip.on")).to_have_text("Stripe")
    assert state(page) == {"q": ["card payments"], "provider": ["Stripe"]}
    page.locator("#results").get_by_role("link", name="Stripe", exact=True).click()
    expect(page.locator("#alternatives")).to_contain_text("PayPal")
    expect(page.locator("#impact")).to_contain_text("would be affected")
    expect(page.locator("figcaption")).to_contain_text("Left out")
    for kind in ("system", "category", "provider"):
        page.locator(f"svg.wide .node-row.{kind} text").first.click()
        expect(page.locator(".profile .kind")).to_have_text(kind)


def test_the_overview(page):
    page.goto("/overview")
    expect(page.locator(".tiles")).to_contain_text("157")
    expect(page.locator("#retired")).to_contain_text("a retired service")
    expect(page.locator(".weights tbody tr").first).to_be_visible()
    expect(page.locator("#topics li").first).to_be_visible()


def test_the_docs_page_sends_a_request(page):
    page.goto("/docs")
    page.locator("#operations-Ask-recommend .opblock-summary-control").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("took_ms")


def test_markup_in_records_stays_text_and_fits_a_phone(page, server):
    shared = {
        "name": MARKUP,
        "description": f"Marmalade {MARKUP}",
        "categories": [MARKUP],
        "url": "javascript:alert(3)",
    }
    operations = [{"method": "GET", "path": MARKUP, "summary": MARKUP}]
    service = server.write("POST", "/services", shared | {"id": MARKUP, "provider": MARKUP, "operations": operations})
    system = server.write("POST", "/systems", shared | {"id": "..", "services": [MARKUP, "stripe"], "owner": MARKUP})
    assert service.ok and system.ok
    eventually(lambda: server.get("/stats").json()["model"]["up_to_date"])
    assert MARKUP in ids(server.get("/search", q="marmalade"))
    page.set_viewport_size({"width": 360, "height": 740})
    typed = quote(MARKUP, safe="")
    addresses = [f"/{plural}/{typed}" for plural in ("services", "categories", "providers")]
    addresses += [
        "/systems/..%20",
        f"/search?q=marmalade+{typed}",
        f"/?q=marmalade+{typed}&with={typed}",
        "/systems?q=img",
    ]
    for address in addresses:
        page.goto(address)
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("main :is(img, script, [href^=javascript])").count() == 0
    for address in (*addresses, "/", f"/?q={NEED}", "/overview", "/services/stripe", "/categories"):
        page.goto(address)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, address


def test_from_an_empty_registry_behind_a_read_key_to_a_first_answer(workspace, browser):
    """It empties the database, so it comes last."""
    with serving(workspace, APILOOM_READ_KEY="read") as server:
        page = browser.new_page(base_url=server.url)
        page.goto("/overview")
        page.get_by_label("Read key").fill("read")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="The registry is empty")).to_be_visible()
        assert server.write("PUT", "/services/tides", {"description": "Predicts harbour tides."}).ok
        page.goto("/services/tides")
        expect(page.locator("#alternatives")).to_contain_text("There is no model yet")
        page.get_by_role("link", name="Compose").click()
        page.get_by_role("link", name="Train from the overview").click()
        page.get_by_role("button", name="Train").click()
        page.get_by_label("Admin key").fill(ADMIN_KEY)
        page.keyboard.press("Enter")
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.get_by_role("button", name="Train again")).to_be_visible(timeout=300_000)
        page.goto("/?q=harbour+tides")
        assert suggested(page) == ["tides"]
