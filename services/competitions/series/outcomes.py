"""What a series reads from a tournament. The verifier reads it the same way."""

from collections.abc import Callable
from itertools import groupby

from wyps._services.competitions.series.events import Outcome
from wyps._services.competitions.tournaments.standings import standings
from wyps._services.competitions.tournaments.state import Tournament

Find = Callable[[str], Tournament]


def outcome_of(id: str, find: Find) -> Outcome:
    tournament = find(id)
    if tournament.status != "finished":
        return Outcome(tournament.status)
    placed = [
        row
        for row in standings(tournament)
        if row.games and tournament.entrants[row.player].status != "removed"
    ]
    groups = groupby(placed, key=lambda row: row.rank)
    places = tuple(tuple(row.player for row in level) for _, level in groups)
    return Outcome("finished", places, tournament.director if tournament.imported_at else None)
