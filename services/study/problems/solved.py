"""Which problems a player has solved. It decides nothing, so the player's word is taken."""

from collections.abc import Sequence

from wyps._events.connection import Connection
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor


def mark(connection: Connection, player: str, problems: Sequence[str]) -> list[str]:
    """Gives those of them that are problems of this server."""
    connection.execute(
        "INSERT INTO solved_problems (player, problem)"
        " SELECT %s, id FROM problems WHERE id = ANY(%s) ORDER BY id ON CONFLICT DO NOTHING",
        (player, list(problems)),
    )
    return among(connection, player, problems)


def among(connection: Connection, player: str, problems: Sequence[str]) -> list[str]:
    rows = connection.execute(
        "SELECT problem FROM solved_problems WHERE player = %s AND problem = ANY(%s) ORDER BY 1",
        (player, list(problems)),
    )
    return [problem for (problem,) in rows]


def listed(connection: Connection, player: str, filter: PageFilter) -> Page[dict[str, object]]:
    (after,) = read_cursor(filter["after"], tuple[str]) if "after" in filter else ("",)
    rows = connection.execute(
        "SELECT problem, solved FROM solved_problems WHERE player = %s AND problem > %s"
        " ORDER BY problem LIMIT %s + 1",
        (player, after, filter["limit"]),
    )
    return page_of([({"id": id, "solved_at": time}, id) for id, time in rows], filter["limit"])
