"""gacrux's Dutch pairer with its slowest steps replaced by ones that give the same answers.

It keeps a record for every two players, and fills in a report on each that only its checker
reads. This module takes a second to import. The tests compare it with the original.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from gacrux import pairingdutch
from gacrux.crosstabledutch import HE1, HE2, HO1, HO2, HO3, HO4, HO5, crosstable_dutch
from gacrux.trf2json import trf2json

from wyps._services.competitions.tournaments.formats.matching import (
    Edge,
    NoPerfectMatching,
    cheapest_perfect_matching,
)

# gacrux's records of a player and of two players. `ca` and `cb` are the two players' numbers.
Record = dict[str, Any]

# As in gacrux, which falls back on a matching after so many steps back.
_MOST_STEPS_BACK = 40_320


class Matching:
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


pairingdutch.nx = Matching


class Reader(trf2json):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._games: dict[tuple[int, int, int], list[Record]] = {}

    def append_result(self, games: list[Record], game: Record) -> Any:
        """Each game is in the report twice. gacrux looks through all of them for the first."""
        key = id(games), game["round"], self.get_result_cid(game, "white")
        same = self._games.setdefault(key, [])
        if not same:
            games.append(game)
        return super().append_result(same, game)


class _CrossTable(crosstable_dutch):  # type: ignore[misc]
    def list_edges(self, *arguments: Any) -> Any:
        found = super().list_edges(*arguments)
        # Players who are alike in all that FIDE's quality criteria ask about get one number.
        kinds: dict[tuple[object, ...], int] = {}
        self._kinds = [kinds.setdefault(_kind(p), len(kinds)) for p in self.competitors]
        return found

    def update_canmeet(self, edge: Record, a: Record, b: Record, _: object) -> bool:
        if a["cop"] == b["cop"] and a["cop"][1] == "2" and not (a["top"] or b["top"]):
            return False
        if b["cid"] == self.BLOB:
            return a is not b
        return bool(edge["played"] < self.maxmeets and a is not b and a["rfp"] and b["rfp"])

    def update_crosstable(self, *arguments: Any) -> None:
        super().update_crosstable(*arguments)
        self._qualities: dict[tuple[int, int, int], Record] = {}

    def update_edge(self, edge: Record) -> None:
        """Judged once for each two kinds of player, and not for each two players."""
        if not edge["canmeet"]:
            edge["qlevel"] = self.scorelevel
            return
        kinds = self._kinds[edge["ca"]], self._kinds[edge["cb"]], edge["played"]
        if (judged := self._qualities.get(kinds)) is None:
            sample = edge | {"qlevel": None, "colordiff": None}
            super().update_edge(sample)
            names = ("qlevel", "quality", "qc", "qcweight", "colordiff")
            judged = self._qualities[kinds] = {n: sample[n] for n in names if sample[n] is not None}
        edge.update(judged)

    def update_hetrogenious(
        self, level: int, _: object, edges: Sequence[Record], places: Mapping[int, int]
    ) -> None:
        """`places` numbers the bracket's players from 1, those who have moved down first."""
        self.M = moved_down = sum(self.mdp)
        self.init_heweights(level, places)
        outside = len(places) + 1
        for edge in edges:
            self.get_edge_quality(edge)
            edge["heweight"] = 0
            if (edge["sa"] > level) != (edge["sb"] > level):
                upper, lower = sorted(places.get(edge[end], outside) for end in ("ca", "cb"))
                if lower == outside:
                    edge["heweight"] = self.weight[HE1][upper - 1]
                else:
                    edge["heweight"] = self.weight[HE2][upper - 1] * (lower - moved_down)

    def update_homogenious(
        self, level: int, edges: Sequence[Record], places: Mapping[int, int], pairs: int
    ) -> None:
        self.B = size = len(places)
        self.B3, self.B4, self.B5 = pairs, size - pairs, size - 1
        self.init_howeights(level, pairs, size - 2 * pairs)
        weight = self.weight
        floating = sum(weight[HO4])

        def as_upper(place: int) -> int:
            if place <= pairs:
                exchange = weight[HO3][pairs - place]
            else:
                exchange = weight[HO1] - weight[HO4][place - pairs - 1]
            return int(floating + (place - 1) * weight[HO2] + exchange)

        by_upper, steps = [as_upper(place) for place in range(1, size)], weight[HO5]
        for edge in edges:
            self.get_edge_quality(edge)
            if edge["sa"] == edge["sb"] == level and edge["canmeet"]:
                one, other = places[edge["ca"]], places[edge["cb"]]
                upper = min(one, other) - 1
                edge["howeight"] = by_upper[upper] + steps[upper] * abs(one - other)
            else:
                edge["howeight"] = floating

    def update_weight(self, mode: str, category: int, edge: Record) -> int:
        """The weights are hundreds of bytes each, so an edge keeps none that it is done with."""
        weight = super().update_weight(mode, category, edge)
        edge["weight"] = edge["howeight"] = 0
        return int(weight)

    def compute_weight(self, *_: object) -> Record:
        return {}


def _kind(player: Record) -> tuple[object, ...]:
    history = player["cod"], player["csq"][-2:], player["flt"], player["num"].get("val", 0)
    standing = player["scorelevel"], player["acc"], player["top"], player["cid"] > 0
    return player["cop"], *history, *standing


class Pairer(pairingdutch.pairing_dutch):  # type: ignore[misc]
    def get_crosstable(self, *options: Any) -> _CrossTable:
        return _CrossTable(*options)

    def simple_permute(
        self,
        level: int,
        nodes: Sequence[Record],
        edges: Sequence[Record],
        uppers: list[int],
        lowers: list[int],
        colours: Record,
        is_remainder: bool,
    ) -> list[int]:
        """The first order of `lowers` that suits `uppers`, or none if the search is too long."""
        chosen: list[int] = []
        wanted, steps_back = len(lowers if is_remainder else uppers), 0

        def is_complete() -> bool:
            return len(chosen) == wanted and (
                not is_remainder or self.canbecompleted(level, nodes, edges, uppers, lowers, chosen)
            )

        def extend(free: list[int]) -> bool:
            nonlocal steps_back
            # With one more lower than uppers, the last floats down.
            upper = uppers[len(chosen)] if len(chosen) < len(uppers) else None
            for index, lower in enumerate(free):
                if upper is not None and not self.canbepared(upper, lower, colours, chosen):
                    continue
                chosen.append(lower)
                if is_complete() or extend(free[:index] + free[index + 1 :]):
                    return True
                chosen.pop()
                if upper is not None:
                    self.cannotbepared(upper, lower, colours, chosen)
                    steps_back += 1
                if steps_back >= _MOST_STEPS_BACK:
                    break
            return False

        return chosen if extend(lowers) else []
