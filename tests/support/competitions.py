"""Pasts of tournaments, for tests of decisions. Players are letters, seeded in that order."""

from tests.support.decisions import START, given
from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments import progress, terms
from wyps._services.competitions.tournaments.events import (
    PlayerEntered,
    Result,
    ResultRecorded,
    TournamentCreated,
)
from wyps._services.competitions.tournaments.state import TOURNAMENTS

ACT = Act("director")
BLACK_WINS = Result("black", "connection", played=True, moved=("black", "white"))
BLACK_STAYS_AWAY = Result("white", "forfeit", played=False, moved=())


def entered(format, players="abcd", **asked):
    chosen = terms.with_defaults(name="", format=format, variant="standard", size=7, **asked)
    entries = [PlayerEntered(player, 2000 - seed) for seed, player in enumerate(players)]
    return given(TOURNAMENTS, TournamentCreated("director", chosen, act=ACT), *entries)


def started(format, players="abcd", **asked):
    """With its first round paired, or put up for review."""
    return stepped(entered(format, players, **asked).when(progress.start, ACT).and_store())


def stepped(past):
    return past.when(progress.advance, START).and_store()


def running_games(past):
    return list(past.state.unfinished())


def round_played(past):
    return past.and_then(*(ResultRecorded(game, BLACK_WINS) for game in running_games(past)))
