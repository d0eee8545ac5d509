"""Reading a game's messages, and whether a player can add one."""

from typing import NamedTuple, TypedDict

from wyps._engine.board import opponent
from wyps._events.connection import Connection, one
from wyps._services.core import texts
from wyps._services.core.refusals import NotAllowed, NotFound
from wyps._services.games.state import Game
from wyps._services.players import sanctions
from wyps._services.players.queries import name_sql

_IS_HIDDEN = f"(hidden OR {sanctions.hides_sql('game_messages.author', 'game_messages.created')})"


class Message(TypedDict):
    id: str
    by: str
    text: str
    hidden: bool
    created_at: int


class Stored(NamedTuple):
    game: str
    author: str
    text: str


def opponent_of(game: Game, player: str) -> str | None:
    if (colour := game.colour_of(player)) is None:
        raise NotAllowed("a game's messages are for its two players alone")
    return game.player(opponent(colour))


def listed(connection: Connection, game: str, *, hidden_too: bool = False) -> list[Message]:
    """Oldest first. The caller has made sure that the reader may see them."""
    rows = connection.execute(
        f"SELECT id, {name_sql('author')}, text, {_IS_HIDDEN}, created FROM game_messages"
        " WHERE game = %s ORDER BY number",
        (game,),
    )
    return [
        Message(
            id=id,
            by=name,
            text=texts.HIDDEN if hidden and not hidden_too else text,
            hidden=hidden,
            created_at=created,
        )
        for id, name, text, hidden, created in rows
    ]


def stored(connection: Connection, id: str) -> Stored:
    query = "SELECT game, author, text FROM game_messages WHERE id = %s"
    if (row := connection.execute(query, (id,)).fetchone()) is None:
        raise NotFound("there is no such message")
    return Stored(*row)


def is_hidden(connection: Connection, id: str) -> bool:
    query = f"SELECT {_IS_HIDDEN} FROM game_messages WHERE id = %s"
    return bool(one(connection.execute(query, (id,)))[0])


def stamp_sql(game: str) -> str:
    """Lent to the live pages. A stamp is public, so it is made of ids that nobody can guess."""
    return (
        f"(SELECT string_agg(concat(id, {_IS_HIDDEN}), ',' ORDER BY number) FROM game_messages"
        f" WHERE game = {game})"
    )
