"""A league with absentees, leavers, newcomers and games that run into the deadline."""

from tests.simulation.crowd import summary
from tests.support.client import ok

DAY = 86_400
GROUP, PLACES = 6, 2


def run(crowd, players, seasons):
    director, random = crowd.director, crowd.random
    terms = {"name": "Ladder", "variant": "standard", "size": 7, "seasons": seasons}
    terms |= {"group_size": GROUP, "up": PLACES, "down": PLACES}
    terms |= {"first_move_within": 2 * DAY, "season_length": 8 * DAY}
    path = f"/leagues/{ok(director.post('/leagues', **terms), 201)['id']}"
    expected = {crowd.sign_up().name for _ in range(players)}
    for name in sorted(expected):
        ok(crowd.players[name].post(f"{path}/join"))
    ok(director.post(f"{path}/start"))
    paths, places = [path], {}

    for season in range(1, seasons + 1):
        crowd.stack.settle()
        divisions = director.read(path)["seasons"][season - 1]["divisions"]
        levels = {name: division["level"] for division in divisions for name in division["players"]}
        assert levels.keys() == expected
        _check_movements(places, levels)

        leaver, confirmer, *idle = random.sample(sorted(expected), 4)
        crowd.absent = {confirmer, *idle}
        for division in divisions:
            for game in crowd.games(division["tournament"], status="playing"):
                if random.random() < 0.1 and not crowd.absent & {game["black"], game["white"]}:
                    crowd.players[game["white"]].move(crowd.players[game["black"]].move(game))
                else:
                    crowd.play(game)
        ok(crowd.players[leaver].post(f"{path}/withdraw"))
        ok(crowd.players[confirmer].post(f"{path}/confirm"))
        newcomers = [crowd.sign_up() for _ in range(3 if season < seasons else 0)]
        for newcomer in newcomers:
            ok(newcomer.post(f"{path}/join"))
        crowd.stack.skip(days=2.1)
        crowd.stack.skip(days=6)

        games, places = [], {}
        for division in divisions:
            paths.append(f"/tournaments/{division['tournament']}")
            table = director.read(paths[-1])
            games += (own := crowd.recount(table))
            size = len(division["players"])
            assert (table["status"], len(own)) == ("finished", size * (size - 1) // 2)
            places |= {
                row["player"]: (division["level"], n) for n, row in enumerate(table["standings"], 1)
            }
        moved = {game[side] for game in games for side in ("black", "white")[: game["ply"]]}
        assert not moved & set(idle)
        expected = (moved | {confirmer} | {player.name for player in newcomers}) - {leaver}
        print(
            f"League season {season}: {len(levels)} players in {len(divisions)} divisions, "
            f"{summary(games)}."
        )
        crowd.stack.skip(days=3)

    assert director.read(path)["status"] == "finished"
    print(
        "  Every table agrees with the games, and every promotion and relegation with the tables."
    )
    return paths


def _check_movements(places, levels):
    """`places` has last season's level and place of each player, and `levels` this season's."""
    lowest_old = max((levels[name] for name in levels.keys() & places.keys()), default=0)
    for name, level in levels.items():
        if name not in places:
            assert level >= lowest_old
            continue
        old, place = places[name]
        if place <= PLACES:
            assert level <= max(1, old - 1)
        elif place <= GROUP - PLACES:
            assert level <= old
        elif old + 1 < lowest_old:
            assert level == old + 1
