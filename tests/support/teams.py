"""Team events for tests. In a past, team `A` has the players `a1`, `a2` and so on."""

from collections import Counter
from random import Random
from string import ascii_uppercase

from tests.support.client import ok
from tests.support.competitions import ACT, entered, stepped
from tests.support.organiser import Cup
from wyps._engine.board import COLOURS
from wyps._services.competitions.teams import decide
from wyps._services.competitions.teams.events import TeamEntered
from wyps._services.competitions.tournaments import progress
from wyps._services.competitions.tournaments.events import Result, ResultRecorded

NAMES = [*ascii_uppercase, *(a + b for a in "XYZ" for b in ascii_uppercase)]


def squad(team, size):
    return tuple(f"{team.lower()}{number}" for number in range(1, size + 1))


def team(name, players):
    return TeamEntered(name, name, players, players[0], act=ACT)


def with_teams(format, sizes, boards=2, **asked):
    """One team for each size of squad. Full teams are seeded in that order."""
    squads = {name: squad(name, size) for name, size in zip(NAMES, sizes, strict=False)}
    everyone = [player for players in squads.values() for player in players]
    past = entered(format, everyone, boards=boards, **asked)
    return past.and_then(*(team(name, players) for name, players in squads.items()))


def begun(past):
    return stepped(past.when(progress.start, ACT).and_store())


def won_by(past, *winners):
    """The running games of these players end in their favour."""
    results = [
        ResultRecorded(game, Result(colour, "connection", True, ("black", "white")))
        for game, pair in past.state.unfinished().items()
        for colour, player in (("black", pair.black), ("white", pair.white))
        if player in winners
    ]
    return past.and_then(*results)


def recount(tournament):
    """Each team's match points and board points, from the winners of the boards that are shown."""
    match_points, board_points = Counter(), Counter()
    for match in (match for round in tournament["rounds"] for match in round["matches"]):
        if match["away"] is None:
            if tournament["format"] == "swiss":
                match_points[match["home"]] += 1
                board_points[match["home"]] += tournament["boards"] // 2
            continue
        won = Counter(match[board["winner"]] for board in match["boards"] if board["winner"])
        board_points += won
        if won and all(board["reason"] for board in match["boards"]):
            for own, other in ((match["home"], match["away"]), (match["away"], match["home"])):
                match_points[own] += (won[own] > won[other]) + (won[own] >= won[other])
    names = (row["team"] for row in tournament["team_standings"])
    return {name: (match_points[name], board_points[name]) for name in names}


def points_shown(tournament):
    rows = tournament["team_standings"]
    return {row["team"]: (row["match_points"], row["board_points"]) for row in rows}


def random_event(seed, format, teams=None, rounds=None, mishaps=0.1, boards=None):
    """Each state in which a round has just been paired, and then the last.

    With `mishaps`, squads are short, players stay away, games are annulled and teams leave.
    """
    random = Random(seed)
    boards, teams = boards or random.randint(1, 5), teams or random.randint(4, 14)
    sizes = [max(1, boards + 1 - 2 * (random.random() < 2 * mishaps)) for _ in range(teams)]
    asked = {"rounds": rounds or random.randint(2, min(7, teams - 1))} if format == "swiss" else {}
    past = begun(with_teams(format, sizes, boards, **asked))
    while not past.state.is_over:
        yield past.state
        for game in past.state.unfinished():
            winner, luck = random.choice(COLOURS), random.random()
            result = Result(winner, "connection", True, COLOURS)
            if luck < mishaps:
                result = Result(winner if luck > mishaps / 3 else None, "forfeit", False, ())
            past = past.and_then(ResultRecorded(game, result))
        if random.random() < mishaps:
            leaver = random.choice(past.state.teams.active())
            past = past.when(decide.withdraw, leaver, ACT.by, ACT).and_store()
        past = stepped(past)
    yield past.state


class TeamCup(Cup):
    """With one team for each size of squad, called A, B and so on. `squads` has their players."""

    def __init__(self, stack, format, sizes, boards=2, **terms):
        super().__init__(stack, format, boards=boards, **terms)
        self.squads, self.ids = {}, {}
        for name, size in zip(NAMES, sizes, strict=False):
            self.enter_team(name, [self.anyone.sign_up() for _ in range(size)])

    def enter_team(self, name, players):
        shown = ok(self.direct("teams", name=name, players=[p.name for p in players]), 201)
        self.players += players
        self.squads[name], self.ids[name] = players, shown["teams"][-1]["id"]

    def team(self, name):
        return f"{self.path}/teams/{self.ids[name]}"

    def names(self, team):
        return [player.name for player in self.squads[team]]

    def now(self):
        tournament = super().now()
        assert points_shown(tournament) == recount(tournament)
        return tournament


def exhibited(exhibition):
    """A round robin of three teams that waits for its second round, and a league of the same."""
    host, names, found = exhibition.host, list(exhibition.players), {}
    squads = {"Harbour Rooks": names[:4], "Old Mill": names[4:7], "Northgate": names[7:]}
    for kind, terms in (("tournaments", {"format": "round-robin", "rest": 3600}), ("leagues", {})):
        path = found[kind] = exhibition.event(kind, 0, name="County teams", boards=3, **terms)
        for name, players in squads.items():
            shown = ok(host.post(f"{path}/teams", name=name, players=players), 201)
        found[f"team of {kind}"] = f"{path}/teams/{shown['teams'][0]['id']}"
        ok(host.post(f"{path}/start"))
    cup = found["tournaments"]
    for game in exhibition.running_in(cup.rpartition("/")[2]):
        exhibition.play(game)
    return {
        "team-standings": cup,
        "team-matches": f"{cup}/pairings",
        "team": found["team of tournaments"],
        "team-league": found["leagues"],
    }
