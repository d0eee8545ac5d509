"""What a sanction for cheating has done so far, kept so that lifting it can undo that."""

from dataclasses import dataclass

import msgspec

from wyps._events.connection import Connection
from wyps._services.competitions.tournaments.events import Result


@dataclass(frozen=True)
class Effect:
    """On a game, or on a competition that the player was removed from."""

    stream: str
    # A game's version once it was annulled. None if there was nothing to annul.
    version: int | None = None
    # The result that it had. None if it was still being played.
    result: Result | None = None


def note(connection: Connection, sanction: str, effect: Effect) -> None:
    """One that annulled a game is never replaced by one that did not."""
    connection.execute(
        "INSERT INTO sanction_effects VALUES (%s, %s, %s, %s::json) ON CONFLICT (sanction, stream)"
        " DO UPDATE SET version = excluded.version, result = excluded.result"
        " WHERE excluded.version IS NOT NULL",
        (sanction, effect.stream, effect.version, msgspec.json.encode(effect.result).decode()),
    )


def of(connection: Connection, sanction: str) -> dict[str, Effect]:
    """By stream."""
    rows = connection.execute(
        "SELECT stream, version, result::text FROM sanction_effects WHERE sanction = %s",
        (sanction,),
    )
    return {
        stream: Effect(stream, version, msgspec.json.decode(result, type=Result | None))
        for stream, version, result in rows
    }


def forget(connection: Connection, sanction: str, streams: list[str]) -> None:
    connection.execute(
        "DELETE FROM sanction_effects WHERE sanction = %s AND stream = ANY(%s)", (sanction, streams)
    )


def games_annulled(connection: Connection, sanctions: list[str]) -> dict[str, int]:
    rows = connection.execute(
        "SELECT sanction, count(version) FROM sanction_effects WHERE sanction = ANY(%s) GROUP BY 1",
        (sanctions,),
    )
    return dict(rows.fetchall())
