"""A series' decisions and its table, with no server."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from tests.support.competitions import ACT, entered
from tests.support.decisions import START, given
from tests.support.on_paper import OnPaper, better_seed
from wyps._services.competitions.series import decide, events, table
from wyps._services.competitions.series.events import Outcome, Source
from wyps._services.competitions.series.outcomes import outcome_of
from wyps._services.competitions.series.state import SERIES
from wyps._services.competitions.tournaments.events import PlayerLeft, Recurrence
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict

DAY = 86_400_000


def series(*results, **terms):
    """Each result is a tournament's places, as in "a bc d", where b and c share the second."""
    past = given(SERIES, decide.create("director", {"name": "", **terms}))
    for number, places in enumerate(results, 1):
        groups = places.split() if isinstance(places, str) else places
        past = with_leg(past, f"t{number}", Outcome("finished", tuple(map(tuple, groups))))
    return past


def with_leg(past, id, outcome, weight=1):
    counted = events.TournamentCounted(id, outcome, (Source(id, 1),))
    return past.and_then(events.TournamentAdded(id, weight, ACT), counted)


def shown(past):
    return [(row["rank"], row["player"], row["points"]) for row in table.standings(past.state)]


def weekly(id="first", previous=None, starts_at=START + DAY, **terms):
    state = entered("swiss", starts_at=starts_at, repeat="weekly", **terms).state
    return replace(state, id=id, recurrence=previous and Recurrence(previous, 2, START))


def following(**terms):
    adding = series(**terms).when(decide.add, ACT, weekly(), directs_it=True, weight=2, follow=True)
    return adding.and_store()


def test_only_the_best_results_count_and_the_others_are_shown_as_dropped():
    past = series("a b c", "c b a", "a c b", best=2)
    assert shown(past) == [(1, "a", 50), (2, "c", 43), (3, "b", 36)]
    results = table.standings(past.state)[0]["results"]
    assert [(r["place"], r["points"], r["counts"]) for r in results] == [
        (1, 25, True),
        (3, 15, False),
        (1, 25, True),
    ]


@pytest.mark.parametrize(("sharing", "each"), [("split", 2.66), ("full", 5)])
def test_a_shared_place(sharing, each):
    past = series("a bcd e", points=(9, 5, 2), further_points=1, shared_places=sharing)
    assert shown(past) == [(1, "a", 9), *((2, player, each) for player in "bcd"), (5, "e", 1)]


def test_level_players_are_parted_by_their_places_even_dropped_ones():
    assert shown(series("a b", "c b a", points=(3, 2, 1)))[:2] == [(1, "a", 4), (2, "b", 4)]
    assert shown(series("a", "b", "c a", best=1)) == [(1, "a", 25), (2, "b", 25), (2, "c", 25)]


def test_those_below_a_house_bot_or_a_player_who_is_left_out_move_up():
    places = [["bot-club"], ["a"], ["b"]]
    assert shown(series(places, count_house_bots=True))[1] == (2, "a", 18)
    past = series(places).when(decide.leave_out, ACT, "a", True).and_store()
    assert shown(past) == [(1, "b", 25)]
    past = past.when(decide.leave_out, ACT, "a", False).and_store()
    assert shown(past) == [(1, "a", 25), (2, "b", 18)]
    past.when(decide.leave_out, ACT, "z", True).then_refused(StateConflict, "has no place")


def test_nobody_takes_a_place_who_was_removed_or_never_played():
    cup = OnPaper("round-robin", 4).start()
    assert outcome_of("id", lambda _: cup.state) == Outcome("playing")
    while not cup.state.is_over:
        for game, pair in cup.state.unfinished().items():
            winner = "black" if better_seed(pair.black, pair.white) == pair.black else "white"
            cup.record(game, winner, played="4" not in (pair.black, pair.white))
        cup.advance()
    cup.apply([PlayerLeft("1", "removed", ACT)])
    assert outcome_of("id", lambda _: cup.state) == Outcome("finished", (("2",), ("3",)))


def test_the_losers_of_a_knockouts_round_share_a_place():
    cup = OnPaper("knockout", 4).start().play_out(better_seed)
    assert outcome_of("id", lambda _: cup.state).places == (("1",), ("2",), ("3", "4"))


@pytest.mark.parametrize("seed", range(30))
def test_the_table_agrees_with_a_plain_recount(seed):
    random = Random(seed)
    worth = sorted((random.randint(1, 30) for _ in range(random.randint(1, 8))), reverse=True)
    best = random.choice([None, 1, 2, 4])
    past, scored = series(points=tuple(worth), best=best), {}
    for number in range(random.randint(1, 7)):
        marks = {player: random.randint(0, 5) for player in random.sample("abcdefghij", 6)}
        levels = sorted(set(marks.values()))
        places = tuple(tuple(p for p in marks if marks[p] == level) for level in levels)
        weight = random.randint(1, 3)
        past = with_leg(past, f"t{number}", Outcome("finished", places), weight)
        for player, mark in marks.items():
            ahead = sum(other < mark for other in marks.values())
            level = sum(other == mark for other in marks.values())
            share = Fraction(weight * sum(worth[ahead : ahead + level]), level)
            scored.setdefault(player, []).append(int(share * 100))
    totals = {player: sum(sorted(own, reverse=True)[:best]) / 100 for player, own in scored.items()}
    rows = shown(past)
    assert {player: points for _, player, points in rows} == totals
    assert [points for *_, points in rows] == sorted(totals.values(), reverse=True)


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"points": (3, 5)}, "more than the one above"),
        ({"points": (0,)}, "worth something"),
        ({"points": (3, 2), "further_points": 3}, "at most 2"),
    ],
)
def test_points_must_fall_with_the_place(terms, words):
    series().when(decide.change_terms, ACT, terms).then_refused(Invalid, words)


def test_a_term_that_is_emptied_goes_back_to_its_default():
    past = series(points=(1,), best=3)
    past = past.when(decide.change_terms, ACT, {"points": None, "best": None}).and_store()
    assert past.state.terms == series().state.terms


def test_adding_endorses_only_for_one_who_directs_the_tournament():
    cup, added = weekly(), events.TournamentAdded("first", 1, ACT)
    endorsed = events.EndorsementSet("first", True, ACT)
    series().when(decide.add, ACT, cup, directs_it=True).then(added, endorsed)
    past = series().when(decide.add, ACT, cup, directs_it=False).then(added)
    past.when(decide.add, ACT, cup, directs_it=False).then()
    hidden = series().when(decide.add, ACT, weekly(unlisted=True), directs_it=False)
    hidden.then_refused(NotAllowed, "unlisted")


def test_a_team_tournament_is_refused():
    cup = entered("swiss", players="", boards=2).state
    series().when(decide.add, ACT, cup, directs_it=True).then_refused(Invalid, "ranks teams")


def test_only_a_recurring_tournament_can_be_followed():
    adding = series().when(decide.add, ACT, entered("swiss").state, directs_it=True, follow=True)
    adding.then_refused(Invalid, "does not recur")


def test_an_edition_inherits_even_from_one_that_was_taken_out():
    past = following().when(decide.take_out, ACT, "first").and_store()
    past.when(decide.take_out, ACT, "first").then()
    second = weekly("second", "first")
    past = past.when(decide.follow_on, second).then(events.EditionAdded("second", "first"))
    assert [(id, x.weight, x.endorsed) for id, x in past.state.legs.items()] == [
        ("second", 2, True)
    ]
    past.when(decide.follow_on, second).then()
    past = past.when(decide.stop_following, ACT, ["second"]).and_store()
    past.when(decide.follow_on, weekly("third", "second")).then()


def test_no_edition_joins_that_starts_too_late_or_finds_it_full():
    second = weekly("second", "first", START + 8 * DAY)
    following(until=START + 7 * DAY).when(decide.follow_on, second).then()
    past = following()
    for number in range(decide.MOST_TOURNAMENTS - 1):
        past = past.and_then(events.TournamentAdded(f"t{number}", 1, ACT))
    past.when(decide.follow_on, second).then()
    past.when(decide.add, ACT, second, directs_it=True).then_refused(StateConflict, "at most 120")


def test_it_finishes_by_itself_once_its_time_and_its_tournaments_are_over():
    past = with_leg(series("a b", until=START + DAY), "late", Outcome("playing"))
    past.when(decide.advance, START + 2 * DAY).then()
    past = with_leg(past, "late", Outcome("cancelled"))
    past.when(decide.advance, START).then()
    past = past.when(decide.advance, START + DAY).then(events.SeriesEnded("finished"))
    reopened = past.and_then(events.SeriesReopened(ACT), at=START + 2 * DAY)
    reopened.when(decide.advance, START + 3 * DAY).then()


def test_last_years_series_does_not_finish_while_it_is_being_put_together():
    series("a b", until=START - DAY).when(decide.advance, START).then()


def test_finishing_waits_for_play_and_drops_what_has_not_begun():
    series().when(decide.finish, ACT).then_refused(StateConflict, "none of its tournaments")
    playing = with_leg(series("a b"), "next", Outcome("playing"))
    playing.when(decide.finish, ACT).then_refused(StateConflict, "being played")
    past = with_leg(series("a b c d", points=(2, 1)), "next", Outcome("open"))
    assert table.podium(past.state, table.standings(past.state)) == []
    past = past.when(decide.finish, ACT).then(
        events.TournamentTakenOut("next", ACT), events.SeriesEnded("finished", ACT)
    )
    assert table.podium(past.state, table.standings(past.state)) == ["a", "b"]
    past.when(decide.finish, ACT).then()
    past.when(decide.change_terms, ACT, {"best": 1}).then_refused(StateConflict, "reopen it first")
    assert past.when(decide.change_terms, ACT, {"unlisted": True}).facts
