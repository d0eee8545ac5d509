"""The round robin and the Swiss of teams. A match between two is a round robin of two."""

from collections.abc import Sequence
from dataclasses import replace

from wyps._services.competitions.teams import fide, rounds
from wyps._services.competitions.teams.events import Match
from wyps._services.competitions.tournaments.events import Format, Pair, Pairing
from wyps._services.competitions.tournaments.formats import berger, round_robin, swiss
from wyps._services.competitions.tournaments.formats.rules import FormatRules
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import StateConflict

_BERGER = f"{berger.PAIRER} teams"
_MOST_PLAYERS = 512


def fixtures(tournament: Tournament, round: int) -> list[Match]:
    """Of any round of a round robin that has started."""
    return [Match(home, away) for home, away in berger.pair(tournament.teams.seeding, round)]


def _pair_round_robin(tournament: Tournament, round: int) -> Pairing:
    return rounds.seated(tournament, round, fixtures(tournament, round), _BERGER)


def _pair_swiss(tournament: Tournament, round: int) -> Pairing:
    return rounds.seated(tournament, round, fide.draw(tournament, round), fide.PAIRER)


def _by_hand(_: Tournament, __: Pairing, ___: Sequence[Pair]) -> Sequence[Pair]:
    raise StateConflict("teams are not paired by hand: to change a board, change its line-up")


def _of_teams(rules: FormatRules) -> FormatRules:
    return replace(rules, by_hand=_by_hand, largest_field=_MOST_PLAYERS)


TEAM_FORMATS: dict[Format, FormatRules] = {
    "round-robin": replace(_of_teams(round_robin.RULES), pairer=_BERGER, pair=_pair_round_robin),
    "swiss": replace(_of_teams(swiss.RULES), pairer=fide.PAIRER, pair=_pair_swiss),
}
