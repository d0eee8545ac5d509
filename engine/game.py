"""A whole game away from any server, with the bag in a fixed order."""

from dataclasses import dataclass, field
from random import Random
from typing import Self

from wyps._engine.board import Colour
from wyps._engine.errors import InvalidPosition
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import Move
from wyps._engine.position import Position


@dataclass(frozen=True)
class Game:
    """Immutable. Start one with `Game.new`; show a bot only its `position`."""

    position: Position
    history: tuple[Move, ...]
    _bag: str = field(repr=False)

    @classmethod
    def new(
        cls,
        variant: str = "standard",
        size: int = 7,
        *,
        seed: int | str | None = None,
        bag: str | None = None,
        lexicon: Lexicon | None = None,
        exchange: bool = True,
    ) -> Self:
        """Shuffle the bag by `seed`, or take `bag`: every stone, in the order of drawing."""
        blank = Position.empty(variant, size, lexicon=lexicon, exchange=exchange)
        if bag is None:
            stones = list(blank.unseen)
            Random(seed).shuffle(stones)
            bag = "".join(stones)
        elif "".join(sorted(bag)) != blank.unseen:
            raise InvalidPosition(f"the bag must hold exactly the {len(blank.unseen)} stones")
        return cls._drawn(blank, (), bag)

    @classmethod
    def _drawn(cls, position: Position, history: tuple[Move, ...], bag: str) -> Self:
        due = position.draws_due
        return cls(position.refill(bag[:due]), history, bag[due:])

    def __str__(self) -> str:
        return str(self.position)

    @property
    def winner(self) -> Colour | None:
        return self.position.winner

    def moves(self, max_length: int | None = None) -> list[Move]:
        return self.position.moves(max_length)

    def play(self, move: str) -> Self:
        """Exchanged stones go to the end of the bag."""
        before = self.position
        move = before.check(move)
        returned = "" if move.path else before._supply.after(before.to_move, move)[1]
        return self._drawn(before.play(move), (*self.history, move), self._bag + returned)
