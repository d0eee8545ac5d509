"""Playing the stages of a championship through the API."""

from tests.support.client import Client, ok
from tests.support.organiser import pairings


class Championship:
    """A director and players. Ratings fall, and so do results, in the order of `players`."""

    def __init__(self, stack, players=4):
        self.stack, self.anyone = stack, Client(stack.url)
        self.director = self.anyone.sign_up()
        self.players = [self.anyone.sign_up() for _ in range(players)]
        self.names = [player.name for player in self.players]

    def ask(self, format, by=None, **terms):
        terms = {"name": "Open", "format": format, "variant": "standard", "size": 7} | terms
        return (by or self.director).post("/tournaments", **terms)

    def create(self, format, field=(), **terms):
        id = ok(self.ask(format, **terms), 201)["id"]
        for player in field:
            ok(player.post(f"/tournaments/{id}/join"))
        return id

    def playoff(self, *sources, top=2, **terms):
        wanted = [{"tournament": id, "top": top} for id in sources]
        return self.create("knockout", name="Playoff", qualifiers=wanted, **terms)

    def seed(self, id, ratings):
        rows = "".join(f"{n},{rating}\n" for n, rating in zip(self.names, ratings, strict=False))
        ok(self.director.request("POST", f"/tournaments/{id}/roster", data=f"name,rating\n{rows}"))

    def direct(self, id, action, **body):
        return self.director.post(f"/tournaments/{id}/{action}", **body)

    def read(self, id, tail=""):
        self.stack.settle()
        return self.anyone.read(f"/tournaments/{id}{tail}")

    def whole(self, id):
        self.stack.settle()
        return self.anyone.read(f"/championships/{id}")

    def field(self, id):
        return [row["player"] for row in self.read(id, "/qualifiers")["field"]]

    def sections(self, id):
        return [section["tournament"] for section in self.read(id, "/sections")["sections"]]

    def running(self, id):
        return [p for p in pairings(self.read(id)) if p["game"] and p["reason"] is None]

    def finish(self, id, pairing):
        seats = (pairing["black"], pairing["white"])
        loser = self.players[max(map(self.names.index, seats))]
        if pairing["over_the_board"]:
            winner = "white" if loser.name == pairing["black"] else "black"
            ok(self.direct(id, f"games/{pairing['game']}/report", winner=winner))
        else:
            ok(loser.post(f"/games/{pairing['game']}/resign"))

    def play_round(self, id):
        running = self.running(id)
        for pairing in running:
            self.finish(id, pairing)
        return running

    def play_out(self, id):
        while self.play_round(id):
            pass

    def run(self, id):
        ok(self.direct(id, "start"))
        self.play_out(id)

    def overturn(self, id, winner, loser):
        seats = {winner, loser}
        pairing = next(p for p in pairings(self.read(id)) if {p["black"], p["white"]} == seats)
        colour = "black" if pairing["black"] == winner else "white"
        return ok(self.direct(id, f"games/{pairing['game']}/ruling", winner=colour, reason="Slip"))

    def trophies(self):
        """For each player, the tournament and the rank of each trophy."""
        self.stack.settle()
        shelves = (self.anyone.read(f"/players/{name}/trophies")["items"] for name in self.names)
        return [[(trophy["tournament"], trophy["rank"]) for trophy in won] for won in shelves]


def exhibited(host, players):
    """An entry list with these players, and the playoff of its sections."""
    terms = {"name": "City championship", "format": "swiss", "variant": "standard", "size": 7}
    terms |= {"sections": [{"name": "Masters"}, {"name": "Challengers"}]}
    created = ok(host.post("/tournaments", **terms, playoff={"top": 2, "together": True}), 201)
    path, (playoff,) = f"/tournaments/{created['id']}", created["playoffs"]
    for player in players:
        ok(player.post(f"{path}/join"))
    return {
        "championship": f"/championships/{created['id']}",
        "direct-sections": f"{path}/direct",
        "direct-playoff": f"/tournaments/{playoff}/direct",
    }
