"""A review's chances against how the champion's games against itself end."""

import numpy as np

from wyps import Game
from wyps._engine.bots.chances import POSITIONS, SLOPES, chance
from wyps._engine.bots.evaluation import FITTED_TO
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think, warm_up
from wyps._services.botkit.cores import every_core

GAMES = {"standard": 150, "full-board": 45, "modern": 30}
BANDS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.01)


def values_and_results(variant, seed):
    game, turns = Game.new(variant, (7, 7, 10)[seed % 3], seed=f"calibration {seed}"), []
    while game.winner is None:
        random = np.random.default_rng(0)
        thought = think(game.position, LEVELS["champion"], random, positions=POSITIONS)
        turns.append((thought.value, game.position.to_move))
        game = game.play(thought.move)
    return [(value, mover == game.winner) for value, mover in turns if abs(value) < 1]


def chances(values, slope):
    return np.array([chance(value, slope) for value in values])


def best_slope(values, won):
    def surprise(slope):
        return -np.log(np.abs(1 - won - chances(values, slope))).mean()

    return min(np.arange(0.5, 4, 0.1), key=surprise)


def main():
    warm_up()
    print("By the favourite's stated chance, with the slope in use: stated / won (positions)")
    with every_core() as pool:
        for ending, variant in FITTED_TO.items():
            games = pool.starmap(values_and_results, [(variant, n) for n in range(GAMES[variant])])
            values, won = np.array([turn for game in games for turn in game]).T
            print(f"{variant}: slope {SLOPES[ending]} in use, {best_slope(values, won):.1f} best")
            stated = chances(np.abs(values), SLOPES[ending])
            right, bands = (values > 0) == won, np.digitize(stated, BANDS)
            for band in np.unique(bands):
                own = bands == band
                print(f"  {stated[own].mean():.0%} / {right[own].mean():.0%} ({own.sum()})")
