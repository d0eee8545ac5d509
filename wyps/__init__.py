"""WYPS for bot authors: list moves, play one, see who won.

>>> game = Game.new("standard", 7, seed=1)
>>> while game.winner is None:
...     game = game.play(max(game.moves(), key=lambda move: len(move.word)))

This is the only public package. Everything in `__all__` keeps working in later releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wyps._engine.board import Colour
    from wyps._engine.errors import IllegalMove, InvalidPosition
    from wyps._engine.game import Game
    from wyps._engine.notation import Move
    from wyps._engine.outcomes import Outcomes
    from wyps._engine.position import Position
    from wyps._services.botkit.house import Thought, evaluate, think

__all__ = [
    "Colour",
    "Game",
    "IllegalMove",
    "InvalidPosition",
    "Move",
    "Outcomes",
    "Position",
    "Thought",
    "evaluate",
    "think",
]

_HOMES = {
    "Colour": "_engine.board",
    "Game": "_engine.game",
    "IllegalMove": "_engine.errors",
    "InvalidPosition": "_engine.errors",
    "Move": "_engine.notation",
    "Outcomes": "_engine.outcomes",
    "Position": "_engine.position",
    "Thought": "_services.botkit.house",
    "evaluate": "_services.botkit.house",
    "think": "_services.botkit.house",
}

if not TYPE_CHECKING:
    # Loaded on first use: the installer imports parts of this package on a bare Python.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'wyps' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"wyps.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
