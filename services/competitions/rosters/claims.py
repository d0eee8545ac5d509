"""Reading whose account a claim link gives, before it is used."""

from typing import Any, TypedDict

from wyps._events.connection import Connection, one
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core import texts
from wyps._services.core.streams import StreamKind
from wyps._services.players import codes
from wyps._services.players import queries as players

_WITH_ROSTERS: tuple[StreamKind[Any, Any], ...] = (TOURNAMENTS, LEAGUES, CLUBS)


class Claimable(TypedDict):
    name: str
    competition: str
    tournament: str | None
    league: str | None
    club: str | None


def behind(connection: Connection, code: str) -> Claimable:
    player = codes.owner(connection, code, "claim")
    found = connection.execute("SELECT stream FROM roster_accounts WHERE player = %s", (player,))
    name, id = one(found)[0].split("/")
    kind = next(kind for kind in _WITH_ROSTERS if kind.name == name)
    title = kind.load(connection, id).state.terms.name
    return Claimable(
        name=players.names_of(connection, [player])[player],
        competition=texts.read(connection, [title]).get(title, ""),
        tournament=id if kind is TOURNAMENTS else None,
        league=id if kind is LEAGUES else None,
        club=id if kind is CLUBS else None,
    )
