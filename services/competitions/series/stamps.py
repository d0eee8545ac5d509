"""SQL that is lent to the live pages, as in `competitions.stamps`."""

from wyps._events.store import version_sql


def series_sql(id: str) -> str:
    """With what it shows of its tournaments. Their results reach it as events of its own."""
    stream = f"'series/' || {id}"
    shown = (
        "(SELECT sum(hashtext(tournaments.summary::text)) FROM series, unnest(watched) AS leg"
        f" JOIN tournaments ON tournaments.stream = 'tournament/' || leg"
        f" WHERE series.stream = {stream})"
    )
    return f"concat({version_sql(stream)}, '/', {shown})"


def links_sql(tournament: str) -> str:
    """The series that a tournament's page links to."""
    return (
        "(SELECT sum(hashtext(summary ->> 'name')) FROM series"
        f" WHERE linked_from @> ARRAY[{tournament}])"
    )
