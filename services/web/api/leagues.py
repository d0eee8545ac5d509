"""Routes for leagues. A division is a tournament, and its games are ruled on there."""

from collections.abc import Callable, Sequence
from typing import Any

from marshmallow import Schema

from wyps._services.competitions.acts import Act, LogLine
from wyps._services.competitions.leagues import commands, decide, queries
from wyps._services.competitions.leagues.events import LeagueCreated, LeagueFact
from wyps._services.competitions.leagues.state import League
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page, PageFilter
from wyps._services.core.projection import Document
from wyps._services.lexicons import queries as lexicons
from wyps._services.players import queries as players
from wyps._services.web.http.context import act_of, backend, id_for_new
from wyps._services.web.http.fields import PageQuery, page_schema, require_future
from wyps._services.web.http.routes import IDEMPOTENCY_KEY, STATE_CONFLICT, Routes, View
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas import leagues as schemas
from wyps._services.web.schemas import tournaments as shared

route = Routes("leagues", "Seasons of divisions, with promotion and relegation.")

Body = dict[str, Any]


def _writing(address: str, body: type[Schema] | None = None) -> Callable[[View], View]:
    method, _, path = address.partition(" ")
    full = f"{method} /leagues/<id>{path}"
    return route(full, schemas.LeagueSchema, body=body, signed_in=True, also=STATE_CONFLICT)


def _changed(id: str, decision: Callable[[Transaction, League], Sequence[LeagueFact]]) -> Document:
    backend().transact(lambda t: commands.change(t, id, lambda league: decision(t, league)))
    return get_league(id)


def _direct(
    caller: str,
    id: str,
    body: Body,
    decision: Callable[[Transaction, League, Act], list[LeagueFact]],
) -> Document:
    return _changed(
        id, lambda t, league: decision(t, league, act_of(t, caller, body, league.directors))
    )


@route(
    "POST /leagues",
    schemas.LeagueSchema,
    status=201,
    body=schemas.NewLeagueSchema,
    signed_in=True,
    parameters=[IDEMPOTENCY_KEY],
    limits=[HEAVY_WRITES],
)
def create_league(caller: str, body: Body) -> Document:
    """Create a league. The caller directs it, and plays only by joining."""
    id, bots = id_for_new(caller), body.pop("players", [])

    def create(transaction: Transaction) -> None:
        require_future(body, transaction.now)
        name = texts.keep(transaction.connection, body["name"])
        asked = lexicons.with_lexicon_pinned(transaction.connection, body)
        created = LeagueCreated(decide.with_defaults(**asked | {"name": name}), Act(caller))
        commands.create(
            transaction,
            id,
            created,
            dict.fromkeys(players.house_bots(transaction.connection, bots)),
        )

    backend().transact(create)
    return get_league(id)


@route("GET /leagues", page_schema(schemas.LeagueSummarySchema), query=schemas.LeaguesQuery)
def list_leagues(query: dict[str, Any]) -> Page[Any]:
    """List leagues, newest first."""
    with backend().connection() as connection:
        return queries.search(connection, **query)


@route("GET /leagues/<id>", schemas.LeagueSchema)
def get_league(id: str) -> Document:
    """Read a league, with its seasons and the latest tables."""
    with backend().connection() as connection:
        return dict(queries.read(connection, id))


@route("GET /leagues/<id>/log", page_schema(shared.LogEntrySchema), query=PageQuery)
def get_league_log(id: str, query: PageFilter) -> Page[LogLine]:
    """List everything that the directors did, oldest first."""
    with backend().connection() as connection:
        return queries.directors_log(connection, id, query)


@_writing("POST /join")
def join_league(caller: str, id: str) -> Document:
    """Join. Once the league has begun, you start next season at the bottom."""

    def join(transaction: Transaction, league: League) -> list[LeagueFact]:
        rating = commands.rating_in(transaction, league, caller)
        return decide.join(league, caller, rating, players.is_bot(transaction.connection, caller))

    return _changed(id, join)


@_writing("POST /confirm")
def confirm_next_season(caller: str, id: str) -> Document:
    """Stay for the next season, even if you make no move in this one."""
    return _changed(id, lambda _, league: decide.confirm(league, caller))


@_writing("POST /withdraw", schemas.LeavingSchema)
def withdraw_from_league(caller: str, id: str, body: Body) -> Document:
    """Leave, forfeiting your games unless you choose `after_season`."""
    backend().transact(
        lambda t: commands.withdraw(t, id, caller, after_season=body["after_season"])
    )
    return get_league(id)


@_writing("PATCH", schemas.LeagueChangeSchema)
def change_league(caller: str, id: str, body: Body) -> Document:
    """Change the terms, from the next season on."""

    def change(transaction: Transaction, league: League, act: Act) -> list[LeagueFact]:
        changes = texts.with_name_kept(transaction.connection, body, league.terms.name)
        require_future(changes, transaction.now, unless=league.terms.starts_at)
        return decide.change_terms(league, act, changes)

    return _direct(caller, id, body, change)


@_writing("PUT /seeding", schemas.SeedingSchema)
def seed_league(caller: str, id: str, body: Body) -> Document:
    """Seed the first season by hand. The divisions are filled from the top in this order."""
    return _direct(
        caller,
        id,
        body,
        lambda t, league, act: decide.seed_by_hand(
            league, act, players.ids_of(t.connection, body["players"])
        ),
    )


@_writing("POST /start", schemas.SeasonStartSchema)
def start_league(caller: str, id: str, body: Body) -> Document:
    """Start the first season, or cut a break short. A worker makes the divisions."""
    return _direct(
        caller, id, body, lambda _, league, act: decide.order_start(league, act, body["season"])
    )


@_writing("PUT /co-directors", shared.DirectorsSchema)
def name_league_co_directors(caller: str, id: str, body: Body) -> Document:
    """Name the co-directors of the league and all its divisions."""
    return _direct(
        caller,
        id,
        body,
        lambda t, league, act: decide.name_directors(
            league, act, players.ids_of(t.connection, body["players"])
        ),
    )


@_writing("POST /remove", shared.RemovalSchema)
def remove_member(caller: str, id: str, body: Body) -> Document:
    """Remove a member. Their running games are forfeited."""
    return _direct(
        caller,
        id,
        body,
        lambda t, league, act: decide.remove(
            league, act, *players.ids_of(t.connection, [body["player"]])
        ),
    )


@_writing("POST /admit", shared.PlayerActSchema)
def admit_member(caller: str, id: str, body: Body) -> Document:
    """Take back a player who was removed or dropped, from the next season."""

    def admit(transaction: Transaction, league: League, act: Act) -> list[LeagueFact]:
        (player,) = players.ids_of(transaction.connection, [body["player"]])
        return decide.admit(league, act, player, commands.rating_in(transaction, league, player))

    return _direct(caller, id, body, admit)


@_writing("POST /cancel", shared.RulingSchema)
def cancel_league(caller: str, id: str, body: Body) -> Document:
    """End the league now, and its running games with no result. To end it later, set `seasons`."""
    return _direct(caller, id, body, lambda _, league, act: decide.cancel(league, act))
