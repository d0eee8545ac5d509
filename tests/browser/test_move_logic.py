"""The site's own move logic agrees with the engine on the reference cases. It needs no browser."""

import json
import os
import re
import subprocess
from itertools import product
from pathlib import Path
from random import Random

import pytest
from deno import find_deno_bin

from tests.support.positions import cases, modern, standard
from wyps import Game, IllegalMove, Move, Position
from wyps._engine.board import COLOURS, opponent
from wyps._engine.position import state_of


def in_javascript(question, arguments):
    done = subprocess.run(
        [find_deno_bin(), "run", "--no-remote", Path(__file__).with_name("move_logic.js")],
        input=json.dumps([question, arguments], default=Position.to_json),
        env=os.environ | {"DENO_NO_UPDATE_CHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def plies():
    found = []
    for case in cases("games") + cases("modern-games"):
        game = Game.new(case["variant"], case["size"], bag=case["bag"])
        for move in case["moves"]:
            found.append((game.position, Move(move)))
            game = game.play(move)
    return found


@pytest.fixture(scope="module")
def words(plies):
    """The words of the reference games, and a sample of those in each reference position."""
    found, random = list(plies), Random(0)
    for case in cases("positions") + cases("modern-positions"):
        position = Position.from_json(case["position"])
        moves = position.moves(4)
        found += [(position, move) for move in random.sample(moves, min(20, len(moves)))]
    return [(position, move) for position, move in found if move.path]


def test_each_reference_game_has_the_same_actions_stones_and_connections(plies):
    asked = [(at, move, state_of(at).lexicon.stones) for at, move in plies]
    for (position, move), answer in zip(plies, in_javascript("after", asked), strict=True):
        after = position.play(move)
        assert answer == {
            "actions": position.actions,
            "stones": [after.stones(colour) for colour in COLOURS],
            "connections": [sorted(after.connection(colour)) for colour in COLOURS],
        }


def test_a_legal_move_is_offered_in_its_exact_notation_whether_typed_or_tapped(words):
    typed = [(at, {"text": move.lower()}) for at, move in words]
    tapped = [
        (at, {"text": move.word, "cells": move.path, "turn": next(iter(move.turned), None)})
        for at, move in words
    ]
    assert in_javascript("offered", typed + tapped) == [move for _, move in words] * 2


def test_a_legal_move_is_offered_from_only_its_missing_letters_typed_or_tapped(words):
    def missing(at, move):
        return "".join(
            c for c, cell in zip(move.word, move.path, strict=True) if not at.letter_at(cell)
        )

    plain = [(at, move) for at, move in words if not move.turned]
    typed = [(at, {"text": missing(at, move), "cells": move.path}) for at, move in plain]
    tapped = [(at, move.path, missing(at, move)) for at, move in plain]
    assert in_javascript("offered", typed) == [move for _, move in plain]
    assert in_javascript("fromRack", tapped) == [move for _, move in plain]


def test_a_missing_letter_is_not_taken_for_the_same_letter_on_the_board():
    position = standard(7, black={"a1": "R", "a2": "A", "a3": "T"}, rack="TENA")
    expected = {
        "t": "RATT__",
        "ten": "RATTEN",
        "rat": "RAT___",
        "ratte": "RATTE_",
        "ratten": "RATTEN",
    }
    cells = [f"a{row}" for row in range(1, 7)]
    asked = [(position, {"text": text, "cells": cells}) for text in expected]
    asked += [(position, {"text": "a", "cells": ["a2", "b3"]})]
    assert in_javascript("spelt", asked) == [*expected.values(), "AA"]


def test_a_small_i_keeps_its_dot_only_in_turkish():
    asked = [(standard(7), {"text": "ki\u0131", "language": language}) for language in ("tr", "en")]
    assert in_javascript("spelt", asked) == ["KİI", "KII"]


def test_in_atari_there_is_a_warning_for_just_those_moves_that_lose():
    position = modern(white={f"a{row}": "E" for row in range(1, 8)})
    moves = [move for move in position.moves(2) if move.path]
    tones = in_javascript("verdict", [(position, position.atari, move) for move in moves])
    loses = [position.play(move).winner == "white" for move in moves]
    assert [tone == "bad warning" for tone in tones] == loses
    assert {(len(move.word), lost) for move, lost in zip(moves, loses, strict=True)} == {
        (1, True),
        (2, True),
        (2, False),
    }


def test_chances_add_up_to_a_hundred():
    texts = in_javascript("chancesIn", [(n / 1000,) for n in range(1001)])
    assert {sum(map(int, re.findall(r"\d+", text))) for text in texts} == {100}
    assert texts[700] == "Black 70%, White 30%"


def test_a_review_begins_with_the_costliest_mistake_and_sets_aside_what_cost_nothing():
    moments = [{"ply": ply, "lost": lost} for ply, lost in enumerate((0, 0.3, 0.004, 0.9))]
    assert in_javascript("ranked", [(moments,)]) == [
        {"mistakes": [moments[3], moments[1]], "delays": [moments[0], moments[2]]}
    ]


def test_a_word_on_another_path_is_offered_only_if_the_engine_allows_it(words):
    def allowed(position, word, path):
        theirs = [cell for cell in path if cell in position.stones(opponent(position.to_move))]
        steps = (cell + "*" * (cell in theirs[:1]) for cell in path)
        try:
            return position.check(f"{word}:{'-'.join(steps)}")
        except IllegalMove:
            return None

    random, changed = Random(0), []
    for position, move in words:
        elsewhere = random.choice([*state_of(position).board.names, "z9"])
        changed += [
            (position, move.word, p) for p in (move.path[::-1], (*move.path[1:], elsewhere))
        ]
    expected = [allowed(*each) for each in changed]
    assert 100 < expected.count(None) < len(expected) - 100
    asked = [(at, {"text": f"{word}:{'-'.join(path)}"}) for at, word, path in changed]
    assert in_javascript("offered", asked) == expected


def test_a_word_typed_with_no_path_is_given_legal_places(words):
    asked = [(position, move.word) for position, move in words[::10]]
    for (position, word), moves in zip(asked, in_javascript("placed", asked), strict=True):
        assert moves, word
        assert [position.check(move) for move in moves] == moves


def stake_of(position, action):
    after = position.play(action)
    after = after.refill(after.unseen[: after.draws_due])
    if after.winner:
        return "wins" if after.winner == position.to_move else "loses"
    replies = (after.play(reply) for reply in after.actions)
    return "lets win" if any(reply.winner == after.to_move for reply in replies) else None


@pytest.mark.parametrize("rules", [1, 2])
def test_there_is_a_warning_before_just_those_idle_turns_that_let_the_opponent_win(rules):
    runs = [run for length in range(6) for run in product(("pass", "exchange"), repeat=length)]
    boards = ({"a1": "E"}, {f"a{row}": "E" for row in range(1, 8)})
    positions = [
        modern(idle=list(run), white=white, exchange=exchange, rules=rules)
        for run, white, exchange in product(runs, boards, (True, False))
    ]
    positions = [position for position in positions if not position.winner]
    answers, seen = in_javascript("idling", [(at, at.in_bag) for at in positions]), set()
    for position, answer in zip(positions, answers, strict=True):
        stakes = {action: stake_of(position, action) for action in position.actions}
        assert answer == {a: [stake, stake in ("loses", "lets win")] for a, stake in stakes.items()}
        seen.update(stakes.values())
    assert seen == {"wins", "loses", "lets win", None}
