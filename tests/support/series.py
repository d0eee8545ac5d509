"""Tournaments with chosen results, quickly: they are played over the board."""

from tests.support.client import ok

BOARD = {"variant": "standard", "size": 7}


def create_cup(director, **terms):
    terms = {"name": "Cup", "format": "round-robin", "over_the_board": True, **BOARD} | terms
    if terms["format"] == "round-robin":
        terms["all_at_once"] = True
    return ok(director.post("/tournaments", **terms), 201)["id"]


def play_cup(stack, director, id, best_first):
    """They join, and each beats all who come after."""
    path, order = f"/tournaments/{id}", [player.name for player in best_first]
    for player in best_first:
        ok(player.post(f"{path}/join"))
    ok(director.post(f"{path}/start"))
    while True:
        stack.settle()
        rounds = director.read(path)["rounds"]
        running = [p for r in rounds for p in r["pairings"] if p["game"] and not p["reason"]]
        if not running:
            return id
        for pairing in running:
            winner = min(("black", "white"), key=lambda colour: order.index(pairing[colour]))
            ok(director.post(f"{path}/games/{pairing['game']}/report", winner=winner))


def overturn(director, id, winner, loser):
    rounds = director.read(f"/tournaments/{id}")["rounds"]
    pairings = (pairing for round in rounds for pairing in round["pairings"])
    game = next(p for p in pairings if {p["black"], p["white"]} == {winner.name, loser.name})
    colour = "black" if game["black"] == winner.name else "white"
    ruling = f"/tournaments/{id}/games/{game['game']}/ruling"
    ok(director.post(ruling, winner=colour, reason="The slip was misread."))


def exhibited(host, tournaments):
    """The pages of a series of these tournaments, by their paths."""
    asked = {"name": "Grand Prix", "best": 1, "tournaments": tournaments}
    path = f"/series/{ok(host.post('/series', **asked), 201)['id']}"
    return {"series": path, "direct-series": f"{path}/direct"}
