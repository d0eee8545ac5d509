"""How long an arena's players waited for their games, by its events and its games' own times."""

import json
from datetime import datetime


def waits_in(stack, anyone, id):
    """In seconds, from the start, a game's end or a return. Also how many games were rematches."""
    ended = {
        game["id"]: 1000 * datetime.fromisoformat(game["ended_at"]).timestamp()
        for game in anyone.read_all("/games", tournament=id, limit=200)
    }
    query = "SELECT canonical FROM events WHERE stream = %s ORDER BY version"
    free_since, last_met, paused, waits, rematches = {}, {}, set(), [], 0
    for (text,) in stack.sql(query, f"tournament/{id}"):
        event = json.loads(text)
        body, time = event["body"], event["time"]
        if event["type"] == "tournament-started":
            free_since = dict.fromkeys(body["seeding"], time)
        elif event["type"] == "player-paused":
            paused ^= {body["player"]}
            free_since[body["player"]] = max(time, free_since[body["player"]])
        elif event["type"] == "round-paired":
            for pair in body["pairing"]["pairs"]:
                seats = pair["black"], pair["white"]
                waits += (time - free_since[player] for player in seats)
                rematches += any(last_met.get(one) == other for one, other in (seats, seats[::-1]))
                free_since |= dict.fromkeys(seats, ended[pair["game"]])
                last_met |= dict(zip(seats, seats[::-1], strict=True))
        elif event["type"] == "tournament-ended":
            # Someone who was never paired must show too.
            still = (at for player, at in free_since.items() if player not in paused)
            waits += (time - at for at in still if at < time)
    return [wait / 1000 for wait in waits], rematches
