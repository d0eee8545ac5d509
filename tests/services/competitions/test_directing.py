from dataclasses import replace

import pytest

from tests.support.competitions import (
    ACT,
    BLACK_WINS,
    entered,
    round_played,
    running_games,
    started,
    stepped,
)
from tests.support.decisions import START
from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments import directing, events, log
from wyps._services.competitions.tournaments.events import Pair, Result
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import Invalid, NotAllowed, NotFound, StateConflict


def test_terms_change_once():
    past = entered("swiss")
    changed = events.TermsChanged(replace(past.state.terms, rounds=5), ACT)
    past = past.when(directing.change_terms, ACT, {"rounds": 5}).then(changed)
    past.when(directing.change_terms, ACT, {"rounds": 5}).then()


@pytest.mark.parametrize(
    ("changes", "refusal", "words"),
    [
        ({"check_in": True}, StateConflict, "once the tournament has started"),
        ({"rounds": 1}, StateConflict, "2 rounds have been paired"),
        ({"rounds": 4}, Invalid, "has only 3"),
        ({"max_players": 3}, StateConflict, "4 players have entered"),
        ({"tiebreaks": ("buchholz",)}, Invalid, "does not apply"),
    ],
)
def test_terms_cannot_contradict_what_has_happened(changes, refusal, words):
    in_round_two = stepped(round_played(started("round-robin")))
    in_round_two.when(directing.change_terms, ACT, changes).then_refused(refusal, words)


def test_only_the_creator_names_co_directors():
    past = entered("swiss").when(directing.name_directors, ACT, ["a", "director", "a"])
    past = past.then(events.DirectorsNamed(("a",), ACT))
    past.when(directing.name_directors, ACT, ["a"]).then()
    past.when(directing.name_directors, Act("a"), []).then_refused(NotAllowed, "who created")


def test_a_pair_is_forbidden_only_in_a_swiss_and_among_its_players():
    forbid = (directing.forbid, ACT)
    past = entered("swiss").when(*forbid, ("a", "b"), True)
    past = past.then(events.PairForbidden(("a", "b"), True, ACT))
    past.when(*forbid, ("b", "a"), True).then()
    past.when(*forbid, ("a", "z"), True).then_refused(Invalid, "who have entered")
    entered("knockout").when(*forbid, ("a", "b"), True).then_refused(StateConflict, "in a Swiss")


def test_allowing_a_pair_reopens_a_swiss_that_ran_out_of_pairings():
    past = entered("swiss", "ab").and_then(
        events.PairForbidden(("a", "b"), True, ACT), events.TournamentStarted(("a", "b"), 1)
    )
    stepped(past).when(directing.forbid, ACT, ("a", "b"), False).then(
        events.PairForbidden(("a", "b"), False, ACT), events.TournamentReopened()
    )


def test_in_a_round_robin_a_director_changes_colours_but_not_opponents():
    past = started("round-robin", review_pairings=True)
    proposal = past.state.proposal
    swapped = tuple(Pair(pair.white, pair.black) for pair in proposal.pairs)
    past.when(directing.change_pairings, ACT, swapped).then(
        events.RoundProposed(replace(proposal, pairs=swapped, pairer="director"), ACT)
    )
    for pairs, words in (("ab cd", "only colours"), ("ad ac", "only once")):
        asked = [Pair(*pair) for pair in pairs.split()]
        past.when(directing.change_pairings, ACT, asked).then_refused(Invalid, words)


def test_a_late_second_approval_does_not_approve_the_next_round():
    past = started("swiss", review_pairings=True)
    past.when(directing.approve_pairings, ACT, 2).then_refused(StateConflict, "for round 1")
    past = past.when(directing.approve_pairings, ACT, 1).then(events.ProposalAnswered(True, ACT))
    past = stepped(round_played(stepped(past)))
    past.when(directing.approve_pairings, ACT, 1).then()
    past.when(directing.redo_pairings, ACT).then(events.ProposalAnswered(False, ACT))


def test_clocks_stop_and_restart_in_running_rounds_only():
    past = started("swiss")
    past.when(directing.set_clocks, ACT, 2, True).then_refused(StateConflict, "in round 2")
    past = past.when(directing.set_clocks, ACT, None, True).then(events.ClocksSet((1,), True, ACT))
    past.when(directing.set_clocks, ACT, None, True).then()
    past.when(directing.set_clocks, ACT, None, False).then(events.ClocksSet((1,), False, ACT))


def test_time_is_given_once_for_each_request():
    past = started("swiss")
    gift = (running_games(past)[0], ("black",), 60_000, "request")
    past = past.when(directing.give_time, ACT, *gift).then(events.TimeGiven(*gift, ACT))
    past.when(directing.give_time, ACT, *gift).then()
    past.when(directing.give_time, ACT, "other", *gift[1:]).then_refused(NotFound, "no such game")


def test_a_ruling_by_forfeit_keeps_who_moved_and_counts_as_not_played():
    past = started("swiss")
    game = running_games(past)[0]
    ruling = (directing.rule, ACT, game, BLACK_WINS, "white", True)
    forfeit = Result("white", "forfeit", played=False, moved=("black", "white"))
    past.when(*ruling).then(events.ResultRecorded(game, forfeit, ACT)).when(*ruling).then()


def test_an_annulled_knockout_game_is_replayed_until_the_next_round_is_paired():
    past = started("knockout")
    game = running_games(past)[0]
    replayed = past.when(directing.annul, ACT, game, False, START).then(
        events.GameAnnulled(game, derived_id(game, "replay"), ACT)
    )
    replayed.when(directing.annul, ACT, game, True, START).then()
    replayed.when(directing.rule, ACT, game, BLACK_WINS, "black", False).then_refused(
        StateConflict, "replayed as"
    )
    stepped(round_played(past)).when(directing.annul, ACT, game, True, START).then_refused(
        StateConflict, "the next round has been paired"
    )


def test_a_cancelled_tournament_cannot_be_paused():
    past = started("swiss").when(directing.pause, ACT, True).then(events.PauseSet(True, ACT))
    past = past.when(directing.cancel, ACT).then(
        events.TournamentEnded("cancelled", "a director cancelled it", ACT)
    )
    past.when(directing.cancel, ACT).then()
    past.when(directing.pause, ACT, False).then_refused(StateConflict, "is cancelled")


def test_the_log_calls_nothing_but_a_cancellation_cancelled():
    state = entered("swiss").state
    cancelled = events.TournamentEnded("cancelled", None, ACT)
    assert log.entry(state, cancelled).what == "cancelled the tournament"
    with pytest.raises(ValueError, match="no act of a director"):
        log.entry(state, events.DeadlinePassed())
    with pytest.raises(AssertionError):
        log.entry(state, object())
