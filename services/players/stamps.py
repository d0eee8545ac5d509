"""SQL that is lent to the live pages."""

# It changes with every rename, and so with every erasure.
NAMES = "(SELECT total FROM renames)"


def holder_sql(token_hash: str) -> str:
    """A row of `id`, `name` and `is_guest`, unless the token is revoked or its owner suspended."""
    return (
        "(SELECT players.id, name, is_guest FROM tokens JOIN players ON players.id = player"
        f" WHERE hash = {token_hash} AND revoked IS NULL AND suspended IS NULL)"
    )
