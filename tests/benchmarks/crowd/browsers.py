"""A player at a real Chromium, with the same habits as the scripted ones."""

import asyncio
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from playwright.async_api import Error, async_playwright

from tests.benchmarks.crowd.habits import CELLS
from tests.support import chromium

# Says what a person would see, whenever that changes.
_EYES = """
let last;
function look() {
  const seen = {
    path: location.pathname,
    ply: document.querySelectorAll("#moves li").length,
    turn: document.title.startsWith("Your move"),
    over: !document.getElementById("to-tournament").hidden,
  };
  if (last === JSON.stringify(seen)) return;
  last = JSON.stringify(seen);
  see({
    ...seen, at: Date.now() / 1000,
    letter: document.querySelector("#supply button")?.textContent,
    taken: [...document.querySelectorAll("[data-stone]")].map((stone) => stone.dataset.stone),
  });
}
document.addEventListener("DOMContentLoaded", () => {
  const status = document.getElementById("status");
  if (!status) return;
  look();
  new MutationObserver(look).observe(status, { childList: true, subtree: true });
});
"""


@asynccontextmanager
async def launched():
    with TemporaryDirectory() as scratch:
        async with async_playwright() as playwright:
            browser = await chromium.launch(playwright, Path(scratch))
            try:
                yield browser
            finally:
                await browser.close()


def _kind_of(request):
    path = urlsplit(request.url).path
    if path.startswith("/api/"):
        return "move" if path.endswith("/moves") else "other"
    if path.startswith("/assets/"):
        return "asset"
    return "stream" if path == "/live" else "page" if request.is_navigation_request() else "refresh"


class BrowserPlayer:
    def __init__(self, browser, url, account, habits, tally, on_request=None):
        self.name, self._account, self._browser, self._url = account.name, account, browser, url
        self._habits, self._tally, self._on_request = habits, tally, on_request
        self._random, self._page, self._acting = Random(account.name), None, None

    @property
    def path(self):
        return urlsplit(self._page.url).path

    async def visit(self, path):
        context = await self._browser.new_context(base_url=self._url)
        cookies = self._account.cookies.items()
        await context.add_cookies([{"name": n, "value": v, "url": self._url} for n, v in cookies])
        await context.expose_function("see", self._see)
        await context.add_init_script(_EYES)
        self._page = await context.new_page()
        self._page.on("pageerror", lambda error: self._tally.faults.append(f"{self.name}: {error}"))
        self._page.on("response", self._count)
        await self._page.goto(path, timeout=120_000)

    async def leave(self):
        if self._acting:
            self._acting.cancel()
        await self._page.context.close()

    def _count(self, response):
        request, kind = response.request, _kind_of(response.request)
        if self._on_request:
            self._on_request(kind, request.method, request.url.removeprefix(self._url))
        # Those that come from the browser's cache look like any other.
        if kind != "asset" or not response.ok:
            waited = request.timing["responseStart"] / 1000
            self._tally.count(kind, response.status, waited if kind != "stream" else None)

    def _see(self, seen):
        board = seen["path"].rpartition("/")[2], self.name
        self._tally.boards.setdefault(board, seen["at"])
        self._tally.boards_in_browsers.add(board)
        if self._acting:
            self._acting.cancel()
        self._acting = asyncio.ensure_future(self._act(board[0], seen))

    async def _act(self, game, seen):
        try:
            if seen["over"]:
                await self._go_back()
            elif seen["turn"]:
                await asyncio.sleep(self._habits.thinking(self._random))
                await self._play(self._habits.choice(game, seen["ply"]), seen)
        except Error as error:
            self._tally.faults.append(f"{self.name}: {error.message}")

    async def _go_back(self):
        if (pause := self._habits.pause_before_going_back(self._random)) is not None:
            await asyncio.sleep(pause)
            # The next round may take the page away first.
            with suppress(Error):
                await self._page.click("#to-tournament")

    async def _play(self, choice, seen):
        if choice == "resign":
            await self._page.click("#resign")
            await self._page.click("dialog .primary")
        elif choice == "move":
            cell = self._random.choice([cell for cell in CELLS if cell not in seen["taken"]])
            await self._page.fill("#word", f"{seen['letter']} {cell}")
            await self._page.keyboard.press("Enter")
