"""A game's messages, as its page shows them to one of its players."""

from dataclasses import dataclass

from wyps._engine.board import Colour, opponent
from wyps._services.games.chat import commands, queries
from wyps._services.games.queries import GameView
from wyps._services.players.names import is_house
from wyps._services.web.http.context import backend
from wyps._services.web.site import snapshots


@dataclass(frozen=True)
class Chat:
    opponent: str
    messages: list[queries.Message]
    is_closed: bool


def for_page(game: GameView, seats: dict[Colour, str], colour: Colour, now: int) -> Chat | None:
    """Most games have no message, and then this costs one query, for the stamp."""
    other, name = seats.get(opponent(colour)), game[opponent(colour)]
    if not (other and name and game["started_at"]) or is_house(other):
        return None
    snapshots.follow("chat", game["id"])
    messages, is_closed = [], commands.is_closed(game["ended_at"], now)
    if snapshots.follows()[f"chat/{game['id']}"]:
        with backend().connection() as connection:
            commands.mark_seen(connection, game["id"], other)
            messages = queries.listed(connection, game["id"])
    return Chat(name, messages, is_closed) if messages or not is_closed else None
