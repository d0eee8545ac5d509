"""Routes for a tournament's directors. Each act is an event with its author and reason."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from marshmallow import Schema

from wyps._engine.board import COLOURS
from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments import commands, directing, entries, progress
from wyps._services.competitions.tournaments.events import Pair, TournamentFact
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.projection import Document
from wyps._services.core.streams import Replayed
from wyps._services.players import queries as players
from wyps._services.web.api.tournaments import changed
from wyps._services.web.http.context import act_of, id_for_new
from wyps._services.web.http.fields import require_future
from wyps._services.web.http.routes import IDEMPOTENCY_KEY, STATE_CONFLICT, Routes, View
from wyps._services.web.schemas import tournaments as schemas

route = Routes("directing", "What only a tournament's directors can do.")

Body = dict[str, Any]


def director_route(address: str, body: type[Schema], **more: Any) -> Callable[[View], View]:
    method, _, path = address.partition(" ")
    return route(
        f"{method} /tournaments/<id>{path}",
        schemas.TournamentSchema,
        body=body,
        signed_in=True,
        also=STATE_CONFLICT,
        **more,
    )


def _direct(
    caller: str,
    id: str,
    body: Body,
    decide: Callable[[Transaction, Tournament, Act], Sequence[TournamentFact]],
) -> Document:
    def change(transaction: Transaction) -> Replayed[Tournament]:
        def decision(tournament: Tournament) -> Sequence[TournamentFact]:
            act = act_of(transaction, caller, body, tournament.directors)
            return decide(transaction, tournament, act)

        return commands.change(transaction, id, decision)

    return changed(change)


def _simply(
    caller: str, id: str, body: Body, decide: Callable[..., Any], *values: object
) -> Document:
    return _direct(caller, id, body, lambda _, tournament, act: decide(tournament, act, *values))


def _ids(transaction: Transaction, names: Sequence[str]) -> list[str]:
    return players.ids_of(transaction.connection, names)


@director_route("PATCH", schemas.TermsChangeSchema)
def change_tournament(caller: str, id: str, body: Body) -> Document:
    """Change the schedule, the entry rules, the tie-breaks or the number of rounds."""

    def decide(transaction: Transaction, tournament: Tournament, act: Act) -> list[TournamentFact]:
        changes = texts.with_name_kept(transaction.connection, body, tournament.terms.name)
        require_future(changes, transaction.now, unless=tournament.terms.starts_at)
        return directing.change_terms(tournament, act, changes)

    return _direct(caller, id, body, decide)


@director_route("POST /start", schemas.ActSchema)
def start_tournament(caller: str, id: str, body: Body) -> Document:
    """Start now. A worker pairs the first round."""
    return _simply(caller, id, body, progress.start)


@director_route("POST /cancel", schemas.RulingSchema)
def cancel_tournament(caller: str, id: str, body: Body) -> Document:
    """Cancel the tournament. Its running games end with no result."""
    return _simply(caller, id, body, directing.cancel)


@director_route("PUT /co-directors", schemas.DirectorsSchema)
def name_co_directors(caller: str, id: str, body: Body) -> Document:
    """Name the co-directors, who can do everything but this."""
    return _direct(
        caller,
        id,
        body,
        lambda t, state, act: directing.name_directors(state, act, _ids(t, body["players"])),
    )


@director_route("POST /admit", schemas.PlayerActSchema)
def admit_player(caller: str, id: str, body: Body) -> Document:
    """Approve an entry, or take back a player who was removed."""
    return _direct(
        caller,
        id,
        body,
        lambda t, state, act: entries.admit(state, act, *_ids(t, [body["player"]])),
    )


@director_route("POST /remove", schemas.RemovalSchema)
def remove_player(caller: str, id: str, body: Body) -> Document:
    """Refuse an entry or remove a player. Their running games are forfeited."""
    return _direct(
        caller,
        id,
        body,
        lambda t, state, act: entries.remove(state, act, *_ids(t, [body["player"]])),
    )


@director_route("POST /forbid", schemas.ForbidSchema)
def forbid_pair(caller: str, id: str, body: Body) -> Document:
    """Keep two players from meeting in a Swiss."""

    def decide(transaction: Transaction, tournament: Tournament, act: Act) -> list[TournamentFact]:
        first, second = _ids(transaction, body["players"])
        return directing.forbid(tournament, act, (first, second), body["forbidden"])

    return _direct(caller, id, body, decide)


@director_route("PUT /pairings", schemas.NewPairingsSchema)
def change_pairings(caller: str, id: str, body: Body) -> Document:
    """Replace the pairings that are waiting for review."""

    def decide(transaction: Transaction, tournament: Tournament, act: Act) -> list[TournamentFact]:
        id_of = partial(players.named_in, transaction.connection)
        pairs = [Pair(id_of(p["black"]) or "", id_of(p["white"])) for p in body["pairings"]]
        return directing.change_pairings(tournament, act, pairs)

    return _direct(caller, id, body, decide)


@director_route("POST /pairings/approve", schemas.ApprovalSchema)
def approve_pairings(caller: str, id: str, body: Body) -> Document:
    """Let the round that is waiting for review start."""
    return _simply(caller, id, body, directing.approve_pairings, body["round"])


@director_route("POST /pairings/redo", schemas.ActSchema)
def redo_pairings(caller: str, id: str, body: Body) -> Document:
    """Have the round that is waiting for review paired afresh, from the table as it is now."""
    return _simply(caller, id, body, directing.redo_pairings)


@director_route("POST /pause", schemas.ActSchema)
def pause_tournament(caller: str, id: str, body: Body) -> Document:
    """Start no new round. Running games go on."""
    return _simply(caller, id, body, directing.pause, True)


@director_route("POST /resume", schemas.ActSchema)
def resume_tournament(caller: str, id: str, body: Body) -> Document:
    """End a pause."""
    return _simply(caller, id, body, directing.pause, False)


@director_route("POST /clocks/stop", schemas.ClocksSchema)
def stop_clocks(caller: str, id: str, body: Body) -> Document:
    """Stop every clock in a round."""
    return _simply(caller, id, body, directing.set_clocks, body["round"], True)


@director_route("POST /clocks/restart", schemas.ClocksSchema)
def restart_clocks(caller: str, id: str, body: Body) -> Document:
    """Restart them, with exactly the time that was left."""
    return _simply(caller, id, body, directing.set_clocks, body["round"], False)


@director_route("POST /games/<game>/time", schemas.ExtraTimeSchema, parameters=[IDEMPOTENCY_KEY])
def give_time(caller: str, id: str, game: str, body: Body) -> Document:
    """Give one or both players extra time."""
    colours = [body["colour"]] if body["colour"] else COLOURS
    request = id_for_new(caller)
    return _simply(caller, id, body, directing.give_time, game, colours, body["seconds"], request)


@director_route("POST /games/<game>/ruling", schemas.ResultRulingSchema)
def rule_on_game(caller: str, id: str, game: str, body: Body) -> Document:
    """End a running game with this result, or correct a finished one. Ratings follow."""
    return _direct(
        caller,
        id,
        body,
        lambda t, state, act: commands.ruling(t, state, act, game, body["winner"], body["forfeit"]),
    )


@director_route("POST /games/<game>/annul", schemas.AnnulmentSchema)
def annul_game(caller: str, id: str, game: str, body: Body) -> Document:
    """Take away a game's result and its rating change, and perhaps have it played again."""
    return _direct(
        caller,
        id,
        body,
        lambda t, state, act: directing.annul(state, act, game, body["replay"], t.now),
    )
