"""`python -m tests.pictures` takes the README's pictures of the site again.

Given a folder, it instead fills that with every page at both widths, light and dark, and prints
whatever axe-core finds serious in any of them.
"""

import base64
import sys
import tempfile
from itertools import product
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support import chromium
from tests.support.accessibility import equip, serious_findings
from tests.support.exhibition import Exhibition
from tests.support.stack import ROOT, Stack
from tests.support.visitor import DESKTOP, PHONE, Visitor


def save(page, path):
    """Playwright itself writes no WebP, which is a third of the size."""
    page.evaluate("document.fonts.ready.then(() => null)")
    session = page.context.new_cdp_session(page)
    shot = session.send("Page.captureScreenshot", {"format": "webp", "quality": 88})
    path.write_bytes(base64.b64decode(shot["data"]))


def for_the_readme(browser, exhibition):
    for name, scheme, ready in (
        ("game", "light", ".verdict.good"),
        ("review", "dark", ".chances"),
        ("boards", "light", ".cards"),
    ):
        visitor = Visitor(browser, exhibition.stack.url, exhibition.host, color_scheme=scheme)
        page = visitor.open(exhibition.pages[name][0])
        if name == "game":
            game = exhibition.anyone.read(exhibition.pages[name][0])
            visitor.lay(game, move := exhibition.choose(game))
            ready = ready if len(move.word) > 1 else ".draft"
        page.wait_for_selector(ready)
        page.wait_for_timeout(400)
        save(page, ROOT / "docs" / "pictures" / f"{name}.webp")
        visitor.leave()


def of_every_page(browser, exhibition, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for device, scheme in product((DESKTOP, PHONE), ("light", "dark")):
        visitors = [
            equip(Visitor(browser, exhibition.stack.url, account, color_scheme=scheme, **device))
            for account in (None, exhibition.host)
        ]
        for name, (path, signed_in) in exhibition.pages.items():
            label = f"{name}-{device['viewport']['width']}-{scheme}"
            page = visitors[signed_in].open(path)
            page.screenshot(path=folder / f"{label}.png", full_page=True, animations="disabled")
            for finding in serious_findings(page):
                print(label, finding)
        for visitor in visitors:
            visitor.leave()


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        Stack(Path(scratch) / "data") as stack,
        sync_playwright() as playwright,
    ):
        browser, exhibition = chromium.launch(playwright, Path(scratch)), Exhibition(stack)
        if sys.argv[1:]:
            of_every_page(browser, exhibition, Path(sys.argv[1]))
        else:
            for_the_readme(browser, exhibition)
