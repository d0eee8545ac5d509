"""Running a tournament through the API."""

from collections import Counter

from tests.support.client import Client, ok


def pairings(tournament):
    return [pairing for round in tournament["rounds"] for pairing in round["pairings"]]


def recount(tournament):
    """Points from the results shown."""
    points = Counter(p[p["winner"]] for p in pairings(tournament) if p["winner"])
    if tournament["format"] == "swiss":
        points.update(p["black"] for p in pairings(tournament) if p["white"] is None)
    return points


class Cup:
    """A tournament, its director, and `field` players who join in the order of their seeds."""

    def __init__(self, stack, format, field=0, **terms):
        self.stack, self.anyone = stack, Client(stack.url)
        self.director = self.anyone.sign_up()
        terms = {"name": "Cup", "format": format, "variant": "standard", "size": 7} | terms
        self.id = ok(self.director.post("/tournaments", **terms), 201)["id"]
        self.path = f"/tournaments/{self.id}"
        self.players = []
        for _ in range(field):
            self.enter()

    def enter(self, player=None):
        player = player or self.anyone.sign_up()
        self.players.append(player)
        ok(player.post(f"{self.path}/join"))
        return player

    def player(self, name):
        return next(player for player in self.players if player.name == name)

    def direct(self, action, **body):
        return self.director.post(f"{self.path}/{action}", **body)

    def start(self):
        ok(self.direct("start"))
        return self

    def now(self):
        """Once the workers are idle. The standings are checked against the results every time."""
        self.stack.settle()
        tournament = self.anyone.read(self.path)
        shown = {row["player"]: row["points"] for row in tournament["standings"] if row["points"]}
        assert shown == recount(tournament)
        return tournament

    def running(self):
        return [p for p in pairings(self.now()) if p["game"] and p["reason"] is None]

    def game_of(self, player):
        return next(p for p in self.running() if player.name in (p["black"], p["white"]))

    def game(self, pairing):
        return self.anyone.read(f"/games/{pairing['game']}")

    def finish(self, pairing, winner=None):
        """Both move, and the loser resigns. By default the better seed wins."""
        black, white = self.player(pairing["black"]), self.player(pairing["white"])
        winner = winner or min(black, white, key=self.players.index)
        white.move(black.move(self.game(pairing)))
        ok((white if winner is black else black).post(f"/games/{pairing['game']}/resign"))

    def finish_round(self):
        for pairing in self.running():
            self.finish(pairing)

    def play_out(self):
        while self.running():
            self.finish_round()
        return self.now()

    def seeds(self, round):
        """A round's pairings as seeds from 1, with 0 for a bye."""
        seeds = {None: 0} | {player.name: n for n, player in enumerate(self.players, 1)}
        return [
            (seeds[p["black"]], seeds[p["white"]])
            for p in self.now()["rounds"][round - 1]["pairings"]
        ]

    def points(self):
        table = {row["player"]: row["points"] for row in self.now()["standings"]}
        return [table.get(player.name) for player in self.players]

    def log(self):
        return self.anyone.read_all(f"{self.path}/log", limit=3)
