"""Finding events by what their bodies hold. No other module looks into their stored text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from psycopg import sql

from wyps._events.connection import Connection
from wyps._events.event import Event


def streams_mentioning(connection: Connection, kind: str, value: str) -> list[str]:
    """Those of this kind in which a string equals `value`, an id. It reads all of that kind."""
    rows = connection.execute(
        "SELECT DISTINCT stream FROM events"
        " WHERE stream > %s AND stream < %s AND strpos(canonical, %s) > 0 ORDER BY stream",
        (f"{kind}/", f"{kind}0", f'"{value}"'),
    )
    return [stream for (stream,) in rows.fetchall()]


def named_outside(
    connection: Connection, kinds: Sequence[str], pattern: str, ids: Sequence[str]
) -> set[str]:
    """Those of the ids that any stream of another kind holds or is named after.

    All ids match `pattern`, so that one pass over those streams serves any number of them.
    """
    # The ranges between the kinds that are left out. The last ends after every stream.
    edges = ["", *(f"{kind}{end}" for kind in sorted(kinds) for end in "/0"), "~"]
    found: set[str] = set()
    for after, before in zip(edges[::2], edges[1::2], strict=True) if ids else ():
        rows = connection.execute(
            "SELECT DISTINCT id[1] FROM events, regexp_matches(canonical, %s, 'g') AS id"
            " WHERE stream > %s AND stream < %s AND id[1] IN (SELECT unnest(%s::text[]))",
            (f'["/]({pattern})"', after, before, list(ids)),
        )
        found |= {id for (id,) in rows}
    return found


def fields_in(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Each string in a body, at any depth, with the name of its field."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from fields_in(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from fields_in(item, name)


def by_field(
    connection: Connection, kind: str, field: str, values: Sequence[str]
) -> dict[str, list[Event]]:
    """For each value, the events of this kind of stream that have it in this field, by version.

    The caller's migration must index that field, as `rating_events_by_game` does.
    """
    rows = connection.execute(
        sql.SQL(
            # OFFSET keeps this one look-up in the index for each value, whatever the statistics.
            "SELECT wanted, canonical FROM unnest(%s::text[]) AS wanted, LATERAL ("
            " SELECT version, canonical FROM events WHERE {} AND {} = wanted OFFSET 0"
            ") AS found ORDER BY version"
        ).format(_is_of_kind(kind), _field(field)),
        (list(values),),
    )
    found = defaultdict(list)
    for value, text in rows.fetchall():
        # One that cannot be read fails when its own stream is.
        with suppress(ValueError):
            found[value].append(Event.from_bytes(text.encode()))
    return found


def times_of(
    connection: Connection,
    heads: Mapping[str, int],
    types: Sequence[str],
    latest: int | None = None,
) -> dict[str, list[tuple[str, int]]]:
    """For each stream up to a version, the type and time of its events of these types, in order.

    `latest` keeps only so many of each stream.
    """
    rows = connection.execute(
        "SELECT head.stream, type, (canonical::json ->> 'time')::bigint"
        " FROM unnest(%s::text[], %s::int[]) AS head (stream, version), LATERAL ("
        " SELECT version, type, canonical FROM events WHERE stream = head.stream"
        " AND version <= head.version AND type = ANY(%s) ORDER BY version DESC LIMIT %s"
        ") AS found ORDER BY found.version",
        (list(heads), list(heads.values()), list(types), latest),
    )
    found = defaultdict(list)
    for stream, type, time in rows.fetchall():
        found[stream].append((type, time))
    return found


def count_sql(kind: str, field: str, value: str) -> str:
    """Lent to other queries: how many events `by_field` would find for this SQL expression."""
    query = sql.SQL("(SELECT count(*) FROM events WHERE {} AND {} = {})")
    return query.format(_is_of_kind(kind), _field(field), sql.SQL(value)).as_string()


def version_besides_sql(stream: str, type: str) -> str:
    """Lent likewise: the last version of the stream that is an event of any other type."""
    return (
        f"(SELECT version FROM events WHERE events.stream = {stream} AND type <> '{type}'"
        " ORDER BY version DESC LIMIT 1)"
    )


def dangling(
    connection: Connection, kind: str, field: str, after: str, until: str
) -> list[tuple[str, int]]:
    """In a range, each stream's first event whose `field` is no id of a stream of that name."""
    return connection.execute(
        sql.SQL(
            "SELECT stream, min(version) FROM events WHERE stream > %s AND stream <= %s AND {}"
            " AND (SELECT version FROM events AS named WHERE version = 1 AND stream = %s || ({}))"
            " IS NULL GROUP BY stream"
        ).format(_is_of_kind(kind), _field(field)),
        (after, until, f"{field}/"),
    ).fetchall()


def _is_of_kind(kind: str) -> sql.Composed:
    # Written into the query, or Postgres could not match it to a partial index.
    return sql.SQL("stream LIKE {}").format(f"{kind}/%%")


def _field(name: str) -> sql.Composed:
    return sql.SQL("events.canonical::json #>> {}").format(f"{{body,{name}}}")
