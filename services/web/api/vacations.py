"""Routes for vacation."""

from typing import Any

from marshmallow import Schema, fields

from wyps._events.connection import now
from wyps._services.core.backend import Transaction
from wyps._services.games.vacations import commands, queries
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import Flag, Seconds, Time, about
from wyps._services.web.http.routes import Routes

route = Routes("vacation", "Stopping your slow clocks while you are away.")

_AUTOMATIC = about("Whether it starts by itself when one of your slow clocks runs out.")


class VacationSchema(Schema):
    away_since = Time(required=True, allow_none=True)
    automatic = fields.Boolean(required=True, metadata=_AUTOMATIC)
    allowance = Seconds(required=True, metadata=about("For each calendar year."))
    left = Seconds(required=True)


class VacationChangeSchema(Schema):
    away = Flag(metadata=about("Start or end a vacation."))
    automatic = Flag(metadata=_AUTOMATIC)


@route("GET /me/vacation", VacationSchema, signed_in=True)
def get_vacation(caller: str) -> queries.VacationView:
    """See whether you are on vacation, and how much is left."""
    with backend().connection() as connection:
        return queries.read(connection, caller, now(connection))


@route(
    "PATCH /me/vacation",
    VacationSchema,
    body=VacationChangeSchema,
    signed_in=True,
    also={409: "The allowance is used up, or you must first move in a game with no time left."},
)
def change_vacation(caller: str, body: dict[str, Any]) -> queries.VacationView:
    """Start or end a vacation, or say whether one may start by itself."""

    def change(transaction: Transaction) -> queries.VacationView:
        if "automatic" in body:
            commands.choose_automatic(transaction, caller, body["automatic"])
        if "away" in body:
            (commands.start if body["away"] else commands.end)(transaction, caller)
        return queries.read(transaction.begin(), caller, transaction.now)

    return backend().transact(change)
