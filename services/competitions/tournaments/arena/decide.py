"""Deciding in an arena what other formats do not have: a player's pause, and the end by time."""

from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import NOW
from wyps._services.competitions.tournaments import interruptions
from wyps._services.competitions.tournaments.arena import waves
from wyps._services.competitions.tournaments.events import (
    PlayerPaused,
    TournamentEnded,
    TournamentFact,
)
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import NotAllowed, StateConflict

# A game's last move is timed before it commits, and must be there to be counted.
_LAST_MOVES_MS = 500


def pause(
    tournament: Tournament, player: str, act: Act | None, paused: bool
) -> list[TournamentFact]:
    """A game that is running goes on, and counts."""
    if tournament.floor is None:
        raise StateConflict("a player can pause only in an arena")
    if not tournament.is_active(player) or player not in tournament.floor.people:
        raise StateConflict("that player is not in this arena" if act else "join the arena first")
    if bool(tournament.floor.people[player].pause) == paused:
        return []
    tournament.require_not_over()
    if act and not paused:
        raise NotAllowed("only the player can say that they are back")
    return [PlayerPaused(player, paused, act)]


def come_back(tournament: Tournament, player: str) -> list[TournamentFact]:
    """What joining again does for someone who is in it, in any format."""
    is_there = tournament.floor and player in tournament.floor.people
    can_return = is_there and tournament.is_active(player) and not tournament.is_over
    return pause(tournament, player, None, paused=False) if can_return else []


def next_step_at(tournament: Tournament) -> int:
    if _is_full(tournament):
        return NOW
    ends_at, wave = waves.floor_of(tournament).ends_at or 0, waves.next_wave_at(tournament)
    return wave if wave and wave < ends_at else ends_at + _LAST_MOVES_MS


def ending(tournament: Tournament, now: int) -> list[TournamentFact]:
    """It does not wait for the games that are still running, since they cannot count."""
    floor = waves.floor_of(tournament)
    # An event is never stored with an earlier time than the one before it.
    is_time_up = floor.is_time_up(max(now, floor.last_event_at))
    if not (is_time_up or _is_full(tournament)):
        return []
    cause = None if is_time_up else f"it reached the limit of {waves.MOST_GAMES} games"
    # Nothing would restart the clocks of those games later.
    return [*interruptions.resume(tournament, None), TournamentEnded("finished", cause)]


def _is_full(tournament: Tournament) -> bool:
    return len(tournament.places) >= waves.MOST_GAMES and not tournament.unfinished()
