"""Holding a tournament's games to all that it ordered for them, and to nothing else."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import assert_never

from wyps._services.audit.findings import BadEvent, Fault, require
from wyps._services.audit.proceedings import Order, Played, Proceedings
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.teams.events import TeamFact
from wyps._services.competitions.tournaments import (
    countdown,
    effects,
    events,
)
from wyps._services.competitions.tournaments.events import Pair, TournamentFact
from wyps._services.competitions.tournaments.stages.events import StageFact


def follow_into_games(
    found: Proceedings, fact: TournamentFact, find_game: Callable[[str], Played | None]
) -> None:
    state, new = found.state, list[Pair]()
    match fact:
        case events.RoundPaired():
            new = [pair for pair in fact.pairing.pairs if pair.white or pair.game]
        case events.MatchContinued():
            new = [fact.pair]
        case events.MatchReseated():
            for id in fact.annulled:
                found.orders[id].append(("result", None, "annulled"))
            new = [fact.pair] if fact.pair and fact.pair.game else []
        case events.ResultRecorded() if fact.act or not found.games[fact.game].ended_by_itself:
            found.orders[fact.game].append(("result", fact.result.winner, fact.result.reason))
        case events.GameAnnulled():
            found.orders[fact.game].append(("result", None, "annulled"))
            new = [state.pair_of(fact.replay)] if fact.replay else []
        case events.GameTakenToBoard():
            found.orders[fact.game].append(("board", None))
        case events.ResultsImported():
            for past in (past for games in fact.rounds for past in games):
                if past.result and past.pair.game:
                    new.append(past.pair)
                    found.orders[past.pair.game] += [
                        ("board", past.played_at),
                        ("result", past.result.winner, past.result.reason),
                    ]
        case events.TimeGiven():
            found.orders[fact.game] += [("time", colour, fact.amount) for colour in fact.colours]
        case events.RoundReplayed():
            for id in (*fact.taken_back, *fact.annulled):
                found.orders[id].append(("result", None, "annulled"))
            new = [pair for pair in fact.pairs if pair.game]
        case events.ClocksSet() | events.PlayInterrupted() | events.PlayResumed():
            stopped = getattr(fact, "stopped", isinstance(fact, events.PlayInterrupted))
            for id in state.unfinished():
                if state.round_of(id) in fact.rounds and not state.is_over_the_board(id):
                    found.orders[id].append(("clocks", stopped))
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
            | events.TournamentStarted()
            | events.RoundProposed()
            | events.ProposalAnswered()
            | events.ResultRecorded()
            | events.PauseSet()
            | events.DeadlinePassed()
            | events.TournamentEnded()
            | events.TournamentReopened()
            | TeamFact()
            | StageFact()
            | events.ResultsDeclaredFinal()
        ):
            pass
        case _:
            assert_never(fact)
    for pair in new:
        id = pair.game or ""
        require(id not in found.games, f"game/{id} is paired twice")
        if (game := find_game(id)) is None:
            raise Fault(f"it pairs game/{id}, which is missing")
        is_right = game.terms == replace(effects.game_terms(state, pair), rules=game.terms.rules)
        require(is_right, f"{game.stream} has other players or terms than it was paired with")
        is_right = 0 <= game.delay - state.terms.countdown <= countdown.LONGEST_LEAD_MS
        is_right = is_right or state.terms.over_the_board
        require(is_right, f"{game.stream} has another countdown than its tournament")
        found.games[id] = game
        if state.terms.over_the_board and not state.imported_at:
            found.orders[id].append(("board", None))
        if state.round_of(id) in state.stopped_rounds:
            found.orders[id].append(("clocks", True))


def require_only_orders(tournament: str, game: Played, given: list[Order]) -> None:
    """All that was done to the game from outside is in the tournament's log, and the reverse."""
    results = [order for order in given if order[0] == "result"]
    if game.result and game.ended_by_itself:
        # An order for the result that a game has already changes nothing in it.
        own: Order = ("result", game.result.winner, game.result.reason)
        results = [order for order, _ in groupby([own, *results])][1:]
    due = {
        "result": [order for order, _ in groupby(results)],
        "board": [order for order in given if order[0] == "board"],
        "time": [order for order in given if order[0] == "time"],
        "clocks": [order for order in given if order[0] == "clocks"],
    }
    for version, order in game.orders:
        waiting = due[str(order[0])]
        if not waiting or waiting.pop(0) != order:
            raise BadEvent(game.stream, version, f"is wrong: nothing in {tournament} orders it")
    # A game can end a moment before an order about its clocks reaches it.
    if due["result"] or due["board"] or due["time"] or (due["clocks"] and not game.result):
        raise Fault(f"{game.stream} does not carry out all that {tournament} orders")
