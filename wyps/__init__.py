"""WYPS for bot authors: list moves, play one, see who won.

>>> game = Game.new("standard", 7, seed=1)
>>> while game.winner is None:
...     game = game.play(max(game.moves(), key=lambda move: len(move.word)))

This is the only public package. Everything in `__all__` keeps working in later releases.
"""

from engine.board import Colour
from engine.errors import IllegalMove, InvalidPosition
from engine.game import Game
from engine.notation import Move
from engine.position import Position

__all__ = ["Colour", "Game", "IllegalMove", "InvalidPosition", "Move", "Position"]
