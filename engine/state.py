"""What a position is made of. `Position` is its public face; this may change in any release."""

from dataclasses import dataclass
from functools import cached_property

from wyps._engine.board import COLOURS, Board, Colour, opponent
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import ACTIONS
from wyps._engine.supply import Supply
from wyps._engine.variants.variant import Turn, Variant, Verdict

EMPTY = "."


@dataclass(frozen=True, repr=False)
class State:
    variant: Variant
    board: Board
    # One for each cell, or EMPTY.
    letters: str
    black: int
    white: int
    supply: Supply
    to_move: Colour
    # None stands for the variant's own.
    custom_lexicon: Lexicon | None = None

    @property
    def lexicon(self) -> Lexicon:
        return self.custom_lexicon or self.variant.lexicon

    @property
    def rack(self) -> str:
        return self.supply.rack_of(self.to_move)

    @property
    def stones_in_view(self) -> str:
        """On the board, on the racks and in the pool."""
        return self.letters.replace(EMPTY, "") + self.supply.stones

    @property
    def stones_on_board(self) -> int:
        return (self.black | self.white).bit_count()

    @property
    def in_bag(self) -> int:
        return max(0, len(self.lexicon.stones) - self.stones_on_board - len(self.supply.stones))

    @property
    def is_empty(self) -> bool:
        return not (self.black | self.white)

    @property
    def is_full(self) -> bool:
        return EMPTY not in self.letters

    @cached_property
    def verdict(self) -> Verdict | None:
        variant = self.variant
        for colour in COLOURS:
            is_in_time = variant.connection_wins == "at once" or self.is_full
            is_in_time |= variant.connection_wins == "after a reply" and colour == self.to_move
            if is_in_time and self.board.connection(self.mask(colour)):
                return Verdict(colour, "connection")
        return variant.other_verdict(self) if variant.other_verdict else None

    @property
    def turn(self) -> Turn:
        return self.variant.turn(self)

    @property
    def may_place(self) -> bool:
        return not (self.verdict or self.turn.placing)

    def mask(self, colour: Colour) -> int:
        return self.black if colour == "black" else self.white

    def letter_at(self, cell: str) -> str | None:
        letter = self.letters[self.board.numbers[cell]]
        return None if letter == EMPTY else letter

    def colour_at(self, cell: str) -> Colour | None:
        number = self.board.numbers[cell]
        if self.black >> number & 1:
            return "black"
        return "white" if self.white >> number & 1 else None

    def after(self, move: str, drawn: str = "") -> "State":
        """For a move in exact notation that has been judged, and the stones that it drew."""
        word, _, steps = move.partition(":")
        mover, letters, black, white = self.to_move, self.letters, self.black, self.white
        if steps:
            numbers, used, gained = self.board.numbers, "", 0
            for letter, step in zip(word, steps.split("-"), strict=True):
                if step[-1] == "*":
                    gained |= 1 << numbers[step[:-1]]
                elif letters[cell := numbers[step]] == EMPTY:
                    letters = f"{letters[:cell]}{letter}{letters[cell + 1 :]}"
                    used += letter
                    gained |= 1 << cell
            if mover == "black":
                black, white = black | gained, white & ~gained
            else:
                black, white = black & ~gained, white | gained
            supply = self.supply.without(mover, used)
        else:
            supply, _ = self.supply.after(mover, ACTIONS[move])
        if drawn:
            supply = supply.refilled(drawn, opening=not (black | white))
        return State(
            self.variant,
            self.board,
            letters,
            black,
            white,
            supply,
            opponent(mover),
            self.custom_lexicon,
        )
