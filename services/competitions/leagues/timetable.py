"""When a season's rounds start: on dates that a director gives, and after those by a weekly rule.

`terms.round_starts` belongs to one season: the one that is being played, or else the next.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import count, zip_longest
from typing import Any, get_args
from zoneinfo import ZoneInfo

from wyps._services.competitions.competition import has_passed
from wyps._services.competitions.leagues.events import Division, LeagueTerms, Weekday
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.tournaments.formats import berger
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.games.past import written_time

Dates = tuple[int | None, ...]

WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
MOST_WEEKS = 8
_MINUTE, _DAY = 60_000, 86_400_000


def is_asked_for(terms: Mapping[str, Any]) -> bool:
    return bool(terms.get("round_days") or any(terms.get("round_starts") or ()))


def rounds_of(terms: LeagueTerms, divisions: Sequence[Division]) -> int:
    """Those of the largest division. The others finish sooner."""
    return max((_rounds(terms, len(division.field)) for division in divisions), default=0)


def most_rounds(terms: LeagueTerms) -> int:
    # The lowest division takes one more rather than leave someone alone.
    return _rounds(terms, terms.group_size + 1)


def _rounds(terms: LeagueTerms, field: int) -> int:
    return berger.rounds_in_cycle(field) * terms.cycles


def dates(terms: LeagueTerms, start: int, rounds: int) -> Dates:
    """For a season that starts then. None is as soon as the round before has ended."""
    given = terms.round_starts
    if not terms.round_days:
        return given[:rounds]
    found: list[int] = []
    for index in range(rounds):
        if index < len(given) and (chosen := given[index]):
            found.append(chosen)
        else:
            usual = _next_by_rule(terms, start, found[-1] if found else None)
            # A round that is left to the rule never passes a later one that has a date.
            found.append(min([usual, *filter(None, given[index:])]))
    return tuple(found)


def _next_by_rule(terms: LeagueTerms, start: int, previous: int | None) -> int:
    zone, hour = ZoneInfo(terms.timezone), time.fromisoformat(terms.round_time)
    if previous is not None and previous < start:
        previous = None
    since = datetime.fromtimestamp((previous or start) // 1000, zone).date()

    def is_match_day(day: date) -> bool:
        weeks = ((day - since).days + since.weekday()) // 7
        is_its_week = previous is None or (day > since and weeks % terms.round_weeks == 0)
        return is_its_week and WEEKDAYS[day.weekday()] in terms.round_days

    days = filter(is_match_day, (since + timedelta(days=n) for n in count()))
    times = (int(datetime.combine(day, hour, zone).timestamp()) * 1000 for day in days)
    return next(each for each in times if each >= start)


def deadline(terms: LeagueTerms, start: int, round_starts: Dates) -> int:
    """With a timetable, a season's length counts from its first round."""
    usual = _first(start, round_starts) + terms.season_length
    last = max(filter(None, round_starts), default=0)
    # Only when a season starts much sooner than was expected when its dates were given.
    return usual if last < usual else last + terms.season_length


def _first(start: int, round_starts: Dates) -> int:
    return max(start, (round_starts[0] if round_starts else None) or 0)


def tidied(asked: Dates, old: Dates = ()) -> Dates:
    """Keeps an old date that a form has only rounded to the minute. Drops trailing Nones."""
    tidy = list(asked)
    for index, (new, was) in enumerate(zip(asked, old, strict=False)):
        if was and new == was - was % _MINUTE:
            tidy[index] = was
    while tidy and tidy[-1] is None:
        tidy.pop()
    return tuple(tidy)


def check(terms: LeagueTerms) -> None:
    """What holds at any time."""
    times = list(filter(None, terms.round_starts))
    if times != sorted(times):
        raise Invalid("round_starts: the times must be in order")
    if terms.all_at_once and terms.round_days:
        raise Invalid("all_at_once: games cannot both start together and follow a timetable")


def require_feasible(league: League | None, terms: LeagueTerms, now: int) -> None:
    """Of new terms. The league is as it was before them, or None if they create it."""
    moved = _moved(league.terms.round_starts if league else (), terms.round_starts)
    for round, _, new in moved:
        if new and has_passed(new, now):
            raise Invalid(f"round_starts: the time of round {round} has passed")
    if league and league.status == "playing":
        if moved:
            require_movable(league, terms.round_starts, now)
    elif terms.round_starts:
        _require_fit_for_next(league, terms, now)
    if terms.round_days:
        _require_long_enough(terms, now)


def _moved(old: Dates, new: Dates) -> list[tuple[int, int | None, int | None]]:
    """Each round whose date differs, with both."""
    return [(n, was, to) for n, (was, to) in enumerate(zip_longest(old, new), 1) if was != to]


def require_movable(league: League, new: Dates, now: int) -> None:
    """In the season that is being played."""
    season = league.seasons[-1]
    if season.terms.all_at_once:
        raise StateConflict("round_starts: all the games of this season have started already")
    if season.deadline <= now:
        raise StateConflict("round_starts: the deadline of this season has passed")
    for round, was, _ in _moved(league.terms.round_starts, new):
        if was and was <= now:
            raise StateConflict(f"round_starts: round {round} was due already, so it cannot move")
    if season.deadline_for(new) <= now:
        raise Invalid("round_starts: keep a date to come, or the deadline would be in the past")
    if len(new) > (rounds := rounds_of(season.terms, season.divisions)):
        raise Invalid(f"round_starts: this season has only {rounds} rounds")


def _require_fit_for_next(league: League | None, terms: LeagueTerms, now: int) -> None:
    if terms.all_at_once:
        raise Invalid("all_at_once: games cannot both start together and follow a timetable")
    if len(terms.round_starts) > most_rounds(terms):
        raise Invalid(f"round_starts: a season has at most {most_rounds(terms)} rounds")
    ended = league.seasons[-1].ended_at if league and league.seasons else None
    planned = ended + terms.season_break if ended else terms.starts_at
    if planned and min(filter(None, terms.round_starts)) < planned:
        cause = "season_break" if ended else "starts_at"
        raise Invalid(
            f"round_starts: no round can be before the season's start, {written_time(planned)}:"
            f" change {cause} too"
        )
    _require_within_season(terms, max(now, planned or 0))


def _require_long_enough(terms: LeagueTerms, now: int) -> None:
    """Whichever day of the week a later season starts on."""
    by_rule_alone = replace(terms, round_starts=())
    for days in range(7):
        _require_within_season(by_rule_alone, now + days * _DAY)


def _require_within_season(terms: LeagueTerms, start: int) -> None:
    planned = dates(terms, start, most_rounds(terms))
    span = max(filter(None, planned)) - _first(start, planned)
    if span >= terms.season_length:
        raise Invalid(
            f"season_length: round {len(planned)} would start {span / _DAY:.0f} days into the "
            "season, so a season must last longer than that"
        )
