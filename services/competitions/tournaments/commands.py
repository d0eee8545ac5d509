"""Changing a tournament, together with its games."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from wyps._engine.board import Colour
from wyps._events import store
from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments import (
    directing,
    effects,
    entries,
    progress,
    queries,
    recurrence,
)
from wyps._services.competitions.tournaments.entries import Listed
from wyps._services.competitions.tournaments.events import (
    ResultRecorded,
    TournamentCreated,
    TournamentFact,
)
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import derived_id
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.projection import Document
from wyps._services.core.streams import Replayed
from wyps._services.games import queries as games
from wyps._services.players import queries as players
from wyps._services.players.names import is_house
from wyps._services.ratings import queries as ratings

Decision = Callable[[Tournament], Sequence[TournamentFact]]


def current(transaction: Transaction, id: str) -> Tournament:
    return TOURNAMENTS.load(transaction.connection, id).state


def people(transaction: Transaction, id: str) -> tuple[Iterable[str], Iterable[str]]:
    tournament = current(transaction, id)
    return tournament.directors, tournament.entrants


def shown(transaction: Transaction, id: str) -> Document:
    return dict(queries.read(transaction.connection, id))


def create(
    transaction: Transaction, id: str, created: TournamentCreated, listed: Mapping[str, int | None]
) -> Replayed[Tournament]:
    if existing := TOURNAMENTS.find(transaction.connection, id):
        return existing
    TOURNAMENTS.append(transaction, id, None, [created])
    return enter_listed(transaction, id, created.act, listed)


def join(transaction: Transaction, id: str, player: str) -> Replayed[Tournament]:
    def enter(tournament: Tournament) -> list[TournamentFact]:
        rating = ratings.points_of(transaction.connection, player, tournament.terms.variant)
        is_bot = players.is_bot(transaction.connection, player)
        return entries.join(tournament, player, rating, is_bot)

    return change(transaction, id, enter)


def enter_listed(
    transaction: Transaction, id: str, act: Act | None, listed: Mapping[str, int | None]
) -> Replayed[Tournament]:
    """Each player with a rating for seeding, or None for their own."""

    def enter(tournament: Tournament) -> list[TournamentFact]:
        rated = with_ratings(transaction, tournament.terms.variant, listed)
        return entries.enter_listed(tournament, act, rated)

    return change(transaction, id, enter)


def with_ratings(
    transaction: Transaction, variant: str, listed: Mapping[str, int | None]
) -> dict[str, Listed]:
    return {
        player: Listed(ratings.points_of(transaction.connection, player, variant), False)
        if rating is None
        else Listed(rating, True)
        for player, rating in listed.items()
    }


def start_now(transaction: Transaction, id: str) -> None:
    change(transaction, id, lambda tournament: progress.start(tournament, None))


def ruling(
    transaction: Transaction,
    tournament: Tournament,
    act: Act,
    game: str,
    winner: Colour | None,
    forfeit: bool,
) -> list[TournamentFact]:
    """A decision for `change`. It needs the game, to know who had moved in it."""
    directing.require_open_to_rulings(tournament, game)
    so_far = effects.result_of(games.current(transaction.connection, game))
    reason = "forfeit" if forfeit else "ruling"
    result = replace(so_far, winner=winner, reason=reason, played=bool(winner) and not forfeit)
    return [] if tournament.results.get(game) == result else [ResultRecorded(game, result, act)]


def report_result(transaction: Transaction, game_stream: str) -> None:
    game = games.current(transaction.connection, game_stream)

    def record(tournament: Tournament) -> list[TournamentFact]:
        # A ruling is recorded at once, and the lock that it takes is held by now.
        is_known = game.id in tournament.results
        return [] if is_known else [ResultRecorded(game.id, effects.result_of(game))]

    if game.terms.tournament and game.is_over:
        change(transaction, game.terms.tournament, record)


def advance(transaction: Transaction, stream: str) -> None:
    change(transaction, TOURNAMENTS.id_of(stream), lambda t: progress.advance(t, transaction.now))


def change(transaction: Transaction, id: str, decision: Decision) -> Replayed[Tournament]:
    store.lock(transaction.connection, TOURNAMENTS.stream(id))
    before = TOURNAMENTS.load(transaction.connection, id)
    after = _append(transaction, before, decision(before.state))
    after = _append(transaction, after, progress.reopen(after.state))
    after = _append(transaction, after, entries.withdraw_absentees(after.state))
    after = _append(
        transaction, after, effects.end_games_that_cannot_go_on(transaction, after.state)
    )
    tournament = after.state
    if due := progress.due_at(tournament):
        due = max(due, transaction.now)
        transaction.enqueue(
            JobKind.ADVANCE_TOURNAMENT, after.head.stream, after.head.version, due=due
        )
    # A director who cancels an edition before its start ends the series.
    if before.state.status == "open" != tournament.status and not tournament.cause_text:
        _open_next_edition(transaction, tournament)
    if tournament.league and tournament.is_over and not before.state.is_over:
        transaction.enqueue(JobKind.ADVANCE_LEAGUE, f"league/{tournament.league}")
    return after


def _append(
    transaction: Transaction, before: Replayed[Tournament], facts: Sequence[TournamentFact]
) -> Replayed[Tournament]:
    after = before
    for fact in facts:
        after = TOURNAMENTS.append(transaction, before.state.id, after, [fact])
        effects.carry_out(transaction, after, fact)
    return after


def _open_next_edition(transaction: Transaction, tournament: Tournament) -> None:
    if created := recurrence.next_edition(tournament, transaction.now):
        bots = dict.fromkeys(filter(is_house, tournament.active()))
        create(transaction, derived_id(tournament.id, "next edition"), created, bots)
