"""Where a season's players went, or would go if the next season started now."""

from collections.abc import Sequence
from typing import TypedDict

from wyps._services.competitions.leagues import decide
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.tournaments.state import Tournament


class Outcome(TypedDict):
    season: int
    settled: bool
    # Teams, in a league of teams.
    up: list[str]
    down: list[str]
    # Members who would be dropped as idle. Only while it is not settled.
    left_out: list[str]


def outcome_of(league: League, season: int, latest: Sequence[Tournament]) -> Outcome:
    """`latest` are the latest season's tournaments. Season 0 is the time before the first."""
    is_last = league.is_over or decide.has_had_its_seasons(league)
    is_past, idle = season < len(league.seasons), list[str]()
    if is_past:
        following = league.seasons[season].divisions
    elif is_last:
        following = ()
    else:
        idle = decide.idle_members(league, latest)
        members = [player for player in league.members if player not in idle]
        tables = decide.tables_of(league, latest)
        has_two = len(decide.field_of(league, members)) > 1
        following = decide.season_after(league, tables, members, 0).divisions if has_two else ()
    levels = {player: division.level for division in following for player in division.field}
    steps = {
        player: levels[player] - division.level
        for division in (league.seasons[season - 1].divisions if season else ())
        for player in division.field
        if player in levels
    }
    return Outcome(
        season=season,
        settled=is_past or is_last,
        up=[player for player, step in steps.items() if step < 0],
        down=[player for player, step in steps.items() if step > 0],
        left_out=idle,
    )
