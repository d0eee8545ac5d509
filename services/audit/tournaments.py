"""Judging a tournament's events again, together with what its games say."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import assert_never

from wyps._engine.board import COLOURS, Colour, opponent
from wyps._events.event import Event
from wyps._services.audit import (
    arenas,
    entry,
    hosting,
    orders,
    pairings,
    real_boards,
    stages,
    teams,
)
from wyps._services.audit.chains import in_time_order
from wyps._services.audit.findings import Fault, blaming, require
from wyps._services.audit.proceedings import Played, Proceedings, Ruling
from wyps._services.competitions.acts import Act
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.teams.events import TeamFact
from wyps._services.competitions.tournaments import (
    directing,
    effects,
    entries,
    events,
    finality,
    interruptions,
    log,
    progress,
    reseating,
    round_replays,
)
from wyps._services.competitions.tournaments.events import Pair, Pairing, TournamentFact
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.formats.dutch import NoLegalPairing
from wyps._services.competitions.tournaments.stages import rules as stage_rules
from wyps._services.competitions.tournaments.stages.events import StageFact
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament

_MOST_ROUNDS = 9999

Outcome = tuple[Colour | None, str]


def judged(
    stream: Iterable[Event],
    find_game: Callable[[str], Played | None],
    processes: int = 1,
    judged_until: int = 0,
) -> Proceedings:
    """With more than one process, large Swiss rounds are paired again side by side.

    Rounds up to the version `judged_until` have passed before, and are not paired again.
    """
    with pairings.Judge(processes, judged_until) as rounds:
        return _judged(stream, find_game, rounds)


def _judged(
    stream: Iterable[Event], find_game: Callable[[str], Played | None], rounds: pairings.Judge
) -> Proceedings:
    found: Proceedings | None = None
    for event in in_time_order(stream):
        with blaming(event):
            fact = TOURNAMENTS.fact(event)
            before = found.state if found else None
            if isinstance(fact, events.TournamentCreated | events.TermsChanged):
                # The pairer's time and memory would grow with it.
                require((fact.terms.rounds or 0) <= _MOST_ROUNDS, "it plans too many rounds")
            if found is None:
                state = TOURNAMENTS.begin(TOURNAMENTS.id_of(event.stream), fact, event.time)
                assert isinstance(fact, events.TournamentCreated)
                found = Proceedings(event.head, state, fact)
            else:
                _judge(found, fact, event.time, partial(rounds.judge, event))
                found.head, found.state = (
                    event.head,
                    TOURNAMENTS.evolve(found.state, fact, event.time),
                )
                orders.follow_into_games(found, fact, find_game)
            if before:
                hosting.judge_alone(before, fact, found.state)
            if act := getattr(fact, "act", None):
                is_director = act.by in (before or found.state).directors
                require(is_director or act.as_moderator, "its author is no director")
                found.rulings.append(Ruling(event, act, log.entry(before, fact)))
        if found.state.is_over:
            found.endings.append(found.state)
    assert found is not None
    for id, game in found.games.items():
        orders.require_only_orders(found.head.stream, game, found.orders[id])
    return found


def _judge(
    found: Proceedings,
    fact: TournamentFact,
    time: int,
    judge_round: Callable[[Tournament, Pairing], None],
) -> None:
    state = found.state
    finality.require_open_to(state, fact)
    stage_rules.require_open_to(state, fact)
    arenas.judge(state, fact, time, lambda game: found.games[game].ended_at)
    match fact:
        case events.PlayerEntered(act=None):
            entry.judge_own_entry(fact, entries.join(state, fact.player, fact.rating))
        case InvitationSet(act=None):
            is_new_edition = state.recurrence is not None and time == state.created_at
            if not is_new_edition:
                entry.judge_invitation(state, fact)
        case events.PlayerLeft(act=None):
            require(fact in _departures(state, fact), f"that player cannot leave as {fact.cause}")
        case events.TournamentStarted():
            found.at_start = state
            require(1 <= fact.rules <= progress.RULES, "it is run by rules of a later release")
            is_right = progress.start(state, fact.act) == [replace(fact, rules=progress.RULES)]
            require(
                is_right, "the seeding or the number of rounds does not follow from the entries"
            )
        case events.RoundProposed(act=Act() as act):
            allowed = directing.change_pairings(state, act, fact.pairing.pairs)
            require(allowed == [fact], "a director cannot change the round in this way")
        case events.RoundProposed():
            _require_due(state, fact.pairing, time)
            judge_round(state, fact.pairing)
        case events.RoundPaired():
            _require_due(state, fact.pairing, time)
            if state.proposal or state.terms.review_pairings:
                is_right = pairings.without_games(fact.pairing) == state.proposal
                require(is_right, "this is not the round that was put up for review")
            else:
                judge_round(state, fact.pairing)
            found.pairers.append(fact.pairing.pairer)
        case events.MatchContinued():
            is_needed = replace(fact.pair, game=None) in knockout.next_games(state)
            require(is_needed, "that match needs no such game")
        case events.MatchReseated():
            require(fact in knockout.reseatings(state), "those are not the players of that match")
            annulled = [g for each in knockout.reseated_with(state, fact) for g in each.annulled]
            results = [found.games[game].result for game in annulled]
            results += map(state.results.get, annulled)
            require(not any(map(reseating.shows_play, results)), "that match had begun")
        case events.ResultRecorded(act=None):
            _judge_result(state, fact, found.games)
        case events.PlayInterrupted():
            drop = interruptions.Drop(fact.since, fact.sign)
            require(
                interruptions.interrupt(state, drop) == [fact], "it stops other clocks than ran"
            )
            require(fact.since <= time, "it stops the clocks as of a time to come")
        case events.PlayResumed():
            require(interruptions.resume(state, fact.act) == [fact], "play was not so interrupted")
        case events.RoundReplayed():
            _judge_replay(found, fact)
        case events.DeadlinePassed():
            require((state.terms.deadline or time + 1) <= time, "the deadline had not passed")
        case events.TournamentEnded(act=None):
            _judge_end(found, fact, time)
        case events.TournamentReopened():
            require(state.status == "finished", "the tournament had not finished")
            require(not state.floor, "an arena is never reopened")
        case StageFact():
            stages.judge(state, fact)
        case TeamFact():
            teams.judge(state, fact, judge_round)
        case events.ResultsImported():
            real_boards.judge_import(state, fact)
        case events.ResultsDeclaredFinal():
            require(finality.declare_final(state, fact.act), "they were final already")
        # `judged` checks the author of an act, and `evolve` that it refers to something real.
        case (
            events.TournamentCreated()
            | events.TermsChanged()
            | events.DirectorsNamed()
            | OfficersSet()
            | InvitationSet()
            | events.PlayerEntered()
            | events.PlayerCheckedIn()
            | events.PlayerLeft()
            | events.RoundSkipped()
            | events.PlayerPaused()
            | events.PairForbidden()
            | events.ProposalAnswered()
            | events.ResultRecorded()
            | events.GameAnnulled()
            | events.PauseSet()
            | events.ClocksSet()
            | events.TimeGiven()
            | events.TournamentEnded()
            | events.GameTakenToBoard()
        ):
            pass
        case _:
            assert_never(fact)


def _judge_replay(found: Proceedings, fact: events.RoundReplayed) -> None:
    def has_begun(game: str) -> bool:
        results = found.games[game].result, found.state.results.get(game)
        return any(map(reseating.shows_play, results))

    due = round_replays.replayed(found.state, fact.act, fact.round, has_begun)
    require(fact == due, f"these are not the games of round {fact.round}")
    if not found.state.terms.all_at_once:
        del found.pairers[fact.round :]


def _departures(state: Tournament, fact: events.PlayerLeft) -> list[TournamentFact]:
    if fact.cause == "withdrew":
        return entries.withdraw(state, fact.player)
    if fact.cause == "no-shows":
        return entries.withdraw_absentees(state)
    return progress.start(state, None)


def _require_due(state: Tournament, pairing: Pairing, time: int) -> None:
    is_planned = state.floor is not None or pairing.round <= (state.planned_rounds or 0)
    is_next = is_planned and pairing.round == len(state.rounds) + 1
    require(is_next and state.status == "playing", f"round {pairing.round} is not the next")
    if not (state.terms.all_at_once and state.rounds):
        is_due = (progress.next_step_at(state) or time + 1) <= time
        is_due = is_due and not (knockout.next_games(state) or state.is_past_deadline)
        require(is_due, f"round {pairing.round} was not due")


def _judge_result(state: Tournament, fact: events.ResultRecorded, games: dict[str, Played]) -> None:
    pair, game = state.pair_of(fact.game), games[fact.game]
    require(fact.game not in state.results, "only a director can change a result")
    require(fact.result == game.result, f"{game.stream} gives another result")
    if not game.ended_by_itself:
        outcome = (fact.result.winner, fact.result.reason)
        is_due = outcome in _forced_outcomes(state, fact.game, pair)
        require(is_due, f"nothing in the tournament ends {game.stream} by {fact.result.reason}")


def _forced_outcomes(state: Tournament, game: str, pair: Pair) -> list[Outcome]:
    seats = zip(COLOURS, (pair.black, pair.white), strict=True)
    absent = [colour for colour, player in seats if not state.can_play(player)]
    if state.status == "cancelled":
        return [(None, "cancelled")]
    if knockout.is_superfluous(state, game):
        return [(None, "superfluous")]
    if absent:
        return [(opponent(absent[0]), "forfeit") if len(absent) == 1 else (None, "abandoned")]
    if not state.is_past_deadline:
        return []
    winners = COLOURS if effects.goes_by_time_left(state, game) else [None]
    return [(winner, "deadline") for winner in winners]


def _judge_end(found: Proceedings, fact: events.TournamentEnded, time: int) -> None:
    state = found.state
    if fact.status == "cancelled":
        has_too_few = [type(f) for f in progress.start(state, None)] == [events.TournamentEnded]
        require(has_too_few, "no director cancelled it, and it had enough players")
        return
    if state.floor:
        # An arena's end is judged in `arenas.judge`.
        return
    is_idle = not (state.unfinished() or knockout.next_games(state))
    require(state.status == "playing" and is_idle, "it had games left to play")
    if not progress.is_played_out(state):
        try:
            progress.pairing_for(state, len(state.rounds) + 1)
        except NoLegalPairing:
            return
        raise Fault("it ends early, though the next round can be paired")
