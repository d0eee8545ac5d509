"""The triangle of hexagons. Cells are numbered row by row; a set of them is a bit mask."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from string import ascii_lowercase
from typing import Literal

Colour = Literal["black", "white"]
COLOURS: tuple[Colour, Colour] = ("black", "white")

_STEPS = ((-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1))


def opponent(colour: Colour) -> Colour:
    return "white" if colour == "black" else "black"


def cells_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


@dataclass(frozen=True)
class Board:
    size: int
    names: tuple[str, ...] = field(compare=False, repr=False)
    places: tuple[tuple[int, int], ...] = field(compare=False, repr=False)
    numbers: dict[str, int] = field(compare=False, repr=False)
    neighbours: tuple[int, ...] = field(compare=False, repr=False)
    sides: tuple[int, int, int] = field(compare=False, repr=False)

    def names_in(self, mask: int) -> tuple[str, ...]:
        return tuple(self.names[cell] for cell in cells_in(mask))

    def touch(self, cell: int, other: int) -> bool:
        return bool(self.neighbours[cell] >> other & 1)

    def from_sides(self, cell: int) -> tuple[int, int, int]:
        """The steps from this cell to each of `sides`."""
        row, column = self.places[cell]
        return column, row - column, self.size - 1 - row

    def is_straight(self, path: Sequence[int]) -> bool:
        """Whether every step of this path goes the same way."""
        places = [self.places[cell] for cell in path]
        return len({(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(places)}) == 1

    def group(self, stones: int, cell: int) -> int:
        """The stones that are connected to the one on this cell."""
        neighbours, group = self.neighbours, 1 << cell
        waiting = group
        while waiting:
            member = waiting.bit_length() - 1
            reached = neighbours[member] & stones & ~group
            group |= reached
            waiting ^= 1 << member | reached
        return group

    def connection(self, stones: int) -> int:
        """The group among these stones that touches all three sides, or 0."""
        first, second, third = self.sides
        while stones & first and stones & second and stones & third:
            group = self.group(stones, (stones & first).bit_length() - 1)
            if group & second and group & third:
                return group
            stones &= ~group
        return 0


@cache
def board_of(size: int) -> Board:
    places = [(row, column) for row in range(size) for column in range(row + 1)]
    bits = {place: 1 << cell for cell, place in enumerate(places)}
    names = tuple(f"{ascii_lowercase[column]}{row + 1}" for row, column in places)
    return Board(
        size=size,
        names=names,
        places=tuple(places),
        numbers={name: cell for cell, name in enumerate(names)},
        neighbours=tuple(
            sum(bits.get((row + down, column + right), 0) for down, right in _STEPS)
            for row, column in places
        ),
        sides=(
            sum(bits[row, 0] for row in range(size)),
            sum(bits[row, row] for row in range(size)),
            sum(bits[size - 1, column] for column in range(size)),
        ),
    )
