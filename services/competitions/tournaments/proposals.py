"""What becomes of a round that awaits review when the tournament changes meanwhile."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, assert_never

from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.teams.events import TeamFact
from wyps._services.competitions.tournaments import events
from wyps._services.competitions.tournaments.events import (
    Pairing,
)
from wyps._services.competitions.tournaments.stages.events import (
    StageFact,
)

if TYPE_CHECKING:
    from wyps._services.competitions.tournaments.state import Tournament

BY_HAND = "director"


def followed(state: Tournament, after: Tournament, fact: events.TournamentFact) -> Tournament:
    """`after` is `state` with the fact, and still has the proposal that `state` had."""
    if state.proposal is None or not _outdates_proposal(state, fact):
        return after
    after = replace(after, proposal=None, approved=False)
    if state.proposal.pairer != BY_HAND:
        return after
    kept = _what_still_holds(after, state.proposal)
    return replace(after, proposal=kept, hand_pairings="amended" if kept else "discarded")


def _outdates_proposal(state: Tournament, fact: events.TournamentFact) -> bool:
    """Whether the fact changes what the round that awaits review was paired from."""
    proposal, is_swiss = state.proposal, state.terms.format == "swiss"
    if proposal is None or state.terms.format == "round-robin":
        return False
    match fact:
        case events.RoundReplayed():
            # It discards the proposal itself, whatever the format and whoever made it.
            return False
        case events.ResultRecorded() | events.GameAnnulled() | events.MatchReseated():
            return True
        case events.PlayerEntered():
            return not fact.pending
        case events.PlayerLeft():
            matters = is_swiss or _is_last_of_match(state, fact.player)
            return matters and state.is_active(fact.player)
        case events.RoundSkipped():
            return fact.round == proposal.round
        case events.PairForbidden():
            return any({pair.black, pair.white} == set(fact.players) for pair in proposal.pairs)
        case (
            events.TournamentCreated()
            | events.TermsChanged()
            | events.DirectorsNamed()
            | OfficersSet()
            | InvitationSet()
            | events.PlayerCheckedIn()
            | TeamFact()
            | StageFact()
            | events.PlayerPaused()
            | events.TournamentStarted()
            | events.RoundProposed()
            | events.ProposalAnswered()
            | events.RoundPaired()
            | events.MatchContinued()
            | events.PauseSet()
            | events.ClocksSet()
            | events.PlayInterrupted()
            | events.PlayResumed()
            | events.TimeGiven()
            | events.DeadlinePassed()
            | events.TournamentEnded()
            | events.TournamentReopened()
            | events.GameTakenToBoard()
            | events.ResultsImported()
            | events.ResultsDeclaredFinal()
        ):
            return False
        case _:
            assert_never(fact)


def _is_last_of_match(state: Tournament, player: str) -> bool:
    """Whether their opponent in the latest round has left, so that perhaps nobody goes through."""
    latest = [{pair.black, pair.white} for pairs in state.rounds[-1:] for pair in pairs]
    others = [other for seats in latest if player in seats for other in seats - {player, None}]
    return state.rules > 1 and bool(others) and not any(map(state.is_active, others))


def _what_still_holds(state: Tournament, by_hand: Pairing) -> Pairing | None:
    """A director's Swiss pairings, without the boards that can no longer be played."""
    if state.rules == 1 or state.terms.format != "swiss":
        return None
    present = {p for p in state.active() if by_hand.round not in state.entrants[p].skips}
    pairs = tuple(
        pair
        for pair in by_hand.pairs
        if {pair.black, pair.white} <= {*present, None}
        and frozenset((pair.black, pair.white)) not in state.forbidden
    )
    seated = {player for pair in pairs for player in (pair.black, pair.white)}
    absent = tuple(player for player in state.by_rating() if player not in seated)
    has_a_game = any(pair.white for pair in pairs)
    return replace(by_hand, pairs=pairs, absent=absent) if has_a_game else None
