"""Games as they are shown and searched."""

from collections.abc import Mapping
from typing import Any

from wyps._events.connection import Connection
from wyps._services.core.paging import Page, newest_first
from wyps._services.core.projection import Document, Projection
from wyps._services.core.refusals import Invalid
from wyps._services.games.state import GAMES, Game
from wyps._services.players import commands as players

_PLAYER_FIELDS = ("black", "white", "creator")

# Each game from both its sides, so that two index scans merge in order.
_SEATS = "({}) AS seats".format(
    " UNION ALL ".join(
        f"SELECT *, {own} AS player, {other} AS opponent, CASE WHEN winner = '{own}' THEN 'won'"
        f" WHEN winner = '{other}' THEN 'lost' WHEN status = 'aborted' THEN 'none' END AS result"
        " FROM games"
        for own, other in (("black", "white"), ("white", "black"))
    )
)

_CONDITIONS = {
    "player": "player = %(player)s",
    "opponent": "opponent = %(opponent)s",
    "result": "result = %(result)s AND (%(result)s <> 'none' OR status = 'aborted')",
    "since": "created >= %(since)s",
    "until": "created <= %(until)s",
    "to_move": "to_move = %(to_move)s",
    "status": "status = %(status)s",
    "variant": "variant = %(variant)s",
    "size": "size = %(size)s",
    "tournament": "tournament = %(tournament)s",
    "open": "is_open = %(open)s AND (status = 'invited' OR NOT %(open)s)",
}


def describe(game: Game) -> Document:
    clock = game.clock
    return {
        "id": game.id,
        "status": game.status,
        "variant": game.terms.variant,
        "size": game.terms.size,
        "rated": game.terms.rated,
        "black": game.black,
        "white": game.white,
        "creator": game.terms.creator,
        "tournament": game.terms.tournament,
        "ply": game.ply,
        "moves": list(game.moves),
        "position": game.position.to_json(),
        "atari": game.position.atari if game.status == "playing" else None,
        "lexicon": game.terms.lexicon,
        "clock": clock
        and vars(clock.control)
        | {"black": clock.black, "white": clock.white, "running_since": clock.running_since}
        | {"held_by": sorted(clock.holds)},
        "first_move_within": game.terms.first_move_within,
        "vacation": game.allows_vacation,
        "winner": game.winner,
        "reason": game.reason,
        "commitment": game.commitment,
        "seed": game.seed,
        "created_at": game.created_at,
        "started_at": game.started_at,
        "ended_at": game.ended_at,
    }


def _columns(game: Game) -> dict[str, object]:
    return {
        "created": game.created_at,
        "status": game.status,
        "variant": game.terms.variant,
        "size": game.terms.size,
        "black": game.black,
        "white": game.white,
        "to_move": game.player_to_move,
        "is_open": game.is_open,
        "tournament": game.terms.tournament,
        "winner": game.winner,
    }


PROJECTION = Projection(GAMES, "games", describe, _columns)


def at_ply(connection: Connection, id: str, ply: int) -> Document:
    """The game as it last stood with that many moves made."""
    history = list(GAMES.history(connection, id))
    if not history:
        raise GAMES.missing(id)
    if ply > history[-1].state.ply:
        raise Invalid(f"ply: the game has reached only ply {history[-1].state.ply}")
    return PROJECTION.document([then for then in history if then.state.ply == ply][-1])


def search(connection: Connection, query: Mapping[str, Any]) -> Page:
    if "player" not in query and (needy := sorted(query.keys() & {"opponent", "result"})):
        raise Invalid(f"{needy[0]}: this needs `player` too")
    query = players.with_ids(connection, query, "player", "opponent", "to_move")
    table = _SEATS if "player" in query else PROJECTION.table
    page = newest_first(connection, table, _CONDITIONS, query)
    return Page(named(connection, page.items), page.next)


def named(connection: Connection, games: list[Document]) -> list[Document]:
    names = players.names_of(connection, (game[f] for game in games for f in _PLAYER_FIELDS))
    return [with_names(game, names) for game in games]


def with_names(game: Document, names: Mapping[str, str]) -> Document:
    return game | {field: names.get(game[field]) for field in _PLAYER_FIELDS}
