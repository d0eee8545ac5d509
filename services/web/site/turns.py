"""When a game's mover runs out of time, and the order in which to visit one's turns."""

from collections.abc import Sequence
from math import inf

from wyps._engine.board import Colour
from wyps._services.games.queries import GameView


def flag_falls(game: GameView) -> int | None:
    """None unless a clock is running. A first move may be due sooner than the clock says."""
    clock, limit = game["clock"], game["first_move_within"]
    if not (clock and clock["running_since"] and game["status"] == "playing"):
        return None
    mover: Colour = game["position"]["to_move"]
    reserve = max(0, clock["initial"] - limit) if limit and game["ply"] < 2 else 0
    return clock["running_since"] + clock[mover] - reserve


def next_after(waiting: Sequence[GameView], here: str | None) -> str | None:
    """The most urgent; but from one that is still waiting, the next most urgent, in a circle."""
    in_order = sorted(waiting, key=lambda g: (flag_falls(g) or inf, g["created_at"], g["id"]))
    ids = [game["id"] for game in in_order]
    if here in ids:
        ids = ids[ids.index(here) + 1 :] + ids[: ids.index(here)]
    return ids[0] if ids else None
