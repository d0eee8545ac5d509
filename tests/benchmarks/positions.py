"""Positions as they arise between bots that value a few positions a move."""

from numpy.random import default_rng

from wyps import Game
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think
from wyps._engine.position import state_of


def from_games(variant, size, games):
    found = []
    for seed in range(games):
        game, random = Game.new(variant, size, seed=seed), default_rng(seed)
        while game.winner is None:
            found.append(game.position)
            move = think(game.position, LEVELS["expert"], random, positions=3, seconds=0.02).move
            game = game.play(move)
    return [position for position in found if state_of(position).may_place]
