"""Writing to the opponent, and hiding or editing what was written."""

from collections.abc import Callable, Sequence

from wyps._events import store
from wyps._events.connection import Connection, one
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import NotAllowed, StateConflict
from wyps._services.games.chat import queries
from wyps._services.games.state import GAMES, Game
from wyps._services.notices import commands as notices
from wyps._services.players import blocks, preferences, sanctions
from wyps._services.players import queries as players
from wyps._services.players.names import is_house

LONGEST = 500
MOST_BY_A_PLAYER = 200
DAYS_AFTER_THE_END = 7

_DAY = 24 * 3_600_000


def is_closed(ended_at: int | None, now: int) -> bool:
    return ended_at is not None and now - ended_at > DAYS_AFTER_THE_END * _DAY


def write(transaction: Transaction, id: str, game: Game, author: str, text: str) -> None:
    """An id is stored only once, so a request that is sent again adds nothing."""
    connection, stream = transaction.begin(), GAMES.stream(game.id)
    other = _recipient(transaction, game, author)
    store.lock(connection, f"chat/{game.id}")
    added = connection.execute(
        "INSERT INTO game_messages (id, game, author, text) VALUES (%s, %s, %s, %s)"
        " ON CONFLICT DO NOTHING",
        (id, game.id, author, text.strip()),
    )
    own, everyones = one(
        connection.execute(
            "SELECT count(*) FILTER (WHERE author = %s), count(*) FROM game_messages"
            " WHERE game = %s",
            (author, game.id),
        )
    )
    if own > MOST_BY_A_PLAYER:
        raise StateConflict(f"you can write {MOST_BY_A_PLAYER} messages in one game")
    if added.rowcount:
        # Only the latest message has a notice, and none is mailed.
        notices.retract(connection, stream, ["message"], None)
        notices.notify(transaction, other, "message", stream, everyones, other=author)
        notices.quieten(connection, stream, ["message"], [])


def _recipient(transaction: Transaction, game: Game, author: str) -> str:
    connection, other = transaction.begin(), queries.opponent_of(game, author)
    if other is None or game.started_at is None:
        raise StateConflict("you can write once the game has started")
    if is_house(other) or game.over_the_board:
        raise StateConflict("there are no messages against a house bot, or at a real board")
    if is_closed(game.ended_at, transaction.now):
        raise StateConflict(f"messages close {DAYS_AFTER_THE_END} days after a game's end")
    sanctions.require_none(connection, author, "abuse", "write messages")
    if blocks.has_blocked(connection, author, other):
        raise StateConflict("you have blocked your opponent, who could not answer")
    if preferences.of(connection, author).messages == "nobody":
        raise StateConflict("you have turned messages off, so your opponent could not answer")
    is_unwanted = preferences.of(connection, other).messages == "nobody"
    is_unwanted = is_unwanted or blocks.has_blocked(connection, other, author)
    if is_unwanted or players.is_erased(connection, other):
        raise NotAllowed("your opponent does not take messages from you")
    return other


def mark_seen(connection: Connection, game: str, author: str) -> None:
    notices.settle(connection, GAMES.stream(game), "message", author)


def set_hidden(connection: Connection, id: str, *, hidden: bool) -> bool:
    """False if it was so already."""
    query = "UPDATE game_messages SET hidden = %s WHERE id = %s AND hidden <> %s"
    return bool(connection.execute(query, (hidden, id, hidden)).rowcount)


def redact(connection: Connection, games: Sequence[str], edit: Callable[[str], str]) -> None:
    """Pass the text of every message in these games through `edit`."""
    rows = connection.execute(
        "SELECT id, text FROM game_messages WHERE game = ANY(%s)", (list(games),)
    )
    for id, text in rows.fetchall():
        if (edited := edit(text)) != text:
            connection.execute("UPDATE game_messages SET text = %s WHERE id = %s", (edited, id))
