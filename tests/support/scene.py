"""One of everything, for tests that go through every route."""

from collections import Counter

from tests.support.client import Client, ok
from tests.support.clubs import Club
from tests.support.organiser import Cup


class Scene:
    """A running Swiss and a league, with one director, who also has a game and a challenge."""

    def __init__(self, stack):
        self.anyone = Client(stack.url)
        self.statuses = Counter()
        self.cup = Cup(stack, "swiss", field=4, rounds=3, clock={"initial": 3600}).start()
        self.director, self.player = self.cup.director, self.cup.players[0]
        self.cup_game = self.cup.game_of(self.player)["game"]
        board = {"variant": "standard", "size": 7}
        self.league = ok(self.director.post("/leagues", name="League", **board), 201)["id"]
        ok(self.player.post(f"/leagues/{self.league}/join"))
        series = {"name": "Series", "tournaments": [self.cup.id]}
        self.series = ok(self.director.post("/series", **series), 201)["id"]
        self.club = Club(self.director, self.player).id
        self._numbers = {
            path: ok(author.post(path, **body), 201)["items"][0]["id"]
            for author, path, body in (
                (self.director, f"{self.cup.path}/announcements", {"text": "Welcome"}),
                (self.director, f"/leagues/{self.league}/announcements", {"text": "Welcome"}),
                (self.director, f"/clubs/{self.club}/announcements", {"text": "Welcome"}),
                (self.player, f"{self.cup.path}/calls", {"game": self.cup_game}),
            )
        }
        self.game = self.director.start_game(self.player, rated=False)
        self.invitation = self.director.challenge(self.player.name)

    def parameters_of(self, path):
        """Real values for those of a path's parameters that have one."""
        kind = path.removeprefix("/api/v1").split("/")[1]
        is_invitation = path.endswith(("/accept", "/decline", "/cancel"))
        ids = {
            "games": (self.invitation if is_invitation else self.game)["id"],
            "tournaments": self.cup.id,
            "leagues": self.league,
            "clubs": self.club,
            "series": self.series,
            "lexicons": self.game["lexicon"],
        }
        known = {"game": self.cup_game, "name": self.player.name, "format": "csv"}
        known |= {"id": ids[kind]} if kind in ids else {}
        for list_path, number in self._numbers.items():
            if f"{list_path}/" in path.replace("{id}", known.get("id", "")):
                known["number"] = number
        return {name: value for name, value in known.items() if f"{{{name}}}" in path}
