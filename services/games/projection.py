"""Games as they are shown and searched."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from events.connection import Connection
from services.core.paging import Page, newest_first
from services.core.projection import Document, Projection
from services.core.refusals import Invalid
from services.games.state import GAMES, Game
from services.players import commands as players

_PLAYER_FIELDS = ("black", "white", "creator")

_CONDITIONS = {
    "player": "%(player)s IN (black, white)",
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
        and asdict(clock.control)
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
    query = players.with_ids(connection, query, "player", "to_move")
    page = newest_first(connection, PROJECTION.table, _CONDITIONS, query)
    return Page(named(connection, page.items), page.next)


def named(connection: Connection, games: list[Document]) -> list[Document]:
    names = players.names_of(connection, (game[f] for game in games for f in _PLAYER_FIELDS))
    return [game | {f: names.get(game[f]) for f in _PLAYER_FIELDS} for game in games]
