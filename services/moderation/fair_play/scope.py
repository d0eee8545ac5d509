"""Which of a player's games someone may see the evidence of."""

from typing import TypedDict

from wyps._events.connection import Connection
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.core.refusals import NotAllowed
from wyps._services.games import queries as games
from wyps._services.games.state import Game
from wyps._services.players import roles

MOST_GAMES = 60


class Wanted(TypedDict, total=False):
    tournament: str
    since: int
    until: int


def games_for(connection: Connection, reader: str, player: str, wanted: Wanted) -> list[Game]:
    """The latest that are over, oldest first. A director gets those of their own competitions."""
    among = [wanted["tournament"]] if "tournament" in wanted else None
    if not roles.is_moderator(connection, reader):
        directed = tournaments.directed_with(connection, reader, player)
        among = [id for id in directed if among is None or id in among]
        if not among:
            raise NotAllowed(
                "only a moderator, or a director of a competition that this player is in, can "
                "see that"
            )
    period = wanted.get("since"), wanted.get("until")
    return games.latest_played(connection, player, among, *period, most=MOST_GAMES)
