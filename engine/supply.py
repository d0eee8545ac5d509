"""The open stones that are waiting to be played, and how they are replaced."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, Self

from wyps._engine.board import Colour
from wyps._engine.errors import InvalidPosition
from wyps._engine.notation import Action

RACK = 4
OPENING_RACK = 3
POOL = 4


def without_each(rack: str, used: str) -> str:
    """Of equal stones, the first goes."""
    for stone in used:
        rack = rack.replace(stone, "", 1)
    return rack


class Supply(Protocol):
    """Variants differ in who owns a rack and what refills it; the rules ask only this."""

    @classmethod
    def empty(cls, size: int, *, exchange: bool = True) -> Self: ...

    @classmethod
    def from_json(cls, fields: Mapping[str, object], size: int) -> Self: ...

    def to_json(self) -> dict[str, object]: ...

    def describe(self) -> str: ...

    @property
    def stones(self) -> str:
        """All that are in view."""

    def rack_of(self, colour: Colour) -> str: ...

    def without(self, colour: Colour, used: str) -> Self:
        """After this player has put these stones on the board."""

    def after(self, colour: Colour, action: Action) -> tuple[Self, str]:
        """After a move that places nothing; and the stones that it puts back into the bag."""

    def shortfall(self, *, opening: bool) -> int:
        """How many stones the bag should give now."""

    def refilled(self, drawn: str, *, opening: bool) -> Self: ...


@dataclass(frozen=True)
class SharedRack:
    """One rack for both players, filled from the front of an open pool."""

    rack: str
    pool: str

    @classmethod
    def empty(cls, size: int, *, exchange: bool = True) -> Self:
        return cls("", "")

    @classmethod
    def from_json(cls, fields: Mapping[str, object], size: int) -> Self:
        def read(name: str, most: int) -> str:
            stones = fields.get(name)
            if not isinstance(stones, str) or len(stones) > most:
                raise InvalidPosition(f'"{name}" must be a string of at most {most} stones')
            return stones.upper()

        return cls(read("rack", RACK), read("pool", POOL))

    def to_json(self) -> dict[str, object]:
        return {"rack": self.rack, "pool": self.pool}

    def describe(self) -> str:
        return f"Rack: {' '.join(self.rack) or '-'}   Pool: {' '.join(self.pool) or '-'}"

    @property
    def stones(self) -> str:
        return self.rack + self.pool

    def rack_of(self, colour: Colour) -> str:
        return self.rack

    def without(self, colour: Colour, used: str) -> Self:
        return self._split(without_each(self.rack, used) + self.pool, RACK)

    def after(self, colour: Colour, action: Action) -> tuple[Self, str]:
        return self, ""

    def shortfall(self, *, opening: bool) -> int:
        return max(0, (OPENING_RACK if opening else RACK) + POOL - len(self.stones))

    def refilled(self, drawn: str, *, opening: bool) -> Self:
        return self._split(self.stones + drawn, OPENING_RACK if opening else RACK)

    def _split(self, queue: str, rack: int) -> Self:
        return type(self)(queue[:rack], queue[rack:])
