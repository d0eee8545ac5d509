"""One entry list, two Swiss sections, and a playoff of four after each."""

from datetime import timedelta

from tests.simulation.association import recount
from tests.support.client import ok, refused

ENTRANTS, ROUNDS, TOP, BOUND = 24, 4, 4, 1700
DAY = 86_400


def run(year):
    random, secretary = year.random("championship"), year.secretary
    starts = year.day(150, hour=13)
    terms = {"name": "National championship", "format": "swiss", "rounds": ROUNDS}
    terms |= {"tiebreaks": ["buchholz"], "invitation_only": True, "starts_at": starts.isoformat()}
    terms["sections"] = [{"name": "Masters", "min_rating": BOUND}, {"name": "Challengers"}]
    terms["playoff"] = {"top": TOP, "third_place": True, "rest": DAY}
    id = year.championship = year.create(secretary, "tournaments", **terms)
    path = f"/tournaments/{id}"
    assert "invitation" in refused(year.stranger.post(f"{path}/join"), 403)
    field = random.sample(sorted(year.players), ENTRANTS)
    # Thirteen are over the bound, until the lowest of them is moved down by hand.
    ratings = {name: BOUND + 10 * (ENTRANTS // 2 - seed) for seed, name in enumerate(field)}
    roster = "\n".join(["Name,Rating", *(f"{name},{rating}" for name, rating in ratings.items())])
    assert secretary.request("POST", f"{path}/roster", data=roster.encode()).ok
    ok(secretary.post(f"{path}/sections/move", player=field[ENTRANTS // 2], section=2))
    year.calendars.append(path)
    yield starts

    ids = [section["tournament"] for section in year.read(f"{path}/sections")["sections"]]
    halves = field[: ENTRANTS // 2], field[ENTRANTS // 2 :]
    sections = [Section(year, *each) for each in zip(ids, halves, strict=True)]
    for section in sections:
        section.play(random)
    replaced = sections[0].correct()
    playoffs = [section.playoff for section in sections]
    assert not any(map(year.games, playoffs))

    for day in (1, 2):
        yield starts + timedelta(days=day, hours=day)
        for section in sections:
            section.play_off(random)
    championship, places = year.read(f"/championships/{id}"), {}
    assert championship["status"] == "finished"
    for section, title in zip(sections, championship["titles"], strict=True):
        ranks = section.final_ranks()
        recount.assert_table(title["ranking"], {n: (rank,) for n, rank in ranks.items()}, "player")
        for name, rank in ranks.items():
            won = year.read(f"/players/{name}/trophies")["items"]
            own = [t["rank"] for t in won if t["tournament"] in (id, *ids, *playoffs)]
            assert own == [rank] * (rank <= 3)
        places |= {name: len(places) + rank for name, rank in ranks.items()}
    year.places[id] = places
    year.paths.append(f"/championships/{id}")
    for tournament in (id, *ids, *playoffs):
        year.check_later(tournament)
    print(
        f"Championship of {ENTRANTS} in 2 sections, with playoffs and games for third place: "
        f"a correction put {replaced} out of one."
    )


class Section:
    """`field` is in the order of the seeds."""

    def __init__(self, year, id, field):
        self.year, self.id, self.field = year, id, field
        (self.playoff,) = year.read(f"/tournaments/{id}")["playoffs"]
        self.knockout = []

    def play(self, random):
        for _ in range(ROUNDS):
            games = self.year.games(self.id, status="playing")
            assert sorted(name for g in games for name in recount.sides(g)) == sorted(self.field)
            for game in games:
                self.year.play(game, random)
        self.check()

    def merits(self, games):
        won, buchholz = recount.wins(games), dict.fromkeys(self.field, 0)
        for black, white in map(recount.sides, games):
            buchholz[black] += won[white]
            buchholz[white] += won[black]
        return {name: (won[name], buchholz[name]) for name in self.field}

    def qualifiers(self, games):
        return sorted(self.field, key=self.merits(games).get, reverse=True)[:TOP]

    def check(self):
        games = self.year.games(self.id)
        assert len({frozenset(recount.sides(game)) for game in games}) == len(games)
        merits = self.merits(games)
        self.ranks, self.qualified = recount.ranks(merits), self.qualifiers(games)
        due = {name: (self.ranks[name], merits[name][0]) for name in self.field}
        shown = self.year.read(f"/tournaments/{self.id}")["standings"]
        recount.assert_table(shown, due, "player", "points")
        forecast = self.year.read(f"/tournaments/{self.playoff}/qualifiers")["field"]
        assert [row["player"] for row in forecast] == self.qualified

    def correct(self):
        """Overturn a result on which a place in the playoff hangs. Gives who loses theirs."""
        games, before = self.year.games(self.id), set(self.qualified)
        for game in reversed(games):
            overturned = {**game, "winner": "white" if game["winner"] == "black" else "black"}
            if set(self.qualifiers([overturned if g is game else g for g in games])) != before:
                break
        ruling = f"/tournaments/{self.id}/games/{game['id']}/ruling"
        ok(
            self.year.secretary.post(
                ruling, winner=overturned["winner"], reason="Upheld on appeal."
            )
        )
        self.check()
        return min(before - set(self.qualified))

    def play_off(self, random):
        if self.knockout:
            semis = self.knockout[0]
            due = [set(map(recount.winner, semis)), set(map(recount.loser, semis))]
        else:
            first, second, third, fourth = self.qualified
            due = [{first, fourth}, {second, third}]
        games = {
            frozenset(recount.sides(g)): g for g in self.year.games(self.playoff, status="playing")
        }
        assert games.keys() == set(map(frozenset, due))
        for game in games.values():
            self.year.play(game, random)
        self.knockout.append([self.year.anyone.game(games[frozenset(seats)]) for seats in due])

    def final_ranks(self):
        top = [who(game) for game in self.knockout[1] for who in (recount.winner, recount.loser)]
        rest = recount.ranks({name: -self.ranks[name] for name in self.field if name not in top})
        return {name: top.index(name) + 1 for name in top} | {n: TOP + rest[n] for n in rest}
