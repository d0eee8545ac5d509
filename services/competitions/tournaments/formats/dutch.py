"""The FIDE Dutch system, by gacrux (https://github.com/OttoMilvang/TieBreakServer).

These are gacrux's internal classes, so its version is pinned and only this module touches them.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count

from wyps._services.competitions.tournaments.formats import trf
from wyps._services.competitions.tournaments.formats.matching import (
    Edge,
    NoPerfectMatching,
    cheapest_perfect_matching,
)
from wyps._services.competitions.tournaments.formats.trf import Cell, Report, Row

PAIRER = "gacrux 1.11.65"

# Time and memory grow with the square of the field or faster: see docs/benchmarks.md.
LARGEST_FIELD = 512


class NoLegalPairing(Exception):
    pass


class _Matching:
    """Stands in for the two things that gacrux uses of networkx, and is far quicker."""

    class Graph(list[tuple[int, int, int]]):
        add_weighted_edges_from = list.extend

    @staticmethod
    def min_weight_matching(edges: Graph) -> Iterable[Edge]:
        """The cheapest among the largest. Stand-ins take those who must stay unmatched."""
        players = {player for *ends, _ in edges for player in ends}
        for spare in count(len(players) % 2, 2):
            stand_ins = [(-1 - n, player, 0) for n in range(spare) for player in players]
            with suppress(NoPerfectMatching):
                pairs = cheapest_perfect_matching([*edges, *stand_ins])
                break
        return [pair for pair in pairs if min(pair) >= 0]


def pair(report: Report, round: int | None = None) -> list[tuple[int, int]]:
    """The next round in board order: the `w` player's start number first, and `(N, 0)` for a bye.

    A player who has anything written for that round already sits it out.
    """
    # Imported late: with networkx it takes a second, and only pairing needs it.
    from gacrux import pairingdutch
    from gacrux.gacruxexeptions import GacruxNoLegalPairing
    from gacrux.trf2json import trf2json

    pairingdutch.nx = _Matching
    round = round or report.rounds_paired + 1
    if all(len(row.cells) >= round for row in report.rows):
        return []
    reader = trf2json()
    reader.parse_file(_as_gacrux_needs(report, round), 0)
    options = {"experimental": [], "verbose": 0, "top_color": "w"}
    try:
        brackets = pairingdutch.pairing_dutch(
            reader.get_tournament(1), round, options
        ).compute_pairing(False)
    except GacruxNoLegalPairing as error:
        raise NoLegalPairing(
            f"no pairing of round {round} avoids a second meeting, a forbidden pair, "
            "a second unplayed point, or too many games with one colour"
        ) from error
    boards = sorted(
        (pair for bracket in brackets for pair in bracket["pairs"]), key=lambda p: p["board"]
    )
    numbers = [0, *(row.number for row in report.rows)]
    return [(numbers[board["w"]], numbers[board["b"]]) for board in boards]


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
