"""Deciding a director's acts. Each gives the facts to store, or none if that is so already."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from wyps._engine.board import Colour
from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import co_directors
from wyps._services.competitions.entry.terms import only_present_it
from wyps._services.competitions.tournaments import events, interruptions, progress, terms
from wyps._services.competitions.tournaments.events import Pair, Pairing, Result, TournamentFact
from wyps._services.competitions.tournaments.formats.catalogue import rules_of
from wyps._services.competitions.tournaments.formats.rules import seated
from wyps._services.competitions.tournaments.proposals import BY_HAND
from wyps._services.competitions.tournaments.state import ANNULLED, Tournament
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import Invalid, StateConflict

_ONLY_BEFORE_THE_START = (
    "starts_at",
    "min_players",
    "check_in",
    "repeat",
    "first_move_within",
    "third_place",
    "qualifiers",
    "start_by_hand",
    "sections",
)


def create(director: str, asked: Mapping[str, Any]) -> TournamentFact:
    return events.TournamentCreated(director, terms.with_defaults(**asked), act=Act(director))


def change_terms(
    tournament: Tournament, act: Act, changes: Mapping[str, Any]
) -> list[TournamentFact]:
    changes = _with_defaults(tournament, changes)
    changed = {name for name, value in changes.items() if getattr(tournament.terms, name) != value}
    if not changed:
        return []
    if not only_present_it(changed):
        tournament.require_not_over()
    new = terms.checked(replace(tournament.terms, **changes))
    if tournament.status == "playing":
        if too_late := sorted(changed.intersection(_ONLY_BEFORE_THE_START)):
            raise StateConflict(f"{too_late[0]} cannot be changed once the tournament has started")
        if "rounds" in changed:
            _check_rounds(tournament, new.rounds or 0)
    if new.max_players and new.max_players < len(tournament.active()):
        raise StateConflict(f"{len(tournament.active())} players have entered already")
    return [events.TermsChanged(new, act)]


def _with_defaults(tournament: Tournament, changes: Mapping[str, Any]) -> dict[str, Any]:
    """A term that is set to None gets the value that it would have had without being named."""
    if None not in changes.values():
        return dict(changes)
    new = terms.with_defaults(**{**vars(tournament.terms), **changes})
    if tournament.planned_rounds and tournament.terms.rounds and new.rounds is None:
        new = replace(new, rounds=progress.usual_rounds(new, tournament.field_size))
    return {name: getattr(new, name) for name in changes}


def _check_rounds(tournament: Tournament, rounds: int) -> None:
    if tournament.terms.all_at_once:
        raise StateConflict("all the rounds have started already")
    if rounds < len(tournament.rounds):
        raise StateConflict(f"{len(tournament.rounds)} rounds have been paired already")
    whole = progress.usual_rounds(tournament.terms, tournament.field_size)
    if tournament.terms.format == "round-robin" and rounds > whole:
        raise Invalid(f"rounds: this round robin has only {whole}")


def name_directors(
    tournament: Tournament, act: Act, players: Sequence[str]
) -> list[TournamentFact]:
    named = co_directors(tournament, act, players)
    return [] if named == tournament.co_directors else [events.DirectorsNamed(named, act)]


def forbid(
    tournament: Tournament, act: Act, players: tuple[str, str], forbidden: bool
) -> list[TournamentFact]:
    if tournament.terms.format != "swiss" or tournament.terms.boards:
        raise StateConflict("a pair can be forbidden only in a Swiss without teams")
    if len(set(players) & tournament.entrants.keys()) != 2:
        raise Invalid("players: name two different players who have entered")
    if (frozenset(players) in tournament.forbidden) == forbidden:
        return []
    fact = events.PairForbidden(players, forbidden, act)
    ended_early = (
        tournament.status == "finished" and len(tournament.rounds) != tournament.planned_rounds
    )
    if ended_early and not forbidden:
        # This pair may have been all that stood in the way of the next round.
        return [fact, events.TournamentReopened()]
    tournament.require_not_over()
    return [fact]


def change_pairings(
    tournament: Tournament, act: Act, pairs: Sequence[Pair]
) -> list[TournamentFact]:
    proposal = _proposal(tournament)
    seats = seated(pairs)
    if max(seats.values(), default=1) > 1:
        raise Invalid("pairings: a player can be named only once")
    pairs = rules_of(tournament.terms).by_hand(tournament, proposal, pairs)
    if tuple(pairs) == proposal.pairs:
        return []
    absent = tuple(player for player in tournament.by_rating() if player not in seats)
    changed = replace(proposal, pairs=tuple(pairs), pairer=BY_HAND, absent=absent)
    return [events.RoundProposed(changed, act)]


def approve_pairings(
    tournament: Tournament,
    act: Act,
    round: int | None,
    seen: str | None = None,
    pairs: Sequence[Pair] | None = None,
) -> list[TournamentFact]:
    """The round or the proposal that was `seen` is named, so that no other is approved unseen.

    With `pairs`, the proposal is first changed to those.
    """
    waiting = tournament.proposal
    if seen in tournament.started_proposals and pairs is None:
        return []
    if seen is not None and not (waiting and seen == tournament.id_of(waiting)):
        is_repeat = seen in tournament.started_proposals and any(
            _seats(pairs or ()) == _seats(started) for started in tournament.rounds
        )
        if is_repeat:
            return []
        raise StateConflict("the pairings have changed since you saw them: look at them again")
    if seen is None and round and round <= len(tournament.rounds):
        return []
    proposal = _proposal(tournament)
    if round not in (None, proposal.round):
        raise StateConflict(f"the pairings that are waiting are for round {proposal.round}")
    is_edited = pairs is not None and _seats(pairs) != _seats(proposal.pairs)
    edit = change_pairings(tournament, act, pairs or ()) if is_edited else []
    is_so_already = tournament.approved and not edit
    return [] if is_so_already else [*edit, events.ProposalAnswered(approved=True, act=act)]


def _seats(pairs: Sequence[Pair]) -> list[tuple[str, str | None]]:
    return [(pair.black, pair.white) for pair in pairs]


def redo_pairings(tournament: Tournament, act: Act) -> list[TournamentFact]:
    tournament.require_not_over()
    return [events.ProposalAnswered(approved=False, act=act)] if tournament.proposal else []


def _proposal(tournament: Tournament) -> Pairing:
    if tournament.proposal is None:
        raise StateConflict(
            "no pairings are waiting: a round waits only if the terms ask for its review"
        )
    return tournament.proposal


def pause(tournament: Tournament, act: Act, paused: bool) -> list[TournamentFact]:
    going_on = [] if paused else interruptions.resume(tournament, act)
    if tournament.paused == paused:
        return going_on
    tournament.require_not_over()
    return [*going_on, events.PauseSet(paused, act)]


def set_clocks(
    tournament: Tournament, act: Act, round: int | None, stopped: bool
) -> list[TournamentFact]:
    """Of one round, or of every round that has a game running."""
    if tournament.terms.over_the_board:
        raise StateConflict("this tournament is played at real boards, so it has no clocks here")
    running = {tournament.round_of(game) for game in tournament.unfinished()}
    rounds = running - tournament.stopped_rounds if stopped else set(tournament.stopped_rounds)
    if stopped and not (round in running if round else running):
        raise StateConflict("no game is running" + (f" in round {round}" if round else ""))
    rounds &= {round} if round else rounds
    going_on = [] if stopped else interruptions.resume(tournament, act)
    if going_on and tournament.interruption:
        rounds.difference_update(tournament.interruption.rounds)
    return (
        [*going_on, events.ClocksSet(tuple(sorted(rounds)), stopped, act)] if rounds else going_on
    )


def give_time(
    tournament: Tournament,
    act: Act,
    game: str,
    colours: Sequence[Colour],
    amount: int,
    request: str,
) -> list[TournamentFact]:
    tournament.pair_of(game)
    if request in tournament.requests:
        return []
    return [events.TimeGiven(game, tuple(colours), amount, request, act)]


def annul(
    tournament: Tournament, act: Act, game: str, replay: bool, now: int
) -> list[TournamentFact]:
    if game in tournament.replays or (tournament.results.get(game) == ANNULLED and not replay):
        return []
    pair = tournament.pair_of(game)
    entrants = {
        player: tournament.entrants[player] for player in (pair.black, pair.white) if player
    }
    excused = [p for p, e in entrants.items() if e.status == "no-shows" and game in e.no_shows]
    objection = _objection_to_replay(tournament, game, entrants.keys() - excused, now)
    if replay and objection:
        raise StateConflict(f"the game cannot be replayed: {objection}")
    # A knockout match must have a winner.
    replay = replay or (tournament.terms.format == "knockout" and not objection)
    back = [
        events.PlayerEntered(p, entrants[p].rating, act=act)
        for p in excused
        if replay or not tournament.is_over
    ]
    return [*back, events.GameAnnulled(game, derived_id(game, "replay") if replay else None, act)]


def _objection_to_replay(
    tournament: Tournament, game: str, needed: set[str], now: int
) -> str | None:
    if tournament.status == "cancelled":
        return "the tournament is cancelled"
    if tournament.imported_at:
        return "the tournament was imported"
    if rules_of(tournament.terms).own_pace:
        return f"in this {tournament.terms.format} its players are paired afresh"
    if tournament.terms.deadline and tournament.terms.deadline <= now:
        return "the deadline has passed"
    if tournament.terms.format == "knockout" and tournament.round_of(game) < len(tournament.rounds):
        return "the next round has been paired"
    return None if all(map(tournament.is_active, needed)) else "one of its players has left"


def rule(
    tournament: Tournament,
    act: Act,
    game: str,
    so_far: Result,
    winner: Colour | None,
    forfeit: bool,
) -> list[TournamentFact]:
    """`so_far` is the game's own result as it stands, which says who has moved in it."""
    require_open_to_rulings(tournament, game)
    reason = "forfeit" if forfeit else "ruling"
    result = replace(so_far, winner=winner, reason=reason, played=bool(winner) and not forfeit)
    is_so_already = tournament.results.get(game) == result
    return [] if is_so_already else [events.ResultRecorded(game, result, act)]


def require_open_to_rulings(tournament: Tournament, game: str) -> None:
    if game in tournament.replays:
        raise StateConflict(f"that game was annulled, and replayed as {tournament.replays[game]}")
    tournament.pair_of(game)
    if tournament.status == "cancelled":
        raise StateConflict("the tournament is cancelled, so its games can only be annulled")


def cancel(tournament: Tournament, act: Act) -> list[TournamentFact]:
    if tournament.status == "cancelled":
        return []
    ended = events.TournamentEnded("cancelled", f"a {act.role} cancelled it", act)
    if tournament.imported_at:
        # That is how a wrong import is taken back, with whatever it did to ratings.
        games = (game for game, result in tournament.results.items() if result != ANNULLED)
        return [*(events.GameAnnulled(game, None, act) for game in games), ended]
    tournament.require_not_over()
    return [ended]
