"""A legal move that needs no kernel, for when the search has failed."""

from wyps._engine.notation import Move
from wyps._engine.position import Position


def simple_move(position: Position) -> Move:
    """One stone, as near the middle as there is room."""
    if not (position._may_place and position.rack):
        return position.actions[0]
    board = position._board

    def from_middle(cell: int) -> int:
        row, column = board.places[cell]
        return max(column, row - column, board.size - 1 - row)

    empty = (cell for cell, name in enumerate(board.names) if not position.letter_at(name))
    return Move(f"{position.rack[0]}:{board.names[min(empty, key=from_middle)]}")
