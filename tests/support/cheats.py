"""Games on a server between a player with a word finder and an honest one."""

import numpy as np

from tests.support.client import legal_moves, ok
from wyps import Position
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think
from wyps._engine.fair_play.rarity import rarity_of
from wyps._engine.lexicons.words import ENGLISH


def showiest_move(game):
    """So flagrant that no luck of the bag hides it."""
    moves, taken = legal_moves(game), game["position"]["black"] | game["position"]["white"]
    worth = {word: len(word) + rarity_of(ENGLISH, word) for word in {move.word for move in moves}}
    best = max(worth.values())
    showy = [move for move in moves if worth[move.word] == best]
    return max(showy, key=lambda move: len(set(move.path) - taken.keys()))


def play_with_help(game, cheat, honest, seed=0):
    random = np.random.default_rng(seed)
    while game["status"] == "playing":
        if game[game["position"]["to_move"]] == cheat.name:
            game = ok(cheat.send(game, showiest_move(game)), 201)
        else:
            move = think(Position.from_json(game["position"]), LEVELS["novice"], random).move
            game = ok(honest.send(game, move), 201)
    return game


def play_series(cheat, honest, count=16):
    return [play_with_help(cheat.start_game(honest), cheat, honest, n) for n in range(count)]
