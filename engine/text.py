"""A position as text for a terminal: black stones in [brackets], white ones in (parentheses)."""

from string import ascii_lowercase
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wyps._engine.position import Position

_STONES = {"black": "[{}]", "white": "({})", None: " . "}


def picture(position: "Position") -> str:
    size = position.size
    lines = []
    for row in range(1, size + 1):
        cells = [f"{column}{row}" for column in ascii_lowercase[:row]]
        stones = (_STONES[position.colour_at(c)].format(position.letter_at(c)) for c in cells)
        lines.append(f"{'  ' * (size - row)}{row:>2} {' '.join(stones)}".rstrip())
    # Columns run down and to the left, so each label stands half a cell left of its last cell.
    lines.append("  " + "   ".join(ascii_lowercase[:size]))
    lines.append(position._supply.describe())
    status = f"{position.winner} has won" if position.winner else f"{position.to_move} to move"
    if position.atari:
        status = f"atari: {position.to_move} must break the connection now"
    lines.append(f"{status.capitalize()}. [Black] (White)")
    return "\n".join(lines)
