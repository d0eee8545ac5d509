"""The manual's two-ply bot against `club`, and one ply from Python with and without the kit."""

import io
import sys
import time
from statistics import fmean, median

from tests.test_manual import examples
from wyps import Game, think
from wyps._services.botkit.matches.score import Score

GAMES = 200


def two_ply():
    names, lines = {}, sys.stdin
    sys.stdin = io.StringIO()
    try:
        exec(*examples("docs/kit.md", "python"), names)
    finally:
        sys.stdin = lines
    return names["choose"]


def timed(function, position):
    began = time.process_time()
    return function(position), time.process_time() - began


def main():
    choose, wins, times, positions = two_ply(), 0, [], []
    for number in range(GAMES):
        game, colour = Game.new("standard", 10, seed=number // 2), ("black", "white")[number % 2]
        while game.winner is None:
            if game.position.to_move == colour:
                move, seconds = timed(choose, game.position)
                times.append(seconds)
                positions.append(game.position)
            else:
                move = think(game.position, "club", seed=number).move
            game = game.play(move)
        wins += game.winner == colour
    print(Score(wins, GAMES).sentence("two_ply", "club"))
    print(f"processor ms a move: mean {1000 * fmean(times):.0f}, most {1000 * max(times):.0f}")
    ways = {
        "playing every move": lambda position: [position.play(move) for move in position.moves()],
        "outcomes()": lambda position: position.outcomes(),
        "arrays with distances": lambda position: position.outcome_arrays().distances(),
    }
    for name, way in ways.items():
        print(f"{name}: median {1000 * median(timed(way, p)[1] for p in positions[:40]):.1f} ms")
