"""The FIDE Dutch system, by gacrux (https://github.com/OttoMilvang/TieBreakServer).

These are gacrux's internal classes, so its version is pinned and only this module,
`dutch_speed` and the pairer of teams touch them.
"""

import gc
from dataclasses import replace
from functools import lru_cache

from wyps._services.competitions.tournaments.formats import trf
from wyps._services.competitions.tournaments.formats.trf import Cell, Report, Row

PAIRER = "gacrux 1.11.65"

# Time and memory grow with the square of the field or faster: see docs/benchmarks.md.
LARGEST_FIELD = 512


class NoLegalPairing(Exception):
    pass


def pair(report: Report, round: int | None = None) -> list[tuple[int, int]]:
    """The next round in board order: the `w` player's start number first, and `(N, 0)` for a bye.

    A player who has anything written for that round already sits it out.
    """
    round = round or report.rounds_paired + 1
    if all(len(row.cells) >= round for row in report.rows):
        return []
    numbers = [0, *(row.number for row in report.rows)]
    # The collector would look through the records of every two players again and again.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        boards = _boards(_as_gacrux_needs(report, round), round)
    finally:
        if was_collecting:
            gc.enable()
    return [(numbers[first], numbers[second]) for first, second in boards]


# A round whose transaction is made again is not paired again.
@lru_cache(maxsize=1)
def _boards(report: str, round: int) -> tuple[tuple[int, int], ...]:
    # Imported late: with networkx it takes a second, and only pairing needs it.
    from wyps._services.competitions.tournaments.formats import dutch_speed

    barred = (
        "a second meeting, a forbidden pair, a second unplayed point, "
        "or too many games with one colour"
    )
    return paired_by(dutch_speed.Pairer, report, round, barred)


def paired_by(system: type, report: str, round: int, barred: str) -> tuple[tuple[int, int], ...]:
    """By one of gacrux's pairers, in board order. `barred` is what a refusal says it must avoid."""
    from gacrux.gacruxexeptions import GacruxNoLegalPairing

    from wyps._services.competitions.tournaments.formats import dutch_speed

    reader = dutch_speed.Reader()
    reader.parse_file(report, 0)
    options = {"experimental": [], "verbose": 0, "top_color": "w"}
    pairer = system(reader.get_tournament(1), round, options)
    try:
        brackets = pairer.compute_pairing(False)
    except GacruxNoLegalPairing as error:
        raise NoLegalPairing(f"no pairing of round {round} avoids {barred}") from error
    boards = sorted(
        (pair for bracket in brackets for pair in bracket["pairs"]), key=lambda p: p["board"]
    )
    return tuple((board["w"], board["b"]) for board in boards)


def _as_gacrux_needs(report: Report, round: int) -> str:
    """It silently drops players unless they are numbered 1 to N and have a `Z` in every round
    that they missed, and it ignores XXC and XXP."""
    numbers = {0: 0} | {row.number: number for number, row in enumerate(report.rows, 1)}

    def cells(row: Row) -> tuple[Cell, ...]:
        last = round if len(row.cells) >= round else round - 1
        own = map(row.cell, range(1, last + 1))
        return tuple(replace(cell, opponent=numbers[cell.opponent]) for cell in own)

    rows = tuple(Row(numbers[row.number], "P", cells=cells(row)) for row in report.rows)
    # The last round has rules of its own. Unless the plan says so, this is not it.
    lines = [f"142 {max(report.planned_rounds or round + 1, round)}"]
    # Left to guess before round 1, it would take an absence for a game.
    if report.first_colour or not report.rounds_paired:
        lines.append(f"152 {(report.first_colour or 'w').upper()}")
    for players in report.forbidden:
        lines.append(f"260 {round:>3} {round:>3}" + "".join(f" {numbers[n]:>4}" for n in players))
    return trf.write(Report(rows, "T")).replace("\r", "") + "\n".join(lines) + "\n"
