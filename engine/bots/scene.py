"""A game as the bots see it: flat arrays for the kernels, always from the mover's side."""

import unicodedata
from collections import Counter
from functools import cache, partial
from math import log
from typing import NamedTuple

import numpy as np

from wyps._engine import listing
from wyps._engine.arrays import layout_of, lines_of
from wyps._engine.board import opponent
from wyps._engine.bots.vocabulary import Vocabulary, part_of
from wyps._engine.kernels import distance, outcomes
from wyps._engine.kernels.layout import (
    NOBODY,
    Bytes,
    Integers,
    geometry_of,
    numbered,
)
from wyps._engine.kernels.outcomes import START, TURNED, Floats
from wyps._engine.kernels.trie import alphabet_of, trie_for
from wyps._engine.kernels.walk import ANY_PATH, walk
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import Move
from wyps._engine.position import Position, state_of
from wyps._engine.supply import RACK
from wyps._engine.variants.modern import OwnRacks

# Bytes for one position's placements, at 5 to 20 each. Where there are more, as racks of seven
# give, some are left out. A rack of four fills this only if set up to.
ROOM = 2 << 20
_ROOM_LOOKING_AHEAD_WITH_OWN_RACKS = 96 << 10
_SLACKS = (ANY_PATH, 2, 1)


class Spot(NamedTuple):
    letters: Bytes
    owners: Bytes
    # The rack, then as much of the pool as is known.
    queue: Bytes
    # The other player's rack, where each has one.
    theirs: Bytes | None = None

    def after(self, letters: Bytes, owners: Bytes, used: int) -> "Spot":
        left = [stone for place, stone in enumerate(self.queue) if not used >> place & 1]
        kept = np.array(left, dtype=np.uint8)
        if self.theirs is None:
            return Spot(letters, owners, kept)
        return Spot(letters, owners, self.theirs, kept)

    def known_to_next(self, used: int) -> int:
        return len(self.queue) - used.bit_count() if self.theirs is None else len(self.theirs)


class Choices(NamedTuple):
    placements: Bytes
    outcomes: Integers

    def only(self, rows: Integers) -> "Choices":
        return Choices(self.placements, self.outcomes[rows])


class Stones(NamedTuple):
    # By letter: how many of it the game has, and that with whether it is a vowel, for the network.
    commonness: Bytes
    qualities: Floats


@cache
def stones_of(lexicon: Lexicon) -> Stones:
    alphabet, counts = alphabet_of(lexicon), Counter(lexicon.stones)
    commonness = np.zeros(256, dtype=np.uint8)
    # As if out of 136, for which the networks were fitted.
    shares = {letter: 136 * counts[letter] / len(lexicon.stones) for letter in alphabet}
    commonness[: len(alphabet)] = [max(1, round(shares[letter])) for letter in alphabet]
    # Digits are all alike, so each counts as an average stone.
    rows = [(shares[c] / 10, _is_vowel(c)) if c.isalpha() else (0.8, 0.4) for c in alphabet]
    average = np.average(rows, axis=0, weights=commonness[: len(alphabet)])
    return Stones(commonness, np.array([*rows, average], dtype=np.float32))


def _is_vowel(letter: str) -> bool:
    return unicodedata.normalize("NFD", letter)[0] in "AEIOU"


def price_table(empty: int, own: int | Bytes, theirs: int | Bytes) -> Bytes:
    table = np.empty((3, 256), dtype=np.uint8)
    table[distance.EMPTY_CELL], table[distance.OWN_STONE], table[distance.THEIR_STONE] = (
        empty,
        own,
        theirs,
    )
    return table


class Scene:
    """What stays the same while a bot thinks about one position."""

    def __init__(
        self, position: Position, vocabulary: Vocabulary, longest: int | None, room: int = ROOM
    ) -> None:
        self._state = state = state_of(position)
        self.lexicon = state.lexicon
        self._trie, self._longest = trie_for(part_of(self.lexicon, vocabulary), longest)
        self._buffer = np.empty(ROOM, dtype=np.uint8)
        self._room = room
        self._lines = lines_of(state)
        self.geometry = geometry_of(state.board)
        self.stones = stones_of(self.lexicon)
        self.size = position.size
        self.connection_wins = state.variant.connection_wins
        self.unseen = numbered(self.lexicon, position.unseen)
        # Whether every list of choices so far has been whole.
        self.is_exact = True
        layout, supply = layout_of(state), state.supply
        if isinstance(supply, OwnRacks):
            self.rack_size = supply.capacity
            theirs = numbered(self.lexicon, supply.rack_of(opponent(position.to_move)))
            self.start = Spot(*layout, theirs)
        else:
            self.rack_size = RACK
            self.start = Spot(*layout[:2], numbered(self.lexicon, supply.stones))

    def choices(self, spot: Spot, *, exact_letters: bool = False) -> Choices:
        """Valid until the next call, since they share one buffer."""
        out = self._buffer[: self._room]
        if spot.theirs is not None and spot is not self.start:
            out = out[:_ROOM_LOOKING_AHEAD_WITH_OWN_RACKS]
        _, used, moves = self._walk_within(spot, out)
        out = self._buffer
        merged = outcomes.merge(
            out[:used], moves, spot.owners, self._lines, self.stones.commonness, exact_letters
        )
        return Choices(out[:used], merged)

    def _walk_within(self, spot: Spot, out: Bytes) -> tuple[int, int, int]:
        """What does not fit is left out: curling paths, then distant ones, then long words."""
        geometry, cells, tightness = self.geometry, len(spot.owners), 0
        board = (self._trie, geometry.neighbours, self._lines, geometry.apart)
        walking = partial(walk, *board, spot.letters, spot.owners, self.rack(spot))
        while tightness < len(_SLACKS):
            walked = walking(self._longest, _SLACKS[tightness], geometry.cells, out)
            if walked[0] == cells:
                return walked
            self.is_exact = False
            # The sooner the buffer was full, the more must go.
            tightness += 1 + int(log(cells / (walked[0] + 1), 5))
        from_stones = geometry.apart[:, spot.owners != NOBODY].min(axis=1, initial=self.size)
        origins = np.argsort(from_stones - geometry.centrality / 2).astype(np.uint8)
        longest = self._longest
        walked = walking(longest, 0, origins, out)
        while not walked[1] and longest:
            # One cell's words can be many, but they come to few outcomes, so they may overflow.
            walked = walking(longest, 0, origins[: walked[0] + 1], self._buffer)
            longest = min(longest, 12) - 1
        return walked

    def rack(self, spot: Spot) -> Bytes:
        # Black opens with three stones.
        return spot.queue[: len(self._state.rack) if spot is self.start else self.rack_size]

    def prices(self, spot: Spot, choices: Choices, table: Bytes, fragility: int = 0) -> Integers:
        geometry = self.geometry
        return distance.connection_prices(
            *choices, *spot[:2], table, fragility, geometry.neighbours, geometry.sweeps
        )

    def successors(self, spot: Spot, choices: Choices) -> tuple[Bytes, Bytes, Integers]:
        return outcomes.successors(*choices, *spot[:2], self.rack(spot))

    def move(self, choices: Choices, row: int) -> Move:
        """One of the choices at the start, in the notation."""
        start, cell = map(int, choices.outcomes[row, [START, TURNED]])
        placement = choices.placements[start : start + 1 + 2 * int(choices.placements[start])]
        return listing.move_of(self._state, placement, cell)
