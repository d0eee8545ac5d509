import pytest

from tests.support.decisions import START, given
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict
from wyps._services.games import decide, expiry
from wyps._services.games.decide import Moment
from wyps._services.games.events import (
    ClockHeld,
    Ending,
    GameEnded,
    GameRuled,
    InvitationClosed,
    TimeAdded,
    TimeControl,
)
from wyps._services.games.state import GAMES

SEED = bytes(32)
MINUTE = TimeControl(60_000, 0)


def invited(**terms):
    terms = {"rated": True, "clock": MINUTE, "creator": "ada"} | terms
    return given(GAMES, decide.create("standard", 7, "ada", "bob", **terms))


def playing(**terms):
    return invited(**terms).when(decide.accept, "bob", SEED).and_store()


def after(milliseconds, outage=0):
    return Moment(START + milliseconds, SEED, outage)


def won(colour, reason, outage=0):
    return GameEnded(Ending(colour, reason, SEED.hex()), outage)


def a_stone(game):
    return f"{game.state.position.rack[0]}:a1"


@pytest.mark.parametrize(("player", "words"), [("ada", "you made this"), ("eve", "another player")])
def test_only_the_invited_player_accepts(player, words):
    invited().when(decide.accept, player, SEED).then_refused(NotAllowed, words)


def test_a_declined_invitation_stays_declined():
    declined = invited().when(decide.decline, "bob").then(InvitationClosed("bob", "declined"))
    declined.when(decide.decline, "bob").then()
    declined.when(decide.accept, "bob", SEED).then_refused(StateConflict, "was declined")


def test_a_game_that_has_started_cannot_be_cancelled():
    playing().when(decide.cancel, "ada").then_refused(StateConflict, "resign it instead")


def test_a_move_is_charged_its_time_less_any_outage():
    game = playing()
    (move,) = game.when(decide.move, "ada", a_stone(game), 0, after(9_000, outage=4_000)).facts
    assert (move.move, move.spent, move.outage) == (a_stone(game), 5_000, 4_000)


@pytest.mark.parametrize(
    ("player", "move", "ply", "refusal", "words"),
    [
        ("bob", None, 0, NotAllowed, "black's move"),
        ("eve", None, 0, NotAllowed, "not playing"),
        ("ada", None, 1, StateConflict, "at ply 0"),
        ("ada", "AT:b3-d4", 0, Invalid, "do not touch"),
    ],
)
def test_a_move_is_refused(player, move, ply, refusal, words):
    game = playing()
    game.when(decide.move, player, move or a_stone(game), ply, after(1)).then_refused(
        refusal, words
    )


def test_a_late_move_lets_the_flag_fall():
    game = playing()
    game.when(decide.move, "ada", a_stone(game), 0, after(60_000)).then(won("white", "time"))


def test_an_outage_puts_the_flag_off():
    playing().when(decide.flag, after(64_999, outage=5_000)).then()
    playing().when(decide.flag, after(65_000, outage=5_000)).then(won("white", "time", 5_000))


def test_no_flag_falls_on_a_held_clock_or_within_time_that_was_given():
    for fact in (ClockHeld("director", 0), TimeAdded("black", 60_000)):
        playing().and_then(fact).when(decide.flag, after(100_000)).then()


def test_a_missing_first_move_is_a_forfeit():
    playing(first_move_within=10_000).when(decide.flag, after(10_000)).then(won("white", "forfeit"))


def test_resigning_twice_is_resigning_once():
    over = playing().when(decide.resign, "bob", after(1)).then(won("black", "resignation"))
    over.when(decide.resign, "bob", after(2)).then()
    over.when(decide.resign, "ada", after(2)).then_refused(StateConflict, "black won")


def test_a_ruling_changes_a_result_once():
    over = playing().and_then(won("white", "time"))
    ruled = over.when(decide.rule, "black", "ruling", after(1)).then(GameRuled("black", "ruling"))
    ruled.when(decide.rule, "black", "ruling", after(2)).then()


def test_a_challenge_grows_stale_only_while_it_can_be_answered():
    next_day = START + 24 * 3_600_000
    invited().when(expiry.expire, next_day, outage=1).then()
    invited().when(expiry.expire, next_day, outage=0).then(InvitationClosed("ada", "expired"))
