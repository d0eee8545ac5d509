"""Leaving a playoff before its field is made, and coming back. The next in the table steps in."""

from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.stages import rules
from wyps._services.competitions.tournaments.stages.events import PlaceDeclined
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import NotAllowed, StateConflict


def decline(playoff: Tournament, player: str, act: Act | None) -> list[TournamentFact]:
    """With an act, a director passes the player over."""
    cause = playoff.stage.declined.get(player)
    is_so_already = cause == "removed" or (cause and not act)
    return [] if is_so_already else [PlaceDeclined(player, True, act)]


def take_back(playoff: Tournament, player: str, act: Act | None) -> list[TournamentFact]:
    cause = playoff.stage.declined.get(player)
    if cause is None:
        rules.require_takes_entries(playoff)
    if cause == "removed" and not act:
        raise NotAllowed("a director has removed you from this tournament")
    if cause == "withdrew" and act:
        raise StateConflict("this player has declined, and only they can come back")
    return [PlaceDeclined(player, False, act)]
