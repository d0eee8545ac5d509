"""Deciding what a tournament does by itself: start, pair, finish."""

from dataclasses import replace

from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import NOW
from wyps._services.competitions.teams import standings as teams
from wyps._services.competitions.teams.events import MatchesDrawn
from wyps._services.competitions.teams.rounds import without_players
from wyps._services.competitions.tournaments import events
from wyps._services.competitions.tournaments.events import (
    Pair,
    Pairing,
    TournamentEnded,
    TournamentFact,
)
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.formats.catalogue import rules_of
from wyps._services.competitions.tournaments.formats.dutch import NoLegalPairing
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import StateConflict
from wyps._services.players.names import is_house

# A tournament keeps the version that it started with, so that its record verifies. From 2, nobody
# goes through from a match that both left, and a change of the field keeps hand pairings.
RULES = 2


def start(tournament: Tournament, act: Act | None) -> list[TournamentFact]:
    """With too few players, a director is told so, and a start by the clock cancels."""
    if tournament.status in ("playing", "finished"):
        return []
    tournament.require_not_over()
    terms = tournament.terms
    left = left_out(tournament)
    absent = {fact.player for fact in left}
    seeding = tuple(player for player in tournament.by_rating() if player not in absent)
    # An arena can wait for its first two.
    may_wait = rules_of(terms).own_pace and terms.min_players == 2
    counted, cause = "checked in" if terms.check_in else "entered", None
    counted = "qualified" if terms.qualifiers else counted
    seeded_teams = teams.seeding(tournament)
    if terms.boards and len(seeded_teams) < 2:
        cause = f"too few teams: {len(seeded_teams)} entered, and 2 are needed"
    elif len(seeding) < terms.min_players and not may_wait:
        cause = f"too few players: {len(seeding)} {counted}, and {terms.min_players} are needed"
    if cause:
        if act:
            raise StateConflict(cause)
        return [TournamentEnded("cancelled", cause)]
    rounds = usual_rounds(terms, len(seeded_teams or seeding))
    if terms.rounds:
        rounds = min(terms.rounds, rounds) if terms.format == "round-robin" else terms.rounds
    return [*left, events.TournamentStarted(seeding, rounds, act, RULES, seeded_teams)]


def left_out(tournament: Tournament) -> list[events.PlayerLeft]:
    """Those who would lose their entry if it started now."""
    terms = tournament.terms
    left = [
        events.PlayerLeft(player, "not-checked-in")
        for player in tournament.active()
        if terms.check_in and not (tournament.entrants[player].checked_in or is_house(player))
    ]
    placed = {*tournament.teams.team_of, *(fact.player for fact in left)}
    if terms.boards:
        left += [events.PlayerLeft(p, "no-team") for p in tournament.active() if p not in placed]
    return left + [
        events.PlayerLeft(player, "not-admitted")
        for player, entrant in tournament.entrants.items()
        if entrant.status == "pending" and not rules_of(terms).takes_late_entries
    ]


def usual_rounds(terms: events.Terms, players: int) -> int:
    return rules_of(terms).usual_rounds(terms, players)


def reopen(tournament: Tournament) -> list[TournamentFact]:
    """After a ruling that leaves a finished tournament with a game to play."""
    if tournament.imported_at or rules_of(tournament.terms).own_pace:
        return []
    has_a_game = tournament.unfinished() or knockout.next_games(tournament)
    return [events.TournamentReopened()] if tournament.status == "finished" and has_a_game else []


def due_at(tournament: Tournament) -> int | None:
    """When `advance` will next have something to do, if nobody does anything meanwhile."""
    if tournament.status != "playing":
        return None if tournament.is_over else tournament.terms.starts_at
    deadline = None if tournament.is_past_deadline else tournament.terms.deadline
    step = NOW if is_draw_due(tournament) else next_step_at(tournament)
    return min(filter(None, (deadline, step)), default=None)


def is_draw_due(tournament: Tournament) -> bool:
    """Whether the next round of teams has a time to wait for, and its matches are not known."""
    is_unknown = bool(tournament.terms.boards) and tournament.teams.drawn is None
    return is_unknown and (next_step_at(tournament) or NOW) > NOW


def next_step_at(tournament: Tournament) -> int | None:
    if pace := rules_of(tournament.terms).own_pace:
        return pace.next_step_at(tournament)
    if knockout.next_games(tournament):
        return NOW
    if tournament.unfinished():
        return None
    if is_played_out(tournament):
        return NOW
    if tournament.paused or tournament.interruption:
        return None
    terms, index = tournament.terms, len(tournament.rounds)
    if terms.review_pairings and not tournament.approved:
        return None if tournament.proposal else NOW
    scheduled = terms.round_starts[index] if index < len(terms.round_starts) else None
    rested = (tournament.last_result_at or 0) + terms.rest
    return max(NOW, scheduled or 0, rested if tournament.rounds and terms.rest else 0)


def is_played_out(tournament: Tournament) -> bool:
    if tournament.terms.sections:
        return True
    return tournament.is_past_deadline or len(tournament.rounds) >= (tournament.planned_rounds or 0)


def advance(tournament: Tournament, now: int) -> list[TournamentFact]:
    """One step, if one is due."""
    due, terms = due_at(tournament), tournament.terms
    if due is None or due > now:
        return []
    if tournament.status == "open":
        return start(tournament, None)
    if terms.deadline and terms.deadline <= now and not tournament.is_past_deadline:
        return [events.DeadlinePassed()]
    round = len(tournament.rounds)
    if pace := rules_of(terms).own_pace:
        ending = pace.ending(tournament, now)
        return ending or [_paired(tournament, pairing_for(tournament, round + 1))]
    if pairs := knockout.next_games(tournament):
        earlier = len(tournament.rounds[-1]) + len(tournament.replays)
        return [events.MatchContinued(_with_game(tournament, round, p, earlier)) for p in pairs]
    if is_played_out(tournament):
        cause = "the deadline passed" if tournament.is_past_deadline else None
        return [TournamentEnded("finished", cause)]
    if tournament.proposal:
        return [_paired(tournament, tournament.proposal)]
    last = (tournament.planned_rounds or 0) if terms.all_at_once else round + 1
    try:
        pairings = [pairing_for(tournament, number) for number in range(round + 1, last + 1)]
    except NoLegalPairing as error:
        return [TournamentEnded("finished", f"it ended early, after round {round}: {error}")]
    if is_draw_due(tournament) and (next_step_at(tournament) or NOW) > now:
        return [MatchesDrawn(round + 1, without_players(pairings[0].matches), pairings[0].pairer)]
    if terms.review_pairings:
        return [events.RoundProposed(pairings[0])]
    return [_paired(tournament, pairing) for pairing in pairings]


def pairing_for(tournament: Tournament, round: int) -> Pairing:
    return rules_of(tournament.terms).pair(tournament, round)


def _paired(tournament: Tournament, pairing: Pairing) -> events.RoundPaired:
    pairs = tuple(_with_game(tournament, pairing.round, pair) for pair in pairing.pairs)
    return events.RoundPaired(replace(pairing, pairs=pairs))


def _with_game(tournament: Tournament, round: int, pair: Pair, earlier_games: int = 0) -> Pair:
    game = derived_id(tournament.id, round, earlier_games, pair.black, pair.white)
    if tournament.round_replays:
        game = derived_id(game, "after replays", tournament.round_replays)
    return replace(pair, game=game) if pair.white else pair
