"""What a club's competition asks of the club, whenever it is created, changed or entered."""

from collections.abc import Collection, Mapping
from typing import Any

from wyps._events.connection import Connection
from wyps._services.clubs import commands as clubs
from wyps._services.clubs.state import CLUBS, Standing
from wyps._services.competitions import consent
from wyps._services.competitions.competition import Competition, Directed, SharedTerms
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import Invalid, NotAllowed, NotFound
from wyps._services.players.names import is_house

_WAYS_IN: dict[Standing | None, str] = {
    "asked": "you can enter once an officer has admitted you",
    "invited": "accept the club's invitation first",
    "removed": "only an officer can invite you back",
}


def require_may_host(transaction: Transaction, creator: str, terms: Mapping[str, Any]) -> None:
    """The club stays locked, so that it neither closes nor changes its officers meanwhile."""
    if terms.get("club") is not None:
        try:
            club = clubs.locked(transaction, terms["club"]).state
        except NotFound as missing:
            raise Invalid(f"club: {missing}") from None
        clubs.require_officer(transaction.begin(), club, creator)
        club.require_open()


def officers_due(connection: Connection, competition: Directed) -> list[Any]:
    """The fact that brings its officers up to date, if they are not. Every kind has that fact."""
    if competition.terms.club is None:
        return []
    club = CLUBS.load(connection, competition.terms.club)
    officers = club.state.officers
    return [] if officers == competition.officers else [OfficersSet(officers, club.head.version)]


def members_only(terms: SharedTerms) -> str | None:
    """The club to whose members it is limited."""
    return None if terms.open_to_all else terms.club


def outsiders(connection: Connection, terms: SharedTerms, players: Collection[str]) -> set[str]:
    """Those of them whom it does not take."""
    if (id := members_only(terms)) is None:
        return set()
    club = CLUBS.load(connection, id).state
    return {player for player in players if not (club.has_member(player) or is_house(player))}


def require_member(connection: Connection, competition: Competition, player: str) -> None:
    """Checks a player who joins. One who has left the club can play out what they are in."""
    club = members_only(competition.terms)
    if club and outsiders(connection, competition.terms, [player]) - set(competition.active()):
        standing = CLUBS.load(connection, club).state.standing_of(player)
        way_in = _WAYS_IN.get(standing, "join the club first")
        raise NotAllowed(f"this competition is for the club's members: {way_in}")


def require_members(connection: Connection, terms: SharedTerms, players: Collection[str]) -> None:
    """Of those whom a director enters."""
    sentence = "this competition is for the club's members, so first bring {} into the club"
    consent.refuse(connection, outsiders(connection, terms, players), sentence)
