"""The next edition of a tournament that recurs."""

from calendar import monthrange
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from wyps._services.competitions.tournaments.events import Period, Series, TournamentCreated
from wyps._services.competitions.tournaments.state import Tournament

_DAY = 24 * 3_600_000


def next_edition(tournament: Tournament, now: int) -> TournamentCreated | None:
    """At the first time in the series that is still to come."""
    terms = tournament.terms
    if terms.repeat is None or terms.starts_at is None:
        return None
    series = tournament.series or Series(None, 1, terms.starts_at)
    # If a director moved this edition, the series moves with it.
    is_on_schedule = (
        _first_after(series.anchor, terms.repeat, terms.starts_at - 1) == terms.starts_at
    )
    anchor = series.anchor if is_on_schedule else terms.starts_at
    starts_at = _first_after(anchor, terms.repeat, max(now, terms.starts_at))
    shift = starts_at - terms.starts_at
    round_starts = tuple(time and time + shift for time in terms.round_starts)
    return TournamentCreated(
        tournament.director,
        replace(terms, starts_at=starts_at, round_starts=round_starts),
        tournament.co_directors,
        Series(tournament.id, series.edition + 1, anchor),
    )


def _first_after(anchor: int, period: Period, time: int) -> int:
    return next(start for n in count() if (start := _later(anchor, period, n)) > time)


def _later(anchor: int, period: Period, times: int) -> int:
    if period != "monthly":
        return anchor + times * _DAY * (7 if period == "weekly" else 1)
    first = datetime.fromtimestamp(anchor // 1000, UTC)
    year, month = divmod(first.year * 12 + first.month - 1 + times, 12)
    day = min(first.day, monthrange(year, month + 1)[1])
    return anchor + (first.replace(year=year, month=month + 1, day=day) - first).days * _DAY
