"""SQL that is lent to the live pages. A stamp is a value that changes when its subject does."""

_NEWEST = (
    "(SELECT concat(count(*), '.', sum(version), '.', sum(created)) FROM (SELECT version, created"
    " FROM games WHERE status = '{}' ORDER BY created DESC LIMIT 500) AS newest)"
)
# The newest challenges and running games.
LISTS = f"concat_ws('.', {_NEWEST.format('invited')}, {_NEWEST.format('playing')})"


def boards_sql(tournament: str) -> str:
    return f"(SELECT sum(version) FROM games WHERE tournament = {tournament})"


def unfinished_sql(player: str, at_most: int) -> str:
    """A JSON list of the player's newest challenges and running games."""
    seats = " UNION ALL ".join(
        "SELECT stream, created, status, tournament, to_move FROM games"
        f" WHERE {colour} = {player} AND status IN ('invited', 'playing')"
        for colour in ("black", "white")
    )
    return f"""(
        SELECT coalesce(json_agg(json_build_object(
            'id', split_part(stream, '/', 2), 'tournament', tournament,
            'playing', status = 'playing', 'turn', to_move IS NOT DISTINCT FROM {player}
        )), '[]') FROM ({seats} ORDER BY created DESC, stream LIMIT {at_most}) AS newest
    )"""
