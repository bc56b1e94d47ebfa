"""Takes the README's picture from a running `apiloom demo`: python tools/screenshot.py [ADDRESS]"""

import shutil
import sys
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

STATE = {
    "q": "Customers pay by card, follow the courier on a map and get a text message on delivery",
    "with": "shopify",
}
PICTURE = Path(__file__).parents[1] / "docs" / "images" / "compose.png"

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1120, "height": 900}, device_scale_factor=1.5)
    page.goto(f"{sys.argv[1] if len(sys.argv) > 1 else 'http://127.0.0.1:8080'}/?{urlencode(STATE)}")
    last = page.locator(".suggestion").nth(2).bounding_box()
    page.screenshot(
        path=PICTURE, full_page=True, clip={"x": 0, "y": 0, "width": 1120, "height": last["y"] + last["height"] + 9}
    )
