"""Scripted players, and a recount that reads only the games."""

from collections import Counter
from random import Random

from tests.support.client import Client, ok


class Crowd:
    def __init__(self, stack, seed):
        self.stack, self.random = stack, Random(seed)
        self.director = Client(stack.url).sign_up("director")
        self.players = {}
        self.absent = set()

    def sign_up(self):
        name = f"player {len(self.players) + 1:03}"
        self.players[name] = self.director.sign_up(name)
        return self.players[name]

    def games(self, tournament, **filters):
        self.stack.settle()
        found = self.director.read_all("/games", tournament=tournament, limit=200, **filters)
        return sorted(found, key=lambda game: (game["black"], game["white"]))

    def play(self, game):
        """Unless one of them is absent, both move and one resigns: more often the higher number."""
        sides = [game["black"], game["white"]]
        for name in sides:
            if name in self.absent:
                return
            game = self.players[name].move(game)
        loser = sorted(sides)[self.random.random() < 0.7]
        ok(self.players[loser].post(f"/games/{game['id']}/resign"))

    def recount(self, tournament, byes=()):
        """Check the table against the games themselves, and give those."""
        games = self.games(tournament["id"])
        points = Counter(game[game["winner"]] for game in games if game["winner"]) + Counter(byes)
        table = [(row["player"], row["points"]) for row in tournament["standings"]]
        assert table == [(player, points[player]) for player, _ in table]
        assert [score for _, score in table] == sorted((points[p] for p, _ in table), reverse=True)
        assert points.keys() <= dict(table).keys()
        meetings = Counter(frozenset((game["black"], game["white"])) for game in games)
        assert max(meetings.values()) == 1
        assert all(game["status"] != "playing" for game in games)
        return games

    def check_ratings(self):
        self.stack.settle()
        games = self.director.read_all("/games", status="finished", limit=200)
        played = Counter(
            game[side] for game in games if game["ply"] > 1 for side in ("black", "white")
        )
        for name, player in self.players.items():
            assert player.read("/me")["ratings"]["standard"]["games"] == played[name]


def summary(games):
    reasons = Counter(game["reason"] for game in games)
    return (
        f"{len(games)} games ("
        + ", ".join(f"{n} {reason}" for reason, n in sorted(reasons.items()))
        + ")"
    )
