"""Judging when a league's rounds were set to start. Each division is held to its own dates."""

from collections.abc import Iterable

from wyps._services.audit.findings import require
from wyps._services.audit.proceedings import Proceedings
from wyps._services.competitions.leagues import timetable
from wyps._services.competitions.leagues.events import LeagueTerms, SeasonStarted
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.tournaments.events import TermsChanged
from wyps._services.competitions.tournaments.state import TOURNAMENTS

# A country may change its summer time after a season's dates were worked out.
_CHANGE_OF_CLOCKS = 3_600_000


def judge_season(league: League, fact: SeasonStarted, time: int) -> None:
    terms = league.terms
    due = timetable.dates(terms, time, timetable.rounds_of(terms, fact.divisions))
    chosen = set(terms.round_starts)

    def is_right(stored: int | None, start: int | None) -> bool:
        if stored is None or start is None or start in chosen:
            return stored == start
        return abs(stored - start) <= _CHANGE_OF_CLOCKS

    are_right = len(due) == len(fact.round_starts) and all(map(is_right, fact.round_starts, due))
    require(are_right, "its rounds do not start when the timetable says")
    is_on_time = fact.deadline == timetable.deadline(terms, time, fact.round_starts)
    require(is_on_time, "its deadline does not follow from the terms")


def judge_move(
    league: League, terms: LeagueTerms, time: int, divisions: Iterable[Proceedings]
) -> None:
    """Dates that are moved during a season are moved in every division that is still playing."""
    if league.status != "playing" or terms.round_starts == league.terms.round_starts:
        return
    timetable.require_movable(league, terms.round_starts, time)
    dates = terms.round_starts, league.seasons[-1].deadline_for(terms.round_starts)
    for division in divisions:
        facts = (TOURNAMENTS.fact(r.event) for r in division.rulings if r.event.time <= time)
        given = [
            (f.terms.round_starts, f.terms.deadline) for f in facts if isinstance(f, TermsChanged)
        ]
        had_ended = any((end.last_result_at or 0) <= time for end in division.endings)
        require(dates in given or had_ended, f"{division.head.stream} keeps the old dates")
