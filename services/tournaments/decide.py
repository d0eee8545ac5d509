"""What may happen in a tournament. Each function gives the facts to store, or none."""

from engine.board import Colour
from services.core.ids import derived_id
from services.core.refusals import NotAllowed, NotNow
from services.tournaments import berger
from services.tournaments.events import (
    Pair,
    PlayerEntered,
    PlayerWithdrew,
    ResultRecorded,
    RoundPaired,
    TournamentFact,
    TournamentFinished,
    TournamentStarted,
)
from services.tournaments.state import Tournament

LARGEST_FIELD = 64


def enter(tournament: Tournament, player: str, rating: int) -> list[TournamentFact]:
    if player in tournament.entrants and player not in tournament.withdrawn:
        return []
    if tournament.status != "open":
        raise NotNow("the tournament has started, and a round robin takes no late entries")
    if len(tournament.entrants) >= LARGEST_FIELD:
        raise NotNow(f"the tournament is full: a round robin takes {LARGEST_FIELD} players")
    return [PlayerEntered(player, rating)]


def withdraw(tournament: Tournament, player: str) -> list[TournamentFact]:
    if player not in tournament.entrants or player in tournament.withdrawn:
        return []
    if tournament.status == "finished":
        raise NotNow("the tournament is over")
    return [PlayerWithdrew(player)]


def start(tournament: Tournament, player: str) -> list[TournamentFact]:
    if player != tournament.terms.director:
        raise NotAllowed("only the tournament's director can start it")
    if tournament.status != "open":
        return []
    entrants = tournament.entrants
    if len(entrants) < 2:
        raise NotNow(f"a tournament needs two players, and this one has {len(entrants)}")
    seeding = tuple(sorted(entrants, key=lambda entrant: -entrants[entrant]))
    rounds = berger.rounds_in_cycle(len(seeding)) * tournament.terms.cycles
    return [TournamentStarted(seeding, rounds)]


def record(
    tournament: Tournament, game: str, winner: Colour | None, reason: str
) -> list[TournamentFact]:
    return [] if game in tournament.results else [ResultRecorded(game, winner, reason)]


def advance(tournament: Tournament) -> list[TournamentFact]:
    if tournament.status != "playing" or tournament.unfinished():
        return []
    if len(tournament.rounds) == tournament.planned_rounds:
        return [TournamentFinished()]
    round = len(tournament.rounds) + 1
    pairs = tuple(
        Pair(black, white, white and derived_id(tournament.id, round, black, white))
        for black, white in berger.pair(tournament.seeding, round)
    )
    return [RoundPaired(round, berger.PAIRER, pairs)]
