"""Routes for creating, entering and following tournaments."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Response

from wyps._services.competitions.acts import Act, LogLine
from wyps._services.competitions.tournaments import (
    commands,
    entries,
    exports,
    queries,
    terms,
)
from wyps._services.competitions.tournaments.events import TournamentCreated, TournamentFact
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page, PageFilter
from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotFound
from wyps._services.core.streams import Replayed
from wyps._services.lexicons import queries as lexicons
from wyps._services.players import queries as players
from wyps._services.web.http.context import act_of, backend, id_for_new
from wyps._services.web.http.fields import PageQuery, page_schema, require_future
from wyps._services.web.http.routes import IDEMPOTENCY_KEY, STATE_CONFLICT, Routes
from wyps._services.web.limits.declared import DOWNLOADS, HEAVY_WRITES
from wyps._services.web.schemas import tournaments as schemas
from wyps._services.web.schemas.tournaments import TournamentSchema

route = Routes("tournaments", "Creating, entering and following tournaments.")

_EXPORTS = {
    "csv": (exports.as_csv, "text/csv"),
    "xlsx": (exports.as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "trf": (exports.as_trf, "text/plain"),
}


def changed(change: Callable[[Transaction], Replayed[Tournament]]) -> Document:
    tournament = backend().transact(change)
    with backend().connection() as connection:
        return dict(queries.view_of(connection, tournament))


@route(
    "POST /tournaments",
    TournamentSchema,
    status=201,
    body=schemas.NewTournamentSchema,
    signed_in=True,
    parameters=[IDEMPOTENCY_KEY],
    limits=[HEAVY_WRITES],
)
def create_tournament(caller: str, body: dict[str, Any]) -> Document:
    """Create a tournament. The caller directs it, and plays only by joining."""
    id, bots = id_for_new(caller), body.pop("players", [])

    def create(transaction: Transaction) -> Replayed[Tournament]:
        require_future(body, transaction.now)
        name = texts.keep(transaction.connection, body["name"])
        asked = lexicons.with_lexicon_pinned(transaction.connection, body)
        created = TournamentCreated(
            caller, terms.with_defaults(**asked | {"name": name}), act=Act(caller)
        )
        listed = dict.fromkeys(players.house_bots(transaction.connection, bots))
        return commands.create(transaction, id, created, listed)

    return changed(create)


@route(
    "GET /tournaments", page_schema(schemas.TournamentSummarySchema), query=schemas.TournamentsQuery
)
def list_tournaments(query: dict[str, Any]) -> Page[Any]:
    """List tournaments, newest first."""
    with backend().connection() as connection:
        return queries.search(connection, **query)


@route("GET /tournaments/<id>", TournamentSchema)
def get_tournament(id: str) -> Document:
    """Read a tournament, with its rounds and standings."""
    with backend().connection() as connection:
        return dict(queries.read(connection, id))


@route("GET /tournaments/<id>/standings", schemas.TableSchema, query=schemas.RoundQuery)
def get_standings(id: str, query: dict[str, Any]) -> Document:
    """Read the standings after any round, with later corrections to those rounds counted."""
    with backend().connection() as connection:
        return dict(queries.table_after(connection, id, **query))


@route("GET /tournaments/<id>/crosstable", schemas.CrossTableSchema)
def get_cross_table(id: str) -> Document:
    """Read the standings, with every player's result in every round."""
    with backend().connection() as connection:
        return {"rows": queries.cross_table(connection, id)}


@route(
    "GET /tournaments/<id>/export.<format>",
    None,
    responses={
        200: {
            "description": "The file.",
            "content": {media_type: {} for _, media_type in _EXPORTS.values()},
        }
    },
    limits=[DOWNLOADS],
)
def export_tournament(id: str, format: str) -> Response:
    """Download the cross table as `csv` or `xlsx`, or FIDE's report file as `trf`."""
    if format not in _EXPORTS:
        raise NotFound("a tournament can be exported as csv, xlsx or trf")
    write, media_type = _EXPORTS[format]
    with backend().connection() as connection:
        table = queries.results(connection, id)
    disposition = f'attachment; filename="tournament-{table.tournament.id}.{format}"'
    return Response(write(table), mimetype=media_type, headers={"Content-Disposition": disposition})


@route("GET /tournaments/<id>/log", page_schema(schemas.LogEntrySchema), query=PageQuery)
def get_tournament_log(id: str, query: PageFilter) -> Page[LogLine]:
    """List everything that the directors did, oldest first."""
    with backend().connection() as connection:
        return queries.directors_log(connection, id, query)


@route("POST /tournaments/<id>/join", TournamentSchema, signed_in=True, also=STATE_CONFLICT)
def join_tournament(caller: str, id: str) -> Document:
    """Enter a tournament, or come back to it. In a running Swiss you play from the next round."""
    return changed(lambda transaction: commands.join(transaction, id, caller))


@route("POST /tournaments/<id>/withdraw", TournamentSchema, signed_in=True, also=STATE_CONFLICT)
def withdraw_from_tournament(caller: str, id: str) -> Document:
    """Leave a tournament, forfeiting your running games in it."""
    return changed(lambda t: commands.change(t, id, lambda state: entries.withdraw(state, caller)))


def _for_self_or_as_director(
    caller: str,
    id: str,
    body: dict[str, Any],
    decide: Callable[[Tournament, str, Act | None], list[TournamentFact]],
) -> Document:
    def change(transaction: Transaction) -> Replayed[Tournament]:
        player = players.named_in(transaction.connection, body.get("player")) or caller

        def decision(tournament: Tournament) -> list[TournamentFact]:
            act = (
                None
                if player == caller
                else act_of(transaction, caller, body, tournament.directors)
            )
            return decide(tournament, player, act)

        return commands.change(transaction, id, decision)

    return changed(change)


@route(
    "POST /tournaments/<id>/check-in",
    TournamentSchema,
    body=schemas.OnBehalfSchema,
    signed_in=True,
    also=STATE_CONFLICT,
)
def check_in(caller: str, id: str, body: dict[str, Any]) -> Document:
    """Say that you are there to play."""
    return _for_self_or_as_director(caller, id, body, entries.check_in)


@route(
    "POST /tournaments/<id>/skip",
    TournamentSchema,
    body=schemas.SkipSchema,
    signed_in=True,
    also=STATE_CONFLICT,
)
def skip_round(caller: str, id: str, body: dict[str, Any]) -> Document:
    """Sit out a round of a Swiss, for no point."""
    return _for_self_or_as_director(
        caller, id, body, partial(entries.skip, round=body["round"], skipped=body["skipped"])
    )
