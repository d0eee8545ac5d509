from tests.support.competitions import (
    ACT,
    entered,
    round_played,
    running_games,
    started,
    stepped,
)
from tests.support.decisions import START
from wyps._services.competitions.tournaments import events, progress
from wyps._services.core.refusals import StateConflict

HOUR = 3_600_000


def test_it_starts_at_its_time_and_not_before():
    past = entered("round-robin", starts_at=START + HOUR)
    past.when(progress.advance, START + HOUR - 1).then()
    past.when(progress.advance, START + HOUR).then(
        events.TournamentStarted(tuple("abcd"), 3, rules=2)
    )


def test_with_too_few_players_a_director_is_refused_and_the_clock_cancels():
    past, cause = entered("swiss", "a"), "too few players: 1 entered, and 2 are needed"
    past.when(progress.start, ACT).then_refused(StateConflict, cause)
    past.when(progress.start, None).then(events.TournamentEnded("cancelled", cause))


def test_those_who_did_not_check_in_or_were_not_admitted_are_left_out():
    entered("knockout", "abc", check_in=True).and_then(
        events.PlayerCheckedIn("a"),
        events.PlayerCheckedIn("c"),
        events.PlayerEntered("d", 1500, pending=True),
    ).when(progress.start, ACT).then(
        events.PlayerLeft("b", "not-checked-in"),
        events.PlayerLeft("d", "not-admitted"),
        events.TournamentStarted(("a", "c"), 1, ACT, rules=2),
    )


def test_the_next_round_waits_for_the_games_the_rest_and_the_end_of_a_pause():
    past = started("swiss", rest=HOUR)
    past.when(progress.advance, START + HOUR).then()
    past = round_played(past)
    past.when(progress.advance, START + HOUR - 1).then()
    past.and_then(events.PauseSet(True, ACT)).when(progress.advance, START + HOUR).then()
    (paired,) = past.when(progress.advance, START + HOUR).facts
    assert (type(paired), paired.pairing.round) == (events.RoundPaired, 2)


def test_it_finishes_after_its_last_round_and_a_replay_reopens_it():
    past = started("knockout", "ab")
    (game,) = running_games(past)
    past = round_played(past).when(progress.advance, START).then(events.TournamentEnded("finished"))
    past.when(progress.reopen).then()
    past = past.and_then(events.GameAnnulled(game, "replay", ACT))
    past.when(progress.reopen).then(events.TournamentReopened())


def test_no_round_follows_the_deadline():
    past = started("round-robin", deadline=START + HOUR)
    past = past.when(progress.advance, START + HOUR).then(events.DeadlinePassed())
    round_played(past).when(progress.advance, START + HOUR).then(
        events.TournamentEnded("finished", "the deadline passed")
    )


def test_a_swiss_with_no_legal_pairing_ends_early():
    ended = stepped(round_played(started("swiss", "ab", rounds=3))).state
    assert (ended.status, ended.cause[:29]) == ("finished", "it ended early, after round 1")
