"""The routes that tournaments and leagues share: declared once here, and mounted for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from marshmallow import Schema

from wyps._events.connection import Connection
from wyps._services.competitions import commands
from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import CompetitionKind, Fact, State
from wyps._services.competitions.entry import commands as entry
from wyps._services.competitions.leagues import queries as leagues
from wyps._services.competitions.leagues.commands import LEAGUE
from wyps._services.competitions.summaries import Summary
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.competitions.tournaments.commands import TOURNAMENT, add_playoff
from wyps._services.core.backend import Transaction
from wyps._services.core.streams import Replayed, StreamKind
from wyps._services.web.api.mounting import Mountable
from wyps._services.web.http.context import backend, id_for_new
from wyps._services.web.http.routes import IDEMPOTENCY_KEY, Routes
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas import competitions as schemas
from wyps._services.web.schemas.entry import JoinSchema
from wyps._services.web.schemas.leagues import LeagueChangeSchema, LeagueSchema, NewLeagueSchema
from wyps._services.web.schemas.tournaments import (
    NewTournamentSchema,
    TermsChangeSchema,
    TournamentSchema,
)

Body = dict[str, Any]


@dataclass(frozen=True)
class Resource(Mountable, Generic[State, Fact]):
    """A kind of competition as the API serves it."""

    kind: CompetitionKind[State, Fact]
    view_of: Callable[[Connection, Replayed[State]], Summary]
    answer: type[Schema]
    new_terms: type[Schema]
    changed_terms: type[Schema]
    operation_ids: Mapping[str, str]

    @property
    def streams(self) -> StreamKind[Any, Any]:
        return self.kind.streams

    def changed(self, command: Callable[[Transaction], Replayed[State]]) -> Summary:
        """Commit the command, and answer with the version that it made."""
        competition = backend().transact(command)
        with backend().connection() as connection:
            return self.view_of(connection, competition)

    def directed(
        self,
        caller: str,
        id: str,
        body: Body,
        decision: Callable[[Transaction, State, Act], Sequence[Fact]],
    ) -> Summary:
        def command(transaction: Transaction) -> Replayed[State]:
            def decide(competition: State, act: Act) -> Sequence[Fact]:
                return decision(transaction, competition, act)

            return commands.direct(transaction, self.kind, id, caller, body.get("reason"), decide)

        return self.changed(command)


TOURNAMENTS = Resource(
    TOURNAMENT,
    tournaments.view_of,
    TournamentSchema,
    NewTournamentSchema,
    TermsChangeSchema,
    operation_ids={},
)
LEAGUES = Resource(
    LEAGUE,
    leagues.view_of,
    LeagueSchema,
    NewLeagueSchema,
    LeagueChangeSchema,
    operation_ids={
        "name_co_directors": "name_league_co_directors",
        "admit_player": "admit_member",
        "remove_player": "remove_member",
    },
)
RESOURCES: tuple[Resource[Any, Any], ...] = (TOURNAMENTS, LEAGUES)


def mount_creating_and_joining(routes: Routes, resource: Resource[State, Fact]) -> None:
    kind = resource.kind

    @resource.route(
        routes,
        "POST",
        status=201,
        body=resource.new_terms,
        signed_in=True,
        limits=[HEAVY_WRITES],
        parameters=[IDEMPOTENCY_KEY],
    )
    def create_competition(caller: str, body: Body) -> Summary:
        """Create one. The caller directs it, and plays only by joining."""
        id, bots = id_for_new(caller), body.pop("players", [])
        playoff = body.pop("playoff", None)

        def create(transaction: Transaction) -> Replayed[Any]:
            is_new = playoff and not kind.streams.find(transaction.begin(), id)
            created = commands.create(transaction, kind, id, caller, body, bots)
            return add_playoff(transaction, id, caller, playoff) if is_new else created

        return resource.changed(create)

    @resource.writing(routes, "POST /join", JoinSchema)
    def join_competition(caller: str, id: str, body: Body) -> Summary:
        """Enter, or come back.

        In a running Swiss you play from the next round, and in a league that has begun you start
        next season at the bottom.
        """
        return resource.changed(lambda t: entry.join(t, kind, id, caller, body.get("code")))


def mount_directing(routes: Routes, resource: Resource[State, Fact]) -> None:
    kind = resource.kind

    @resource.writing(routes, "PATCH", resource.changed_terms)
    def change_competition(caller: str, id: str, body: Body) -> Summary:
        """Change the terms. A league's apply from its next season."""
        return resource.changed(lambda t: commands.change_terms(t, kind, id, caller, **body))

    @resource.writing(routes, "PUT /co-directors", schemas.DirectorsSchema)
    def name_co_directors(caller: str, id: str, body: Body) -> Summary:
        """Name the co-directors, who can do everything but this, in a league's divisions too."""
        reason, names = body.get("reason"), body["players"]
        return resource.changed(
            lambda t: commands.name_directors(t, kind, id, caller, reason, names)
        )

    @resource.writing(routes, "POST /invite", schemas.InvitationsSchema, limits=[HEAVY_WRITES])
    def invite_to_competition(caller: str, id: str, body: Body) -> Summary:
        """Invite players. They get a notice, and need neither approval nor a fitting rating."""
        reason, names = body.get("reason"), body["players"]
        return resource.changed(lambda t: entry.invite(t, kind, id, caller, reason, names))

    @resource.writing(routes, "POST /uninvite", schemas.PlayerActSchema)
    def uninvite_from_competition(caller: str, id: str, body: Body) -> Summary:
        """Take back the invitation of a player who has not entered."""
        reason, name = body.get("reason"), body["player"]
        return resource.changed(lambda t: entry.take_back(t, kind, id, caller, reason, name))

    @resource.writing(routes, "POST /admit", schemas.PlayerActSchema)
    def admit_player(caller: str, id: str, body: Body) -> Summary:
        """Approve an entry, or take back a player who was put out: in a league, next season."""
        reason, name = body.get("reason"), body["player"]
        return resource.changed(lambda t: commands.admit(t, kind, id, caller, reason, name))

    @resource.writing(routes, "POST /remove", schemas.RemovalSchema)
    def remove_player(caller: str, id: str, body: Body) -> Summary:
        """Refuse an entry or remove a player. Their running games are forfeited."""
        reason, name = body["reason"], body["player"]
        return resource.changed(lambda t: commands.remove(t, kind, id, caller, reason, name))

    @resource.writing(routes, "POST /cancel", schemas.RulingSchema)
    def cancel_competition(caller: str, id: str, body: Body) -> Summary:
        """End it now, and its games with no result. To end a league later, set `seasons`."""
        return resource.directed(
            caller, id, body, lambda _, competition, act: kind.decisions.cancel(competition, act)
        )
