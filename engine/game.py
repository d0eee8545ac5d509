"""A whole game away from any server, with the bag in a fixed order."""

from dataclasses import dataclass, field
from random import Random
from typing import Self

from wyps._engine.board import Colour
from wyps._engine.errors import InvalidPosition
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import ACTIONS, Move
from wyps._engine.position import Position, state_of


def shuffled(stones: str, seed: int | str | None) -> str:
    bag = list(stones)
    Random(seed).shuffle(bag)
    return "".join(bag)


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
        rules: int | None = None,
    ) -> Self:
        """Shuffle the bag by `seed`, or take `bag`: every stone, in the order of drawing.

        `rules` is a version of the variant's rules, by default the newest.
        """
        blank = Position.empty(variant, size, lexicon=lexicon, exchange=exchange, rules=rules)
        if bag is None:
            bag = shuffled(blank.unseen, seed)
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
        supply = state_of(before).supply
        returned = "" if move.path else supply.after(before.to_move, ACTIONS[move])[1]
        return self._drawn(before.play(move), (*self.history, move), self._bag + returned)
