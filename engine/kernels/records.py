"""The records that the search's kernels share.

A record reaches a kernel as one pointer, and the shapes of its arrays are constants there.
"""

import mmap
from typing import Any

import numpy as np

from wyps._engine.kernels.vectors import WIDTH
from wyps._engine.lexicons.lexicon import MOST_LETTERS

Record = Any
Records = Any

# Rows in an array by cell: the largest board's 136, some spare, and one for all that is off it.
ROWS = 140
OFF_BOARD = ROWS - 1
MOST_HELD = 8

AT_ONCE, AFTER_A_REPLY, ON_THE_FULL_BOARD = range(3)

# A move is a placement of up to 15 cells, and in its last byte the cell that it turns. One with
# no cells gives up the turn and the rack.
LONGEST_MOVE = 15
MOVE_BYTES = WIDTH
TURNS = MOVE_BYTES - 1


def layout(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


def blanks(kind: np.dtype[np.void], count: int) -> Records:
    """Zeroed pages, which cost nothing until they are used and go back to the system afterwards.

    They also begin a cache line, so that no vector straddles two.
    """
    return np.frombuffer(mmap.mmap(-1, count * kind.itemsize, access=mmap.ACCESS_COPY), kind)


def blank(kind: np.dtype[np.void]) -> Record:
    return blanks(kind, 1)[0]


# What stays the same throughout a game.
RULES = layout(
    size="i8",
    cells="i8",
    rack_size="i8",
    has_own_racks="i8",
    ending="i8",
    longest="i8",
    letters="i8",
    # By letter: its share of the stones.
    shares=("f4", MOST_LETTERS),
    # By letter: its means over racks of `racks.WORDS` and `racks.SHORT_WORDS`.
    ease=("u1", (2, MOST_LETTERS)),
    # By letter: from 0 to 3, how hard it is to turn.
    hardness=("u1", MOST_LETTERS),
    # By cell: its neighbours in order round it; the sides that it touches, and how central it is.
    ring=("u1", (ROWS, 6)),
    places=("u1", (ROWS, 2)),
    sweeps=("u1", (3, ROWS)),
    lines=("u1", (ROWS, ROWS)),
)

# A position, from the mover's side, and its place in the tree.
NODE = layout(
    letters=("u1", 5 * WIDTH),
    owners=("u1", 5 * WIDTH),
    # By letter: how many are unseen.
    bag=("i2", MOST_LETTERS),
    # The rack; then the pool, or the other player's rack. `held` says how many of each are known.
    stones=("u1", (2, MOST_HELD)),
    held=("i4", 2),
    in_bag="i4",
    empty="i4",
    first_edge="i4",
    # How many moves it keeps, and how many of those the network has valued.
    kept="i4",
    valued="i4",
    steps="i4",
    # The next sample of the bag after the same move, or 0.
    sibling="i4",
    value="f4",
)

EDGE = layout(
    move=("u1", MOVE_BYTES),
    guess="f4",
    value="f4",
    visits="i4",
    child="i4",
    samples="i2",
    ends_game="i2",
)
