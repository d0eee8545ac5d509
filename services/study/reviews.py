"""What the values of a game's plies say: its chances, turning points and missed wins."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from wyps._engine.board import Colour
from wyps._engine.bots.chances import FORCED, chance, frozen_slope
from wyps._engine.position import Position

# A move is a turning point if it cost its player this much of a win.
_TURNING_POINT = 0.2
_MOST_TURNING_POINTS = 5


@dataclass(frozen=True)
class Ply:
    """The engine's move in a position, and its value to the mover."""

    best: str
    value: float
    # What turns the value into a chance. It is kept, since it belongs to the network of its day.
    slope: float | None = None


class Moment(TypedDict):
    ply: int
    colour: Colour
    move: str
    better: str
    kind: Literal["turning-point", "missed-win"]
    lost: float


class Findings(TypedDict):
    chances: list[float]
    moments: list[Moment]


def findings(positions: list[Position], moves: tuple[str, ...], plies: list[Ply]) -> Findings:
    """`plies` has one entry for each position in which nobody has won."""
    values, variant = [ply.value for ply in plies], positions[0].variant
    chances = [chance(ply.value, ply.slope or frozen_slope(variant)) for ply in plies]
    if winner := positions[-1].winner:
        values.append(1.0 if winner == positions[-1].to_move else -1.0)
        chances.append(float(values[-1] > 0))
    missed: list[Moment] = []
    turning: list[Moment] = []
    for ply, move in enumerate(moves):
        before, after, best = values[ply], -values[ply + 1], plies[ply].best
        if positions[ply].play(move) == positions[ply].play(best) or positions[ply + 1].winner == (
            positions[ply].to_move
        ):
            continue
        lost = round(max(0, chances[ply] - (1 - chances[ply + 1])), 3)
        moment = Moment(
            ply=ply,
            colour=positions[ply].to_move,
            move=move,
            better=best,
            kind="turning-point",
            lost=lost,
        )
        if before >= 1 or before > FORCED > after:
            missed.append({**moment, "kind": "missed-win"})
        elif lost >= _TURNING_POINT:
            turning.append(moment)
    turning.sort(key=lambda moment: (moment["lost"], moment["ply"]), reverse=True)
    worst = turning[:_MOST_TURNING_POINTS]
    return {
        "chances": [
            round(movers if position.to_move == "black" else 1 - movers, 3)
            for position, movers in zip(positions, chances, strict=True)
        ],
        "moments": sorted(missed + worst, key=lambda moment: moment["ply"]),
    }
