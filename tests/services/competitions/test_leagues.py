import secrets
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.client import Client, ok, refused
from tests.support.organiser import pairings
from wyps._services.competitions.leagues import decide
from wyps._services.competitions.leagues.events import Division
from wyps._services.competitions.leagues.placement import place

DAY = 86_400


def placed(tables, leavers="", newcomers="", **terms):
    """Levels are parted by spaces, and the divisions of a level by commas."""
    terms = decide.with_defaults(name="", variant="standard", size=7, **{"group_size": 4} | terms)
    old = [
        Division("", n, tuple(t))
        for n, level in enumerate(tables.split(), 1)
        for t in level.split(",")
    ]
    levels = place(terms, old, set(tables) - set(leavers), newcomers)
    return " ".join(",".join("".join(sorted(group)) for group in level) for level in levels)


@pytest.mark.parametrize(
    ("tables", "changes", "result"),
    [
        ("", {"newcomers": "abcdefghij"}, "abcd efgh ij"),
        ("", {"newcomers": "abcdefghi"}, "abcd efghi"),
        ("abcd efgh ijkl", {}, "abce dfgi hjkl"),
        ("abcd efgh ijkl", {"up": 2, "down": 2}, "abef cdij ghkl"),
        ("abcd efgh ijkl", {"up": 0, "down": 0}, "abcd efgh ijkl"),
        ("abcd efgh ijkl", {"leavers": "a"}, "bcef dgij hkl"),
        ("abcd efgh ijkl", {"leavers": "d"}, "abce fgij hkl"),
        ("abcd efgh ijkl", {"leavers": "e"}, "abcf dgij hkl"),
        ("abcd efgh ijk", {"newcomers": "xyz"}, "abce dfgi hjkx yz"),
        ("abcd ef", {"leavers": "ef", "newcomers": "xy"}, "abcd xy"),
        ("abcd egik,fhjl", {"branching": 2, "down": 2}, "abef chil,dgjk"),
    ],
)
def test_promotion_relegation_leavers_and_newcomers(tables, changes, result):
    assert placed(tables, **changes) == result


@given(st.integers(0, 2**32))
def test_everyone_is_placed_once_and_no_newcomer_passes_an_old_member(seed):
    random = Random(seed)
    size = random.randint(3, 8)
    terms = decide.with_defaults(
        name="",
        variant="standard",
        size=7,
        group_size=size,
        up=1,
        down=random.randint(0, 2),
        branching=random.randint(1, 2),
    )
    tables, staying = [], set()
    for season in range(5):
        newcomers = [f"{season}-{n}" for n in range(random.randint(2, 15))]
        levels = place(terms, tables, staying, newcomers)
        level_of = {p: n for n, level in enumerate(levels) for group in level for p in group}
        groups = [group for level in levels for group in level]
        assert sorted(p for group in groups for p in group) == sorted([*staying, *newcomers])
        assert all(2 <= len(group) <= size + 1 for group in groups)
        assert max(map(level_of.get, staying), default=0) <= min(map(level_of.get, newcomers))
        tables = [
            Division("", n, tuple(random.sample(g, len(g))))
            for n, level in enumerate(levels, 1)
            for g in level
        ]
        staying = {player for player in sorted(level_of) if random.random() > 0.25}


class League:
    def __init__(self, stack, members, **terms):
        self.stack, self.director = stack, Client(stack.url).sign_up()
        terms = {"name": "Ladder", "variant": "standard", "size": 7, "group_size": 3} | terms
        self.path = f"/leagues/{ok(self.director.post('/leagues', **terms), 201)['id']}"
        self.members = {}
        for letter in members:
            self.join(letter)

    def join(self, letter):
        self.members[letter] = self.director.sign_up(f"{letter}-{secrets.token_hex(4)}")
        ok(self.members[letter].post(f"{self.path}/join"))

    def now(self):
        self.stack.settle()
        return self.director.read(self.path)

    def divisions(self):
        latest = self.now()["seasons"][-1]["divisions"]
        return " ".join("".join(sorted(name[0] for name in d["players"])) for d in latest)

    def games(self):
        paths = [f"/tournaments/{d['tournament']}" for d in self.now()["seasons"][-1]["divisions"]]
        found = [p for path in paths for p in pairings(self.director.read(path)) if p["game"]]
        return [self.director.read(f"/games/{pairing['game']}") for pairing in found]

    def play(self, absent=""):
        """The earlier letter wins each game between those who turn up."""
        for game in self.games():
            black, white = game["black"][0], game["white"][0]
            if game["status"] == "playing" and black not in absent:
                game = self.members[black].move(game)
                if white not in absent:
                    self.members[white].move(game)
                    ok(self.members[max(black, white)].post(f"/games/{game['id']}/resign"))


def test_seasons_follow_one_another_by_themselves(slow_stack):
    league = League(slow_stack, "abcdef", seasons=2)
    path, members = league.path, league.members
    ok(league.director.put(f"{path}/seeding", players=[members[x].name for x in "cbaf"]))
    refused(members["a"].post(f"{path}/start"), 403)
    for _ in range(2):
        ok(league.director.post(f"{path}/start"))
    assert league.divisions() == "abc def"
    league.join("x")
    league.play(absent="ef")
    slow_stack.skip(days=11)

    between = league.now()
    assert (between["status"], between["season"]) == ("between-seasons", 1)
    assert [row["player"][0] for row in between["seasons"][0]["divisions"][0]["standings"]] == list(
        "abc"
    )
    assert "confirm-season" in [notice["kind"] for notice in members["e"].read("/inbox")["items"]]
    ok(members["e"].post(f"{path}/confirm"))
    ok(members["b"].post(f"{path}/withdraw"))
    slow_stack.skip(days=3)

    assert league.divisions() == "ade cx"
    assert [(m["name"][0], m["cause"]) for m in league.now()["former_members"]] == [
        ("b", "withdrew"),
        ("f", "inactive"),
    ]
    league.play()
    assert league.now()["status"] == "finished"
    assert [entry["what"][:12] for entry in league.director.read_all(f"{path}/log")] == [
        "created the ",
        "seeded the f",
        "started seas",
    ]
    assert [
        found["season"] for found in league.director.read_all("/leagues", player=members["a"].name)
    ] == [2]


@pytest.mark.parametrize(("rule", "winner"), [("more-time-left", "white"), ("no-result", None)])
def test_the_deadline_settles_unfinished_games_by_the_stated_rule(slow_stack, rule, winner):
    league = League(slow_stack, "ab", season_length=5 * DAY, deadline_rule=rule, seasons=1)
    ok(league.director.post(f"{league.path}/start"))
    (game,) = league.games()
    slow_stack.skip(days=4)
    league.members["a"].move(game)
    assert league.now()["status"] == "playing"
    slow_stack.skip(days=1.1)
    (game,) = league.games()
    assert (game["winner"], game["reason"], league.now()["status"]) == (
        winner,
        "deadline",
        "finished",
    )


def test_a_roster_seeds_the_first_season_by_rating(stack):
    league = League(stack, "")
    rows = "".join(
        f"{letter}-{secrets.token_hex(4)},{1000 + n}\n" for n, letter in enumerate("abcdef")
    )
    answer = ok(
        league.director.request("POST", f"{league.path}/roster", data=f"name,rating\n{rows}")
    )
    assert len(answer["claims"]) == len(answer["members"]) == 6
    ok(league.director.post(f"{league.path}/start"))
    assert league.divisions() == "def abc"


def test_leaving_removal_and_cancelling_reach_the_divisions(stack):
    league = League(stack, "abcde", group_size=5)
    path, members = league.path, league.members
    ok(league.director.post(f"{path}/start"))
    ok(league.director.put(f"{path}/co-directors", players=[members["e"].name]))
    league.now()
    ok(members["a"].post(f"{path}/withdraw"))
    ok(members["b"].post(f"{path}/withdraw", after_season=True))
    ok(members["e"].post(f"{path}/remove", player=members["c"].name, reason="rude"))
    refused(members["c"].post(f"{path}/join"), 403)
    running = [game for game in league.games() if game["status"] == "playing"]
    assert sorted("".join(sorted(g["black"][0] + g["white"][0])) for g in running) == [
        "bd",
        "be",
        "de",
    ]
    ok(members["e"].post(f"/tournaments/{running[0]['tournament']}/pause"))
    assert ok(league.director.post(f"{path}/cancel", reason="closed"))["status"] == "cancelled"
    assert {league.director.game(game)["reason"] for game in running} == {"cancelled"}


@pytest.mark.parametrize("members", ["", "a"])
def test_a_league_with_too_few_players_at_its_start_is_cancelled(slow_stack, members):
    league = League(slow_stack, members, starts_at=slow_stack.time_in(600))
    slow_stack.skip(hours=1)
    assert (league.now()["status"], league.now()["reason"][:15]) == ("cancelled", "too few players")


def test_a_player_who_never_got_a_turn_is_not_dropped_and_no_replay_follows_the_deadline(
    slow_stack,
):
    league = League(slow_stack, "ab", first_move_within=DAY, season_length=2 * DAY)
    ok(league.director.post(f"{league.path}/start"))
    (game,) = league.games()
    slow_stack.skip(days=1.1)
    slow_stack.skip(days=1)
    annul = f"/tournaments/{game['tournament']}/games/{game['id']}/annul"
    assert "deadline" in refused(league.director.post(annul, replay=True, reason="ill"), 409)
    slow_stack.skip(days=3)
    assert [member["name"][0] for member in league.now()["members"]] == ["b"]
