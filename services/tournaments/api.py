"""Routes for tournaments."""

from collections.abc import Callable
from typing import Any

from services.core import texts
from services.core.backend import Transaction
from services.core.paging import Page
from services.core.projection import Document
from services.core.refusals import Invalid
from services.core.streams import Replayed
from services.games import decide as game_rules
from services.games.events import TimeControl
from services.http.context import backend, id_for_new
from services.http.fields import page_schema
from services.http.routes import IDEMPOTENCY_KEY, Routes
from services.players import commands as players
from services.players.names import is_house
from services.tournaments import commands, projection, schemas
from services.tournaments.events import TournamentCreated
from services.tournaments.projection import PROJECTION
from services.tournaments.state import Tournament

route = Routes("tournaments", "Entering, running and following tournaments.")

DEFAULT_CLOCK = TimeControl(initial=15 * 60_000, increment=10_000)


def _changed(change: Callable[[Transaction], Replayed[Tournament]]) -> Document:
    tournament = backend().transact(change)
    with backend().connection() as connection:
        return projection.named(connection, PROJECTION.document(tournament))


@route(
    "POST /tournaments",
    schemas.TournamentSchema,
    status=201,
    body=schemas.NewTournamentSchema,
    signed_in=True,
    parameters=[IDEMPOTENCY_KEY],
)
def create_tournament(caller: str, body: dict[str, Any]) -> Document:
    """Create a tournament. The caller directs it, and plays only by joining."""
    id = id_for_new(caller)
    game_rules.create(body["variant"], body["size"], caller, None, rated=True, clock=None)

    def create(transaction: Transaction) -> Replayed[Tournament]:
        connection = transaction.connection
        bots = [players.id_of(connection, name, missing=Invalid) for name in body["players"]]
        if not all(map(is_house, bots)):
            raise Invalid("players: only house bots can be entered here; people join by themselves")

        def terms() -> TournamentCreated:
            return TournamentCreated(
                texts.keep(connection, body["name"]),
                caller,
                body["format"],
                body["variant"],
                body["size"],
                body["rated"],
                body["clock"] or DEFAULT_CLOCK,
                body["cycles"],
            )

        return commands.create(transaction, id, terms, bots)

    return _changed(create)


@route(
    "GET /tournaments",
    page_schema(schemas.TournamentSummarySchema),
    query=schemas.TournamentsQuery,
)
def list_tournaments(query: dict[str, Any]) -> Page:
    """List tournaments, newest first."""
    with backend().connection() as connection:
        return projection.search(connection, query)


@route("GET /tournaments/<id>", schemas.TournamentSchema)
def get_tournament(id: str) -> Document:
    """Read a tournament, with its rounds and standings."""
    with backend().connection() as connection:
        return projection.named(connection, PROJECTION.read(connection, id))


@route("POST /tournaments/<id>/join", schemas.TournamentSchema, signed_in=True)
def join_tournament(caller: str, id: str) -> Document:
    """Enter a tournament."""
    return _changed(lambda transaction: commands.join(transaction, id, caller))


@route("POST /tournaments/<id>/withdraw", schemas.TournamentSchema, signed_in=True)
def withdraw_from_tournament(caller: str, id: str) -> Document:
    """Leave a tournament, forfeiting your games in it that are not finished."""
    return _changed(lambda transaction: commands.withdraw(transaction, id, caller))


@route("POST /tournaments/<id>/start", schemas.TournamentSchema, signed_in=True)
def start_tournament(caller: str, id: str) -> Document:
    """Start your tournament. A worker pairs the first round."""
    return _changed(lambda transaction: commands.start(transaction, id, caller))
