"""A series over the monthly arenas and the championship, of which the best results count."""

from fractions import Fraction

from tests.simulation.association import arenas, recount
from tests.support.client import ok, refused

POINTS, FURTHER_POINTS, BEST, CHAMPIONSHIPS_WEIGHT = [12, 9, 7, 5, 4, 3, 2], 1, 4, 2


def run(year):
    secretary, until = year.secretary, year.day(360)
    terms = {"name": "Grand Prix", "points": POINTS, "further_points": FURTHER_POINTS, "best": BEST}
    created = secretary.post("/series", follow=year.first_arena, until=until.isoformat(), **terms)
    id = ok(created, 201)["id"]
    path = f"/series/{id}"
    refused(year.stranger.post(f"{path}/take-out", tournament=year.first_arena), 403)
    if year.championship:
        ok(secretary.post(f"{path}/add", tournament=year.championship, weight=CHAMPIONSHIPS_WEIGHT))

    # The arenas are a club's, so their pages say nothing of it until an officer agrees.
    assert not year.read("/series", tournament=year.first_arena)["items"]
    officer = year.players[year.members[arenas.HOST][1]]
    ok(officer.post(f"{path}/endorse", tournament=year.first_arena))
    assert year.read("/series", tournament=year.first_arena)["items"][0]["id"] == id

    for day in (90, 180, 270):
        yield year.day(day)
        _check(year, path)
    yield until
    ranks, dropped = _check(year, path)
    assert year.read(path)["status"] == "finished"
    for name in year.players:
        won = year.read(f"/players/{name}/series-trophies")["items"]
        assert [trophy["rank"] for trophy in won] == [r for r in [ranks.get(name, 4)] if r <= 3]
    year.paths.append(path)
    year.records.append(f"{path}/record")
    print(
        f"Series over {len(year.places)} events: {len(ranks)} players, {dropped} results dropped."
    )


def _check(year, path):
    scores, places = {}, {}
    for event, ranks in year.places.items():
        weight = CHAMPIONSHIPS_WEIGHT if event == year.championship else 1
        worth = POINTS + [FURTHER_POINTS] * len(ranks)
        for name, rank in ranks.items():
            level = list(ranks.values()).count(rank)
            share = Fraction(weight * sum(worth[rank - 1 : rank - 1 + level]), level)
            scores.setdefault(name, []).append(int(100 * share))
            places.setdefault(name, []).append(rank)
    totals = {name: sum(sorted(own)[-BEST:]) / 100 for name, own in scores.items()}
    merits = {name: (totals[name], *map(places[name].count, range(1, 99))) for name in totals}
    ranks, shown = recount.ranks(merits), year.read(path)["standings"]
    recount.assert_table(shown, {n: (ranks[n], totals[n]) for n in totals}, "player", "points")
    dropped = sum(not result["counts"] for row in shown for result in row["results"])
    assert dropped == sum(len(own[BEST:]) for own in scores.values())
    return ranks, dropped
