"""What an arena shows besides all that any tournament does."""

from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.competitions.tournaments.views import Presence


def ends_at(tournament: Tournament) -> int | None:
    """Before the start, as it is planned."""
    terms = tournament.terms
    if tournament.floor is None or terms.duration is None:
        return None
    return tournament.floor.ends_at or (terms.starts_at and terms.starts_at + terms.duration)


def presence(tournament: Tournament, player: str) -> Presence | None:
    """Someone who has paused during a game shows as paused."""
    known = tournament.floor and tournament.floor.people.get(player)
    if not known or tournament.is_over or not tournament.is_active(player):
        return None
    return known.pause or ("playing" if known.game else "waiting")
