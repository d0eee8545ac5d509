"""Two seasons of a league of eight teams, with line-ups, reserves, empty boards and promotion."""

from collections import Counter
from datetime import datetime, timedelta

from tests.simulation.association import recount
from tests.support.client import ok, refused

DAY = 86_400
BOARDS, TEAMS_IN_A_DIVISION, SEASONS = 4, 4, 2


def run(year):
    random, secretary, seen = year.random("teams"), year.secretary, Counter()
    terms = {"name": "National league", "boards": BOARDS, "group_size": TEAMS_IN_A_DIVISION}
    terms |= {"up": 1, "down": 1, "seasons": SEASONS, "all_at_once": False, "tiebreaks": []}
    terms |= {"season_length": 150 * DAY, "season_break": 100 * DAY, "invitation_only": True}
    terms["starts_at"] = year.day(10, hour=8).isoformat()
    path = f"/leagues/{year.create(secretary, 'leagues', **terms)}"
    squads = {
        f"{club} {number}": members[first::2]
        for club, members in year.members.items()
        for first, number in enumerate(("I", "II"))
    }
    for name, squad in squads.items():
        league = ok(secretary.post(f"{path}/teams", name=name, players=squad), 201)
    ids = {team["name"]: team["id"] for team in league["teams"]}
    assert "invitation" in refused(year.stranger.post(f"{path}/join"), 403)
    refused(year.stranger.post(f"{path}/teams", name="Gatecrashers", players=["stranger"]), 403)
    year.paths.append(path)
    year.calendars.append(path)

    tables = []
    for season in range(1, SEASONS + 1):
        opening = datetime.fromisoformat(year.read(path)["next_season_at"])
        dates = [opening + timedelta(days=35 * n + 4) for n in range(TEAMS_IN_A_DIVISION - 1)]
        ok(secretary.patch(path, round_starts=[date.isoformat() for date in dates]))
        yield opening
        divisions = [
            Division(
                year, each["tournament"], {t: squads[t] for t in ids if ids[t] in each["teams"]}
            )
            for each in year.read(path)["seasons"][-1]["divisions"]
        ]
        if tables:
            _check_promotion(tables, divisions)
        for round, date in enumerate(dates, 1):
            line_ups = [each.name_boards(round, ids, random, seen) for each in divisions]
            assert not any(year.games(each.id, status="playing") for each in divisions)
            yield date
            for division, named in zip(divisions, line_ups, strict=True):
                division.play_round(named, random, seen)
        tables = [division.check() for division in divisions]
        year.paths += [f"/tournaments/{division.id}" for division in divisions]
        year.records.append(f"{path}/seasons/{season}/record")

    assert year.read(path)["status"] == "finished"
    assert all(seen[what] for what in ("reserves", "empty boards", "drawn matches"))
    counts = ", ".join(f"{count} {what}" for what, count in sorted(seen.items()))
    print(f"Team league of {len(squads)}, {SEASONS} seasons with promotion: {counts}.")


class Division:
    def __init__(self, year, id, squads):
        self.year, self.id, self.squads = year, id, squads
        self.match_points, self.board_points, self.by_board = Counter(), Counter(), Counter()
        self.met = set()

    def name_boards(self, round, ids, random, seen):
        """One team brings in its reserve, one is a player short, and the rest do nothing."""
        line_ups = {team: squad[:BOARDS] for team, squad in self.squads.items()}
        rotating, short = random.sample(sorted(self.squads), 2)
        line_ups[rotating] = random.sample(self.squads[rotating][1:], BOARDS)
        line_ups[short][random.randrange(BOARDS)] = None
        seen.update(["reserves", "empty boards"])
        for team in (rotating, short):
            captain, *_, reserve = (self.year.players[name] for name in self.squads[team])
            address = f"/tournaments/{self.id}/teams/{ids[team]}/line-up"
            refused(reserve.put(address, round=round, players=line_ups[team]), 403)
            ok(captain.put(address, round=round, players=line_ups[team]))
        return line_ups

    def play_round(self, line_ups, random, seen):
        team_of = {name: team for team, squad in self.squads.items() for name in squad}
        games = {frozenset(recount.sides(g)): g for g in self.year.games(self.id, status="playing")}
        matches = sorted({tuple(sorted(map(team_of.get, seats))) for seats in games})
        assert sorted(team for match in matches for team in match) == sorted(self.squads)
        assert self.met.isdisjoint(matches)
        self.met.update(matches)
        for one, other in matches:
            scored, has_black_on_odd_boards = Counter(), set()
            # Whatever the seed, there is a drawn match.
            must_draw = not seen["drawn matches"] and all((*line_ups[one], *line_ups[other]))
            for board, seats in enumerate(zip(line_ups[one], line_ups[other], strict=True), 1):
                present = [name for name in seats if name]
                if len(present) == 2:
                    game = games.pop(frozenset(seats))
                    has_black_on_odd_boards.add(team_of[game["black" if board % 2 else "white"]])
                    self.year.play(game, random, seats[board % 2] if must_draw else None)
                    present = [recount.winner(self.year.anyone.game(game))]
                scored.update(team_of[name] for name in present)
                self.by_board.update((board, name) for name in present)
            assert len(has_black_on_odd_boards) == 1
            self.board_points += scored
            for team, rival in ((one, other), (other, one)):
                is_ahead, is_level = scored[team] > scored[rival], scored[team] == scored[rival]
                self.match_points[team] += 2 * is_ahead + is_level
            seen.update({"matches": 1, "drawn matches": int(is_level)})
        assert not games

    def check(self):
        """Gives each team's rank."""
        path = f"/tournaments/{self.id}"
        merits = {team: (self.match_points[team], self.board_points[team]) for team in self.squads}
        ranks = recount.ranks(merits)
        due = {team: (ranks[team], *merits[team]) for team in merits}
        shown = self.year.read(path)["team_standings"]
        recount.assert_table(shown, due, "team", "match_points", "board_points")
        assert self.by_board == {
            (board["board"], row["player"]): row["points"]
            for board in self.year.read(f"{path}/results-by-board")["boards"]
            for row in board["standings"]
            if row["points"]
        }
        return ranks


def _check_promotion(tables, divisions):
    (upper, lower), (new_upper, new_lower) = tables, divisions
    (promoted,) = new_upper.squads.keys() - upper.keys()
    (relegated,) = new_lower.squads.keys() - lower.keys()
    assert (lower[promoted], upper[relegated]) == (1, max(upper.values()))
