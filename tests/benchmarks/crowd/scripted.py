"""A player whose browser is a script. It asks for what the site's JavaScript asks for, and when.

tests/browser/test_scripted_players.py holds it to that.
"""

import asyncio
import html
import json
import re
import time
from datetime import datetime
from random import Random
from urllib.parse import urlencode

from tests.benchmarks.crowd.connections import Connections
from tests.benchmarks.crowd.habits import CELLS

_ASSET = re.compile(rb'(?:href|src)="(/assets/[^"]+)"')
_DATA = b'<script type="application/json" id="data">'
# What no page names: a font in a style sheet, and the modules that a game's end imports.
_IN_STYLES = ("fonts/fraunces-600.woff2",)
_AFTER_A_GAME = ("js/game/ratings.js", "js/game/review.js", "js/board/chances.js")
# As in stream.js.
_GATHERING = 0.2
# As in live.js.
_LAG = 3


def _between(text, start, end, default=b""):
    at = text.find(start)
    return default if at < 0 else text[at + len(start) : text.index(end, at + len(start))]


def _moment(text):
    return datetime.fromisoformat(text).timestamp()


class ScriptedPlayer:
    def __init__(self, port, account, habits, tally, on_request=None):
        self.name, self.path = account.name, None
        self._connections = Connections(port, account.cookies)
        self._habits, self._tally, self._on_request = habits, tally, on_request
        self._random = Random(account.name)
        self._assets, self._heads, self._edition = set(), set(), ""
        # What lasts only as long as the page does.
        self._tasks, self._stream, self._known = set(), None, set()
        self._shown, self._follows, self._awaits, self._game = {}, {}, None, None
        self._refreshing = self._reconnecting = self._told = self._colour = None
        self._news, self._failures = {"games": []}, 0
        self._has_paused, self._arena_ends = False, 0
        self._is_waiting = self._is_drawn_ahead = False

    async def _send(self, kind, method, path, body=""):
        if self._on_request:
            self._on_request(kind, method, path)
        accept, began = "text/html" if kind == "page" else "*/*", time.perf_counter()
        answer = await self._connections.send(method, path, accept, body)
        self._tally.count(kind, answer.status, time.perf_counter() - began)
        return answer

    def _after(self, seconds, action, *arguments):
        async def later():
            await asyncio.sleep(seconds)
            await action(*arguments)

        task = asyncio.ensure_future(later())
        self._tasks.add(task)
        task.add_done_callback(self._done)
        return task

    def _done(self, task):
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            self._tally.faults.append(f"{self.name}: {task.exception()!r}")

    def _leave_page(self):
        for task in self._tasks - {asyncio.current_task()}:
            task.cancel()
        if self._stream:
            self._stream.close()
        self._refreshing = self._reconnecting = self._told = None

    async def leave(self):
        self._leave_page()
        self._connections.close()

    async def visit(self, path):
        self._leave_page()
        while (answer := await self._send("page", "GET", path)).status != 200:
            await asyncio.sleep(self._random.uniform(2, 8))
        page, awaited = answer.body, self._awaits
        await self._load_assets_of(page)
        self.path, self._shown, self._follows = path, {}, {}
        self._awaits = _between(page, b'data-awaits="', b'"').decode()
        self._follow_all(page)
        data = json.loads(_between(page, _DATA, b"</script>", b"{}"))
        self._game, self._colour = data.get("game"), data.get("colour")
        if game := self._game:
            self._tally.boards.setdefault((game["id"], self.name), time.time())
            self._tally.clock_starts[game["id"]] = _moment(game["clock"]["starts_at"])
            if not game["ended_at"]:
                self._follows[f"game/{game['id']}"] = game["version"]
            self._react(on_arrival=True)
        await self._connect()
        if self._awaits and self._awaits == awaited:
            self._take_news(
                json.loads(html.unescape(_between(page, b'data-news="', b'"').decode()))
            )

    async def _load_assets_of(self, page):
        links = page[page.index(b"</title>") : page.index(b"</head>")]
        if (key := hash(links)) not in self._heads:
            addresses = [address.decode() for address in _ASSET.findall(links)]
            self._edition = "/".join(addresses[0].split("/")[:3])
            await self._load([*addresses, *(f"{self._edition}/{name}" for name in _IN_STYLES)])
            self._heads.add(key)

    async def _load(self, addresses):
        if new := set(addresses) - self._assets:
            self._assets |= new
            await asyncio.gather(*(self._send("asset", "GET", address) for address in new))

    def _follow_all(self, page):
        self._is_waiting, self._is_drawn_ahead = b" data-waiting" in page, b'id="ahead"' in page
        self._arena_ends = int(_between(page, b'data-ends="', b'"', b"0")) / 1000
        before, self._shown = (
            self._shown,
            json.loads(_between(page, b"data-follows='", b"'", b"{}")),
        )
        for name in before.keys() - self._shown.keys():
            del self._follows[name]
        for name, stamp in self._shown.items():
            self._follow(name, stamp)

    def _follow(self, name, stamp):
        if name not in self._follows:
            self._connect_in(_GATHERING)
        self._follows[name] = stamp

    def _connect_in(self, seconds):
        if self._reconnecting:
            self._reconnecting.cancel()
        self._reconnecting = self._after(seconds, self._connect)

    async def _connect(self):
        if self._reconnecting not in (None, asyncio.current_task()):
            self._reconnecting.cancel()
        if self._stream:
            self._stream.close()
        path = "/live?" + urlencode([("follow", f"{n}:{s}") for n, s in self._follows.items()])
        if self._on_request:
            self._on_request("stream", "GET", path)
        self._tally.count("stream", 200)
        self._stream = self._connections.listen(path, self._hear, self._lose_stream)

    def _lose_stream(self, status):
        self._tally.refused["stream", status] += 1
        self._connect_in(self._random.uniform(0.75, 2.25))

    def _hear(self, name, data):
        if name == "message":
            self._take_game(data)
        elif name == "news":
            self._take_news(data)
        elif name == "changed" and data["subject"].startswith("rated/"):
            if self._follows.pop(data["subject"], None) is not None:
                self._after(0, self._read_ratings, data["stamp"])
        elif name == "changed" and self._shown.get(data["subject"], data["stamp"]) != data["stamp"]:
            self._told = data if data["subject"].startswith("tournament/") else self._told
            self._refresh_in(data["within"] * (self._random.random() + self._is_waiting))

    def _take_news(self, news):
        self._news, here = news, self._game and self._game["id"]
        begun = [game for game in news["games"] if game["id"] not in self._known | {here}]
        if awaited := [game["id"] for game in begun if game["tournament"] == self._awaits]:
            self._after(0, self._go_to_board, awaited[0])

    async def _go_to_board(self, id):
        self._known.add(id)
        await self.visit(f"/games/{id}")

    def _refresh_in(self, seconds):
        self._refreshing = self._refreshing or self._after(seconds, self._refresh)

    async def _refresh(self):
        self._refreshing = None
        if (answer := await self._send("refresh", "GET", self.path)).status == 200:
            self._failures = 0
            self._follow_all(answer.body)
            told, self._told = self._told, None
            if told and self._shown.get(told["subject"]) != told["stamp"]:
                self._refresh_in(_LAG + told["within"] * self._random.uniform(0.5, 1.5))
        else:
            self._refresh_in(self._random.uniform(1, 2) * min(15, 1.5 * 2**self._failures))
            self._failures += 1

    def _take_game(self, game):
        before = self._game
        if not before or game["version"] <= before["version"]:
            return
        self._game = game
        if game["ended_at"] and not before["ended_at"]:
            if not (self._is_drawn_ahead and game["reason"] in ("resignation", "time")):
                self._refresh_in(0)
            if game["reason"] == "time" and (since := before["clock"]["running_since"]):
                fell = _moment(since) + before["clock"][before["position"]["to_move"]]
                self._tally.flags.setdefault(game["id"], time.time() - fell)
        if game["ply"] != before["ply"] or bool(game["ended_at"]) != bool(before["ended_at"]):
            self._react()

    def _react(self, on_arrival=False):
        game = self._game
        if game["ended_at"]:
            self._awaits = game["tournament"]
            self._after(0, self._look_back, on_arrival)
            if self._has_paused or self._random.random() < self._habits.pausing:
                self._after(1, self._take_a_break)
            elif (pause := self._habits.pause_before_going_back(self._random)) is not None:
                self._after(pause, self.visit, f"/tournaments/{game['tournament']}")
            self._take_news(self._news)
        elif game["position"]["to_move"] == self._colour:
            self._after(self._habits.thinking(self._random), self._play)

    async def _play(self):
        game = self._game
        path, position = f"/api/v1/games/{game['id']}", game["position"]
        choice = self._habits.choice(game["id"], game["ply"])
        if game["ended_at"] or choice == "wait":
            return
        if choice == "resign":
            answer = await self._send("other", "POST", f"{path}/resign")
        else:
            taken = position["black"].keys() | position["white"].keys()
            cell = self._random.choice([cell for cell in CELLS if cell not in taken])
            body = json.dumps({"move": f"{position['rack'][0]}:{cell}", "ply": game["ply"]})
            answer = await self._send("move", "POST", f"{path}/moves", body)
        if answer.status in (200, 201):
            self._take_game(json.loads(answer.body))
        else:
            self._after(1, self._play)

    async def _take_a_break(self):
        """A pause that comes too late to prevent a game is ended after that game."""
        path = f"/api/v1/tournaments/{self._game['tournament']}/sit-out"
        for paused, seconds in ((True, self._random.uniform(*self._habits.away)), (False, 0)):
            # Nobody presses it when the page says that the time is up.
            if time.time() > self._arena_ends - 1:
                return
            self._has_paused = paused
            await self._send("other", "POST", path, json.dumps({"paused": paused}))
            await self._refresh()
            await asyncio.sleep(seconds)

    async def _look_back(self, was_over):
        await self._load(f"{self._edition}/{name}" for name in _AFTER_A_GAME)
        self._after(0 if was_over else 1, self._read_ratings, "")
        if self._game["ply"] and was_over:
            await self._send("other", "GET", f"/api/v1/games/{self._game['id']}/review")

    async def _read_ratings(self, stamp):
        answer = await self._send("other", "GET", f"/api/v1/games/{self._game['id']}/ratings")
        if b'"pending"' in answer.body:
            self._follow(f"rated/{self._game['id']}", stamp)
