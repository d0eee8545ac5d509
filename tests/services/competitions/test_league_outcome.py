"""Who is said to go up, go down or be left out."""

from tests.support.competitions import ACT, BLACK_STAYS_AWAY, running_games, started, stepped
from tests.support.decisions import START, given
from wyps._services.competitions.leagues import decide, log
from wyps._services.competitions.leagues.events import MemberJoined, SeasonEnded
from wyps._services.competitions.leagues.outcome import outcome_of
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.tournaments.events import ResultRecorded
from wyps._services.core.refusals import StateConflict


def in_season_one(members, **asked):
    """With its divisions, whose tables are in the order of the letters."""
    terms = {"name": "", "variant": "standard", "size": 7, "starts_at": START, "group_size": 3}
    joined = (MemberJoined(member, 2000 - n) for n, member in enumerate(members))
    past = given(LEAGUES, decide.create("director", terms | asked), *joined)
    past = past.when(decide.advance, [], START).and_store()
    return past, [started("round-robin", d.players).state for d in past.state.divisions]


def moves(past, divisions, season=1):
    found = outcome_of(past.state, season, divisions)
    return "".join(sorted(found["up"])), "".join(sorted(found["down"]))


def test_in_a_pyramid_as_many_go_down_as_come_up():
    assert moves(*in_season_one("abcdefghi", branching=2)) == ("de", "bc")


def test_a_leavers_place_goes_to_the_next_from_below():
    past, divisions = in_season_one("abcdef")
    assert moves(past, divisions) == ("d", "c")
    assert moves(past.when(decide.withdraw, "a").and_store(), divisions) == ("de", "c")


def test_a_past_season_is_read_from_the_one_that_followed():
    past, divisions = in_season_one("abcdef")
    tables = decide.tables_of(past.state, divisions)
    second = decide.season_after(past.state, tables, list("abcdef"), START)
    past = past.and_then(SeasonEnded(), second)
    past = past.when(decide.change_terms, ACT, {"up": 0, "down": 0}).and_store()
    assert moves(past, []) == ("d", "c")


def test_nobody_moves_after_the_last_season():
    assert moves(*in_season_one("abcdef", seasons=1)) == ("", "")


def test_a_start_that_would_end_the_league_is_refused():
    past, _ = in_season_one("ab")
    division = started("round-robin", "ab")
    absence = ResultRecorded(running_games(division)[0], BLACK_STAYS_AWAY)
    divisions, past = [stepped(division.and_then(absence)).state], past.and_then(SeasonEnded())
    assert outcome_of(past.state, 1, divisions)["left_out"] == ["a"]
    past.when(decide.order_start, ACT, 2, divisions).then_refused(StateConflict, "1 of the 2")
    assert (
        past.when(decide.confirm, "a").and_store().when(decide.order_start, ACT, 2, divisions).facts
    )


def test_an_emptied_term_goes_back_to_its_default_and_is_logged_by_its_label():
    past, _ = in_season_one("ab", group_size=8, up=3)
    (changed,) = past.when(decide.change_terms, ACT, {"up": None}).facts
    assert changed.terms.up == 2
    assert log.entry(past.state, changed).what == "changed “Promoted from each”"
