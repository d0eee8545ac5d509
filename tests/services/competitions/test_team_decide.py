"""Teams, line-ups and match scores, decided with no database."""

from dataclasses import replace

import pytest

from tests.support.competitions import ACT, entered, stepped
from tests.support.decisions import START, given
from tests.support.teams import begun, points_shown, squad, team, with_teams, won_by
from wyps._services.competitions.leagues import decide as league_rules
from wyps._services.competitions.leagues.events import MemberJoined, MemberLeft
from wyps._services.competitions.leagues.projection import describe as describe_league
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.teams import decide, projection
from wyps._services.competitions.teams.events import Match, MatchesDrawn
from wyps._services.competitions.teams.standings import places_on_podium, team_standings
from wyps._services.competitions.tournaments import directing, entries, progress, round_replays
from wyps._services.competitions.tournaments.events import (
    PlayerEntered,
    PlayerLeft,
    Result,
    ResultRecorded,
)
from wyps._services.competitions.tournaments.projection import describe
from wyps._services.competitions.tournaments.rulings import as_played, rulings_of
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict

HOUR = 3_600_000


def seats(past):
    return [(pair.black, pair.white) for pair in past.state.rounds[-1]]


def points(past):
    return points_shown(describe(past.state))


def naming(past, players, round=1, by="a1"):
    return past.when(decide.name_boards, "A", by, None, round, players)


def test_colours_alternate_by_board_and_swap_in_the_return_match():
    past = begun(with_teams("round-robin", [4, 3], boards=3, cycles=2))
    assert seats(past) == [("a1", "b1"), ("b2", "a2"), ("a3", "b3")]
    past = stepped(won_by(past, "a1", "a2", "a3"))
    assert seats(past) == [("b1", "a1"), ("a2", "b2"), ("b3", "a3")]


def test_match_points_come_when_the_last_board_ends_and_a_match_can_be_drawn():
    past = won_by(begun(with_teams("round-robin", [2, 2])), "a1")
    assert points(past) == {"A": (0, 1), "B": (0, 0)}
    past = stepped(won_by(past, "b2"))
    assert points(past) == {"A": (1, 1), "B": (1, 1)}
    assert places_on_podium(past.state) == dict.fromkeys(["a1", "a2", "b1", "b2"], 1)


def test_an_empty_board_is_forfeited_with_no_game_and_two_empty_boards_score_nothing():
    past = begun(with_teams("round-robin", [2, 1], boards=3))
    assert seats(past) == [("a1", "b1")]
    (match,) = describe(past.state)["rounds"][0]["matches"]
    assert [(b["game"], b["winner"], b["reason"]) for b in match["boards"][1:]] == [
        (None, "home", "empty-board"),
        (None, None, "empty-board"),
    ]
    assert points(won_by(past, "a1")) == {"A": (2, 2), "B": (0, 0)}


def test_two_teams_that_stay_away_both_lose():
    past = with_teams("round-robin", [1, 1], boards=1)
    for name in "AB":
        past = past.when(decide.name_boards, name, ACT.by, ACT, 1, (None,)).and_store()
    past = stepped(begun(past))
    assert (past.state.status, points(past)) == ("finished", {"A": (0, 0), "B": (0, 0)})


def test_match_points_rank_before_board_points_and_those_before_any_tiebreak():
    past = begun(with_teams("round-robin", [3, 3, 3, 3], boards=3, rounds=1, tiebreaks=("wins",)))
    table = team_standings(won_by(past, "d1", "d2", "a3", "c1", "c2", "c3").state)
    assert [(r.team, r.rank, r.match_points, r.board_points) for r in table] == [
        ("C", 1, 2, 3),
        ("D", 2, 2, 2),
        ("A", 3, 0, 1),
        ("B", 4, 0, 0),
    ]


def test_a_further_tiebreak_counts_in_match_points():
    past = begun(with_teams("round-robin", [2, 2], tiebreaks=("sonneborn-berger", "wins")))
    drawn, won = (team_standings(won_by(past, "a1", other).state)[0] for other in ("b2", "a2"))
    assert drawn.tiebreaks == {"sonneborn-berger": 1, "wins": 0}
    assert won.tiebreaks == {"sonneborn-berger": 0, "wins": 1}


@pytest.mark.parametrize(("format", "worth"), [("swiss", (1, 2)), ("round-robin", (0, 0))])
def test_a_bye_is_a_draw_in_a_swiss_and_nothing_in_a_round_robin(format, worth):
    past = begun(with_teams(format, [4, 4, 4], boards=4))
    assert points(past)[past.state.teams.rounds[0][-1].home] == worth


def test_a_line_up_for_one_round_leaves_the_default_as_it_was():
    past = naming(with_teams("round-robin", [3, 2], cycles=2), ("a3", "a1")).and_store()
    naming(past, ("a3", "a1")).then()
    assert seats(begun(naming(past, ()).and_store())) == [("a1", "b1"), ("b2", "a2")]
    past = begun(past)
    assert seats(past) == [("a3", "b1"), ("b2", "a1")]
    assert seats(stepped(won_by(past, "b1", "b2"))) == [("b1", "a1"), ("a2", "b2")]


def test_a_new_default_puts_the_rest_of_the_squad_behind_it():
    past = naming(with_teams("round-robin", [3, 2]), ("a3",), round=None).and_store()
    assert past.state.teams.by_id["A"].players == ("a3", "a1", "a2")
    assert past.state.teams.by_id["A"].captain == "a1"


def test_for_a_missing_player_the_default_moves_up_and_a_named_board_gets_a_reserve():
    past = with_teams("round-robin", [3, 2])
    for absent in (PlayerLeft("a1", "withdrew"), *entries.skip(past.state, "a1", None, 1, True)):
        moved_up = past.and_then(absent)
        assert projection.describe(moved_up.state)["teams"][0]["line_ups"][0]["players"] == [
            "a2",
            "a3",
        ]
        named = naming(past, ("a1", "a2")).and_store().and_then(absent)
        assert projection.describe(named.state)["teams"][0]["line_ups"][0]["players"] == [
            "a3",
            "a2",
        ]


def test_a_reserve_takes_over_from_a_player_who_twice_stays_away():
    past = begun(with_teams("round-robin", [2, 1], boards=1, cycles=3))
    for winner in ("white", "black"):
        (game,) = past.state.unfinished()
        past = past.and_then(ResultRecorded(game, Result(winner, "forfeit", False, ())))
        past = stepped(past.when(entries.withdraw_absentees).and_store())
    assert seats(past) == [("a2", "b1")]


@pytest.mark.parametrize(
    ("asked", "refusal", "words"),
    [
        ({"players": ("a2",), "round": 1}, StateConflict, "round 1 has been paired already"),
        ({"players": ("a2",), "round": 3}, Invalid, "no round 3"),
        ({"players": ("a2", "a2"), "round": 2}, Invalid, "only one board"),
        ({"players": ("a1", "a2", "a3"), "round": 2}, Invalid, "only 2 boards"),
        ({"players": ("b1",), "round": 2}, StateConflict, "b1 is not in this team's squad"),
        ({"players": (None, "a1"), "round": None}, Invalid, "one round"),
        ({"players": ("a2",), "round": 2, "by": "a2"}, NotAllowed, "captain"),
    ],
)
def test_line_ups_that_are_refused(asked, refusal, words):
    naming(begun(with_teams("round-robin", [3, 2], cycles=2)), **asked).then_refused(refusal, words)


def test_a_player_is_in_one_team_and_plays_for_one():
    past = with_teams("swiss", [3, 2], rounds=1)
    past.when(decide.enter, team("C", ("a3",))).then_refused(StateConflict, "a3 is in another team")
    past = begun(past).when(decide.enter, team("A", ("a1",))).and_store()
    past.when(decide.enter, team("C", ("a2",))).then_refused(
        StateConflict, "has played for another"
    )
    past = past.when(decide.enter, team("C", ("a3",))).and_store()
    assert past.state.teams.seeding == ("A", "B", "C")


def test_a_round_robin_takes_late_players_and_no_late_team():
    past = begun(with_teams("round-robin", [2, 2])).when(entries.join, "new", 1500).and_store()
    past.when(decide.enter, team("C", ("new",))).then_refused(StateConflict, "no late teams")
    assert past.when(decide.enter, team("A", ("a1", "a2", "new"))).facts


def test_it_needs_two_teams_and_leaves_out_those_in_none():
    with_teams("swiss", [4]).when(progress.start, ACT).then_refused(StateConflict, "too few teams")
    past = with_teams("swiss", [2, 2]).and_then(PlayerEntered("spare", 1500))
    assert past.when(progress.start, ACT).facts[0] == PlayerLeft("spare", "no-team")


@pytest.mark.parametrize("format", ["knockout", "arena"])
def test_other_formats_have_no_teams(format):
    with pytest.raises(Invalid, match="boards"):
        entered(format, boards=2)


def test_a_team_that_has_left_forfeits_until_it_is_back():
    past = begun(with_teams("round-robin", [2, 2], cycles=3))
    past = past.when(decide.withdraw, "B", "b1", None).and_store()
    assert [past.state.can_play(player) for player in ("a1", "b1")] == [True, False]
    past = stepped(won_by(past, "a1", "a2"))
    assert (seats(past), points(past)["A"]) == ([], (4, 4))
    assert len(seats(stepped(past.when(decide.bring_back, "B", "b1", None).and_store()))) == 2
    removed = past.when(decide.remove, "B", ACT.by, ACT).and_store()
    removed.when(decide.bring_back, "B", "b1", None).then_refused(NotAllowed, "only a director")


def test_a_round_that_must_wait_is_drawn_ahead_and_again_after_a_correction():
    past = won_by(begun(with_teams("swiss", [1] * 4, boards=1, rest=HOUR)), "a1", "b1")
    (drawn,) = past.when(progress.advance, START).facts
    assert isinstance(drawn, MatchesDrawn)
    assert {drawn.matches[0].home, drawn.matches[0].away} == {"A", "B"}
    past = past.and_then(drawn)
    assert progress.due_at(past.state) == START + HOUR
    game = past.state.rounds[0][0].game
    past = past.when(
        directing.rule, ACT, game, past.state.results[game], "white", False
    ).and_store()
    top = stepped(past).state.teams.drawn[0]
    assert {top.home, top.away} == {"B", "C"}


def test_a_proposal_follows_the_line_ups_and_keeps_its_approval():
    past = begun(with_teams("round-robin", [3, 2], review_pairings=True))
    assert past.state.teams.drawn == (Match("A", "B"),)
    past = past.when(directing.approve_pairings, ACT, 1).and_store()
    assert seats(stepped(naming(past, ("a3", "a2")).and_store())) == [("a3", "b1"), ("b2", "a2")]


def test_a_replayed_round_keeps_its_boards_and_takes_back_the_next():
    past = stepped(won_by(begun(with_teams("round-robin", [2, 2], cycles=2)), "a1", "a2"))
    past = past.when(round_replays.decide, ACT, 1, lambda _: False, START).and_store()
    assert points(past) == {"A": (0, 0), "B": (0, 0)}
    assert points(stepped(won_by(past, "b1", "b2"))) == {"B": (2, 2), "A": (0, 0)}


def test_a_ruling_on_a_board_can_change_the_podium():
    past = stepped(won_by(begun(with_teams("round-robin", [1, 1], boards=1)), "a1"))
    (game,) = past.state.results
    past = past.when(
        directing.rule, ACT, game, past.state.results[game], "white", False
    ).and_store()
    assert describe(past.state)["podium"] == ["b1"]
    assert rulings_of(past.state)["podium_changed"]
    assert team_standings(as_played(past.state))[0].team == "A"


def test_each_board_has_a_table_of_those_who_played_on_it():
    past = won_by(begun(with_teams("round-robin", [2, 2], cycles=2)), "a1", "b2")
    past = won_by(stepped(naming(past, ("a2",), round=2).and_store()), "a2")
    first, second = (
        [(r["rank"], r["player"], r["points"], r["rounds"], r["games"]) for r in t["standings"]]
        for t in projection.by_board(past.state)
    )
    assert first == [(1, "a1", 1, 1, 1), (1, "a2", 1, 1, 1), (3, "b1", 0, 2, 2)]
    assert second == [(1, "b2", 2, 2, 1), (2, "a2", 0, 1, 1)]


def test_a_league_places_teams_by_strength_and_then_by_their_tables():
    terms = {"name": "", "variant": "standard", "size": 7, "boards": 1, "group_size": 3}
    past = given(LEAGUES, league_rules.create(ACT.by, terms))
    for strength, name in enumerate("GFEDCBA"):
        (player,) = players = squad(name, 1)
        past = past.and_then(MemberJoined(player, 1500 + strength), team(name, players))
    past = past.and_then(MemberLeft("g1", "withdrew"))
    first = league_rules.season_after(past.state, (), past.state.active(), START)
    assert [division.teams for division in first.divisions] == [tuple("ABC"), tuple("DEF")]
    tables = tuple(replace(each, teams=each.teams[::-1]) for each in first.divisions)
    league = past.and_then(first).state
    assert describe_league(league)["seasons"][0]["divisions"][0]["teams"] == [*"ABC"]
    second = league_rules.season_after(league, tables, league.active(), START)
    assert [sorted(division.teams) for division in second.divisions] == [[*"BCF"], [*"ADE"]]
    assert sorted(second.divisions[0].players) == ["b1", "c1", "f1"]


def test_a_review_of_the_matches_holds_though_a_captain_names_other_boards():
    past = begun(with_teams("swiss", [3, 2], review_pairings=True))
    seen = past.state.id_of(past.state.proposal)
    past = naming(past, ("a3", "a1")).and_store()
    past = stepped(past.when(directing.approve_pairings, ACT, None, seen).and_store())
    assert past.state.teams.played_for.keys() == {"a1", "a3", "b1", "b2"}
    assert directing.approve_pairings(past.state, ACT, None, seen) == []
