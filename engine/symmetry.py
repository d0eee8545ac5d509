"""Telling when two positions are one, turned, mirrored or with the colours exchanged."""

from itertools import permutations

from wyps._engine.board import cells_in
from wyps._engine.position import Position, state_of


def look_alike(one: Position, other: Position) -> bool:
    """By their boards. Empty ones are told apart by the stones that the mover holds."""
    if one.size != other.size or one.is_empty != other.is_empty:
        return False
    if one.is_empty:
        return sorted(one.rack) == sorted(other.rack)
    own = _stones(one, (0, 1, 2))
    images = (_stones(other, order) for order in permutations(range(3)))
    return any(own in (image, image[::-1]) for image in images)


def _stones(position: Position, order: tuple[int, ...]) -> list[dict[tuple[int, ...], str]]:
    """For each colour: its letters, by their distances from the three sides in this order."""
    state = state_of(position)

    def place(cell: int) -> tuple[int, ...]:
        distances = state.board.from_sides(cell)
        return tuple(distances[side] for side in order)

    return [
        {place(cell): state.letters[cell] for cell in cells_in(mask)}
        for mask in (state.black, state.white)
    ]
