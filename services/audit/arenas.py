"""Judging what only an arena has: its waves, its pauses, which games count, and its end."""

from collections.abc import Callable

from wyps._services.audit.findings import require
from wyps._services.competitions.tournaments import events
from wyps._services.competitions.tournaments.arena import decide, waves
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.state import Tournament

# The arena ends without a result only if the game's last move has yet to commit.
_LONGEST_COMMIT_MS = 10_000


def judge(
    state: Tournament, fact: TournamentFact, time: int, ended_at: Callable[[str], int | None]
) -> None:
    """Besides what is asked of any tournament. `ended_at` is a game's end by its own stream."""
    floor = state.floor
    match fact:
        case events.PlayerPaused():
            due = decide.pause(state, fact.player, fact.act, fact.paused)
            require(due == [fact], "that changes nothing")
        case events.ResultRecorded():
            end = None if fact.act else ended_at(fact.game)
            is_late = bool(floor and end and floor.is_time_up(end))
            when = "after" if is_late else "before"
            require(fact.late == is_late, f"game/{fact.game} ended {when} the time was up")
        case events.RoundPaired() if floor:
            require(fact.pairing.pairer == waves.PAIRER, "its pairer is unknown to this release")
            require(not floor.is_time_up(time), "the arena's time was up")
        case events.GameAnnulled(replay=str()) | events.RoundReplayed() if floor:
            require(False, "nothing is replayed in an arena")
        case events.TournamentEnded(status="finished") if floor:
            is_due = state.status == "playing" and decide.ending(state, time) == [fact]
            require(is_due, "the arena's time was not up")
            for game in state.unfinished():
                has_run_on = floor.is_time_up((ended_at(game) or time) + _LONGEST_COMMIT_MS)
                require(has_run_on, f"game/{game} ended in time, and has not been counted")
