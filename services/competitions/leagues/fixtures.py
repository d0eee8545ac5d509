"""A division's fixture list: each round's date and games, those to come as well."""

from collections.abc import Sequence
from typing import TypedDict

from wyps._events.connection import Connection, now
from wyps._services.competitions.leagues import decide, placement, timetable
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.teams import naming
from wyps._services.competitions.teams import projection as teams
from wyps._services.competitions.teams.views import FixtureView
from wyps._services.competitions.tournaments import progress
from wyps._services.competitions.tournaments.events import Pair
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.refusals import NotFound
from wyps._services.players import queries as players


class Fixture(TypedDict):
    black: str
    white: str | None
    game: str | None
    winner: str | None
    reason: str | None


class FixtureRound(TypedDict):
    round: int
    starts_at: int | None
    started_at: int | None
    pairings: list[Fixture]
    # Of teams. Those that have begun have their score and boards too.
    matches: Sequence[FixtureView]


class Fixtures(TypedDict):
    season: int
    division: str | None
    tournament: str | None
    rounds: list[FixtureRound]


def read(
    connection: Connection, id: str, season: int | None = None, division: str | None = None
) -> Fixtures:
    """By default of the top division, in the season that is being played or else comes next."""
    league = LEAGUES.load(connection, id).state
    latest = len(league.seasons) + (league.status in ("open", "between-seasons"))
    season = season or latest
    if not latest:
        return Fixtures(season=1, division=None, tournament=None, rounds=[])
    if season > latest:
        raise NotFound(f"season {season} has no fixtures")
    if season > len(league.seasons):
        rounds = _expected(league, now(connection))
        return Fixtures(season=season, division=None, tournament=None, rounds=rounds)
    divisions = league.seasons[season - 1].divisions
    named = dict(zip(placement.labels(divisions), divisions, strict=True))
    division = division or next(iter(named))
    if division not in named:
        raise NotFound(f"season {season} has no such division")
    tournament = TOURNAMENTS.load(connection, named[division].tournament).state
    rounds = _rounds(tournament, players.names_of(connection, tournament.entrants))
    rounds = [{**r, "matches": naming.with_names(connection, r["matches"])} for r in rounds]
    return Fixtures(season=season, division=division, tournament=tournament.id, rounds=rounds)


def _expected(league: League, time: int) -> list[FixtureRound]:
    """The dates that the next season would get. Who meets whom is settled when it starts."""
    start = max(time, decide.due_at(league) or 0)
    planned = timetable.dates(league.terms, start, timetable.most_rounds(league.terms))
    return [
        FixtureRound(round=round, starts_at=starts_at, started_at=None, pairings=[], matches=[])
        for round, starts_at in enumerate(planned, 1)
    ]


def _rounds(tournament: Tournament, names: dict[str, str]) -> list[FixtureRound]:
    def fixture(pair: Pair) -> Fixture:
        result = tournament.results.get(pair.game or "")
        return Fixture(
            black=names[pair.black],
            white=names.get(pair.white or ""),
            game=pair.game,
            winner=result.winner if result else None,
            reason=result.reason if result else None,
        )

    paired = len(tournament.rounds)
    last = paired if tournament.is_over else tournament.planned_rounds or 0
    to_come = [progress.pairing_for(tournament, n).pairs for n in range(paired + 1, last + 1)]
    played = teams.matches(tournament)
    starts = dict(enumerate(tournament.terms.round_starts, 1))
    started = dict(enumerate(tournament.paired_at, 1))
    return [
        FixtureRound(
            round=round,
            starts_at=starts.get(round),
            started_at=started.get(round),
            pairings=list(map(fixture, pairs)),
            matches=played[round - 1] if round <= paired else teams.fixtures(tournament, round),
        )
        for round, pairs in enumerate((*tournament.rounds, *to_come), 1)
    ]
