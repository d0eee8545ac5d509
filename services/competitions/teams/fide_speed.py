"""gacrux's pairer of teams, with a bound on its time. This module takes a second to import.

To fill a score group it tries every set of teams from below, of which there can be billions.
"""

from collections.abc import Iterator
from math import comb
from typing import Any

from gacrux import pairingfideteam
from gacrux.gacruxexeptions import GacruxNoLegalPairing

from wyps._services.competitions.tournaments.formats.dutch_speed import Matching, Record
from wyps._services.competitions.tournaments.formats.matching import cheapest_perfect_matching

pairingfideteam.nx = Matching

# Counts and not seconds, so that a verifier gives up at the same point.
_MOST_SETS = 5000
_MOST_PROFILES = 200_000


class _TooLong(Exception):
    pass


class Pairer(pairingfideteam.pairing_fideteam):  # type: ignore[misc]
    _tried = 0

    def select_upfloaters(
        self, level: int, residents: list[Record], nodes: list[Record], edges: list[Record]
    ) -> Any:
        if not self.can_be_paired(nodes, edges):
            raise GacruxNoLegalPairing("not all the teams can be paired")
        # So many of the group have no opponent in it, and no smaller set can help.
        self._needed = self.weighted_match(residents, self.get_edges(residents, edges))
        try:
            return super().select_upfloaters(level, residents, nodes, edges)
        except _TooLong:
            return [node for node in nodes if node["scorelevel"] < level], self._closest(edges)

    def list_profiles(self, lower: list[Record], size: int) -> Any:
        if size < self._needed:
            return []
        if size and comb(len({n["scorelevel"] for n in lower}) + size - 1, size) > _MOST_PROFILES:
            raise _TooLong
        return super().list_profiles(lower, size)

    def list_upfloaters(self, lower: list[Record], profile: object) -> Iterator[Any]:
        for teams in super().list_upfloaters(lower, profile):
            self._tried += 1
            if self._tried > _MOST_SETS:
                raise _TooLong
            yield teams

    def _closest(self, edges: list[Record]) -> list[Record]:
        """All who are left, as near in score as they can be."""
        costs = [(edge["ca"], edge["cb"], (edge["sa"] - edge["sb"]) ** 2) for edge in edges]
        pairs = sorted(map(sorted, cheapest_perfect_matching(costs)))
        return [self.opponents[first][second] for first, second in pairs]
