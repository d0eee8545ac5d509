"""A legal move that needs no kernel, for when the search has failed."""

from wyps._engine.notation import Move
from wyps._engine.position import Position, state_of


def simple_move(position: Position) -> Move:
    """One stone, as near the middle as there is room."""
    if not (state_of(position).may_place and position.rack):
        return position.actions[0]
    board = state_of(position).board
    empty = (cell for cell, name in enumerate(board.names) if not position.letter_at(name))
    middle = min(empty, key=lambda cell: max(board.from_sides(cell)))
    return Move(f"{position.rack[0]}:{board.names[middle]}")
