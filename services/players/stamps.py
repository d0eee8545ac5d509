"""SQL that is lent to the live pages."""

from wyps._events.connection import Connection

# It changes with every rename, and so with every erasure; and when a moderator hides anything.
NAMES = "(SELECT total FROM renames)"


def outdate_pages(connection: Connection) -> None:
    """As a rename does by its trigger."""
    connection.execute(
        "INSERT INTO renames (total) VALUES (1)"
        " ON CONFLICT (only_row) DO UPDATE SET total = renames.total + 1"
    )


def holder_sql(token_hash: str) -> str:
    """A row of `id`, `name` and `is_guest`, unless the token is revoked or its owner suspended."""
    return (
        "(SELECT players.id, name, is_guest FROM tokens JOIN players ON players.id = player"
        f" WHERE hash = {token_hash} AND revoked IS NULL AND suspended IS NULL)"
    )
