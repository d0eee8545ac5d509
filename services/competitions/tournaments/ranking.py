"""Ranking by one criterion after another, for players and teams alike."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Protocol, TypeVar

# From those who are level so far, each one's value.
Criterion = Callable[[Sequence[str]], Mapping[str, float]]

# They have columns of their own, and are no tie-breaks.
_SCORES = ("points", "match-points", "board-points")


class Ranked(Protocol):
    rank: int
    tiebreaks: dict[str, float]
    # The last criterion that parted it from another. None if the rank is shared.
    decided_by: str | None


Row = TypeVar("Row", bound=Ranked)


def ranked(rows: Mapping[str, Row], criteria: Mapping[str, Criterion]) -> list[Row]:
    """Fills in the rows. Those that cannot be parted share a rank, and keep their order."""
    groups = [list(rows)]
    for name, criterion in criteria.items():
        groups = [part for group in groups for part in _parted(group, name, criterion, rows)]
    table: list[Row] = []
    for group in groups:
        for id in group:
            rows[id].rank = len(table) + 1
            if len(group) > 1:
                rows[id].decided_by = None
        table += (rows[id] for id in group)
    return table


def _parted(
    tied: list[str], name: str, criterion: Criterion, rows: Mapping[str, Ranked]
) -> list[list[str]]:
    values = criterion(tied)
    order = sorted(tied, key=values.__getitem__, reverse=name != "head-to-head")
    parts = [list(part) for _, part in groupby(order, key=values.__getitem__)]
    for id in tied:
        if name not in _SCORES:
            rows[id].tiebreaks[name] = values[id]
        if len(parts) > 1:
            rows[id].decided_by = name
    return parts
