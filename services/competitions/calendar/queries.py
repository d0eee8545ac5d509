"""Calendars: the entries of a competition, or of all that belong to someone."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from operator import itemgetter
from typing import Any

from wyps._events import search
from wyps._events.connection import Connection, now
from wyps._services.competitions.calendar import entries
from wyps._services.competitions.calendar.entries import Entry
from wyps._services.competitions.leagues import fixtures
from wyps._services.competitions.leagues.projection import PROJECTION as LEAGUE_ROWS
from wyps._services.competitions.series.views import SeriesView
from wyps._services.competitions.tournaments import recurrence
from wyps._services.competitions.tournaments.projection import PROJECTION as TOURNAMENT_ROWS
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core import texts
from wyps._services.core.projection import Document, Projection

MOST_ENTRIES = 500
_MOST_COMPETITIONS = 200

_LISTED = "NOT unlisted"
# A league's own entries cover its divisions' dates.
_NO_DIVISION = "league IS NULL"
_DIRECTS = "directors @> ARRAY[%(player)s]"
# Someone who withdraws from a running tournament stays in its table.
_PLAYS = (
    "entrants @> ARRAY[%(player)s] AND CASE WHEN status = 'playing' THEN"
    " (document -> 'entrants')::jsonb @> jsonb_build_array("
    "jsonb_build_object('name', %(player)s::text, 'status', 'entered')) ELSE true END"
)
# Someone who leaves a league after its season is no member, and still has its rounds to play.
_PLAYS_IT_OUT = (
    f"stream IN (SELECT 'league/' || league FROM tournaments WHERE status = 'playing' AND {_PLAYS})"
)


def of_tournament(connection: Connection, id: str) -> list[Entry]:
    """With its other stages, and its later editions, so that one subscription is enough."""
    editions = [TOURNAMENT_ROWS.read(connection, id)]
    # Whoever has the address of an unlisted one is led to the next by its page too.
    shown = "true" if editions[0]["unlisted"] else _LISTED
    while editions[-1]["repeat"] and editions[-1]["status"] != "open":
        chain = accumulate(
            range(_MOST_COMPETITIONS),
            lambda id, _: recurrence.next_id(id),
            initial=editions[-1]["id"],
        )
        if not (later := _tournaments_among(connection, list(chain)[1:], shown)):
            break
        editions = [*editions, *sorted(later, key=itemgetter("edition"))][-_MOST_COMPETITIONS:]
    return _calendar(connection, _with_stages(connection, editions, shown), [])


def of_series(connection: Connection, series: SeriesView) -> list[Entry]:
    """Its tournaments, and those of their coming editions that it will count."""
    counted = [each["id"] for each in series["tournaments"]]
    followed = [each["id"] for each in series["following"] if series["status"] == "playing"]

    def belongs(entry: Entry) -> bool:
        if entry.status != "tentative":
            return entry.tournament in stages
        is_too_late = series["until"] and entry.starts_at > series["until"]
        return entry.tournament in followed and not is_too_late

    shown = "true" if series["unlisted"] else _LISTED
    found = _with_stages(connection, _tournaments_among(connection, counted, shown), shown)
    stages = {each["id"] for each in found}
    found += _tournaments_among(connection, [id for id in followed if id not in stages], shown)
    return list(filter(belongs, _calendar(connection, found, [])))


def of_league(connection: Connection, id: str) -> list[Entry]:
    return _calendar(connection, [], [LEAGUE_ROWS.read(connection, id)])


def of_player(connection: Connection, player: str) -> list[Entry]:
    """What they play in or direct, as anyone may know it."""
    in_tournaments = f"{_NO_DIVISION} AND {_LISTED} AND ({_DIRECTS} OR {_PLAYS})"
    in_leagues = f"{_LISTED} AND ({_DIRECTS} OR members @> ARRAY[%(player)s] OR {_PLAYS_IT_OUT})"
    return _calendar(
        connection,
        _found(connection, TOURNAMENT_ROWS, "summary", in_tournaments, {"player": player}),
        _found(connection, LEAGUE_ROWS, "document", in_leagues, {"player": player}),
    )


def of_club(connection: Connection, club: str, unlisted_too: bool = False) -> list[Entry]:
    hosted = f"club = %(club)s AND {'true' if unlisted_too else _LISTED}"
    values = {"club": club}
    return _calendar(
        connection,
        _found(connection, TOURNAMENT_ROWS, "summary", f"{hosted} AND {_NO_DIVISION}", values),
        _found(connection, LEAGUE_ROWS, "document", hosted, values),
    )


def _tournaments_among(connection: Connection, ids: Sequence[str], shown: str) -> list[Document]:
    streams = {"streams": list(map(TOURNAMENTS.stream, ids))}
    condition = f"stream = ANY(%(streams)s) AND {shown}"
    return _found(connection, TOURNAMENT_ROWS, "summary", condition, streams)


def _with_stages(connection: Connection, tournaments: list[Document], shown: str) -> list[Document]:
    """With the rest of any championship that one of them is in."""
    values = {"championships": [t["championship"] for t in tournaments if t["championship"]]}
    condition = f"championship = ANY(%(championships)s) AND {shown}"
    stages = _found(connection, TOURNAMENT_ROWS, "summary", condition, values)
    return list({each["id"]: each for each in (*stages, *tournaments)}.values())


def _found(
    connection: Connection,
    rows: Projection[Any],
    column: str,
    condition: str,
    values: Mapping[str, object],
) -> list[Document]:
    """Those that are not over, and then the newest."""
    found = connection.execute(
        f"SELECT {rows.served_sql(column)}, version FROM {rows.table} WHERE {condition}"
        f" ORDER BY status IN ('finished', 'cancelled'), created DESC LIMIT {_MOST_COMPETITIONS}",
        values,
    ).fetchall()
    shown = rows.in_shape(connection, [served for served, _ in found], itemgetter(column))
    return [{**each, "version": version} for each, (_, version) in zip(shown, found, strict=True)]


def _calendar(
    connection: Connection, tournaments: Sequence[Document], leagues: Sequence[Document]
) -> list[Entry]:
    """In order of time. If there are too many, the furthest from today are left out."""
    found: list[Entry] = []
    for summary, changes in _named(
        connection, TOURNAMENT_ROWS, tournaments, entries.TOURNAMENT_CHANGES
    ):
        found += entries.of_tournament(summary, changes)
        if summary["repeat"] and summary["status"] == "open":
            state = TOURNAMENTS.load(connection, summary["id"]).state
            found += entries.of_coming_editions(state, summary, changes)
    for league, changes in _named(connection, LEAGUE_ROWS, leagues, entries.LEAGUE_CHANGES):
        found += entries.of_league(league, changes, _expected_rounds(connection, league))
    # While projections lag, an edition can be listed both as expected and as created.
    once = {entry.id: entry for entry in sorted(found, key=lambda entry: entry.sequence)}
    today = now(connection)
    nearest = sorted(once.values(), key=lambda entry: abs(entry.starts_at - today))[:MOST_ENTRIES]
    return sorted(nearest, key=lambda entry: (entry.starts_at, entry.id))


def _expected_rounds(connection: Connection, league: Document) -> list[int | None]:
    """Of the next season. A weekly rule gives dates only once the season has one."""
    if league["status"] not in ("open", "between-seasons"):
        return []
    if not (league["next_season_at"] and league["round_days"]):
        return list(league["round_starts"])
    return [round["starts_at"] for round in fixtures.read(connection, league["id"])["rounds"]]


def _named(
    connection: Connection,
    rows: Projection[Any],
    competitions: Sequence[Document],
    types: Sequence[str],
) -> Iterator[tuple[Document, list[tuple[str, int]]]]:
    """Each with its name, and its changes up to the version that its dates are from."""
    names = texts.read(connection, (each["name"] for each in competitions))
    heads = {rows.kind.stream(each["id"]): each["version"] for each in competitions}
    changes = search.times_of(connection, heads, types)
    for each in competitions:
        yield {**each, "name": names.get(each["name"], "")}, changes[rows.kind.stream(each["id"])]
