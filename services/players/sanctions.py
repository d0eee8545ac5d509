"""The sanctions on accounts, which every feature can ask about. `moderation` carries them out."""

from dataclasses import astuple, dataclass
from typing import Literal

from wyps._events.connection import Connection, one
from wyps._services.core.refusals import NotAllowed

Kind = Literal["cheating", "abuse"]

_COLUMNS = "id, player, kind, since, moderator, reason, created, lifted, lifted_by, lifting_reason"


@dataclass(frozen=True)
class Sanction:
    """Players are ids, and reasons are hashes of texts."""

    id: str
    player: str
    kind: Kind
    since: int | None
    moderator: str
    reason: str
    created: int
    lifted: int | None = None
    lifted_by: str | None = None
    lifting_reason: str | None = None


def in_force_sql(player: str, kind: Kind) -> str:
    """Lent to other packages' queries. Name a column called `player` with its table."""
    return (
        f"EXISTS (SELECT FROM sanctions WHERE sanctions.player = {player}"
        f" AND sanctions.kind = '{kind}' AND lifted IS NULL)"
    )


def hides_sql(author: str, written: str) -> str:
    """Lent likewise: whether a sanction for abuse hides what this author wrote at this time.

    Name both columns with their table.
    """
    return (
        f"EXISTS (SELECT FROM sanctions WHERE sanctions.player = {author}"
        f" AND sanctions.kind = 'abuse' AND lifted IS NULL AND coalesce(since, 0) <= {written})"
    )


def is_in_force(connection: Connection, player: str, kind: Kind) -> bool:
    return bool(one(connection.execute(f"SELECT {in_force_sql('%s', kind)}", (player,)))[0])


def require_none(connection: Connection, player: str, kind: Kind, barred: str) -> None:
    if is_in_force(connection, player, kind):
        raise NotAllowed(f"this account has a sanction for {kind}, so it cannot {barred}")


def in_force_among(connection: Connection, players: list[str], kind: Kind) -> dict[str, Sanction]:
    found = _where(connection, "player = ANY(%s) AND kind = %s AND lifted IS NULL", players, kind)
    return {sanction.player: sanction for sanction in found}


def of_player(connection: Connection, player: str) -> list[Sanction]:
    return _where(connection, "player = %s", player)


def in_force(connection: Connection) -> list[Sanction]:
    return _where(connection, "lifted IS NULL")


def find(connection: Connection, id: str) -> Sanction | None:
    return next(iter(_where(connection, "id = %s", id)), None)


def _where(connection: Connection, condition: str, *values: object) -> list[Sanction]:
    """Newest first."""
    query = f"SELECT {_COLUMNS} FROM sanctions WHERE {condition} ORDER BY created DESC, id"
    return [Sanction(*row) for row in connection.execute(query, values)]


def save(connection: Connection, sanction: Sanction) -> None:
    """Store a new one, or that it has been lifted."""
    values = astuple(sanction)
    connection.execute(
        f"INSERT INTO sanctions ({_COLUMNS}) VALUES ({', '.join(['%s'] * len(values))})"
        " ON CONFLICT (id) DO UPDATE SET lifted = excluded.lifted,"
        " lifted_by = excluded.lifted_by, lifting_reason = excluded.lifting_reason",
        values,
    )
