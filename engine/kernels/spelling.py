"""The kernel that writes placements out in the notation."""

import numpy as np
from numpy.typing import NDArray

from wyps._engine.kernels.compiler import kernel, wide
from wyps._engine.kernels.layout import OPPONENT, Bytes

CodePoints = NDArray[np.uint32]

_COLON, _DASH, _STAR, _NEWLINE = map(ord, ":-*\n")


@kernel
def spell(
    placements: Bytes, owners: Bytes, lines: Bytes, alphabet: CodePoints, names: Bytes
) -> CodePoints:
    """A line for each move: for each placement, one for each stone that it could turn."""
    room = 0
    at = 0
    while at < len(placements):
        length = wide(placements[at])
        theirs = 0
        for step in range(length):
            theirs += owners[placements[at + 1 + 2 * step]] == OPPONENT
        room += max(theirs, 1) * (6 * length + 2)
        at += 1 + 2 * length

    text = np.empty(room, np.uint32)
    end = 0
    at = 0
    while at < len(placements):
        length = wide(placements[at])
        written = False
        turns_all = lines[placements[at + 1], placements[at + 2 * length - 1]] == length - 1
        # The pass at `length` turns nothing, and is made only if no stone could be turned.
        for turned in range(length + 1):
            if written and turns_all:
                break
            if turned < length:
                if owners[placements[at + 1 + 2 * turned]] != OPPONENT:
                    continue
            elif written:
                break
            written = True
            for step in range(length):
                text[end + step] = alphabet[placements[at + 2 + 2 * step]]
            end += length
            for step in range(length):
                cell = placements[at + 1 + 2 * step]
                text[end] = _DASH if step else _COLON
                text[end + 1], text[end + 2] = names[cell, 0], names[cell, 1]
                end += 3
                if names[cell, 2]:
                    text[end] = names[cell, 2]
                    end += 1
                if step == turned or (turns_all and owners[cell] == OPPONENT):
                    text[end] = _STAR
                    end += 1
            text[end] = _NEWLINE
            end += 1
        at += 1 + 2 * length
    return text[:end]
