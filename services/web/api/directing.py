"""Routes for a tournament's directors, beyond those of every competition.

Each act is an event with its author and reason.
"""

from collections.abc import Callable
from functools import partial
from typing import Concatenate, ParamSpec

from marshmallow import Schema, fields

from wyps._engine.board import COLOURS
from wyps._services.competitions.acts import Act
from wyps._services.competitions.summaries import Summary
from wyps._services.competitions.tournaments import (
    commands,
    directing,
    finality,
    queries,
    round_replays,
)
from wyps._services.competitions.tournaments.events import Pair, TournamentFact
from wyps._services.competitions.tournaments.stages import commands as stages
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.backend import Transaction
from wyps._services.players import queries as players
from wyps._services.web.api.competitions import TOURNAMENTS, Body, mount_directing
from wyps._services.web.http.context import backend, id_for_new
from wyps._services.web.http.fields import about
from wyps._services.web.http.routes import IDEMPOTENCY_KEY, Routes
from wyps._services.web.schemas import tournaments as schemas
from wyps._services.web.schemas.competitions import ActSchema, RulingSchema

route = Routes("directing", "What only a tournament's directors can do.")

Values = ParamSpec("Values")

director_route = partial(TOURNAMENTS.writing, route)

mount_directing(route, TOURNAMENTS)


class CorrectionWarningsSchema(Schema):
    warnings = fields.List(
        fields.String(), metadata=about("What a correction can no longer change, a sentence each.")
    )


class CorrectedTournamentSchema(CorrectionWarningsSchema, schemas.TournamentSchema):
    pass


def warnings_about(id: str, game: str) -> dict[str, object]:
    with backend().connection() as connection:
        return {"warnings": queries.warnings_about(connection, id, [game]).get(game, [])}


def _decided(
    caller: str,
    id: str,
    body: Body,
    decision: Callable[Concatenate[Tournament, Act, Values], list[TournamentFact]],
    *values: Values.args,
    **named: Values.kwargs,
) -> Summary:
    """For a decision that needs nothing from the database."""
    return TOURNAMENTS.directed(
        caller, id, body, lambda _, tournament, act: decision(tournament, act, *values, **named)
    )


@director_route("POST /start", ActSchema)
def start_tournament(caller: str, id: str, body: Body) -> Summary:
    """Start now. A worker pairs the first round."""
    return TOURNAMENTS.directed(caller, id, body, stages.start)


@director_route("POST /forbid", schemas.ForbidSchema)
def forbid_pair(caller: str, id: str, body: Body) -> Summary:
    """Keep two players from meeting in a Swiss."""

    def decide(transaction: Transaction, tournament: Tournament, act: Act) -> list[TournamentFact]:
        first, second = players.ids_of(transaction.begin(), body["players"])
        return directing.forbid(tournament, act, (first, second), body["forbidden"])

    return TOURNAMENTS.directed(caller, id, body, decide)


def _pairs(transaction: Transaction, body: Body) -> list[Pair]:
    id_of = partial(players.named_in, transaction.begin())
    return [Pair(id_of(seats["black"]) or "", id_of(seats["white"])) for seats in body["pairings"]]


@director_route("PUT /pairings", schemas.NewPairingsSchema)
def change_pairings(caller: str, id: str, body: Body) -> Summary:
    """Replace the pairings that are waiting for review."""

    def decide(transaction: Transaction, tournament: Tournament, act: Act) -> list[TournamentFact]:
        return directing.change_pairings(tournament, act, _pairs(transaction, body))

    return TOURNAMENTS.directed(caller, id, body, decide)


@director_route("POST /pairings/approve", schemas.ApprovalSchema)
def approve_pairings(caller: str, id: str, body: Body) -> Summary:
    """Let the round that is waiting for review start."""

    def decide(transaction: Transaction, tournament: Tournament, act: Act) -> list[TournamentFact]:
        pairs = _pairs(transaction, body) if "pairings" in body else None
        return directing.approve_pairings(tournament, act, body["round"], body["proposal"], pairs)

    return TOURNAMENTS.directed(caller, id, body, decide)


@director_route("POST /pairings/redo", ActSchema)
def redo_pairings(caller: str, id: str, body: Body) -> Summary:
    """Have the round that is waiting for review paired afresh, from the table as it is now."""
    return _decided(caller, id, body, directing.redo_pairings)


@director_route("POST /pause", ActSchema)
def pause_tournament(caller: str, id: str, body: Body) -> Summary:
    """Start no new round. Running games go on."""
    return _decided(caller, id, body, directing.pause, True)


@director_route("POST /resume", ActSchema)
def resume_tournament(caller: str, id: str, body: Body) -> Summary:
    """End a pause."""
    return _decided(caller, id, body, directing.pause, False)


@director_route("POST /clocks/stop", schemas.ClocksSchema)
def stop_clocks(caller: str, id: str, body: Body) -> Summary:
    """Stop every clock in a round."""
    return _decided(caller, id, body, directing.set_clocks, body["round"], True)


@director_route("POST /clocks/restart", schemas.ClocksSchema)
def restart_clocks(caller: str, id: str, body: Body) -> Summary:
    """Restart them, with exactly the time that was left."""
    return _decided(caller, id, body, directing.set_clocks, body["round"], False)


@director_route("POST /games/<game>/time", schemas.ExtraTimeSchema, parameters=[IDEMPOTENCY_KEY])
def give_time(caller: str, id: str, game: str, body: Body) -> Summary:
    """Give one or both players extra time."""
    colours = [body["colour"]] if body["colour"] else COLOURS
    request = id_for_new(caller)
    return _decided(caller, id, body, directing.give_time, game, colours, body["seconds"], request)


@route("GET /tournaments/<id>/games/<game>/warnings", CorrectionWarningsSchema)
def get_correction_warnings(id: str, game: str) -> dict[str, object]:
    """See first what a correction or an annulment of this game could no longer change."""
    with backend().connection() as connection:
        queries.require_game(connection, id, game)
    return warnings_about(id, game)


@director_route(
    "POST /games/<game>/ruling", schemas.ResultRulingSchema, answer=CorrectedTournamentSchema
)
def rule_on_game(caller: str, id: str, game: str, body: Body) -> dict[str, object]:
    """End a running game with this result, or correct a finished one. Ratings follow."""
    warnings = warnings_about(id, game)
    ruled = TOURNAMENTS.directed(
        caller,
        id,
        body,
        lambda t, state, act: commands.ruling(t, state, act, game, body["winner"], body["forfeit"]),
    )
    return {**ruled, **warnings}


@director_route(
    "POST /games/<game>/annul", schemas.AnnulmentSchema, answer=CorrectedTournamentSchema
)
def annul_game(caller: str, id: str, game: str, body: Body) -> dict[str, object]:
    """Take away a game's result and its rating change, and perhaps have it played again."""
    warnings = warnings_about(id, game)
    annulled = TOURNAMENTS.directed(
        caller,
        id,
        body,
        lambda t, state, act: commands.annulment(t, state, act, game, body["replay"]),
    )
    return {**annulled, **warnings}


@director_route("POST /rounds/<int:round>/replay", RulingSchema)
def replay_round(caller: str, id: str, round: int, body: Body) -> Summary:
    """Annul a round's games and start them again. Later rounds with no move are taken back."""
    return TOURNAMENTS.directed(
        caller, id, body, lambda t, state, act: round_replays.replay(t, state, act, round)
    )


@director_route("POST /final", ActSchema)
def declare_results_final(caller: str, id: str, body: Body) -> Summary:
    """Declare a finished tournament's results final. Only a moderator can change them then."""
    return _decided(caller, id, body, finality.declare_final)
