"""Deciding that most players have dropped together, and that they are back.

The servers are up, so it is no outage: a proxy or the hall's network is down. Either the players'
event streams close, or, if nothing tells the server, their moves cease.
"""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments.events import (
    DropSign,
    PlayInterrupted,
    PlayResumed,
    TournamentFact,
)
from wyps._services.competitions.tournaments.state import Tournament

# So that the two at one board, with a friend, cannot stop their own clocks.
FEWEST_PLAYERS = 4
# A connected player is seen every second.
GONE_AFTER_MS = 1_800
BACK_FOR_MS = 60_000
LONGEST_MS = 30 * 60_000

_TOGETHER_MS = 10_000
_RECENT_MS = 120_000
_CERTAIN_AFTER_MS: dict[DropSign, int] = {"disconnected": 6_000, "silent": 10_000}
_FEWEST_GAMES, _FEWEST_MOVES = 4, 20
_SHORTEST_PLAY_MS, _SHORTEST_SILENCE_MS = 10_000, 2_000
# Moves at random times would leave so long a silence once in e to this power.
_UNLIKELY = 30


class Board(NamedTuple):
    """A running game."""

    started_at: int
    changed_at: int
    moves: int


class Drop(NamedTuple):
    since: int
    sign: DropSign

    def is_certain(self, now: int) -> bool:
        """Until then they may only be changing pages, or thinking."""
        return now - self.since >= _CERTAIN_AFTER_MS[self.sign]


def disconnection(
    people: int, last_connected: Sequence[int], not_before: int, now: int
) -> Drop | None:
    """Of so many people, some have been connected, for the last time at these times."""
    earliest = max(not_before, now - _RECENT_MS)
    gone = sorted(time for time in last_connected if earliest < time < now - GONE_AFTER_MS)
    needed = max(FEWEST_PLAYERS, people // 2 + 1)
    for first, time in enumerate(gone):
        if (last := bisect_right(gone, time + _TOGETHER_MS)) - first >= needed:
            # Not the first of them, who may have left just before for a reason of their own.
            return Drop(gone[(first + last) // 2], "disconnected")
    return None


def silence(boards: Sequence[Board], not_before: int, now: int) -> Drop | None:
    moves = sum(board.moves for board in boards)
    if len(boards) < _FEWEST_GAMES or moves < _FEWEST_MOVES:
        return None
    began, last = min(b.started_at for b in boards), max(b.changed_at for b in boards)
    if last <= not_before or last - began < _SHORTEST_PLAY_MS or now - last < _SHORTEST_SILENCE_MS:
        return None
    surprise = moves * math.log((now - began) / (last - began))
    return Drop(last, "silent") if surprise >= _UNLIKELY else None


def are_back(
    tournament: Tournament,
    people: Sequence[str],
    last_connected: Mapping[str, int],
    boards: Sequence[Board],
    now: int,
) -> bool:
    interruption, at = tournament.interruption, tournament.interruption_changed_at
    connected = sum(last_connected.get(person, 0) >= now - GONE_AFTER_MS for person in people)
    # Streams that never closed say nothing.
    if interruption and interruption.sign == "disconnected" and 2 * connected > len(people):
        return True
    if not boards:
        return (tournament.last_result_at or 0) > at
    return 2 * sum(board.changed_at > at for board in boards) > len(boards)


def interrupt(tournament: Tournament, drop: Drop) -> list[TournamentFact]:
    if tournament.status != "playing" or tournament.interruption:
        return []
    rounds = {tournament.round_of(game) for game in tournament.unfinished()}
    return [PlayInterrupted(*drop, tuple(sorted(rounds - tournament.stopped_rounds)))]


def resume(tournament: Tournament, act: Act | None) -> list[TournamentFact]:
    """Clocks that a director had stopped stay stopped."""
    if tournament.interruption is None:
        return []
    rounds = tournament.stopped_rounds.intersection(tournament.interruption.rounds)
    return [PlayResumed(tuple(sorted(rounds)), act)]
