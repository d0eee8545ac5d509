"""Scripted players who keep trying, as a good client does, and remember what was acknowledged."""

import threading
import time
from collections import Counter
from dataclasses import dataclass
from itertools import count
from random import Random

import requests

from tests.support.client import Client
from tests.support.organiser import pairings
from wyps import Position

FORMATS = ("swiss", "knockout", "round-robin")


class GaveUp(Exception):
    pass


@dataclass(frozen=True)
class Acknowledged:
    game: str
    ply: int
    move: str
    receipt: dict


class Hall:
    """Tournaments of two people and two bots, one after another at each of several tables."""

    def __init__(self, url, seed, clock, tables):
        self.acknowledged, self.tournaments, self.surprises = [], [], []
        self.retries = Counter()
        self._seed, self._clock = seed, clock
        self._anyone = Client(url)
        self._closing, self._abandoned = threading.Event(), threading.Event()
        # The kernels are loaded now, and not on a player's clock.
        Position.empty("standard", 7).count_moves(1)
        self._tables = [
            self._begin(self._host, table, [self._anyone.sign_up() for _ in range(3)])
            for table in range(tables)
        ]

    def await_moves(self, count, patience):
        enough, deadline = len(self.acknowledged) + count, time.monotonic() + patience
        while len(self.acknowledged) < enough and not self.surprises:
            if time.monotonic() > deadline:
                self.surprises.append(f"play stood still for {patience} seconds")
            time.sleep(0.05)

    def close(self, patience):
        """Begin no more tournaments, and play on until the running ones are over."""
        self._closing.set()
        deadline = time.monotonic() + patience
        for table in self._tables:
            table.join(max(0, deadline - time.monotonic()))
        self._abandoned.set()

    def _begin(self, task, *arguments):
        def run():
            try:
                task(*arguments)
            except GaveUp:
                pass
            except Exception as error:
                self.surprises.append(repr(error))

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _insist(self, client, method, path, headers=None, **body):
        while not self._abandoned.is_set():
            try:
                response = client.request(method, path, headers, json=body or None)
            except requests.RequestException:
                self.retries["no answer"] += 1
            else:
                if response.ok:
                    return response.json()
                if response.status_code != 503 or "Retry-After" not in response.headers:
                    raise AssertionError(f"{method} {path}: {response.text}")
                self.retries["503"] += 1
            time.sleep(0.25)
        raise GaveUp

    def _host(self, table, people):
        director, *players = people
        for edition in count():
            if self._closing.is_set():
                return
            format = FORMATS[(table + edition) % len(FORMATS)]
            id = self._insist(
                director,
                "POST",
                "/tournaments",
                {"Idempotency-Key": str(edition)},
                name=f"Table {table}, edition {edition}",
                format=format,
                variant="standard",
                size=7,
                players=["bot-novice", "bot-casual"],
                clock=dict.fromkeys(("initial", "increment", "cap"), self._clock),
                **({"rounds": 2} if format == "swiss" else {}),
            )["id"]
            self.tournaments.append(id)
            for player in players:
                self._insist(player, "POST", f"/tournaments/{id}/join")
            self._insist(director, "POST", f"/tournaments/{id}/start")
            self._see_through(id, {player.name: player for player in players})

    def _see_through(self, id, players):
        boards = {}
        while (cup := self._insist(self._anyone, "GET", f"/tournaments/{id}"))[
            "status"
        ] == "playing":
            for pairing in pairings(cup):
                game = pairing["game"]
                if (
                    game
                    and game not in boards
                    and players.keys() & {pairing["black"], pairing["white"]}
                ):
                    boards[game] = self._begin(self._play, game, players)
            time.sleep(0.4)
        for board in boards.values():
            board.join()

    def _play(self, id, players):
        random, path = Random(f"{self._seed} {id}"), f"/games/{id}"
        while (game := self._insist(self._anyone, "GET", path))["status"] == "playing":
            if player := players.get(game[game["position"]["to_move"]]):
                legal = Position.from_json(game["position"]).moves(4)
                move = max(random.sample(legal, min(8, len(legal))), key=lambda m: len(m.path))
                # Now and then twice, as after an answer that was lost.
                for _ in range(1 + (random.random() < 0.1)):
                    answer = self._insist(
                        player, "POST", f"{path}/moves", move=move, ply=game["ply"]
                    )
                    self.acknowledged.append(Acknowledged(id, game["ply"], move, answer["receipt"]))
            time.sleep(random.uniform(0.05, 0.25))
