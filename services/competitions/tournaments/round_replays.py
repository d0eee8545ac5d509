"""Playing a whole round again, in one act of a director."""

from collections.abc import Callable
from dataclasses import replace

from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments import interruptions
from wyps._services.competitions.tournaments.effects import result_of
from wyps._services.competitions.tournaments.events import (
    Pair,
    PlayerEntered,
    RoundReplayed,
    TournamentFact,
)
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.formats.catalogue import rules_of
from wyps._services.competitions.tournaments.reseating import shows_play
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import NotFound, StateConflict
from wyps._services.games import queries as games


def replay(
    transaction: Transaction, tournament: Tournament, act: Act, round: int
) -> list[TournamentFact]:
    def has_begun(game: str) -> bool:
        own = result_of(games.current(transaction.begin(), game))
        return shows_play(own) or shows_play(tournament.results.get(game))

    return decide(tournament, act, round, has_begun, transaction.now)


def decide(
    tournament: Tournament, act: Act, round: int, has_begun: Callable[[str], bool], now: int
) -> list[TournamentFact]:
    fact = replayed(tournament, act, round, has_begun)
    if tournament.terms.deadline and tournament.terms.deadline <= now:
        raise StateConflict("the round cannot be replayed: the deadline has passed")
    going_on = interruptions.resume(tournament, act)
    replays = set(tournament.replays.values())
    if not fact.taken_back and all(
        game in replays and game not in tournament.results and not has_begun(game)
        for game in fact.annulled
    ):
        # A second click: the round has been started again, and nothing has happened in it.
        return going_on
    excused = [
        PlayerEntered(player, entrant.rating, act=act)
        for player, entrant in tournament.entrants.items()
        if entrant.status == "no-shows" and entrant.no_shows & {*fact.annulled, *fact.taken_back}
    ]
    return [*going_on, *excused, fact]


def replayed(
    tournament: Tournament, act: Act, round: int, has_begun: Callable[[str], bool]
) -> RoundReplayed:
    if not 1 <= round <= len(tournament.rounds):
        raise NotFound(f"round {round} has not been paired")
    if rules_of(tournament.terms).own_pace:
        raise StateConflict(f"this {tournament.terms.format} has no rounds to replay")
    if tournament.status == "cancelled" or tournament.imported_at:
        how = "was imported" if tournament.imported_at else "is cancelled"
        raise StateConflict(f"the round cannot be replayed: the tournament {how}")
    later = () if tournament.terms.all_at_once else tournament.rounds[round:]
    taken_back = tuple(pair.game for pairs in later for pair in pairs if pair.game)
    if begun := next(filter(has_begun, taken_back), None):
        raise StateConflict(
            f"round {round} cannot be replayed: play has begun in round "
            f"{tournament.round_of(begun)}. Its games can be annulled and replayed one by one"
        )
    annulled = tuple(pair.game for pair in tournament.rounds[round - 1] if pair.game)
    if not annulled:
        raise StateConflict(f"round {round} has no games")
    pairs = tuple(
        replace(pair, game=pair.game and derived_id(pair.game, "replay"))
        for pair in _as_it_began(tournament, round)
    )
    return RoundReplayed(round, pairs, annulled, taken_back, act)


def _as_it_began(tournament: Tournament, round: int) -> list[Pair]:
    if tournament.terms.format == "knockout":
        return [match[0] for match in knockout.matches(tournament, round).values()]
    return list(tournament.rounds[round - 1])
