"""All that both players can see. Immutable: playing a move gives a new position."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

from wyps._engine import rules
from wyps._engine.board import COLOURS, Board, Colour, board_of, cells_in, opponent
from wyps._engine.errors import InvalidPosition, quoted
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import Move
from wyps._engine.supply import Supply, without_each
from wyps._engine.text import picture
from wyps._engine.variants import Variant, variant_named
from wyps._engine.variants.variant import Verdict

EMPTY = "."


@cache
def _kinds_of(stones: str) -> frozenset[str]:
    return frozenset(stones)


@dataclass(frozen=True, repr=False)
class Position:
    """Make one with `Position.from_json`, or take it from a `Game`."""

    _variant: Variant
    _board: Board
    _letters: str
    _black: int
    _white: int
    _supply: Supply
    to_move: Colour
    # None stands for the variant's own.
    _words: Lexicon | None = None

    @classmethod
    def empty(
        cls, variant: str, size: int, *, lexicon: Lexicon | None = None, exchange: bool = True
    ) -> Self:
        """The board before any stone is drawn. Without `exchange`, `modern` has no such move."""
        kind = variant_named(variant)
        board = board_of(kind.checked_size(size))
        letters, supply = EMPTY * len(board.names), kind.supply.empty(size, exchange=exchange)
        if lexicon and lexicon.kind != kind.lexicon.kind:
            raise InvalidPosition(f"{variant} cannot be played with a lexicon of {lexicon.kind}")
        words = None if lexicon is kind.lexicon else lexicon
        return cls(kind, board, letters, 0, 0, supply, kind.first_to_move, words)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any], *, lexicon: Lexicon | None = None) -> Self:
        """Read the position object of the notation. Fields that it does not know are ignored."""
        if not isinstance(fields, Mapping):
            raise InvalidPosition("a position must be a JSON object")
        for name in ("variant", "size", "black", "white", "to_move"):
            if name not in fields:
                raise InvalidPosition(f'the position has no "{name}"')
        if fields["to_move"] not in COLOURS:
            raise InvalidPosition(
                f'"to_move" must be black or white, not {quoted(fields["to_move"])}'
            )
        blank = cls.empty(fields["variant"], fields["size"], lexicon=lexicon)
        supply = blank._variant.supply.from_json(fields, blank.size)
        for stone in sorted(set(supply.stones) - _kinds_of(blank._lexicon.stones)):
            blank._checked_stone(stone)
        letters = list(blank._letters)
        black, white = (blank._lay_out(colour, fields[colour], letters) for colour in COLOURS)
        kind, board, mover = blank._variant, blank._board, fields["to_move"]
        return cls(kind, board, "".join(letters), black, white, supply, mover, blank._words)

    def to_json(self) -> dict[str, Any]:
        return {
            "variant": self.variant,
            "size": self.size,
            "black": self.stones("black"),
            "white": self.stones("white"),
            "to_move": self.to_move,
            **self._supply.to_json(),
        }

    def __str__(self) -> str:
        return picture(self)

    def __repr__(self) -> str:
        return f"Position.from_json({self.to_json()})"

    @property
    def variant(self) -> str:
        return self._variant.name

    @property
    def size(self) -> int:
        return self._board.size

    @property
    def rack(self) -> str:
        """The stones that the player to move may use."""
        return self._supply.rack_of(self.to_move)

    @property
    def unseen(self) -> str:
        """The stones still in the bag, sorted."""
        return without_each(
            self._lexicon.stones, self._letters.replace(EMPTY, "") + self._supply.stones
        )

    @property
    def in_bag(self) -> int:
        """How many stones are still in the bag."""
        on_board = (self._black | self._white).bit_count()
        return max(0, len(self._lexicon.stones) - on_board - len(self._supply.stones))

    @property
    def is_empty(self) -> bool:
        return not (self._black | self._white)

    @property
    def is_full(self) -> bool:
        return EMPTY not in self._letters

    @property
    def winner(self) -> Colour | None:
        return self._verdict.winner if self._verdict else None

    @property
    def reason(self) -> str | None:
        """Why the game is over: `connection`, or in `modern` also `passing`."""
        return self._verdict.reason if self._verdict else None

    @property
    def atari(self) -> Colour | None:
        """In `modern`, the player who is connected and wins unless this move breaks it."""
        waiting = opponent(self.to_move)
        is_delayed = self._variant.connection_wins == "after a reply"
        return waiting if is_delayed and not self.winner and self.connection(waiting) else None

    @property
    def actions(self) -> list[Move]:
        """The legal moves that place no stone: in `modern`, keep, swap, pass and exchange."""
        actions = {} if self.winner else self._variant.turn(self).actions
        return Move._from_exact(action for action, objection in actions.items() if not objection)

    def stones(self, colour: Colour) -> dict[str, str]:
        """This player's cells, each with its letter."""
        names = self._board.names
        return {names[cell]: self._letters[cell] for cell in cells_in(self._mask(colour))}

    def letter_at(self, cell: str) -> str | None:
        letter = self._letters[self._board.numbers[cell]]
        return None if letter == EMPTY else letter

    def colour_at(self, cell: str) -> Colour | None:
        number = self._board.numbers[cell]
        if self._black >> number & 1:
            return "black"
        return "white" if self._white >> number & 1 else None

    def connection(self, colour: Colour) -> tuple[str, ...]:
        """The cells of this player's group that touches all three sides, if there is one."""
        group = self._board.connection(self._mask(colour))
        return tuple(self._board.names[cell] for cell in cells_in(group))

    def moves(self, max_length: int | None = None) -> list[Move]:
        """Every legal move. Primes stop at five digits unless `max_length` says otherwise."""
        return Move._from_exact(text for batch in self._notations(max_length) for text in batch)

    def count_moves(self, max_length: int | None = None) -> int:
        """`len(self.moves(max_length))`, without writing the moves down."""
        from wyps._engine.kernels import listing

        return listing.count(self, max_length) + len(self.actions)

    def check(self, move: str) -> Move:
        """The move in its exact notation. Raises IllegalMove, which says what is wrong."""
        return rules.judge(self, move if isinstance(move, Move) else Move(move))

    def play(self, move: str) -> Self:
        """The position after this move, before anything comes out of the bag."""
        return self._after(self.check(move))

    def _after(self, move: str, drawn: str = "") -> Self:
        """For a move in exact notation that has been judged, and the stones that it drew."""
        word, _, steps = move.partition(":")
        mover, letters, black, white = self.to_move, self._letters, self._black, self._white
        if steps:
            numbers, used, gained = self._board.numbers, "", 0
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
            supply = self._supply.without(mover, used)
        else:
            supply, _ = self._supply.after(mover, move)
        if drawn:
            supply = supply.refilled(drawn, opening=not (black | white))
        return type(self)(
            self._variant, self._board, letters, black, white, supply, opponent(mover), self._words
        )

    @property
    def draws_due(self) -> int:
        """How many stones must come out of the bag before the next move."""
        return min(self.in_bag, self._supply.shortfall(opening=self.is_empty))

    def refill(self, drawn: str) -> Self:
        """The position once these stones have come out of the bag, in this order."""
        if len(drawn) != self.draws_due:
            raise InvalidPosition(f"{self.draws_due} stones must be drawn, not {len(drawn)}")
        if not drawn:
            return self
        supply = self._supply.refilled(drawn, opening=self.is_empty)
        seen = self._letters + supply.stones
        for stone in drawn:
            if seen.count(stone) > self._lexicon.stones.count(stone):
                raise InvalidPosition(f"there is no {stone} left in the bag")
        return replace(self, _supply=supply)

    @property
    def _lexicon(self) -> Lexicon:
        return self._words or self._variant.lexicon

    @cached_property
    def _verdict(self) -> Verdict | None:
        return rules.verdict(self)

    @property
    def _may_place(self) -> bool:
        return not (self.winner or self._variant.turn(self).placing)

    def _mask(self, colour: Colour) -> int:
        return self._black if colour == "black" else self._white

    def _notations(self, max_length: int | None) -> Iterator[list[str]]:
        # Imported late: a process that only judges moves should not pay for Numba.
        from wyps._engine.kernels import listing

        yield from listing.notations(self, max_length)
        if actions := self.actions:
            yield list(actions)

    def _checked_stone(self, stone: object) -> str:
        letter = stone.upper() if isinstance(stone, str) else ""
        if len(letter) != 1 or letter not in self._lexicon.stones:
            raise InvalidPosition(f"{quoted(stone)} is not a stone in {self.variant}")
        return letter

    def _lay_out(self, colour: Colour, stones: object, letters: list[str]) -> int:
        if not isinstance(stones, Mapping):
            raise InvalidPosition(f'"{colour}" must map cells to stones, as in {{"a3": "C"}}')
        mask, numbers, known = 0, self._board.numbers, _kinds_of(self._lexicon.stones)
        for name, stone in stones.items():
            cell = numbers.get(name)
            if cell is None and (cell := numbers.get(str(name).lower())) is None:
                raise InvalidPosition(f"there is no {quoted(name)} on a board of size {self.size}")
            if letters[cell] != EMPTY:
                raise InvalidPosition(f"{name} holds two stones")
            is_exact = type(stone) is str and stone in known
            letters[cell] = stone if is_exact else self._checked_stone(stone)
            mask |= 1 << cell
        return mask
