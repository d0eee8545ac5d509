"""A club in full swing, so that every page of the site has something to show."""

import numpy as np

from tests.support import arenas, clubs, entry, published, series, stages, teams
from tests.support.client import PASSWORD, Client, ok
from tests.support.stack import eventually
from wyps import Position
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think

NAMES = ("Ada", "Bruno", "Chiara", "Dmitri", "Esme", "Farid", "Greta", "Hiro")
RAPID = {"initial": 1800, "increment": 30}


class Exhibition:
    """`pages` maps a name to an address, and to whether the host is signed in there."""

    def __init__(self, stack, suffix=""):
        self.stack, self.anyone = stack, Client(stack.url)
        self.random = np.random.default_rng(1)
        self.players = {name + suffix: self.anyone.sign_up(name + suffix) for name in NAMES}
        self.host, self.rival, *self.others = self.players.values()

        finished = self.play(self.host.start_game(self.rival, size=10, clock=RAPID))
        ok(self.host.post(f"/games/{finished['id']}/review"))
        running = self.play(self.host.start_game(self.rival, size=10, clock=RAPID), 8)
        large = self.play(self.host.start_game(self.others[0], size=16, clock=RAPID), 10)
        modern = self.host.start_game(self.others[1], variant="modern", size=10, clock=RAPID)
        modern = self.play(modern, 40, until=lambda game: game["atari"])
        invited = self.others[2].challenge(self.host.name, size=13)
        cup = self.tournament("Autumn Cup", "knockout", rounds_played=3)
        robin = self.tournament("Club championship", "round-robin", rounds_played=2, field=6)
        swiss = self.tournament("Winter Open", "swiss", rounds_played=2, size=10, rounds=4)
        coming = self.tournament("Thursday rapid", "swiss", rounds_played=None, field=5)
        called = self.enliven(swiss)
        league = self.league()
        ok(self.host.post("/tokens", name=self.host.name, password=PASSWORD, label="My bot"), 201)
        stack.settle()

        public = {
            "welcome": "/",
            "rules": "/rules",
            "tutorial": "/learn/3",
            "watch": "/games",
            "players": "/players",
            "bots": "/players?kind=bots",
            "ladder": "/ladder",
            "problems": "/problems",
            "problem": "/problems/daily",
            "sign-in": "/sign-in",
            "sign-up": "/sign-up",
            "forgot": "/forgot",
            "claim": "/claim",
            "reset": "/reset",
            "confirm": "/confirm",
            "unsubscribe": "/unsubscribe",
            "not-found": "/games/unknown",
        }
        private = {
            "lobby": "/",
            "new-game": "/play",
            "game": f"/games/{running['id']}",
            "large-game": f"/games/{large['id']}",
            "atari": f"/games/{modern['id']}",
            "review": f"/games/{finished['id']}",
            "challenge": f"/games/{invited['id']}",
            "analysis": f"/analysis?game={finished['id']}&ply=4",
            "profile": f"/players/{self.host.name}",
            "settings": "/settings",
            "inbox": "/inbox",
            "tournaments": "/tournaments",
            "new-tournament": "/tournaments/new",
            "entrants": coming,
            "direct-open": f"{coming}/direct",
            "standings": swiss,
            "pairings": f"{swiss}/pairings",
            "boards": f"{swiss}/boards",
            "swiss-table": f"{swiss}/crosstable",
            "log": f"{swiss}/log",
            "direct": f"{swiss}/direct",
            "rule": f"{swiss}/direct/{called}",
            "cross-table": f"{robin}/crosstable",
            "bracket": cup,
            "leagues": "/leagues",
            "new-league": "/leagues/new",
            "league": league,
            "league-log": f"{league}/log",
            "direct-league": f"{league}/direct",
        }
        private |= clubs.exhibited(self.host, self.others[:3], self.rival)
        private |= stages.exhibited(self.host, self.others[:5])
        private |= series.exhibited(self.host, [cup, robin])
        private |= entry.exhibited(self.host, self.others[:4], self.rival)
        private |= published.exhibited(private)
        private |= arenas.exhibited(self.host, self.others[:2])
        private |= teams.exhibited(self)
        self.pages = {name: (path, False) for name, path in public.items()}
        self.pages |= {name: (path, True) for name, path in private.items()}

    def choose(self, game):
        return think(Position.from_json(game["position"]), LEVELS["casual"], self.random).move

    def play(self, game, plies=1000, until=lambda game: False):
        while game["status"] == "playing" and game["ply"] < plies and not until(game):
            move = self.choose(game)
            game = ok(self.players[game[game["position"]["to_move"]]].send(game, move), 201)
        return game

    def running_in(self, tournament):
        self.stack.settle()
        return self.anyone.read_all("/games", tournament=tournament, status="playing")

    def event(self, kind, field=8, **terms):
        terms = {"variant": "standard", "size": 7} | terms
        path = f"/{kind}/{ok(self.host.post(f'/{kind}', **terms), 201)['id']}"
        for player in list(self.players.values())[:field]:
            ok(player.post(f"{path}/join"))
        return path

    def tournament(self, name, format, rounds_played, **terms):
        path = self.event("tournaments", name=name, format=format, clock=RAPID, **terms)
        if rounds_played is not None:
            ok(self.host.post(f"{path}/start"))
            for _ in range(rounds_played):
                for game in self.running_in(path.rpartition("/")[2]):
                    self.play(game)
        return path

    def enliven(self, path):
        """Its boards get some stones, its hall an announcement, and its director a call."""
        games = [self.play(game, 5) for game in self.running_in(path.rpartition("/")[2])]
        text = "Round 4 starts after the tea break, at about half past three."
        ok(self.host.post(f"{path}/announcements", text=text), 201)
        game = next(g for g in games if self.host.name not in (g["black"], g["white"]))
        message = "My connection dropped for two minutes."
        ok(self.players[game["white"]].post(f"{path}/calls", game=game["id"], message=message), 201)
        ok(
            self.host.post(
                f"{path}/games/{game['id']}/time", seconds=120, reason="The wifi failed."
            )
        )
        return game["id"]

    def league(self):
        path = self.event("leagues", name="Correspondence league", group_size=4)
        ok(self.host.post(f"{path}/start"))
        (season,) = eventually(lambda: self.anyone.read(path)["seasons"])
        for division in season["divisions"]:
            for game in self.running_in(division["tournament"])[:3]:
                self.play(game)
        return path
