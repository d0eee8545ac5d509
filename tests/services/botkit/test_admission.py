from dataclasses import replace

import pytest

from wyps._services.botkit.admission import Admission

USUAL = Admission(variants=["standard"], lexicons=["words"])


def game(initial=None, increment=0, **terms):
    clock = {"initial": initial, "increment": increment, "black": initial, "white": initial}
    usual = {"variant": "standard", "size": 7, "lexicon": "words"}
    return {**usual, "clock": clock if initial else None, **terms}


def accepted(admission, challenge, pace):
    running = []
    while not admission.objection(challenge, running, pace):
        running.append(challenge)
    return len(running)


@pytest.mark.parametrize(
    ("options", "challenge", "cause"),
    [
        ({}, game(variant="prime"), "variant"),
        ({}, game(lexicon="other"), "lexicon"),
        ({"sizes": [10]}, game(), "size"),
        ({}, game(10), "too-fast"),
        ({}, game(10, 2), None),
        ({"min_clock": 5}, game(10), None),
        ({"min_clock": 60}, game(59), "too-fast"),
        ({"min_increment": 1}, game(600), "too-fast"),
        ({"max_clock": 600}, game(600), None),
        ({"max_clock": 600}, game(), "too-slow"),
    ],
)
def test_each_filter_names_its_cause(options, challenge, cause):
    assert replace(USUAL, **options).objection(challenge, [], None) == cause


@pytest.mark.parametrize("pace", [0.05, 1, 5])
@pytest.mark.parametrize("copies", [1, 4])
@pytest.mark.parametrize("initial", [30, 180, 3600])
def test_by_default_every_clock_lasts_though_each_move_waits_for_all_others(pace, copies, initial):
    games = accepted(replace(USUAL, concurrency=copies), game(initial), pace)
    assert 14 * pace * games / copies <= initial
    assert games or (pace, initial) == (5, 30)


def test_a_program_that_has_not_been_timed_gets_one_quick_game_a_copy():
    assert accepted(replace(USUAL, concurrency=3), game(600), None) == 3
    assert accepted(USUAL, game(), None) == 100


def test_a_long_game_is_declined_if_it_would_endanger_a_short_one():
    assert USUAL.objection(game(3600), [game(20)], 1) == "busy"
    assert USUAL.objection(game(3600), [game(200)], 1) is None


def test_max_games_replaces_the_estimate():
    assert accepted(replace(USUAL, max_games=5), game(30), 1) == 5
