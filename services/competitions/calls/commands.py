"""Opening and closing a call to the directors."""

from collections.abc import Callable, Sequence

from wyps._events.connection import Connection
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import NotAllowed
from wyps._services.notices.commands import notify, settle

_NOTICE = "director-called"


def call(
    transaction: Transaction, tournament: Tournament, player: str, game: str, message: str | None
) -> None:
    """Calling again while a call is open changes only its message."""
    pair = tournament.pair_of(game)
    if player not in (pair.black, pair.white):
        raise NotAllowed("only a player of this game can call the director to it")
    for (id,) in (
        transaction.begin()
        .execute(
            """
        INSERT INTO director_calls (tournament, game, player, message) VALUES (%s, %s, %s, %s)
        ON CONFLICT (game, player) WHERE closed IS NULL DO UPDATE SET message = excluded.message
        RETURNING id
        """,
            (tournament.id, game, player, message),
        )
        .fetchall()
    ):
        stream, title = TOURNAMENTS.stream(tournament.id), tournament.terms.name
        for director in tournament.directors:
            notify(transaction, director, _NOTICE, stream, id, other=player, title=title)


def close(connection: Connection, tournament: Tournament, closer: str, id: int) -> None:
    closed = connection.execute(
        "UPDATE director_calls SET closed = coalesce(closed, now_ms())"
        " WHERE tournament = %s AND id = %s AND (%s OR player = %s)",
        (tournament.id, id, closer in tournament.directors, closer),
    )
    if not closed.rowcount:
        raise NotAllowed("there is no such call that you could close")
    settle(connection, TOURNAMENTS.stream(tournament.id), _NOTICE, occasion=id)


def close_about(connection: Connection, game: str, message: str) -> None:
    """The calls that the platform made with this message, once their cause is gone."""
    closed = connection.execute(
        "UPDATE director_calls SET closed = now_ms()"
        " WHERE game = %s AND message = %s AND closed IS NULL RETURNING tournament, id",
        (game, message),
    )
    for tournament, id in closed.fetchall():
        settle(connection, TOURNAMENTS.stream(tournament), _NOTICE, occasion=id)


def redact(
    connection: Connection,
    tournaments: Sequence[str],
    edit: Callable[[str], str],
    only_games: Sequence[str] | None = None,
) -> None:
    """Pass the message of every call in these tournaments through `edit`."""
    rows = connection.execute(
        "SELECT id, game, message FROM director_calls WHERE tournament = ANY(%s)",
        (list(tournaments),),
    )
    for id, game, text in rows.fetchall():
        is_chosen = only_games is None or game in only_games
        if is_chosen and text and (edited := edit(text)) != text:
            connection.execute("UPDATE director_calls SET message = %s WHERE id = %s", (edited, id))
