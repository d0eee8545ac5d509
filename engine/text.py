"""A position as text for a terminal: black stones in [brackets], white ones in (parentheses)."""

from string import ascii_lowercase

from wyps._engine.board import Colour
from wyps._engine.state import State

_STONES = {"black": "[{}]", "white": "({})", None: " . "}


def picture(state: State, atari: Colour | None) -> str:
    size = state.board.size
    lines = []
    for row in range(1, size + 1):
        cells = [f"{column}{row}" for column in ascii_lowercase[:row]]
        stones = (_STONES[state.colour_at(c)].format(state.letter_at(c)) for c in cells)
        lines.append(f"{'  ' * (size - row)}{row:>2} {' '.join(stones)}".rstrip())
    # Columns run down and to the left, so each label stands half a cell left of its last cell.
    lines.append("  " + "   ".join(ascii_lowercase[:size]))
    lines.append(state.supply.describe())
    status = f"{state.verdict.winner} has won" if state.verdict else f"{state.to_move} to move"
    if atari:
        status = f"atari: {state.to_move} must break the connection now"
    lines.append(f"{status.capitalize()}. [Black] (White)")
    return "\n".join(lines)
