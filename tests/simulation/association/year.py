"""An association's people and its calendar.

Each part of its year is a generator, which yields the time at which it next has something to do.
"""

import heapq
import time
from datetime import UTC, datetime, timedelta
from random import Random

from tests.support.client import Client, ok

BOARD = {"variant": "standard", "size": 7}


class Association:
    def __init__(self, stack, seed):
        self.stack, self.seed, self.anyone = stack, seed, Client(stack.url)
        self.secretary = self.anyone.sign_up("secretary")
        self.stranger = self.anyone.sign_up("stranger")
        self.new_year = self.now().replace(hour=0, minute=0, second=0, microsecond=0)
        self.players = {}
        # By name: each club's id, and its members, of whom the first is an officer.
        self.club_ids, self.members = {}, {}
        # The recount of each finished event that the series counts: every player's place.
        self.places = {}
        self.first_arena = self.championship = None
        # What the checks at the end read.
        self.paths, self.records, self.calendars = [], [], []

    def random(self, part):
        """Each part has its own, so that it draws the same whichever others run."""
        return Random(f"{self.seed} {part}")

    def now(self):
        return datetime.fromtimestamp(time.time() + self.stack.skipped / 1000, UTC)

    def day(self, number, hour=0):
        return self.new_year + timedelta(days=number, hours=hour)

    def wait(self, seconds):
        self.stack.skip(hours=seconds / 3600)

    def live(self, parts):
        waiting = [(self.now(), order, part) for order, part in enumerate(parts)]
        while waiting:
            moment, order, part = heapq.heappop(waiting)
            if moment > self.now():
                self.wait((moment - self.now()).total_seconds() + 1)
            if moment := next(part, None):
                heapq.heappush(waiting, (moment, order, part))

    def create(self, organiser, kinds, **terms):
        return ok(organiser.post(f"/{kinds}", **BOARD, **terms), 201)["id"]

    def read(self, path, **query):
        self.stack.settle()
        return self.anyone.read(path, **query)

    def check_later(self, tournament):
        self.paths.append(f"/tournaments/{tournament}")
        self.records.append(f"/tournaments/{tournament}/record")

    def games(self, tournament, **filters):
        self.stack.settle()
        found = self.anyone.read_all("/games", tournament=tournament, limit=200, **filters)
        return sorted(found, key=lambda game: (game["created_at"], game["black"]))

    def open(self, game):
        for side in ("black", "white"):
            game = self.players[game[side]].move(game)

    def resign(self, game, loser):
        ok(self.players[loser].post(f"/games/{game['id']}/resign"))

    def play(self, game, random, loser=None):
        """Both move, and one resigns: more often the one with the higher number."""
        self.open(game)
        sides = sorted((game["black"], game["white"]), key=lambda name: (name[-2:], name))
        self.resign(game, loser or sides[random.random() < 0.7])
