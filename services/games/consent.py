"""Whether one player may challenge another, or accept their challenge."""

import math

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import NotAllowed, TooMany
from wyps._services.games import queries
from wyps._services.games.state import Game
from wyps._services.players import blocks, preferences, sanctions
from wyps._services.players import queries as players
from wyps._services.players.names import is_house

MOST_PENDING = 10


def require_may_challenge(
    transaction: Transaction, creator: str, opponent: str | None, *, rated: bool
) -> None:
    connection = transaction.begin()
    if rated:
        sanctions.require_none(connection, creator, "cheating", "play rated games")
    if is_house(opponent):
        return
    sanctions.require_none(connection, creator, "abuse", "challenge people")
    if opponent is None:
        return
    # A block takes the same lock, so that no challenge slips past it.
    lock_pair(connection, creator, opponent)
    if not _is_welcome(connection, creator, opponent):
        # The same words for a block as for a preference, so that they tell of neither.
        name = players.name_of(connection, opponent)
        raise NotAllowed(f"{name} does not take challenges from you")
    if factor := transaction.settings.limit_factor:
        most = math.ceil(MOST_PENDING * factor)
        if len(queries.invitations_by(connection, creator, to=opponent)) >= most:
            raise TooMany(
                "too many of your challenges are waiting for that player: "
                f"the limit is {most}, so cancel one or wait for an answer",
                retry_after=60,
            )


def lock_pair(connection: Connection, creator: str, opponent: str) -> None:
    store.lock(connection, f"challenges/{creator}/{opponent}")


def _is_welcome(connection: Connection, creator: str, opponent: str) -> bool:
    if blocks.has_blocked(connection, opponent, creator):
        return False
    match preferences.of(connection, opponent).challenges:
        case "everyone":
            return True
        case "accounts":
            return players.has_password(connection, creator)
        case "known":
            return queries.have_played(connection, creator, opponent)
        case "nobody":
            return False


def require_may_accept(connection: Connection, game: Game, player: str) -> None:
    if game.status != "invited":
        return
    if game.terms.rated:
        sanctions.require_none(connection, player, "cheating", "play rated games")
    if game.is_open:
        sanctions.require_none(connection, player, "abuse", "accept open challenges")
        if blocks.has_blocked(connection, game.terms.creator or "", player):
            raise NotAllowed("this challenge is not open to you")
