"""Scripted people who play a house bot over HTTP, and one who asks for analyses and reviews."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.support.client import Client, ok
from wyps import Game, Position, think
from wyps._engine.bots.fallback import simple_move

PAUSE_SECONDS = 10
_ARRIVAL_SECONDS = 20
_LOOK_SECONDS = 0.2


def pause(random=random):
    return PAUSE_SECONDS * random.uniform(0.5, 1.5)


def p95(waits):
    return sorted(waits)[int(0.95 * len(waits))] if waits else 0


class _Guest(Client):
    """One who tries again when it is the web server, and not the bots, that is busy."""

    def __init__(self, url):
        account = ok(Client(url).post("/guests"), 201)
        super().__init__(url, account["token"], account["name"])
        self.retries = 0

    def request(self, *arguments, **options):
        answer = super().request(*arguments, **options)
        while answer.status_code == 503 and "database" in answer.text:
            self.retries += 1
            time.sleep(int(answer.headers["Retry-After"]))
            answer = super().request(*arguments, **options)
        return answer


class Crowd:
    """They arrive within 20 seconds, and play game after game on size 10, as `club` would."""

    def __init__(self, hosts, level, people):
        self.playing, self.games, self.refusals = set(), 0, 0
        self._hosts, self._bot = hosts, f"bot-{level}"
        self._guests = [_Guest(hosts.player.url) for _ in range(people + 2)]
        self._player, self._friend, *players = self._guests
        self._over, self._awaited = threading.Event(), set()
        self._analyses, self._reviews = Counter(), []
        # The kernels are loaded here, and not by hundreds of threads at once.
        think(Game.new("standard", 10).position, "club")
        self._pool = ThreadPoolExecutor(people + 2)
        parts = (self._watch, self._study, *(partial(self._play, player) for player in players))
        self._parts = [self._pool.submit(part) for part in parts]

    def leave(self):
        self._over.set()

    def join(self):
        for part in self._parts:
            part.result()
        self._pool.shutdown()

    def other_work(self):
        return (
            f"analyses by status: {dict(self._analyses)}; seconds for reviews: {self._reviews}; "
            f"requests repeated for a busy web server: {sum(g.retries for g in self._guests)}"
        )

    def _watch(self):
        """One query for all, since polling over HTTP would take the cores from the bots."""
        while not self._over.wait(_LOOK_SECONDS):
            self._awaited = self._hosts.awaited()

    def _play(self, player):
        terms = {"variant": "standard", "size": 10, "colour": "black"}
        wait = random.uniform(0, _ARRIVAL_SECONDS)
        while not self._over.wait(wait):
            answer = player.post("/games", opponent=self._bot, **terms)
            if answer.status_code == 503:
                self.refusals, wait = self.refusals + 1, int(answer.headers["Retry-After"])
            else:
                self._play_out(player, ok(answer, 201))
                wait = 0

    def _play_out(self, player, game):
        id, self.games = game["id"], self.games + 1
        self.playing.add(id)
        while game["status"] == "playing" and not self._over.is_set():
            if game["position"]["to_move"] == "black":
                move = think(Position.from_json(game["position"]), "club").move
                ok(player.send(game, move), 201)
            while not self._over.wait(2 * _LOOK_SECONDS) and id in self._awaited:
                pass
            if not self._over.wait(pause()):
                game = player.game(game)
        if game["status"] == "playing":
            player.post(f"/games/{id}/resign")
        self.playing.remove(id)

    def _study(self):
        """An analysis every three seconds, and one review at a time of a game of ten plies."""
        friend, review, asked_at = self._friend, None, 0
        while not self._over.wait(3):
            position = Game.new("standard", 10, seed=random.getrandbits(32)).position
            position = position.play(simple_move(position))
            self._analyses[friend.post("/analysis", position=position.to_json()).status_code] += 1
            if review is None:
                review, asked_at = self._ask_for_a_review(friend), time.monotonic()
            elif friend.read(review)["status"] == "done":
                self._reviews.append(round(time.monotonic() - asked_at))
                review = None

    def _ask_for_a_review(self, friend):
        game = friend.start_game(self._player, size=10, rated=False)
        for mover in (friend, self._player) * 5:
            game = ok(mover.send(game, simple_move(Position.from_json(game["position"]))), 201)
        ok(friend.post(f"/games/{game['id']}/resign"))
        ok(friend.post(path := f"/games/{game['id']}/review"))
        return path
