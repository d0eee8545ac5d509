import time

import pytest

from tests.support.client import ok, refused
from tests.support.on_paper import OnPaper, better_seed
from tests.support.organiser import Cup, pairings
from tests.support.stack import eventually
from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments import directing, interruptions, round_replays
from wyps._services.competitions.tournaments.events import PlayResumed
from wyps._services.competitions.tournaments.interruptions import Board, Drop
from wyps._services.core.refusals import NotFound, StateConflict

ACT = Act("director")
NOW = 1_000_000


@pytest.mark.parametrize(
    ("people", "seconds_ago", "is_a_drop"),
    [
        (8, [5, 5, 5, 6, 7, 0, 0, 0], True),
        (8, [5, 5, 5, 5, 0, 0, 0, 0], False),
        (8, [5, 20, 35, 50, 65, 80], False),
        (8, [300] * 8, False),
        (8, [1] * 8, False),
        (8, [], False),
        (4, [5, 5, 5], False),
        (4, [5, 5, 5, 5], True),
    ],
)
def test_a_drop_is_most_players_leaving_together_and_lately(people, seconds_ago, is_a_drop):
    times = [NOW - 1000 * seconds for seconds in seconds_ago]
    expected = Drop(NOW - 5000, "disconnected") if is_a_drop else None
    assert interruptions.disconnection(people, times, 0, NOW) == expected
    assert interruptions.disconnection(people, times, NOW - 4000, NOW) is None


@pytest.mark.parametrize(
    ("games", "moves", "played", "silent", "is_a_drop"),
    [
        (250, 10, 60, 3, True),
        (16, 10, 30, 10, True),
        (4, 20, 600, 60, False),
        (3, 50, 30, 60, False),
        (16, 2, 2, 60, False),
        (16, 0, 30, 600, False),
    ],
)
def test_a_silence_counts_only_if_thinking_cannot_explain_it(
    games, moves, played, silent, is_a_drop
):
    boards = [Board(NOW - 1000 * (played + silent), NOW - 1000 * silent, moves)] * games
    assert bool(interruptions.silence(boards, 0, NOW)) == is_a_drop


def interrupted():
    cup = OnPaper("swiss", 8).start()
    return cup.apply(interruptions.interrupt(cup.state, Drop(1, "silent")))


def test_an_interruption_holds_the_next_round_until_play_is_resumed():
    cup = interrupted().play_round(better_seed)
    assert (len(cup.state.rounds), cup.state.stopped_rounds) == (1, {1})
    cup.apply(interruptions.resume(cup.state, None)).advance()
    assert (len(cup.state.rounds), cup.state.stopped_rounds) == (2, set())


def test_resuming_and_restarting_the_clocks_each_end_an_interruption():
    state = interrupted().state
    assert directing.pause(state, ACT, False) == [PlayResumed((1,), ACT)]
    assert directing.set_clocks(state, ACT, None, False) == [PlayResumed((1,), ACT)]


def test_clocks_that_a_director_had_stopped_stay_stopped():
    cup = OnPaper("swiss", 8).start()
    cup.apply(directing.set_clocks(cup.state, ACT, None, True))
    cup.apply(interruptions.interrupt(cup.state, Drop(1, "silent")))
    assert cup.apply(interruptions.resume(cup.state, None)).state.stopped_rounds == {1}


def replay(cup, round, begun=()):
    return round_replays.decide(cup.state, ACT, round, lambda game: game in begun, 1)


@pytest.mark.parametrize(
    ("format", "terms"), [("swiss", {}), ("round-robin", {}), ("knockout", {"best_of": 3})]
)
def test_a_replayed_round_begins_as_it_did_and_later_ones_get_new_games(format, terms):
    cup = OnPaper(format, 8, **terms).start()
    first = [(pair.black, pair.white) for pair in cup.state.rounds[0]]
    while len(cup.state.rounds) < 2:
        cup.play_round(better_seed)
    old = set(cup.state.places)
    cup.apply(replay(cup, 1))
    assert [[(pair.black, pair.white) for pair in pairs] for pairs in cup.state.rounds] == [first]
    assert replay(cup, 1) == []
    assert not old & set(cup.play_out(better_seed).state.places)


def test_a_round_cannot_be_replayed_once_a_later_one_has_begun():
    cup = OnPaper("swiss", 8).start().play_round(better_seed)
    with pytest.raises(StateConflict, match="play has begun in round 2"):
        replay(cup, 1, begun=[cup.state.rounds[1][3].game])
    with pytest.raises(NotFound):
        replay(cup, 3)


def test_a_replay_takes_back_those_whom_the_lost_rounds_put_out(stack):
    cup = Cup(stack, "round-robin", 4).start()
    absentee = cup.players[0]
    for _ in range(2):
        own = cup.game_of(absentee)
        winner = "white" if own["black"] == absentee.name else "black"
        for pairing in cup.running():
            ruling = f"games/{pairing['game']}/ruling"
            ok(cup.direct(ruling, winner=winner, forfeit=True, reason="Absent"))
    before = cup.now()
    assert "no-shows" in {entrant["status"] for entrant in before["entrants"]}
    assert "reason" in refused(cup.direct("rounds/1/replay"), 422)
    for _ in range(2):
        ok(cup.direct("rounds/1/replay", reason="The proxy was down"))
    after = cup.now()
    assert (len(after["rounds"]), cup.points(), after["players"]) == (1, [0] * 4, 4)
    assert {cup.game(p)["reason"] for p in pairings(before)} == {"annulled"}
    assert [line["what"] for line in cup.log() if line["type"] == "round-replayed"] == [
        "had round 1 played again, and took back the later ones"
    ]
    cup.finish_round()
    pairing = cup.running()[0]
    cup.player(pairing["black"]).move(cup.game(pairing))
    assert "play has begun" in refused(cup.direct("rounds/1/replay", reason="Again"), 409)
    ok(cup.direct("cancel", reason="Done"))


@pytest.mark.slow
def test_when_the_streams_of_most_players_close_no_flag_falls_and_the_director_is_told(stack):
    cup = Cup(stack, "swiss", 4, clock={"initial": 6}, countdown=2)
    streams = [player.request("GET", "/me/stream", stream=True) for player in cup.players]
    cup.start()
    eventually(lambda: cup.anyone.read(cup.path)["rounds"])
    time.sleep(1.5)
    for stream in streams:
        stream.close()
    held = eventually(lambda: (now := cup.anyone.read(cup.path))["interrupted_at"] and now)
    assert (held["paused"], held["rounds"][0]["clocks_stopped"]) == (True, True)
    for pairing in pairings(held):
        game = cup.game(pairing)
        assert (game["status"], game["clock"]["running_since"]) == ("playing", None)
        assert game["clock"]["black"] > 3
    assert cup.director.read("/inbox")["items"][0]["kind"] == "play-interrupted"
    ok(cup.direct("resume"))
    assert cup.anyone.read(cup.path)["interrupted_at"] is None
    assert cup.anyone.await_end(game)["reason"] == "forfeit"
    ok(cup.direct("cancel", reason="Done"))
