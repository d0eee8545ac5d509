"""SQL that is lent to the live pages. A stamp is a value that changes when its subject does.

Each argument is an SQL expression for an id.
"""

from wyps._events.search import version_besides_sql
from wyps._events.store import version_sql
from wyps._services.competitions.series.stamps import links_sql
from wyps._services.players import invitations

_TABLES = ("tournaments", "leagues", "series")
_NEWEST = (
    "(SELECT concat(count(*), '.', sum(hashtext(summary::text)))"
    " FROM (SELECT summary FROM {} ORDER BY created DESC LIMIT 200) AS newest)"
)
# What lists show of the newest competitions, which a result does not change.
LISTS = f"concat_ws('.', {', '.join(map(_NEWEST.format, _TABLES))})"


def results_sql(id: str) -> str:
    return version_sql(f"'tournament/' || {id}")


def besides_results_sql(id: str) -> str:
    return version_besides_sql(f"'tournament/' || {id}", "result-recorded")


def tournament_sql(id: str) -> str:
    """The part of its stamp for what its pages show from outside its own stream."""
    stream = f"'tournament/' || {id}"
    above = "coalesce('league/' || league, 'tournament/' || (summary ->> 'entry_list'))"
    parent = f"(SELECT {above} FROM tournaments WHERE tournaments.stream = {stream})"
    parts = (
        invitations.stamp_sql(stream),
        _host("tournaments", stream),
        _announcements(stream),
        _announcements(parent),
    )
    return f"concat({', '.join(parts)}, '/', {_calls(f'tournament = {id}')}, {links_sql(id)})"


def arena_end_sql(id: str) -> str:
    """All of an arena that the page of a running game must hear of."""
    return (
        "(SELECT concat(status, summary ->> 'ends_at', summary ->> 'paused') FROM tournaments"
        f" WHERE tournaments.stream = 'tournament/' || {id})"
    )


def championship_sql(id: str) -> str:
    versions = f"concat(count(*), '.', sum({version_sql('tournaments.stream')}))"
    stages = f"(SELECT {versions} FROM tournaments WHERE championship = {id})"
    return f"concat({results_sql(id)}, '/', {stages})"


def league_sql(id: str) -> str:
    stream = f"'league/' || {id}"
    divisions = (
        f"(SELECT sum({version_sql('tournaments.stream')}) FROM tournaments WHERE league = {id})"
    )
    calls = _calls(
        f"'tournament/' || tournament IN (SELECT stream FROM tournaments WHERE league = {id})"
    )
    own = (
        version_sql(stream),
        invitations.stamp_sql(stream),
        _host("leagues", stream),
        _announcements(stream),
    )
    return f"concat({', '.join(own)}, '/', {divisions}, '/', {calls})"


def calls_sql(game: str) -> str:
    return _calls(f"game = {game}")


def _host(table: str, stream: str) -> str:
    """Who can join depends on who is in its club."""
    version = version_sql(f"'club/' || {table}.club")
    return f"'/', (SELECT {version} FROM {table} WHERE {table}.stream = {stream})"


def _announcements(stream: str) -> str:
    return (
        "'/', (SELECT string_agg(concat(id, pinned), '' ORDER BY id) FROM announcements"
        f" WHERE announcements.stream = {stream})"
    )


def _calls(condition: str) -> str:
    """A stamp is public, so it holds nothing of a message: `xmin` shows that one was changed."""
    return (
        "(SELECT string_agg(concat(id, '.', xmin), ',' ORDER BY id) FROM director_calls"
        f" WHERE {condition} AND closed IS NULL)"
    )


def club_sql(id: str) -> str:
    """With its announcements, and what lists show of its competitions."""
    stream = f"'club/' || {id}"
    hosted = (
        f"(SELECT sum(hashtext(summary::text)) FROM {table} WHERE club = {id})" for table in _TABLES
    )
    parts = (
        version_sql(stream),
        invitations.stamp_sql(stream),
        f"concat({_announcements(stream)})",
        *hosted,
    )
    return f"concat_ws('/', {', '.join(parts)})"
