"""The site's own move logic agrees with the engine on the reference cases. It needs no browser."""

import json
import os
import subprocess
from itertools import product
from pathlib import Path
from random import Random

import pytest
from deno import find_deno_bin

from tests.support.positions import cases, modern
from wyps import Game, IllegalMove, Move, Position
from wyps._engine.board import COLOURS, opponent
from wyps._engine.position import state_of


def in_javascript(question, arguments):
    done = subprocess.run(
        [find_deno_bin(), "run", "--no-remote", Path(__file__).with_name("move_logic.js")],
        input=json.dumps([question, [[at.to_json(), *rest] for at, *rest in arguments]]),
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
