"""SQL that is lent to the live pages."""


def unread_sql(player: str, at_most: int) -> str:
    """A row of how many notices are `unread`, and the id of the `latest`."""
    return (
        "(SELECT count(*) AS unread, max(id) AS latest FROM (SELECT id FROM notices"
        f" WHERE player = {player} AND NOT is_read ORDER BY id DESC LIMIT {at_most}) AS newest)"
    )
