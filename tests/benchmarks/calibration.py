"""A review's chances against how the champion's games against itself end."""

import numpy as np

from wyps import Game
from wyps._engine.bots.chances import POSITIONS, SLOPES, chance
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think, warm_up
from wyps._services.botkit.cores import every_core

GAMES = 200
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


def best_slopes(games):
    """For these games, and at either end of 95% of the samples drawn from them."""
    slopes, surprises = np.arange(0.5, 5, 0.05), []
    for game in games:
        values, won = np.array(game).T
        surprises.append([-np.log(np.abs(1 - won - chances(values, s))).sum() for s in slopes])
    samples = np.random.default_rng(0).poisson(1, (1000, len(games))) @ surprises
    low, high = np.percentile(slopes[samples.argmin(axis=1)], [2.5, 97.5])
    return slopes[np.sum(surprises, axis=0).argmin()], low, high


def report(variant, games):
    best, low, high = best_slopes(games)
    print(
        f"{variant}, {len(games)} games: slope {SLOPES[variant]} in use,"
        f" {best:.2f} best ({low:.2f} to {high:.2f})"
    )
    values, won = np.array([turn for game in games for turn in game]).T
    stated = chances(np.abs(values), SLOPES[variant])
    right, bands = (values > 0) == won, np.digitize(stated, BANDS)
    for band in np.unique(bands):
        own = bands == band
        print(f"  {stated[own].mean():.0%} / {right[own].mean():.0%} ({own.sum()})")


def main():
    warm_up()
    print("By the favourite's stated chance, with the slope in use: stated / won (positions)")
    with every_core() as pool:
        for variant in SLOPES:
            report(variant, pool.starmap(values_and_results, [(variant, n) for n in range(GAMES)]))
