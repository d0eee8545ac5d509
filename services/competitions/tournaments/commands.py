"""Changing a tournament, together with its games."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from wyps._engine.board import Colour
from wyps._services.competitions import commands as competitions
from wyps._services.competitions import consent
from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import (
    CompetitionKind,
    Decisions,
    require_director,
    require_future,
)
from wyps._services.competitions.hosting import rules as hosting
from wyps._services.competitions.tournaments import (
    directing,
    effects,
    entries,
    finality,
    progress,
    recurrence,
    reseating,
)
from wyps._services.competitions.tournaments.events import (
    TournamentCreated,
    TournamentEnded,
    TournamentFact,
)
from wyps._services.competitions.tournaments.stages import commands as stages
from wyps._services.competitions.tournaments.stages import links, playoffs, splitting
from wyps._services.competitions.tournaments.stages import rules as stage_rules
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.streams import Replayed
from wyps._services.games import queries as games
from wyps._services.games.state import GAMES, Game
from wyps._services.players import queries as players
from wyps._services.players.names import is_house

Decision = Callable[[Tournament], Sequence[TournamentFact]]

_LARGE_FIELD, _MANY_GAMES = 100, 1000
_RESULTS_BATCHED_MS = 3000


def change(transaction: Transaction, id: str, decision: Decision) -> Replayed[Tournament]:
    return competitions.change(transaction, TOURNAMENT, id, decision)


def add_playoff(
    transaction: Transaction, id: str, director: str, asked: Mapping[str, Any]
) -> Replayed[Tournament]:
    """Gives the tournament that it follows."""
    connection, source = transaction.begin(), change(transaction, id, lambda _: []).state
    require_director(source, director)
    consent.require_may_organise(connection, transaction.settings, director)
    hosting.require_may_host(transaction, director, vars(source.terms))
    require_future(asked.get("starts_at"), transaction.now)
    playoffs.add(transaction, change, id, director, asked)
    return TOURNAMENTS.load(connection, id)


def create_automatically(
    transaction: Transaction, id: str, created: TournamentCreated, seeds: competitions.Seeds
) -> None:
    """One that no director's act creates, such as a division or a next edition."""

    def enter(tournament: Tournament) -> list[TournamentFact]:
        listed = competitions.with_ratings(transaction.begin(), tournament, seeds)
        return entries.enter_listed(tournament, None, listed)

    if not TOURNAMENTS.find(transaction.begin(), id):
        TOURNAMENTS.append(transaction, id, None, [created])
        change(transaction, id, enter)


def for_self_or_as_director(
    transaction: Transaction,
    id: str,
    caller: str,
    name: str | None,
    reason: str | None,
    decision: Callable[[Tournament, str, Act | None], list[TournamentFact]],
) -> Replayed[Tournament]:
    """What a player does for themselves, and a director can do for the player with this name."""
    player = players.named_in(transaction.begin(), name) or caller
    if player == caller:
        return change(transaction, id, lambda tournament: decision(tournament, player, None))
    return competitions.direct(
        transaction, TOURNAMENT, id, caller, reason, lambda t, act: decision(t, player, act)
    )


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
    played = games.current(transaction.begin(), game)
    ruled = directing.rule(tournament, act, game, effects.result_of(played), winner, forfeit)
    return [*_unreported(tournament, played), *ruled]


def annulment(
    transaction: Transaction, tournament: Tournament, act: Act, game: str, replay: bool
) -> list[TournamentFact]:
    """A decision for `change`."""
    facts = directing.annul(tournament, act, game, replay, transaction.now)
    return facts and [*_unreported(tournament, games.current(transaction.begin(), game)), *facts]


def _unreported(tournament: Tournament, game: Game) -> list[TournamentFact]:
    """The result of a game that has only just ended. Without it a ruling would seem to end it."""
    is_new = game.is_over and game.id not in tournament.results
    return [effects.recorded(tournament, game)] if is_new else []


def report_result(transaction: Transaction, game_stream: str) -> None:
    game = games.current(transaction.begin(), game_stream)

    if game.terms.tournament and game.is_over:
        # A ruling records its own result, under the lock that `change` takes.
        after = change(transaction, game.terms.tournament, lambda t: _unreported(t, game))
        _project_in_a_batch(transaction, after)


def _project_in_a_batch(transaction: Transaction, after: Replayed[Tournament]) -> None:
    """Delays writing a large row, so that results share one write. Readers fold in the rest."""
    if len(after.state.entrants) >= _LARGE_FIELD or len(after.state.places) >= _MANY_GAMES:
        due = (transaction.now // _RESULTS_BATCHED_MS + 1) * _RESULTS_BATCHED_MS
        transaction.enqueue(JobKind.PROJECT, after.head.stream, after.head.version, due=due)


def advance(transaction: Transaction, stream: str) -> None:
    def step(tournament: Tournament) -> list[TournamentFact]:
        facts = stages.advance(transaction, tournament)
        if not any(isinstance(fact, TournamentEnded) for fact in facts):
            return facts
        # An arena ends with games running, and its table must have all that have ended by now.
        running = GAMES.find_all(transaction.begin(), tournament.unfinished()).values()
        return [*(f for game in running for f in _unreported(tournament, game.state)), *facts]

    after = change(transaction, TOURNAMENTS.id_of(stream), step)
    if after.state.floor and after.state.rounds and not after.state.is_over:
        _project_in_a_batch(transaction, after)


def _carry_out(transaction: Transaction, after: Replayed[Tournament], fact: TournamentFact) -> None:
    effects.carry_out(transaction, after, fact)
    stages.carry_out(transaction, change, after, fact)


def _require_open_to(tournament: Tournament, fact: TournamentFact) -> None:
    finality.require_open_to(tournament, fact)
    stage_rules.require_open_to(tournament, fact)


def _after_change(transaction: Transaction, before: Tournament, after: Tournament) -> None:
    stages.after_change(transaction, before, after)
    # Only a director's cancellation has a `cause_text`. Before the start, that ends a recurrence.
    if before.status == "open" != after.status and not after.cause_text:
        _open_next_edition(transaction, after)
    if before.status != after.status or (after.is_over and after is not before):
        transaction.enqueue(JobKind.COUNT_IN_SERIES, TOURNAMENTS.stream(after.id))
    if after.league and after.is_over and not before.is_over:
        transaction.enqueue(JobKind.ADVANCE_LEAGUE, f"league/{after.league}")


def _open_next_edition(transaction: Transaction, tournament: Tournament) -> None:
    if created := recurrence.next_edition(tournament, transaction.now):
        bots = dict.fromkeys(filter(is_house, tournament.active()))
        id = recurrence.next_id(tournament.id)
        create_automatically(transaction, id, created, bots)
        playoffs.repeat(transaction, change, tournament, id)
        if invitations := recurrence.invitations_for_next(tournament):
            change(transaction, id, lambda edition: [] if edition.invitations else invitations)


TOURNAMENT: CompetitionKind[Tournament, TournamentFact] = CompetitionKind(
    TOURNAMENTS,
    Decisions(
        create=directing.create,
        join=entries.join,
        enter_listed=entries.enter_listed,
        # They keep the rating that they were seeded with.
        admit=lambda tournament, act, player, _: entries.admit(tournament, act, player),
        remove=entries.remove,
        change_terms=directing.change_terms,
        name_directors=directing.name_directors,
        cancel=directing.cancel,
    ),
    carry_out=_carry_out,
    advancing=JobKind.ADVANCE_TOURNAMENT,
    due_at=stages.due_at,
    consequences=(
        reseating.reseat,
        lambda _, tournament: progress.reopen(tournament),
        lambda _, tournament: entries.withdraw_absentees(tournament),
        effects.end_games_that_cannot_go_on,
        stages.keep_linked,
        lambda _, tournament: splitting.place_players(tournament),
    ),
    require_open_to=_require_open_to,
    with_texts_kept=stages.with_names_kept,
    lock_heirs=links.lock_playoffs,
    after_change=_after_change,
)
