"""Routes for calendars, each as iCalendar and as JSON, and for a club's feed of results."""

from collections.abc import Callable
from functools import lru_cache
from typing import get_args

from flask import Response
from marshmallow import Schema, fields

from wyps._events.connection import Connection
from wyps._services.clubs import queries as clubs
from wyps._services.competitions import finished
from wyps._services.competitions.calendar import queries
from wyps._services.competitions.calendar.entries import Entry, Kind, Status
from wyps._services.competitions.leagues import queries as leagues
from wyps._services.competitions.series import queries as series
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.competitions.tournaments.stages import queries as stages
from wyps._services.core.threads import off_the_event_loop
from wyps._services.players import queries as players
from wyps._services.web.feeds import atom, ical
from wyps._services.web.http.context import backend, site
from wyps._services.web.http.downloads import UNCHANGED, a_file, unless_unchanged
from wyps._services.web.http.fields import Time, about, one_of
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import FEEDS

route = Routes("feeds", "Calendars and results, to subscribe to or to show.")

# A calendar's name and its entries.
Dated = tuple[str, list[Entry]]


class CalendarEntrySchema(Schema):
    id = fields.String(required=True, metadata=about("It stays the same when the entry moves."))
    kind = one_of(get_args(Kind), required=True)
    title = fields.String(required=True)
    starts_at = Time(required=True)
    ends_at = Time(required=True, allow_none=True, metadata=about("Null if the terms do not say."))
    all_day = fields.Boolean(required=True, metadata=about("Only the days are known."))
    status = one_of(
        get_args(Status),
        required=True,
        metadata=about("`tentative` for a coming edition, or a round of the next season."),
    )
    sequence = fields.Integer(required=True, metadata=about("It rises with each change."))
    changed_at = Time(required=True)
    tournament = fields.String(required=True, allow_none=True)
    league = fields.String(required=True, allow_none=True)


class CalendarSchema(Schema):
    name = fields.String(required=True)
    items = fields.List(
        fields.Nested(CalendarEntrySchema),
        required=True,
        metadata=about(f"In order of time: the {queries.MOST_ENTRIES} nearest to today."),
    )


@lru_cache(maxsize=32)
def _written(name: str, entries: tuple[Entry, ...], site: str) -> bytes:
    """The longest takes a tenth of a second, and many programs send no ETag."""
    return off_the_event_loop(lambda: ical.written(name, entries, site))


def _calendar(path: str) -> Callable[[Callable[..., Dated]], Callable[..., Dated]]:
    """Declares both routes. The function's name and docstring become part of theirs."""

    def declare(find: Callable[..., Dated]) -> Callable[..., Dated]:
        def read(arguments: dict[str, str]) -> Dated:
            with backend().connection() as connection:
                return find(connection, **arguments)

        def as_json(**arguments: str) -> dict[str, object]:
            name, entries = read(arguments)
            return {"name": name, "items": entries}

        def as_feed(**arguments: str) -> Response:
            name, entries = read(arguments)
            shown = name, tuple(entries), site()
            return unless_unchanged(shown, lambda: _written(*shown), ical.MEDIA_TYPE)

        as_json.__name__, as_json.__doc__ = f"get_{find.__name__}", f"List {find.__doc__}"
        as_feed.__name__ = f"download_{find.__name__}"
        as_feed.__doc__ = f"Subscribe, in iCalendar, to {find.__doc__}"
        route(f"GET {path}/calendar", CalendarSchema, limits=[FEEDS])(as_json)
        file = a_file(ical.MEDIA_TYPE)
        route(f"GET {path}/calendar.ics", None, responses=file, also=UNCHANGED, limits=[FEEDS])(
            as_feed
        )
        return find

    return declare


@_calendar("/tournaments/<id>")
def tournament_calendar(connection: Connection, id: str) -> Dated:
    """a tournament's start, timetabled rounds and deadline, and those of its later editions."""
    return tournaments.heading(connection, id)["name"], queries.of_tournament(connection, id)


@_calendar("/championships/<id>")
def championship_calendar(connection: Connection, id: str) -> Dated:
    """the dates of all the stages of a championship."""
    return stages.read(connection, id)["name"], queries.of_tournament(connection, id)


@_calendar("/leagues/<id>")
def league_calendar(connection: Connection, id: str) -> Dated:
    """the start, timetabled rounds and deadline of each of a league's seasons."""
    return leagues.read(connection, id)["name"], queries.of_league(connection, id)


@_calendar("/series/<id>")
def series_calendar(connection: Connection, id: str) -> Dated:
    """the dates of a series' tournaments, and the coming editions of those that it follows."""
    found = series.read(connection, id)
    return found["name"], queries.of_series(connection, found)


@_calendar("/players/<name>")
def player_calendar(connection: Connection, name: str) -> Dated:
    """the dates of the competitions that a player is in or directs, but for unlisted ones."""
    player = players.profile(connection, name)
    return f"{player['name']} on WYPS", queries.of_player(connection, player["id"])


@_calendar("/clubs/<id>")
def club_calendar(connection: Connection, id: str) -> Dated:
    """the dates of a club's competitions, but for unlisted ones."""
    return clubs.read(connection, id)["name"], queries.of_club(connection, id)


@route(
    "GET /clubs/<id>/results.atom",
    None,
    responses=a_file(atom.MEDIA_TYPE),
    also=UNCHANGED,
    limits=[FEEDS],
)
def download_club_results(id: str) -> Response:
    """Subscribe, in Atom, to the top ten of a club's last 20 listed tournaments and series."""
    with backend().connection() as connection:
        club, results = clubs.read(connection, id), finished.of_club(connection, id)
    shown = id, club["name"], club["created_at"], results, site()
    return unless_unchanged(shown, lambda: atom.written(*shown), atom.MEDIA_TYPE)
