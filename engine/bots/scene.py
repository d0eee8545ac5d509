"""A game as the bots see it: flat arrays for the kernels, always from the mover's side."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.bots.vocabulary import Vocabulary, part_of
from engine.kernels import distance, listing, outcomes
from engine.kernels.layout import Bytes, Integers, geometry_of, layout_of, numbered
from engine.kernels.outcomes import START, TURNED, Floats
from engine.kernels.trie import alphabet_of, trie_for
from engine.kernels.walk import walk
from engine.lexicons.lexicon import Lexicon
from engine.notation import Move
from engine.position import Position
from engine.supply import RACK
from engine.variants import connection_on_full_board


class Spot(NamedTuple):
    letters: Bytes
    owners: Bytes
    # The rack, then as much of the pool as is known.
    queue: Bytes

    def after(self, letters: Bytes, owners: Bytes, used: int) -> "Spot":
        kept = [stone for place, stone in enumerate(self.queue) if not used >> place & 1]
        return Spot(letters, owners, np.array(kept, dtype=np.uint8))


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
    commonness[: len(alphabet)] = [counts[letter] for letter in alphabet]
    # Digits are all alike, so each counts as an average stone.
    rows = [(counts[c] / 10, c in "AEIOU") if c.isalpha() else (0.8, 0.4) for c in alphabet]
    average = np.average(rows, axis=0, weights=commonness[: len(alphabet)])
    return Stones(commonness, np.array([*rows, average], dtype=np.float32))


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

    def __init__(self, position: Position, vocabulary: Vocabulary, longest: int | None) -> None:
        self._position = position
        self.lexicon = position._lexicon
        self._trie, self._longest = trie_for(part_of(self.lexicon, vocabulary), longest)
        self._buffer = np.empty(listing.BATCH_BYTES, dtype=np.uint8)
        self.geometry = geometry_of(position._board)
        self.stones = stones_of(self.lexicon)
        self.size = position.size
        self.ends_when_full = position._variant.winner is connection_on_full_board
        self.unseen = numbered(self.lexicon, position.unseen)
        layout = layout_of(position)
        pool = position._supply.stones[len(position.rack) :]
        self.rack_size = len(position.rack)
        self.start = Spot(
            layout.letters, layout.owners, numbered(self.lexicon, position.rack + pool)
        )

    def choices(self, spot: Spot) -> Choices:
        """Valid until the next call, since they share one buffer."""
        arguments = (
            self._trie,
            self.geometry.neighbours,
            *spot[:2],
            self.rack(spot),
            self._longest,
        )
        while (walked := walk(*arguments, 0, self._buffer))[0] < len(spot.owners):
            self._buffer = np.empty(4 * len(self._buffer), dtype=np.uint8)
        placements = self._buffer[: walked[1]]
        merged = outcomes.merge(placements, walked[2], spot.owners, self.stones.commonness)
        return Choices(placements, merged)

    def rack(self, spot: Spot) -> Bytes:
        # Black opens with three stones.
        return spot.queue[: self.rack_size if spot is self.start else RACK]

    def prices(self, spot: Spot, choices: Choices, table: Bytes) -> Integers:
        geometry = self.geometry
        return distance.connection_prices(
            *choices, *spot[:2], table, geometry.neighbours, geometry.sweeps
        )

    def successors(self, spot: Spot, choices: Choices) -> tuple[Bytes, Bytes, Integers]:
        return outcomes.successors(*choices, *spot[:2], self.rack(spot))

    def move(self, choices: Choices, row: int) -> Move:
        """One of the choices at the start, in the notation."""
        start, cell = map(int, choices.outcomes[row, [START, TURNED]])
        placement = choices.placements[start : start + 1 + 2 * int(choices.placements[start])]
        turned = (self._position._board.names[cell],) if cell >= 0 else ()
        moves = Move._from_exact(listing.spelled(self._position, placement))
        return next(move for move in moves if move.turned == turned)
