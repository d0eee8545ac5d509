"""All that both players can see. Immutable: playing a move gives a new position."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Self

from wyps._engine.board import COLOURS, Colour, board_of, cells_in, opponent
from wyps._engine.errors import InvalidPosition, quoted
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import Move, exact_moves, typed_move
from wyps._engine.rules import judge
from wyps._engine.state import EMPTY, State
from wyps._engine.supply import without_each
from wyps._engine.text import picture
from wyps._engine.variants import VARIANTS, variant_named

if TYPE_CHECKING:
    from wyps._engine.outcomes import Outcomes


@cache
def _kinds_of(stones: str) -> frozenset[str]:
    return frozenset(stones)


@dataclass(frozen=True, repr=False)
class Position:
    """Make one with `Position.from_json`, or take it from a `Game`."""

    _state: State

    @classmethod
    def empty(
        cls,
        variant: str,
        size: int,
        *,
        lexicon: Lexicon | None = None,
        exchange: bool = True,
        rules: int | None = None,
    ) -> Self:
        """The board before any stone is drawn. Without `exchange`, `modern` has no such move.

        `rules` is a version of the variant's rules, by default the newest.
        """
        kind = variant_named(variant, rules)
        board = board_of(kind.checked_size(size))
        letters, supply = EMPTY * len(board.names), kind.supply.empty(size, exchange=exchange)
        if lexicon and lexicon.kind != kind.lexicon.kind:
            raise InvalidPosition(f"{variant} cannot be played with a lexicon of {lexicon.kind}")
        words = None if lexicon is kind.lexicon else lexicon
        return cls(State(kind, board, letters, 0, 0, supply, kind.first_to_move, words))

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
        variant, size, rules = fields["variant"], fields["size"], fields.get("rules")
        blank = state_of(cls.empty(variant, size, lexicon=lexicon, rules=rules))
        supply = blank.variant.supply.from_json(fields, size)
        for stone in sorted(set(supply.stones) - _kinds_of(blank.lexicon.stones)):
            _checked_stone(blank, stone)
        letters = list(blank.letters)
        black, white = (_lay_out(blank, colour, fields[colour], letters) for colour in COLOURS)
        kind, board, words = blank.variant, blank.board, blank.custom_lexicon
        return cls(
            State(kind, board, "".join(letters), black, white, supply, fields["to_move"], words)
        )

    def to_json(self) -> dict[str, Any]:
        is_newest = self._state.variant is VARIANTS[self.variant]
        return {
            "variant": self.variant,
            "size": self.size,
            "black": self.stones("black"),
            "white": self.stones("white"),
            "to_move": self.to_move,
            **self._state.supply.to_json(),
            **({} if is_newest else {"rules": self.rules}),
        }

    def __str__(self) -> str:
        return picture(self._state, self.atari)

    def __repr__(self) -> str:
        return f"Position.from_json({self.to_json()})"

    @property
    def variant(self) -> str:
        return self._state.variant.name

    @property
    def rules(self) -> int:
        """The version of the variant's rules that this position is played under."""
        return self._state.variant.version

    @property
    def to_move(self) -> Colour:
        return self._state.to_move

    @property
    def size(self) -> int:
        return self._state.board.size

    @property
    def cells(self) -> tuple[str, ...]:
        """Every cell of the board, row by row from the top."""
        return self._state.board.names

    @property
    def sides(self) -> tuple[tuple[str, ...], ...]:
        """The cells of the left side, of the right side and of the bottom."""
        return tuple(map(self._state.board.names_in, self._state.board.sides))

    def neighbours(self, cell: str) -> tuple[str, ...]:
        """The cells that touch this one."""
        board = self._state.board
        if cell not in board.numbers:
            raise ValueError(f"there is no {quoted(cell)} on a board of size {board.size}")
        return board.names_in(board.neighbours[board.numbers[cell]])

    @property
    def rack(self) -> str:
        """The stones that the player to move may use."""
        return self._state.rack

    @property
    def unseen(self) -> str:
        """The stones still in the bag, sorted."""
        return without_each(self._state.lexicon.stones, self._state.stones_in_view)

    @property
    def in_bag(self) -> int:
        """How many stones are still in the bag."""
        return self._state.in_bag

    @property
    def is_empty(self) -> bool:
        return self._state.is_empty

    @property
    def is_full(self) -> bool:
        return self._state.is_full

    @property
    def winner(self) -> Colour | None:
        return verdict.winner if (verdict := self._state.verdict) else None

    @property
    def reason(self) -> str | None:
        """Why the game is over: `connection`, or in `modern` also `passing`."""
        return verdict.reason if (verdict := self._state.verdict) else None

    @property
    def atari(self) -> Colour | None:
        """In `modern`, the player who is connected and wins unless this move breaks it."""
        waiting = opponent(self.to_move)
        is_delayed = self._state.variant.connection_wins == "after a reply"
        return waiting if is_delayed and not self.winner and self.connection(waiting) else None

    @property
    def actions(self) -> list[Move]:
        """The legal moves that place no stone: in `modern`, keep, swap, pass and exchange."""
        actions = {} if self.winner else self._state.turn.actions
        return exact_moves(action for action, objection in actions.items() if not objection)

    def stones(self, colour: Colour) -> dict[str, str]:
        """This player's cells, each with its letter."""
        names, letters = self._state.board.names, self._state.letters
        return {names[cell]: letters[cell] for cell in cells_in(self._state.mask(colour))}

    def letter_at(self, cell: str) -> str | None:
        return self._state.letter_at(cell)

    def colour_at(self, cell: str) -> Colour | None:
        return self._state.colour_at(cell)

    def connection(self, colour: Colour) -> tuple[str, ...]:
        """The cells of this player's group that touches all three sides, if there is one."""
        group = self._state.board.connection(self._state.mask(colour))
        return self._state.board.names_in(group)

    def moves(self, max_length: int | None = None) -> list[Move]:
        """Every legal move. Primes stop at five digits unless `max_length` says otherwise."""
        return exact_moves(text for batch in moves_in_batches(self, max_length) for text in batch)

    def count_moves(self, max_length: int | None = None) -> int:
        """`len(self.moves(max_length))`, without writing the moves down."""
        from wyps._engine import listing

        return listing.count(self._state, max_length) + len(self.actions)

    def outcomes(self, max_length: int | None = None) -> list[Move]:
        """One move for each distinct set of cells gained: that which lays the commonest letters.

        In `modern` one of `actions` comes last, for the empty set.
        """
        return self.outcome_arrays(max_length).moves

    def outcome_arrays(self, max_length: int | None = None) -> "Outcomes":
        """The same outcomes as NumPy arrays, with their distances to a connection."""
        from wyps._engine.outcomes import Outcomes

        return Outcomes(self._state, max_length, next(iter(self.actions), None))

    def check(self, move: str) -> Move:
        """The move in its exact notation. Raises IllegalMove, which says what is wrong."""
        state = self._state
        return judge(
            state, move if isinstance(move, Move) else typed_move(move, state.lexicon.stones)
        )

    def play(self, move: str) -> Self:
        """The position after this move, before anything comes out of the bag."""
        return type(self)(self._state.after(self.check(move)))

    @property
    def draws_due(self) -> int:
        """How many stones must come out of the bag before the next move."""
        return min(self.in_bag, self._state.supply.shortfall(opening=self.is_empty))

    def refill(self, drawn: str) -> Self:
        """The position once these stones have come out of the bag, in this order."""
        if len(drawn) != self.draws_due:
            raise InvalidPosition(f"{self.draws_due} stones must be drawn, not {len(drawn)}")
        if not drawn:
            return self
        supply = self._state.supply.refilled(drawn, opening=self.is_empty)
        seen = self._state.letters + supply.stones
        for stone in drawn:
            if seen.count(stone) > self._state.lexicon.stones.count(stone):
                raise InvalidPosition(f"there is no {stone} left in the bag")
        return type(self)(replace(self._state, supply=supply))


# Functions and not methods, since every method of a `Position` is public for ever.


def state_of(position: Position) -> State:
    return position._state  # noqa: SLF001


def after_judged(position: Position, move: str, drawn: str = "") -> Position:
    """`play` and `refill` with no checks, for a move in exact notation that has been judged."""
    return Position(state_of(position).after(move, drawn))


def moves_in_batches(position: Position, max_length: int | None) -> Iterator[list[str]]:
    # Imported late: a process that only judges moves should not pay for Numba.
    from wyps._engine import listing

    yield from listing.notations(state_of(position), max_length)
    if actions := position.actions:
        yield list(actions)


def _checked_stone(blank: State, stone: object) -> str:
    letter = stone.upper() if isinstance(stone, str) else ""
    if len(letter) != 1 or letter not in blank.lexicon.stones:
        raise InvalidPosition(f"{quoted(stone)} is not a stone in {blank.variant.name}")
    return letter


def _lay_out(blank: State, colour: Colour, stones: object, letters: list[str]) -> int:
    if not isinstance(stones, Mapping):
        raise InvalidPosition(f'"{colour}" must map cells to stones, as in {{"a3": "C"}}')
    mask, numbers, known = 0, blank.board.numbers, _kinds_of(blank.lexicon.stones)
    for name, stone in stones.items():
        cell = numbers.get(name)
        if cell is None and (cell := numbers.get(str(name).lower())) is None:
            raise InvalidPosition(
                f"there is no {quoted(name)} on a board of size {blank.board.size}"
            )
        if letters[cell] != EMPTY:
            raise InvalidPosition(f"{name} holds two stones")
        is_exact = type(stone) is str and stone in known
        letters[cell] = stone if is_exact else _checked_stone(blank, stone)
        mask |= 1 << cell
    return mask
