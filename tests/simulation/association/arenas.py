"""A monthly arena, at which people come late, pause, leave, stay away and outlast the end."""

from collections import Counter
from datetime import datetime

from tests.simulation.association import recount
from tests.support.client import ok

HOST = "North"
MONTHS, WAVES = 12, 3
# So long a rest lets the script decide when the next games start.
DURATION, REST = 3600, 300


def run(year):
    random, seen = year.random("arenas"), Counter()
    terms = {"name": "Club night", "format": "arena", "duration": DURATION, "rest": REST}
    terms |= {"clock": {"initial": 3 * DURATION}, "first_move_within": REST - 60, "tiebreaks": []}
    terms |= {"club": year.club_ids[HOST], "open_to_all": True, "repeat": "monthly"}
    starts = year.day(5, hour=19)
    officer = year.players[year.members[HOST][0]]
    id = year.first_arena = year.create(
        officer, "tournaments", starts_at=starts.isoformat(), **terms
    )
    year.calendars.append(f"/tournaments/{id}")
    for _ in range(MONTHS):
        field = random.sample(sorted(year.players)[::2], 9)
        for name in field[:-2]:
            ok(year.players[name].post(f"/tournaments/{id}/join"))
        yield starts
        _night(year, id, field, random, seen)
        year.check_later(id)
        coming = year.read("/tournaments", format="arena", status="open")["items"]
        (edition,) = (each for each in coming if each["previous"] == id)
        id, previous = edition["id"], starts
        starts = datetime.fromisoformat(edition["starts_at"])
        assert (starts.month - previous.month) % 12 == 1
    ok(officer.post(f"/tournaments/{id}/cancel", reason="The year is over."))
    counts = ", ".join(f"{count} {what}" for what, count in sorted(seen.items()))
    print(f"{MONTHS} monthly arenas: {counts}.")


def _night(year, id, field, random, seen):
    path, present, opponents = f"/tournaments/{id}", set(field[:-2]), {}
    pauser, leaver = field[:2]

    def does(name, what, **body):
        ok(year.players[name].post(f"{path}/{what}", **body))

    for wave in range(1, WAVES + 1):
        games = year.games(id, status="playing")
        _check_pairings(games, present, opponents)
        if wave == WAVES:
            late = games.pop()
            year.open(late)
        elif wave == 1:
            # Black never moves, which loses the game and pauses them.
            absentee = next(g for g in games if g["black"] not in (pauser, leaver))
            games.remove(absentee)
            present.remove(absentee["black"])
        for game in games:
            year.play(game, random)
        if wave == 1:
            does(pauser, "sit-out")
            present.remove(pauser)
            year.wait(REST - 50)
            year.wait(REST + 10)
            for name in field[-2:]:
                does(name, "join")
            present.update(field[-2:])
        elif wave == 2:
            does(leaver, "withdraw")
            year.wait(REST + 10)
            does(pauser, "sit-out", paused=False)
            present ^= {leaver, pauser}
        # Those who came free a moment after the others are paired a moment after them.
        year.wait(15)

    year.wait(DURATION)
    assert year.read(path)["status"] == "finished"
    year.resign(late, late["black"])
    games = year.games(id)
    assert all(game["status"] == "finished" for game in games)
    counted = [game for game in games if game["id"] != late["id"]]
    won = recount.check_by_wins(year.read(path)["standings"], field, counted)
    year.places[id] = recount.ranks({name: won[name] for name in recount.have_played(counted)})
    seen.update({"games": len(games), "late games": 1, "pauses": 1})
    seen["missed first moves"] += sum(game["ply"] == 0 for game in games)


def _check_pairings(games, present, opponents):
    seated = [name for game in games for name in recount.sides(game)]
    assert len(set(seated)) == len(seated)
    assert present >= set(seated), "somebody was paired who was not there"
    assert len(present) - len(seated) < 2, "two were left waiting"
    for game in games:
        black, white = recount.sides(game)
        were_alone = sum(other["created_at"] == game["created_at"] for other in games) == 1
        assert were_alone or opponents.get(black) != white
        opponents |= {black: white, white: black}
