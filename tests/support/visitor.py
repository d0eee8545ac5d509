"""A person at a browser, who fails the test if a page misbehaves."""

import re

from playwright.sync_api import expect

from tests.support.client import PASSWORD, ok

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


class Visitor:
    def __init__(self, browser, url, account=None, **device):
        self.url, self.faults = url, []
        self.context = browser.new_context(base_url=url, **(DESKTOP | device))
        self.context.set_default_timeout(30_000)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(f"{self.page.url}: {error}"))
        self.page.on("console", self._on_console)
        self.page.on("request", self._on_request)
        if account:
            token = ok(account.post("/tokens", name=account.name, password=PASSWORD), 201)["token"]
            traded = self.context.request.put(
                "/session", headers={"Authorization": f"Bearer {token}"}
            )
            assert traded.status == 204

    def _on_console(self, message):
        # A refusal by the API is logged too, and is no fault.
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(f"{self.page.url}: {message.text}")

    def _on_request(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.faults.append(f"{self.page.url} loaded {request.url}")

    def open(self, path):
        self.page.goto(path)
        return self.page

    def weigh(self, path, ready):
        """Open a page, and count the bytes of all that it loads, uncompressed."""
        loaded = []
        self.page.on("requestfinished", lambda request: loaded.append(request.response()))
        self.open(path).wait_for_selector(ready)
        self.page.evaluate("document.fonts.ready.then(() => null)")
        return sum(len(response.body()) for response in loaded)

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def confirm(self, name):
        """Press a button, and say yes to the question that follows."""
        self.press(name)
        self.press(name, self.page.get_by_role("dialog"))

    def cell(self, name):
        return self.page.locator(f"[data-cell={name}]")

    @property
    def status(self):
        return self.page.locator("#status")

    def lay(self, game, move, how="click"):
        """Point at the cells of the move, its stones on the rack, and the stone to turn."""
        position = game["position"]
        stones = position["black"] | position["white"]
        rack = self.page.locator("#supply")
        for cell in move.path:
            getattr(self.cell(cell), how)()
        for letter, cell in zip(move.word, move.path, strict=True):
            if cell not in stones:
                getattr(rack.locator("button:enabled", has_text=letter).first, how)()
        choice = self.page.locator("#turning button")
        if choice.count():
            getattr(choice.filter(has_text=re.compile(f" {move.turned[0]}$")), how)()

    def play(self, game, move, how="click"):
        expect(self.page.locator("#moves li")).to_have_count(game["ply"])
        self.lay(game, move, how)
        getattr(self.page.locator("#play"), how)()
        expect(self.page.locator("#moves button").nth(game["ply"])).to_have_attribute("title", move)

    def leave(self):
        self.context.close()
        assert self.faults == []
