from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from tests.support.arenas import Night
from tests.support.competitions import ACT, BLACK_WINS, entered
from tests.support.decisions import START
from wyps._services.competitions.tournaments import (
    directing,
    entries,
    interruptions,
    progress,
    round_replays,
    rulings,
)
from wyps._services.competitions.tournaments.arena import decide, views, waves
from wyps._services.competitions.tournaments.arena.neighbours import cheapest_pairs
from wyps._services.competitions.tournaments.events import PlayerPaused, ResultRecorded
from wyps._services.competitions.tournaments.standings import podium, standings
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict


def under_way(*arguments, **terms):
    night = Night(*arguments, **terms)
    night.wait(10)
    return night


def test_it_starts_with_neighbours_and_then_pairs_winner_with_winner():
    night = Night("abcdefgh")
    assert night.wait(0) == [set("ab"), set("cd"), set("ef"), set("gh")]
    for winner in "adeh":
        night.wait(0.5)
        night.win(winner)
    assert night.wait(2.9) == []
    assert night.wait(0.1) == [set("ad"), set("eh"), set("bc"), set("fg")]


def test_it_starts_with_nobody_and_pairs_the_first_two_who_come():
    night = under_way("")
    night.do(entries.join, "a", 1500)
    assert night.wait(600) == []
    night.do(entries.join, "b", 1500)
    assert night.wait(0) == [set("ab")]


def test_a_higher_minimum_is_kept():
    past = entered("arena", "abc", duration=60_000, min_players=4)
    past.when(progress.start, ACT).then_refused(StateConflict, "too few players")


def test_two_alone_play_again_with_the_other_colours():
    night = under_way("ab")
    night.win("a")
    assert night.wait(3) == [set("ab")]
    first, second = night.state.pairs()
    assert (second.black, second.white) == (first.white, first.black)


def test_two_who_have_just_met_wait_some_seconds_for_the_others():
    night = under_way()
    night.win("a")
    assert night.wait(7) == []
    night.win("c")
    assert night.wait(3) == [set("ac"), set("bd")]
    night.win("a")
    assert night.wait(8) == [set("ac")]


def test_the_odd_one_out_is_first_next_time():
    night, sat_out = under_way("abc"), []
    for _ in range(6):
        ((game, pair),) = night.state.unfinished().items()
        sat_out += set("abc") - {pair.black, pair.white}
        night.add(ResultRecorded(game, BLACK_WINS))
        (next_game,) = night.wait(3)
        assert sat_out[-1] in next_game
    assert Counter(sat_out) == dict.fromkeys("abc", 2)


def test_rest_is_the_least_time_between_a_players_games():
    night = under_way("ab", rest=30_000)
    night.win("a")
    assert (night.wait(29.9), night.wait(0.1)) == ([], [set("ab")])


def test_a_pause_lets_the_game_count_and_joining_ends_it():
    night = under_way("ab")
    night.do(decide.pause, "a", None, True)
    night.past.when(decide.pause, "a", None, True).then()
    night.win("a")
    assert night.wait(60) == []
    assert (night.points()["a"], views.presence(night.state, "a")) == (1, "paused")
    night.past.when(entries.join, "a", 0).then(PlayerPaused("a", False))
    night.do(entries.join, "a", 0)
    assert night.wait(0) == [set("ab")]


def test_a_director_can_pause_a_player_but_not_bring_them_back():
    past = under_way().past.when(decide.pause, "a", ACT, True).then(PlayerPaused("a", True, ACT))
    past.when(decide.pause, "a", ACT, False).then_refused(NotAllowed, "only the player")
    past.when(decide.pause, "z", None, True).then_refused(StateConflict, "join the arena first")
    swiss = entered("swiss")
    swiss.when(decide.pause, "a", None, True).then_refused(StateConflict, "only in an arena")


def test_a_missed_first_move_pauses_and_never_expels():
    night = under_way("ab")
    for missed in range(1, 4):
        night.win("a", reason="forfeit", moved=())
        assert night.wait(60) == []
        assert views.presence(night.state, "b") == "missed-first-move"
        assert (night.points()["a"], entries.withdraw_absentees(night.state)) == (missed, [])
        night.do(entries.join, "b", 0)
        assert night.wait(0) == [set("ab")]


def test_someone_who_leaves_keeps_their_points_and_can_come_back():
    night = under_way("ab")
    night.win("a")
    night.do(entries.withdraw, "a")
    assert (night.wait(60), night.points()["a"]) == ([], 1)
    night.do(entries.join, "a", 0)
    assert night.wait(0) == [set("ab")]


def test_it_ends_on_time_and_nothing_makes_a_late_game_count():
    night = under_way("abcdef", minutes=1)
    night.wait(49.9)
    night.win("b")
    night.wait(0.2)
    night.win("c")
    assert (night.wait(1), night.state.status) == ([], "finished")
    final, late = standings(night.state), night.game_of("e")
    assert not night.state.counts(late)
    night.win("e")
    night.do(directing.rule, ACT, late, BLACK_WINS, "white", False)
    assert standings(night.state) == standings(rulings.as_played(night.state)) == final
    assert podium(night.state, final) == ["b"]
    assert progress.reopen(night.state) == []


def test_a_result_that_is_reported_after_the_end_counts_if_its_game_ended_before():
    night = under_way("ab", minutes=1)
    night.wait(50.2)
    night.add(ResultRecorded(night.game_of("a"), BLACK_WINS, late=False))
    assert sum(night.points().values()) == 1


def test_a_ruling_that_ends_a_game_after_the_time_does_not_count():
    night = under_way("ab", minutes=1)
    night.wait(60)
    night.do(directing.rule, ACT, night.game_of("a"), BLACK_WINS, "black", False)
    assert night.points() == {"a": 0, "b": 0}


def test_its_time_can_be_extended_or_cut_short():
    night = under_way("ab", minutes=1)
    night.do(directing.change_terms, ACT, {"duration": 120_000})
    night.wait(90)
    night.win("a")
    night.do(directing.change_terms, ACT, {"duration": 1000})
    assert night.state.floor.ends_at == START + 100_000
    assert (night.wait(1), night.state.status, night.points()["a"]) == ([], "finished", 1)


def test_an_annulment_frees_both_players_and_nothing_is_replayed():
    night = under_way("ab")
    game = night.game_of("a")
    replay = night.past.when(directing.annul, ACT, game, True, START)
    replay.then_refused(StateConflict, "paired afresh")
    whole_round = night.past.when(round_replays.decide, ACT, 1, bool, START)
    whole_round.then_refused(StateConflict, "no rounds to replay")
    night.do(directing.annul, ACT, game, False, START)
    assert night.wait(3) == [set("ab")]


def test_a_directors_pause_holds_back_pairing_but_not_the_end():
    night = under_way("ab", minutes=1)
    night.do(directing.pause, ACT, True)
    night.win("a")
    assert (night.wait(60), night.state.status) == ([], "finished")


def test_the_clocks_of_an_interruption_run_again_at_the_end():
    night = under_way(minutes=1)
    night.do(interruptions.interrupt, interruptions.Drop(START, "silent"))
    assert night.state.stopped_rounds
    night.wait(60)
    assert (night.state.status, night.state.stopped_rounds) == ("finished", frozenset())


def test_the_nearest_house_bot_fills_in_after_the_wait_and_is_not_in_the_table():
    night = Night(["bot-champion", "bot-club", "a"], minutes=2)
    assert (night.wait(19.9), night.wait(0.1)) == ([], [{"a", "bot-club"}])
    night.win("bot-club")
    assert night.wait(23) == [{"a", "bot-champion"}]
    night.win("a")
    night.do(decide.pause, "a", None, True)
    assert night.wait(120) == []
    assert (night.points(), podium(night.state, standings(night.state))) == ({"a": 1}, ["a"])


def test_a_person_comes_before_a_bot():
    assert Night(["a", "bot-club", "b"], bot_wait=0).wait(0) == [set("ab")]


def test_a_crowd_is_paired_in_waves_within_seconds():
    night = Night([f"p{n}" for n in range(256)])
    assert len(night.wait(7)) == 128
    assert max(map(len, night.state.rounds)) == waves.LARGEST_WAVE // 2


def test_it_ends_early_at_its_limit_of_games(monkeypatch):
    monkeypatch.setattr(waves, "MOST_GAMES", 3)
    night = under_way()
    night.win("a", "c")
    assert night.wait(10) == [set("ac")]
    night.win("a")
    assert (night.wait(0), night.state.cause) == ([], "it reached the limit of 3 games")


@pytest.mark.parametrize(
    ("format", "terms", "words"),
    [
        ("arena", {}, "duration: an arena needs this"),
        ("swiss", {"duration": 1000}, "duration: this is for an arena only"),
        ("arena", {"duration": 1000, "rounds": 3}, "rounds: this is for a"),
        ("arena", {"duration": 1000, "over_the_board": True}, "does not apply to an arena"),
        ("arena", {"duration": 1000, "review_pairings": True}, "does not apply to an arena"),
    ],
)
def test_terms_that_do_not_fit_are_refused(format, terms, words):
    with pytest.raises(Invalid, match=words):
        entered(format, **terms)


@pytest.mark.parametrize("seed", range(20))
def test_neighbours_are_paired_as_cheaply_as_by_trying_every_way(seed):
    random = Random(seed)
    size, alone = random.randint(0, 9), [random.randint(5, 30) for _ in range(9)]
    costs = {(a, a + n): random.choice([None, *range(9)]) for a in range(9) for n in range(1, 5)}

    def least(left):
        if not left:
            return 0
        first, *rest = left
        partners = [other for other in rest if costs.get((first, other)) is not None]
        ways = [costs[first, other] + least([p for p in rest if p != other]) for other in partners]
        return min([alone[first] + least(rest), *ways])

    pairs = cheapest_pairs(size, lambda a, b: costs[a, b], alone.__getitem__)
    left_over = set(range(size)).difference(*pairs)
    assert sum(map(costs.get, pairs)) + sum(alone[p] for p in left_over) == least([*range(size)])


@pytest.mark.parametrize("seed", range(12))
def test_an_evening_of_coming_and_going_agrees_with_a_plain_recount(seed):
    random = Random(seed)
    people = [f"p{n}" for n in range(random.randint(2, 14))]
    night = Night([*people, *["bot-club"] * (seed % 3 == 0)], minutes=10)
    present, free_since = set(people), dict.fromkeys(people, 0)
    wins, last, running = Counter(dict.fromkeys(people, 0)), {}, []
    while night.now < 630:
        free = present.difference(*running)
        begun = night.wait(random.choice([0.1, 0.5, 2]))
        for game in begun:
            assert game - {"bot-club"} <= free
            one, other = game
            if "bot-club" not in game and (last.get(one) == other or last.get(other) == one):
                assert free == game
            last |= {one: other, other: one}
        running += begun
        assert len(set().union(*running) - {"bot-club"}) == sum(
            len(game - {"bot-club"}) for game in running
        )
        free = present.difference(*running)
        assert night.now >= 600 or sum(night.now - free_since[p] > 12 for p in free) <= 2
        assert night.now >= 600 or len(free) < 2 or night.now - max(map(free_since.get, free)) < 9
        if running and random.random() < 0.4:
            game = running.pop(random.randrange(len(running)))
            person = random.choice(sorted(game - {"bot-club"}))
            night.win(person)
            wins[person] += night.now < 600
            free_since |= dict.fromkeys(game, night.now)
        if night.now < 600 and random.random() < 0.1:
            person = random.choice(people)
            night.do(decide.pause, person, None, person in present)
            present ^= {person}
            free_since[person] = night.now
    assert (night.state.status, night.points()) == ("finished", dict(wins))
    assert all(abs(one.colours) <= 4 for one in night.state.floor.people.values())


def test_a_worker_that_comes_late_pairs_as_a_prompt_one_would_or_ends_it():
    night = under_way(minutes=1)
    night.win("a", "c")
    prompt, late = (progress.advance(night.state, START + ms) for ms in (13_000, 59_000))
    assert prompt == late != []
    (ended,) = replace(night.past, time=START + 60_000).when(progress.advance, START + 60_000).facts
    assert ended.status == "finished"
