"""A Swiss with late entries, skipped rounds, no-shows, withdrawals and returns."""

from collections import Counter

from tests.simulation.crowd import summary
from tests.support.client import ok
from tests.support.organiser import pairings


def run(crowd, players, rounds):
    director, random = crowd.director, crowd.random
    terms = {"name": "Open", "format": "swiss", "variant": "standard", "size": 7, "rounds": rounds}
    id = ok(director.post("/tournaments", **terms, rest=600), 201)["id"]
    path = f"/tournaments/{id}"
    field = [crowd.sign_up() for _ in range(players)]
    late, gone = field[-2:], []
    for player in field[:-2]:
        ok(player.post(f"{path}/join"))
    vanished = {player.name for player in random.sample(field[:-2], 2)}
    ok(director.post(f"{path}/start"))

    for round in range(1, rounds + 1):
        crowd.absent = vanished | {player.name for player in field if random.random() < 0.03}
        for game in crowd.games(id, status="playing"):
            crowd.play(game)
        # Long enough for the absentees' forfeits, and too short for the next round to start.
        crowd.stack.skip(hours=0.1)
        if round < rounds:
            entered = [
                e["name"] for e in director.read(path)["entrants"] if e["status"] == "entered"
            ]
            leaver, skipper = (crowd.players[name] for name in random.sample(entered, 2))
            ok(leaver.post(f"{path}/withdraw"))
            ok(skipper.post(f"{path}/skip", round=round + 1))
            for player in [late.pop()] if late else [gone.pop()] * (round % 2):
                ok(player.post(f"{path}/join"))
            gone.append(leaver)
            crowd.stack.skip(hours=0.17)
            seated = {
                p[side]
                for p in director.read(path)["rounds"][round]["pairings"]
                for side in ("black", "white")
            }
            assert not seated & {leaver.name, skipper.name}

    final = director.read(path)
    assert (final["status"], len(final["rounds"])) == ("finished", rounds)
    byes = [pairing["black"] for pairing in pairings(final) if pairing["white"] is None]
    games = crowd.recount(final, byes)
    assert len(set(byes)) == len(byes)
    statuses = {entrant["name"]: entrant["status"] for entrant in final["entrants"]}
    assert "entered" not in {statuses[name] for name in vanished}
    print(f"Swiss of {len(statuses)}, {rounds} rounds: {summary(games)}, {len(byes)} byes.")
    print(
        f"  At the end: {dict(sorted(Counter(statuses.values()).items()))}. "
        "The table agrees with the games."
    )
    return path
